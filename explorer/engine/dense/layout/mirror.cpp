#include "engine/dense/layout/mirror.hpp"

#include <algorithm>
#include <deque>

namespace antipode::dense {
namespace {

// Also on control values that no start reaches, where SymmetryGroup would not mind.
bool is_own_inverse(const Model& model, const Symmetry& symmetry) {
  const Permutation identity = identity_permutation(model.length());
  for (std::uint32_t control = 0; control < model.controls(); ++control) {
    const State state{Control{control}, identity};
    if (symmetry(symmetry(state)) != state) return false;
  }
  return permuted(symmetry.renaming, symmetry.renaming) == identity;
}

// Whether each token is fixed, or is beside its partner with only such pairs before them.
bool has_pairs_first(std::span<const Token> tokens, const Sequence& renaming) {
  while (tokens.size() >= 2 && renaming[tokens[0]] == tokens[1]) tokens = tokens.subspan(2);
  return std::ranges::all_of(tokens, [&](Token token) { return renaming[token] == token; });
}

// As in the usual choice, the majors are the tokens that start to move last, and A the next.
std::optional<Sequence> tokens_for(const Model& model, const LayoutChoice& usual,
                                   const Sequence& renaming) {
  Sequence latest_first = model.starts().front().tokens;
  if (usual.tokens == latest_first) std::ranges::reverse(latest_first);
  const Permutation turn = inverse(latest_first);
  std::deque<Token> fixed;
  std::deque<Token> pairs;  // the later token of each
  for (const Token token : latest_first) {
    if (renaming[token] == token) fixed.push_back(token);
    if (turn[renaming[token]] < turn[token]) pairs.push_back(token);
  }
  const std::array sizes{model.length() - usual.a - usual.b, usual.a, usual.b};
  if (std::ranges::count_if(sizes, [](std::size_t size) { return size % 2 == 1; }) >
      std::ssize(fixed)) {
    return std::nullopt;
  }
  std::array<Sequence, 3> groups;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Sequence& group = groups[i];
    for (; group.size() + 2 <= sizes[i] && !pairs.empty(); pairs.pop_front())
      group.insert(group.end(), {renaming[pairs.front()], pairs.front()});
    for (; group.size() < sizes[i]; fixed.pop_front()) group.push_back(fixed.front());
  }
  // A fixed major decides best which strip is stored, so one comes first.
  auto& [majors, a, b] = groups;
  if (majors.size() % 2 == 1) std::rotate(majors.begin(), majors.end() - 1, majors.end());
  a.insert(a.end(), b.begin(), b.end());
  a.insert(a.end(), majors.begin(), majors.end());
  return a;
}

}  // namespace

std::optional<LayoutChoice> Mirror::choice_with(const Model& model, const LayoutChoice& usual,
                                                const SymmetryGroup& symmetries) {
  std::optional<LayoutChoice> best;
  std::ptrdiff_t most_moved = 0;
  for (const Symmetry& symmetry : symmetries.others()) {
    const auto moved = std::ranges::count_if(
        usual.tokens, [&](Token token) { return symmetry.renaming[token] != token; });
    if (moved <= most_moved || !is_own_inverse(model, symmetry)) continue;
    const std::optional<Sequence> tokens = tokens_for(model, usual, symmetry.renaming);
    if (!tokens) continue;
    best = {usual.coloured, usual.a, usual.b, *tokens, {}, symmetry};
    most_moved = moved;
  }
  return best;
}

bool Mirror::suits(const Model& model, const LayoutChoice& choice) {
  const Symmetry& symmetry = choice.mirror.value();
  if (!SymmetryGroup().add(model, symmetry) || !is_own_inverse(model, symmetry)) return false;
  const std::span tokens = choice.tokens;
  const std::span majors = tokens.subspan(choice.a + choice.b);
  return has_pairs_first(tokens.first(choice.a), symmetry.renaming) &&
         has_pairs_first(tokens.subspan(choice.a, choice.b), symmetry.renaming) &&
         has_pairs_first(majors.subspan(majors.size() % 2), symmetry.renaming);
}

Mirror::Mirror(const Model& model, const LayoutChoice& choice)
    : model_(model), choice_(choice), symmetry_(choice.mirror.value()) {
  for (const Permutation& sources : symmetry_.places) places_.push_back(inverse(sources));
  const Permutation roles = inverse(choice.tokens);
  const std::size_t minors = choice.a + choice.b;
  for (std::size_t role = minors; role < roles.size(); ++role)
    partners_.push_back(roles[symmetry_.renaming[choice.tokens[role]]] - minors);
  // More would leave fewer ties, but take longer to count the strips of a class.
  constexpr std::size_t kEnoughDeciders = 3;
  while (deciders_ < std::min(kEnoughDeciders, partners_.size()))
    deciders_ = partners_[deciders_] + 1;
}

bool Mirror::is_odd(Control control) const {
  return antipode::is_odd(places(control)) != antipode::is_odd(symmetry_.renaming);
}

Order Mirror::renaming_of(std::size_t first, std::size_t count) const {
  const Permutation roles = inverse(choice_.tokens);
  Order names = kFirstOrder;
  for (std::size_t i = 0; i < count; ++i)
    names[i] = roles[symmetry_.renaming[choice_.tokens[first + i]]] - first;
  return names;
}

std::optional<unsigned> Mirror::copies(Control control,
                                       std::span<const std::uint8_t> majors) const {
  for (std::size_t major = 0; major < deciders_; ++major) {
    if (std::max(major, partners_[major]) >= majors.size()) return std::nullopt;
    const Place here = model_.site(control, majors[major]);
    const Place there = model_.site(image(control), places(control)[majors[partners_[major]]]);
    if (here != there) return here < there ? 2 : 0;
  }
  return 1;
}

}  // namespace antipode::dense
