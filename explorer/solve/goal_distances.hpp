// Shortest solutions of a small board, read off the explorer's search from the goal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "dense/distance_table.hpp"
#include "solve/moves.hpp"

namespace antipode::solve {

constexpr std::size_t kMaxDistanceCells = 12;

class GoalDistances {
 public:
  GoalDistances(const Arrangement& goal, Metric metric, int threads);
  GoalDistances(const GoalDistances&) = delete;
  GoalDistances& operator=(const GoalDistances&) = delete;

  // The position must be solvable. Adds the positions looked up to `nodes`.
  Slides solve(const Arrangement& position, std::uint64_t& nodes) const;

 private:
  Metric metric_;
  Puzzle puzzle_;
  dense::DistanceTable table_;
};

}  // namespace antipode::solve
