// Reads a shortest path off known distances.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "puzzle/model.hpp"

namespace antipode {

// From a state at `distance` to one at 0. for_each_move(state, visit) calls visit(label, next), and
// each step takes the first move that leads one nearer, by distance_of(state). Returns their
// labels.
std::vector<std::uint32_t> descend(State state, std::size_t distance, const auto& for_each_move,
                                   const auto& distance_of) {
  std::vector<std::uint32_t> labels;
  labels.reserve(distance);
  for (State nearer; distance > 0; --distance) {
    const std::size_t made = labels.size();
    for_each_move(state, [&](std::uint32_t label, const State& next) {
      if (labels.size() > made || distance_of(next) != distance - 1) return;
      labels.push_back(label);
      nearer = next;
    });
    if (labels.size() == made) throw failed_check("internal error: the distances lead nowhere");
    std::swap(state, nearer);
  }
  return labels;
}

}  // namespace antipode
