// What group theory says of a Model's states, without a search. Every answer is certain.
//
// There is no answer where one would take more than the Effort: for a group on thousands of places,
// or a colouring whose symmetries are very hard to find. Nor is there one for moves that cannot be
// taken as permutations (Model::permuting). One object is not for several threads at
// once.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "group/regions.hpp"

namespace antipode {

// The permutations of the sequence that moves can make while bringing the first start's control
// value back: on a board, those of the tiles with the blank at home.
struct GroupFacts {
  BigCount order;
  std::string name;  // "A15", "S8", "C3", "trivial"; empty if it is not recognised
};

class Reachability {
 public:
  // The model must outlive this.
  explicit Reachability(const Model& model, Effort effort = {});

  // The states that can be reached from any start, in all and for each control value.
  std::optional<BigCount> space_size() const;
  std::optional<std::vector<BigCount>> size_by_control() const;
  // Into how many components all arrangements of the tokens and blanks fall.
  std::optional<BigCount> components() const;
  std::optional<GroupFacts> group() const;
  // Whether moves lead from one state to the other. If so they also lead back.
  std::optional<bool> connected(const State& from, const State& to) const;
  // Each state that `from` reaches is equally likely, if `below` is uniform. Throws an Error
  // (kNoResources) if group() has no answer.
  State random_state(const State& from, const RandomBelow& below) const;
  // Whether the graph is known to look the same from all states with one control value. It does if
  // every token can be told from all others, as a cube's stickers can by their pieces.
  bool states_alike() const;
  // Whether the reachable states have no cycle of odd length, whichever way the moves point.
  std::optional<bool> bipartite() const;

 private:
  Regions& regions() const;  // throws TooCostly if there are none

  const Model& model_;
  mutable std::optional<Regions> regions_;  // they make groups as they are needed
};

}  // namespace antipode
