// What can block a permutation puzzle's moves: ksolve's Block, and twsearch's Illegal.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

using NamedPermutations = std::vector<std::pair<std::string, Permutation>>;

struct Bandages {
  using Numbers = std::vector<std::size_t>;

  bool any() const { return !blocks.empty() || !illegal.empty(); }
  // These two throw an Error (kBadInput).
  void check(std::size_t places) const;
  void check_start(const Position& start) const;
  std::string config() const;  // keys of the table [permutation]
  Model::Parts moves(const NamedPermutations& named) const;
  void turn_as(const std::string& power, const std::string& move);  // it turns the same places

  std::vector<Numbers> blocks;  // a move must turn all of a block's tokens, or none
  // By move: places that it turns though their tokens stay, such as the centre of a cube's face.
  std::map<std::string, Numbers> turns;
  std::vector<std::pair<std::size_t, std::size_t>> illegal;  // a place, and a token kept out of it
};

}  // namespace antipode
