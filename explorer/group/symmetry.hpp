// Symmetries of a puzzle: maps of its states that keep the set of moves and the set of starts, and
// so every state's distance.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

class Puzzle;

// Takes a state with control value c to one with controls[c], whose place i holds the token from
// place places[c][i], renamed.
struct Symmetry {
  std::vector<Control> controls;
  std::vector<Permutation> places;
  Sequence renaming;  // by token

  State operator()(const State& state) const;
  bool operator==(const Symmetry&) const = default;
};

// A group of symmetries, each of which has been proved. Two that do the same to every move and
// every start do the same to every reachable state, and count as one.
class SymmetryGroup {
 public:
  static constexpr std::size_t kMaxOrder = 240;

  // Takes in the symmetry, with all that it generates with the others. Returns false, and changes
  // nothing, if it is no symmetry of the model, is in the group already, or would make the order
  // greater than `max_order`. The model must be the same in every call.
  bool add(const Model& model, const Symmetry& symmetry, std::size_t max_order = kMaxOrder);

  std::size_t order() const { return others_.size() + 1; }
  const std::vector<Symmetry>& generators() const { return generators_; }
  const std::vector<Symmetry>& others() const { return others_; }  // all but the identity

 private:
  using Action = std::vector<std::uint32_t>;  // a permutation of the starts and the moves

  std::vector<Symmetry> generators_;
  std::vector<Action> actions_;  // of the generators
  std::vector<Symmetry> others_;
};

// The symmetries that pay in a search of about so many states: a group under which a typical state
// has as many images as the group has elements. The effort is bounded, and grows with `states`. The
// answer is the same on every rank.
SymmetryGroup find_symmetries(const Puzzle& puzzle, double states);

}  // namespace antipode
