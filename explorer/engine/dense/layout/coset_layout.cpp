#include "engine/dense/layout/coset_layout.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/quantities.hpp"

namespace antipode::dense {
namespace {

constexpr std::uint64_t kMostFibres = std::uint64_t{1} << 26;

Renamings renamings_of(const Model& model, bool coloured) {
  try {
    return {model, coloured};
  } catch (const TooCostly&) {
    throw bad_input("its group is too large to analyse, or its starts are in too many components");
  }
}

Tower tower_of(const Renamings& renamings, std::uint64_t fibres, const LayoutChoice& choice) {
  try {
    return {renamings.group(), choice.tower.empty()
                                   ? TowerChoice::best(renamings.group(), fibres)
                                   : TowerChoice::from_words(choice.tower, renamings.labels())};
  } catch (const TooCostly&) {
    throw bad_input("its group is too large to analyse");
  }
}

std::uint64_t checked_fibres(const Renamings& renamings) {
  if ((renamings.fibres() * renamings.group().order()).approximate() >= 0x1p63) {
    throw bad_input("its states are too many to index (over 2^63)");
  }
  const std::uint64_t fibres = renamings.fibres().small().value();
  if (fibres > kMostFibres) {
    throw bad_input("its blanks and alike tokens can be placed in more than {} ways",
                    format_count(kMostFibres));
  }
  return fibres;
}

// An arc that is a loop, or leads to the same states as an earlier one, is dropped.
void drop_loops_and_parallels(StripId from, std::vector<StripArc>& arcs) {
  const auto end = [](const StripArc& arc) { return std::pair(arc.strip, arc.key); };
  std::erase_if(arcs, [&](const StripArc& arc) { return arc.strip == from && arc.key == 0; });
  std::ranges::sort(arcs, {},
                    [](const StripArc& arc) { return std::tuple(arc.strip, arc.key, arc.move); });
  arcs.erase(std::ranges::unique(arcs, {}, end).begin(), arcs.end());
}

}  // namespace

// Cuts the strips of each colour into equal ranges. The first labels vary slowest, and few moves
// disturb them, so a range keeps many of its arcs.
class CosetLayout::Ranges final : public Classes {
 public:
  Ranges(const CosetLayout& layout, std::size_t parts) : layout_(layout), parts_(parts) {}

  std::uint64_t count() const override { return parts_; }
  std::uint64_t weight(ClassId of) const override { return length(layout_.shape().strips, of); }

  SectionId section_of(StripId strip) const override {
    const Fibres& fibres = layout_.fibres();
    const std::uint64_t fibre = raw(strip) % fibres.size();
    const std::size_t colour = fibre < fibres.count_of(0) ? 0 : 1;
    const std::uint64_t at =
        raw(strip) / fibres.size() * fibres.count_of(colour) + fibre - colour * fibres.count_of(0);
    // The first few ranges are longer by one.
    const std::uint64_t all = total(colour);
    const std::uint64_t longer = all % parts_;
    const std::uint64_t of =
        at < first(all, longer) ? at / (all / parts_ + 1) : (at - longer) / (all / parts_);
    return {ClassId{of}, colour};
  }

  std::vector<StripId> strips(SectionId section) const override {
    const Fibres& fibres = layout_.fibres();
    const auto [of, colour] = section;
    const std::uint64_t count = fibres.count_of(colour);
    std::vector<StripId> found(length(total(colour), of));
    std::uint64_t at = first(total(colour), raw(of));
    for (StripId& strip : found) {
      strip = StripId{at / count * fibres.size() + colour * fibres.count_of(0) + at % count};
      ++at;
    }
    return found;
  }

 private:
  std::uint64_t total(std::size_t colour) const {
    return layout_.shape().strips / layout_.fibre_count_ * layout_.fibres().count_of(colour);
  }
  std::uint64_t first(std::uint64_t all, std::uint64_t of) const {
    return all / parts_ * of + std::min(of, all % parts_);
  }
  std::uint64_t length(std::uint64_t all, ClassId of) const {
    return first(all, raw(of) + 1) - first(all, raw(of));
  }

  const CosetLayout& layout_;
  std::size_t parts_;
};

CosetLayout::CosetLayout(const Model& model, LayoutChoice choice)
    : Layout(model, std::move(choice)),
      permuting_(*model.permuting()),
      renamings_(renamings_of(permuting_, coloured())),
      fibre_count_(checked_fibres(renamings_)),
      tower_(tower_of(renamings_, fibre_count_, choice_)),
      point_of_(inverse(tower_.choice().order)) {
  constexpr double kQuickSteps = 1e6;
  choice_.tower = tower_.choice().words();
  format_ = tower_.block_format();
  take_fingerprint();
  const auto fibres = static_cast<double>(fibre_count_);
  shape_.strips = fibre_count_ * tower_.ranks().index(0, tower_.choice().strip_level);
  shape_.patterns = shape_.stored_patterns = tower_.patterns();
  shape_.table_bytes = fibres * Fibres::bytes_each(permuting_) +
                       static_cast<double>(format_.lane_links.size() * sizeof(LaneLink) +
                                           format_.states * renamings_.labels() * sizeof(Place) +
                                           model.controls() * permuting_.length() * sizeof(Place));
  shape_.quick_arcs =
      fibres * mean_moves(model) * static_cast<double>(permuting_.length()) <= kQuickSteps;
}

const Fibres& CosetLayout::fibres() const {
  std::call_once(listed_, [&] { fibres_.emplace(permuting_, renamings_, coloured()); });
  return *fibres_;
}

// Fibres are numbered as the starts and the moves reach them, so the order of both matters.
void CosetLayout::take_fingerprint() {
  fingerprint_ =
      checksum(choice_.tower.data(), choice_.tower.size() * sizeof(std::uint64_t), colours());
  for (const State& start : permuting_.starts())
    fingerprint_ = checksum(start.tokens, mix(fingerprint_) + raw(start.control));
  std::vector<std::uint64_t> hashes;
  for (const Permutation& permutation : permuting_.permutations())
    hashes.push_back(checksum(permutation, 0));
  for (std::uint32_t control = 0; control < permuting_.controls(); ++control) {
    for (const Move& move : permuting_.moves(Control{control})) {
      fingerprint_ = mix(mix(fingerprint_ + control) + raw(move.to)) ^ hashes[move.permutation];
    }
  }
}

// Most puzzles have few keys, and a sample then finds nearly all. If it keeps finding new ones, so
// will the rest.
double CosetLayout::count_link_tables() const {
  constexpr std::uint64_t kSampledArcs = 4000;
  const double all_arcs = static_cast<double>(shape_.strips) * mean_moves(permuting_);
  const double most = std::min(all_arcs, static_cast<double>(strip_states()));
  if (!shape_.quick_arcs || most <= kSampledArcs) return most;
  std::unordered_set<std::uint64_t> keys;
  std::vector<StripArc> found;
  std::size_t in_first_half = 0;
  const std::uint64_t half = kSampledArcs / 2 / most_arcs(permuting_) + 2;
  for (std::uint64_t sample = 0; sample < 2 * half; ++sample) {
    if (sample == half) in_first_half = keys.size();
    arcs(StripId{mix(sample + 1) % shape_.strips}, Direction::kPredecessors, found);
    for (const StripArc& arc : found) keys.insert(arc.key);
  }
  const double growth = static_cast<double>(keys.size()) /
                        static_cast<double>(std::max<std::size_t>(in_first_half, 1));
  const double doublings =
      std::max(0.0, std::log2(static_cast<double>(shape_.strips) / static_cast<double>(2 * half)));
  return std::min(most, static_cast<double>(keys.size()) * std::pow(growth, doublings));
}

void CosetLayout::find_places(std::span<const Token> labelled, Permutation& y) const {
  y.resize(point_of_.size());
  for (std::size_t place = 0; place < labelled.size(); ++place) {
    if (labelled[place] < y.size()) y[point_of_[labelled[place]]] = place;
  }
}

Permutation CosetLayout::least_in(StripId strip) const {
  Permutation y;
  find_places(fibres().sequence(raw(strip) % fibre_count_), y);
  tower_.ranks().unrank(y, raw(strip) / fibre_count_, 0, tower_.choice().strip_level);
  return y;
}

StripId CosetLayout::split_off_strip(std::uint32_t fibre, Permutation& y) const {
  const std::size_t level = tower_.choice().strip_level;
  const std::uint64_t rank = tower_.ranks().rank([&](Place point) { return y[point]; }, 0, level);
  thread_local Permutation least;
  thread_local Permutation back;
  least = y;
  tower_.ranks().unrank(least, 0, level, level);
  back.resize(permuting_.length());
  for (std::size_t point = 0; point < least.size(); ++point) back[least[point]] = point;
  for (Place& image : y) image = back[image];
  return StripId{rank * fibre_count_ + fibre};
}

void CosetLayout::arcs(StripId strip, Direction direction, std::vector<StripArc>& arcs) const {
  const Fibres& all = fibres();
  const std::uint32_t fibre = raw(strip) % fibre_count_;
  const std::span<const Token> here = all.sequence(fibre);
  const Permutation least = least_in(strip);
  Sequence there(here.size());
  Permutation y(least.size());
  arcs.clear();
  const auto add = [&](std::uint32_t move, Control control, std::uint32_t,
                       const Permutation& places) {
    std::optional<std::uint32_t> other = fibre;
    if (fibre_count_ > 1) {
      for (std::size_t place = 0; place < here.size(); ++place) there[places[place]] = here[place];
      other = all.find(all.component(fibre), control, there);
    }
    if (!other) return;
    for (std::size_t point = 0; point < y.size(); ++point) y[point] = places[least[point]];
    const StripId neighbour = split_off_strip(*other, y);
    const CosetRanks& ranks = tower_.ranks();
    const std::uint64_t key = ranks.rank([&](Place point) { return y[point]; },
                                         tower_.choice().strip_level, ranks.levels());
    arcs.push_back({neighbour, key, move});
  };
  for_each_move(all.control(fibre), direction, add);
  if (!permuting_.distinct_tokens()) drop_loops_and_parallels(strip, arcs);
}

void CosetLayout::link_blocks(std::uint64_t key, std::span<BlockLink> by_pattern) const {
  Permutation k = identity_permutation(point_of_.size());
  tower_.ranks().unrank(k, key, tower_.choice().strip_level, tower_.ranks().levels());
  for (std::size_t pattern = 0; pattern < by_pattern.size(); ++pattern) {
    const Permutation& t = tower_.first_of(pattern);
    by_pattern[pattern] = tower_.split([&](Place point) { return k[t[point]]; });
  }
}

std::unique_ptr<Classes> CosetLayout::classes(ClassChoice choice) const {
  return std::make_unique<Ranges>(*this, std::min<std::uint64_t>(choice.parts, shape_.strips));
}

std::optional<Location> CosetLayout::locate(const State& state) const {
  const std::optional<State> moved = model_.to_permuting(state);
  const std::optional<Labelled> labelled = moved ? renamings_.label(*moved) : std::nullopt;
  if (!labelled) return std::nullopt;
  Permutation y;
  find_places(labelled->state.tokens, y);
  const StripId strip = split_off_strip(
      fibres().find(labelled->component, state.control, labelled->state.tokens).value(), y);
  const BlockLink rest = tower_.split([&](Place point) { return y[point]; });
  return Location{strip, rest.pattern, tower_.bit_of(rest.row)};
}

void CosetLayout::append_states(StripId strip, std::size_t pattern, const Block& bits,
                                StateBatch& batch) const {
  const std::uint32_t fibre = raw(strip) % fibre_count_;
  const auto token = [&](Token label) {
    return renamings_.token(fibres().component(fibre), label);
  };
  const Permutation places = permuted(least_in(strip), tower_.first_of(pattern));
  Sequence tokens(places.size());  // by point
  std::ranges::transform(tower_.choice().order, tokens.begin(), token);
  Sequence state(permuting_.length());
  std::ranges::transform(fibres().sequence(fibre), state.begin(), token);
  const Control control = fibres().control(fibre);
  Sequence matrix;
  bits.for_each([&](std::size_t bit) {
    const Place* h = tower_.at_bit(bit);
    for (std::size_t point = 0; point < places.size(); ++point)
      state[places[h[point]]] = tokens[point];
    batch.controls.push_back(control);
    if (model_.action() != nullptr) matrix = model_.from_permuting({control, state}).tokens;
    const Sequence& listed = model_.action() != nullptr ? matrix : state;
    batch.tokens.insert(batch.tokens.end(), listed.begin(), listed.end());
  });
}

}  // namespace antipode::dense
