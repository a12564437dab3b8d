// Proves symmetries, and multiplies them out to a group. The proof uses the Model alone, and trusts
// nothing of how a symmetry was found.

#include "group/symmetry.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "puzzle/guarded.hpp"

namespace antipode {
namespace {

template <class Value>
bool permutes(const std::vector<Value>& images, std::size_t size) {
  std::vector<Value> sorted = images;
  std::ranges::sort(sorted);
  return sorted.size() == size && std::ranges::adjacent_find(sorted) == sorted.end() &&
         (sorted.empty() || static_cast<std::size_t>(sorted.back()) < size);
}

bool is_bijection(const Model& model, const Symmetry& symmetry) {
  return permutes(symmetry.controls, model.controls()) &&
         permutes(symmetry.renaming, model.token_kinds()) &&
         symmetry.places.size() == model.controls() &&
         std::ranges::all_of(symmetry.places, [&](const Permutation& places) {
           return permutes(places, model.length());
         });
}

Values renamed(const Values& values, const Sequence& renaming) {
  Values images;
  for (const Token value : values.list()) images.add(renaming[value]);
  return images;
}

// `to` gives the place to which each goes.
Rule image_of(Rule rule, const Permutation& to, const Sequence& renaming) {
  for (auto& [place, values] : rule.guard.tests) {
    place = to[place];
    values = renamed(values, renaming);
  }
  for (auto& set : rule.sets) set = {to[set.first], renaming[set.second]};
  for (auto* pairs : {&rule.guard.equal, &rule.copies}) {
    for (auto& pair : *pairs) pair = {to[pair.first], to[pair.second]};
  }
  return rule;
}

// Appends the number of each rule's image. Returns false if one has none.
bool add_images_of_rules(const Model& model, const Symmetry& symmetry,
                         std::vector<std::uint32_t>& action) {
  const auto* guarded = dynamic_cast<const GuardedMoves*>(model.action());
  if (guarded == nullptr || !guarded->parts().bonds.empty()) return false;
  const GuardedMoves::Parts& parts = guarded->parts();
  const std::vector<std::uint32_t>& kinds = guarded->facts().token_kinds;
  const Permutation to = inverse(symmetry.places.front());
  for (std::size_t place = 0; place < to.size(); ++place) {
    if (renamed(parts.domains[place], symmetry.renaming) != parts.domains[to[place]] ||
        renamed(Values::below(kinds[place]), symmetry.renaming) != Values::below(kinds[to[place]]))
      return false;
  }
  std::map<Rule, std::uint32_t> numbers;
  for (const Move& move : model.moves(Control{0}))
    numbers.emplace(parts.rules[move.permutation], action.size() + numbers.size());
  for (const Move& move : model.moves(Control{0})) {
    const Rule image = image_of(parts.rules[move.permutation], to, symmetry.renaming);
    const auto found = numbers.find(guarded->normal_form(image).value());
    if (found == numbers.end()) return false;
    action.push_back(found->second);
  }
  return true;
}

// The number of the image of each start and then of each move, or nothing if one has no image.
std::optional<std::vector<std::uint32_t>> action_of(const Model& model, const Symmetry& symmetry) {
  if (!is_bijection(model, symmetry)) return std::nullopt;
  std::vector<std::uint32_t> action;
  std::map<State, std::uint32_t> starts;
  for (const State& start : model.starts()) starts.emplace(start, starts.size());
  for (const State& start : model.starts()) {
    const auto image = starts.find(symmetry(start));
    if (image == starts.end()) return std::nullopt;
    action.push_back(image->second);
  }
  if (model.action() != nullptr)
    return add_images_of_rules(model, symmetry, action) ? std::optional(action) : std::nullopt;

  std::vector<std::size_t> first_move{starts.size()};
  for (std::uint32_t c = 0; c < model.controls(); ++c) {
    first_move.push_back(first_move.back() + model.moves(Control{c}).size());
  }
  for (std::uint32_t c = 0; c < model.controls(); ++c) {
    const Control from = symmetry.controls[c];
    std::map<std::pair<Control, Permutation>, std::uint32_t> moves;
    for (const Move& move : model.moves(from)) {
      moves.emplace(std::pair(move.to, model.permutations()[move.permutation]),
                    first_move[raw(from)] + moves.size());
    }
    // The image of a move undoes the symmetry, makes the move, and applies the symmetry again.
    const Permutation undo = inverse(symmetry.places[c]);
    for (const Move& move : model.moves(Control{c})) {
      const Permutation moved = permuted(undo, model.permutations()[move.permutation]);
      const auto image = moves.find(
          {symmetry.controls[raw(move.to)], permuted(moved, symmetry.places[raw(move.to)])});
      if (image == moves.end()) return std::nullopt;
      action.push_back(image->second);
    }
  }
  return action;
}

Symmetry one_after_another(const Symmetry& first, const Symmetry& second) {
  Symmetry both{.renaming = permuted(second.renaming, first.renaming)};
  for (std::size_t c = 0; c < first.controls.size(); ++c) {
    const std::size_t between = raw(first.controls[c]);
    both.controls.push_back(second.controls[between]);
    both.places.push_back(permuted(first.places[c], second.places[between]));
  }
  return both;
}

}  // namespace

State Symmetry::operator()(const State& state) const {
  const std::size_t c = raw(state.control);
  return {controls[c], permuted(renaming, permuted(state.tokens, places[c]))};
}

bool SymmetryGroup::add(const Model& model, const Symmetry& symmetry, std::size_t max_order) {
  const std::optional<Action> added = action_of(model, symmetry);
  if (!added) return false;
  SymmetryGroup larger;
  larger.generators_ = generators_;
  larger.actions_ = actions_;
  larger.generators_.push_back(symmetry);
  larger.actions_.push_back(*added);

  Action product(added->size());
  std::iota(product.begin(), product.end(), 0U);
  std::set<Action> seen{product};
  std::vector<const Action*> elements{&*seen.begin()};  // the identity, and then as in `others_`
  for (std::size_t i = 0; i < elements.size(); ++i) {
    for (std::size_t g = 0; g < larger.generators_.size(); ++g) {
      const Action& step = larger.actions_[g];
      std::ranges::transform(*elements[i], product.begin(),
                             [&](std::uint32_t x) { return step[x]; });
      const auto [element, is_new] = seen.insert(product);
      if (!is_new) continue;
      if (seen.size() > max_order) return false;
      elements.push_back(&*element);
      const Symmetry& generator = larger.generators_[g];
      larger.others_.push_back(i == 0 ? generator
                                      : one_after_another(larger.others_[i - 1], generator));
    }
  }
  if (larger.order() == order()) return false;
  *this = std::move(larger);
  return true;
}

}  // namespace antipode
