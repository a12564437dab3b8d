// Every position but the goal has a neighbour one move nearer: take the first that is found.

#include "solve/goal_distances.hpp"

#include "base/error.hpp"

namespace antipode::solve {

GoalDistances::GoalDistances(const Arrangement& goal, Metric metric, int threads)
    : metric_(metric),
      puzzle_({goal.size.name(),
               Board{.columns = goal.size.columns, .rows = goal.size.rows, .metric = metric},
               {goal.tiles}}),
      table_(puzzle_.model(), threads) {}

Slides GoalDistances::solve(const Arrangement& position, std::uint64_t& nodes) const {
  const auto distance = [&](const SlidingBoard& board) {
    ++nodes;
    return raw(table_.distance(puzzle_.state(board.now().tiles)).value());
  };
  const std::size_t longest = metric_ == Metric::kSingleTile ? 1 : position.size.cells();
  SlidingBoard board(position);
  Slides slides;
  const auto move_nearer = [&](std::uint32_t left) {
    for (const Slide slide : kAllSlides) {
      SlidingBoard moved = board;
      for (std::size_t steps = 1; steps <= longest && moved.slide(slide); ++steps) {
        if (distance(moved) >= left) continue;
        slides.insert(slides.end(), steps, slide);
        board = moved;
        return;
      }
    }
    throw failed_check("internal error: the distances lead nowhere");
  };
  for (std::uint32_t left = distance(board); left > 0; --left) move_nearer(left);
  return slides;
}

}  // namespace antipode::solve
