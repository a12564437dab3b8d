// The reference against which fast code is tested: a queue and a map of Positions, straight from a
// Definition. It shares no move code with the Model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "engine/layer.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode::test {

// The positions one move away: sorted, each once, and never the position itself.
std::vector<Position> plain_successors(const Definition& definition, const Position& position);

struct PlainSearch {
  std::map<Position, std::uint32_t> distance;  // from the nearest start
  std::vector<std::vector<Position>> layers;   // each sorted; none is empty
  std::vector<Arcs> arcs;                      // by depth, without a last layer that was cut off

  std::vector<std::uint64_t> layer_sizes() const;
};

// In Arcs::degree_counts the last entry is not 0.
PlainSearch plain_search(const Definition& definition,
                         std::uint32_t max_depth = std::numeric_limits<std::uint32_t>::max());

Definition board_definition(std::size_t columns, std::size_t rows,
                            Metric metric = Metric::kSingleTile);

struct RandomKinds {
  bool distinct_tokens = false;  // if set, no tile is repeated; blanks still may be
  std::size_t max_places = 7;    // at least 3; there are at most max_places! states
};

// A board (with holes, wrapped, in either metric), a graph or a set of generators (directed or
// not), with one to three starts. The same seed gives the same one on every machine.
Definition random_definition(std::uint64_t seed, const RandomKinds& kinds = {});

}  // namespace antipode::test
