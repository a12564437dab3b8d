#include "solve/board/goal_distances.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "puzzle/kinds/board.hpp"
#include "tables/descent.hpp"

namespace antipode::solve {
namespace {

Position as_position(const SmallBoard& board, std::size_t home) {
  Position tiles;
  tiles.reserve(board.size());
  for (const SmallCell tile : board) tiles.push_back(tile == home ? 0 : tile + 1);
  return tiles;
}

Definition from_goal(Rectangle size, std::size_t home, Metric metric) {
  SmallBoard goal(size.cells());
  std::iota(goal.begin(), goal.end(), 0);
  return {
      size.name(), Board(size.columns, size.rows, false, {}, metric), {as_position(goal, home)}};
}

}  // namespace

GoalDistances::GoalDistances(const StandardBoard& board, const SolverOptions& options)
    : home_(board.home()),
      puzzle_(from_goal(board.size(), home_, options.metric)),
      table_(DistanceTable::search(puzzle_.model(), options.threads, options.poll)) {
  const Rectangle size = board.size();
  for (std::uint32_t blank = 0; blank < size.cells(); ++blank) {
    const std::span<const Move> given = puzzle_.model().moves(Control{blank});
    std::vector<Move>& moves = moves_.emplace_back(given.begin(), given.end());
    // Single-tile moves are in the order of kAllSlides already. The others go along the row first.
    if (options.metric == Metric::kSingleTile) continue;
    std::ranges::sort(moves, {}, [&](const Move& move) {
      return std::pair(size.row(raw(move.to)) != size.row(blank), move.to);
    });
  }
}

BlankPath GoalDistances::solve(const SmallBoard& board, std::uint64_t& nodes) const {
  const auto distance_of = [&](const State& state) {
    ++nodes;
    return raw(table_->distance(state).value());
  };
  const auto for_each_move = [&](const State& from, const auto& visit) {
    for (const Move& move : moves_[raw(from.control)])
      visit(raw(move.to), puzzle_.model().apply(from, move));
  };
  const State state = puzzle_.state(as_position(board, home_));
  BlankPath path{static_cast<SmallCell>(state.control)};
  for (const std::uint32_t blank : descend(state, distance_of(state), for_each_move, distance_of))
    path.push_back(static_cast<SmallCell>(blank));
  return path;
}

}  // namespace antipode::solve
