// The cycles of a state graph, found by small searches of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "puzzle/model.hpp"
#include "statistics/small_graph.hpp"

namespace antipode {

struct ShortestCycle {
  std::optional<std::uint32_t> length;  // the least that was found
  bool certain = false;                 // there is none shorter, or none at all
};

struct CycleQuestion {
  Directions directions = Directions::kIgnored;
  bool alike = false;      // Reachability::states_alike
  bool bipartite = false;  // is known to be so
  std::size_t max_bytes = SmallGraph::kMaxBytes;
};

ShortestCycle shortest_cycle(const Model& model, const CycleQuestion& question);

// By colouring the graph; nothing if it is too large.
std::optional<bool> is_bipartite(const Model& model, std::size_t max_bytes = SmallGraph::kMaxBytes);

}  // namespace antipode
