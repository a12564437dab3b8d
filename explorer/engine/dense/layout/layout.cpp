#include "engine/dense/layout/layout.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "engine/dense/layout/coset_layout.hpp"
#include "engine/dense/layout/symmetric_layout.hpp"
#include "group/reachability.hpp"

namespace antipode::dense {
namespace {

constexpr std::size_t kMostMoves = 16384;

double bytes_of_bits(const Layout& layout) {
  return static_cast<double>(layout.shape().strips) * static_cast<double>(layout.strip_bytes());
}

std::unique_ptr<Layout> with_mirror(std::unique_ptr<Layout> usual,
                                    const SymmetryGroup& symmetries) {
  constexpr double kMostStored = 0.75;
  const auto choice = Mirror::choice_with(usual->model(), usual->choice(), symmetries);
  if (!choice) return usual;
  std::unique_ptr<Layout> mirrored = std::make_unique<SymmetricLayout>(usual->model(), *choice);
  const bool pays = static_cast<double>(mirrored->shape().stored_strips()) <=
                    kMostStored * static_cast<double>(usual->shape().strips);
  return std::move(pays ? mirrored : usual);
}

}  // namespace

Layout::Layout(const Model& model, LayoutChoice choice)
    : model_(model), choice_(std::move(choice)) {
  if (model.is_guarded()) throw bad_input("its moves depend on the state");
  if (model.permuting() == nullptr)
    throw bad_input("its matrices do not permute a set of vectors that is small enough");
  for (const Permutation& permutation : model.permuting()->permutations())
    inverses_.push_back(inverse(permutation));
}

double Layout::link_tables() const {
  std::call_once(counted_, [&] { link_tables_ = count_link_tables(); });
  return link_tables_;
}

State Layout::state(const Location& location) const {
  Block one{};
  one.set(location.bit);
  StateBatch batch;
  append_states(location.strip, location.pattern, one, batch);
  return {batch.controls.front(), std::move(batch.tokens)};
}

// The symmetric layout is the faster for each byte, so it is taken unless it is much the larger.
std::unique_ptr<Layout> choose_layout(const Model& model, bool coloured,
                                      const SymmetryGroup& symmetries) {
  constexpr double kSmallBytes = 16e6;
  constexpr double kMuchLarger = 1.5;
  if (most_arcs(model) > kMostMoves) throw bad_input("a state has more than {} moves", kMostMoves);
  if (!SymmetricLayout::suits(model))
    return std::make_unique<CosetLayout>(model, LayoutChoice{coloured});

  auto symmetric =
      std::make_unique<SymmetricLayout>(model, SymmetricLayout::usual_choice(model, coloured));
  const double bytes = bytes_of_bits(*symmetric);
  if (bytes <= kSmallBytes) return with_mirror(std::move(symmetric), symmetries);
  const std::optional<BigCount> states = Reachability(model).space_size();
  if (!states || bytes <= kMuchLarger * states->approximate() / 8)
    return with_mirror(std::move(symmetric), symmetries);
  try {
    auto cosets = std::make_unique<CosetLayout>(model, LayoutChoice{coloured});
    if (bytes > kMuchLarger * bytes_of_bits(*cosets)) return cosets;
  } catch (const Error& error) {
    if (error.code() != ExitCode::kBadInput) throw;
  }
  return with_mirror(std::move(symmetric), symmetries);
}

std::unique_ptr<Layout> restore_layout(const Model& model, const LayoutChoice& choice) {
  if (!choice.tower.empty()) {
    if (choice.mirror) return nullptr;
    try {
      return std::make_unique<CosetLayout>(model, choice);
    } catch (const Error& error) {
      if (error.code() != ExitCode::kBadInput) throw;
      return nullptr;
    }
  }
  if (!SymmetricLayout::suits(model)) return nullptr;
  // Smaller groups would have more classes than the memory holds.
  const LayoutChoice usual = SymmetricLayout::usual_choice(model, choice.coloured);
  if (choice.a != usual.a || choice.b != usual.b ||
      !std::ranges::is_permutation(choice.tokens, usual.tokens) ||
      (choice.mirror && !Mirror::suits(model, choice)))
    return nullptr;
  return std::make_unique<SymmetricLayout>(model, choice);
}

std::vector<std::uint64_t> words_of(const Layout& layout) {
  const LayoutChoice& choice = layout.choice();
  std::vector<std::uint64_t> words{1,        layout.fingerprint(), layout.colours(), choice.a,
                                   choice.b, choice.tokens.size()};
  words.insert(words.end(), choice.tokens.begin(), choice.tokens.end());
  words.insert(words.end(), choice.tower.begin(), choice.tower.end());
  return words;
}

std::unique_ptr<Layout> layout_from_words(const Model& model,
                                          std::span<const std::uint64_t> words) {
  constexpr std::size_t kFixed = 6;
  if (words.size() < kFixed || words[5] > words.size() - kFixed ||
      (words[2] == 2 && !model.alternating()))
    return nullptr;
  const std::span tokens = words.subspan(kFixed, words[5]);
  const std::span tower = words.subspan(kFixed + tokens.size());
  std::unique_ptr<Layout> layout = restore_layout(model, {words[2] == 2,
                                                          words[3],
                                                          words[4],
                                                          Sequence(tokens.begin(), tokens.end()),
                                                          {tower.begin(), tower.end()}});
  return layout && std::ranges::equal(words_of(*layout), words) ? std::move(layout) : nullptr;
}

std::size_t most_arcs(const Model& model) {
  std::size_t most = 1;
  for (std::uint32_t control = 0; control < model.controls(); ++control) {
    most = std::max(
        {most, model.moves(Control{control}).size(), model.arrivals(Control{control}).size()});
  }
  return most;
}

}  // namespace antipode::dense
