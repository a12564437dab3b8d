#include "render/steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "notation/state.hpp"
#include "puzzle/kinds/board.hpp"
#include "render/draw_board.hpp"

namespace antipode {
namespace {

constexpr std::size_t kLineWidth = 96;

// "4", "4 and 7", "4, 7 and 8".
std::string listed(const Position& tiles) {
  if (tiles.size() == 1) return std::to_string(tiles[0]);
  return fmt::format("{} and {}", fmt::join(tiles.begin(), tiles.end() - 1, ", "), tiles.back());
}

const char* direction_name(solve::Slide slide) {
  if (slide == solve::Slide::kUp) return "up";
  if (slide == solve::Slide::kDown) return "down";
  return slide == solve::Slide::kLeft ? "left" : "right";
}

std::string wrapped(std::string text) {
  for (std::size_t line = 0; text.size() - line > kLineWidth;) {
    const std::size_t space = text.rfind(' ', line + kLineWidth);
    line = space == std::string::npos || space < line ? text.find(' ', line) : space;
    if (line == std::string::npos) break;
    text[line++] = '\n';
  }
  return text + '\n';
}

const char* phase_purpose(std::string_view phase) {
  if (phase == "rows") {
    return "Place the rows from the top, until two are left. A finished row is never touched "
           "again, so what remains is a smaller puzzle of the same kind.";
  }
  if (phase == "pairs") {
    return "A last row by itself cannot be reordered, so fill the last two rows together, a column "
           "at a time from the left.";
  }
  if (phase == "fold") {
    return "A last row by itself cannot be reordered, so fill the last two rows together. Bring "
           "the second-last row's tiles in order and then the last row's backwards, two to a "
           "column. They are not home yet, but the order is easy to remember.";
  }
  if (phase == "unroll") {
    return "The folded tiles form a chain in the right order. A fixed run of moves, the same for "
           "every position, straightens it out.";
  }
  return "The method ends with the blank in the last cell, but this goal has it elsewhere. The "
         "tiles were placed so that walking it there puts each one home.";
}

// `board` is as the placement leaves it.
Step placement_step(std::string_view phase, const solve::Placement& placement,
                    const Arrangement& board) {
  const Position& tiles = placement.tiles;
  Step step{.tiles = tiles, .end = placement.end};
  if (tiles.empty()) {
    step.aim = "Walk the blank to its own cell.";
    step.why = "Each tile that it passes slides home.";
    return step;
  }
  const auto cell =
      static_cast<std::size_t>(std::ranges::find(board.tiles, tiles[0]) - board.tiles.begin());
  const std::size_t row = board.size.row(cell) + 1;
  const std::size_t column = board.size.column(cell) + 1;
  if (phase == "unroll" && board.blank() + 1 == board.tiles.size()) {
    step.aim = fmt::format("Slide {} left.", listed(tiles));
    step.why = "That closes up the last row, and leaves the blank in the corner.";
  } else if (phase == "unroll") {
    step.aim = fmt::format("Slide {}, in that order.", listed(tiles));
    step.why =
        "Each follows the one before into the gap, so the chain keeps its order, and one "
        "more column of it is straightened.";
  } else if (tiles.size() == 1) {
    step.aim = fmt::format("Bring {} to row {}, column {}.", tiles[0], row, column);
    step.why =
        "A tile can only slide into the blank. So walk the blank round to the cell ahead of "
        "it, keeping clear of the tiles already placed, slide it in, and repeat.";
  } else if (tiles.size() == 3) {
    step.aim = fmt::format("Turn the last 2x2 square until {} are in place.", listed(tiles));
    step.why =
        "Three tiles in a square can only go round, and in a solvable position their order "
        "is already right.";
  } else if (phase == "rows") {
    step.aim = fmt::format("Finish row {} with {} together.", row, listed(tiles));
    step.why = fmt::format(
        "If {0} were placed alone, {1} could not enter the corner without moving it. So put {0} in "
        "the corner and {1} below it, then slide {0} left and {1} up.",
        tiles[0], tiles[1]);
  } else {
    step.aim = fmt::format("Fill column {} of the last two rows, with {} above {}.", column,
                           tiles[1], tiles[0]);
    step.why = fmt::format(
        "If one were placed alone, the other could not enter without moving it. So put {0} in the "
        "upper cell and {1} to its right, then slide {0} down and {1} left.",
        tiles[0], tiles[1]);
  }
  return step;
}

std::vector<Step> hand_steps(const Solution& solution) {
  std::vector<Step> steps;
  solve::SlidingBoard board(solution.position);
  std::size_t made = 0;
  for (const solve::Phase& phase : solution.steps->phases) {
    for (const solve::Placement& placement : phase.placements) {
      while (made < placement.end) board.slide(solution.steps->slides[made++]);
      Step& step = steps.emplace_back(placement_step(phase.name, placement, board.now()));
      if (&placement != phase.placements.data()) continue;
      step.lead = fmt::format("Phase '{}'. {}", phase.name, phase_purpose(phase.name));
    }
  }
  return steps;
}

std::vector<Step> search_steps(const Solution& solution, const Arrangement& goal) {
  const solve::Slides& slides = solution.steps->slides;
  const Position homes = goal.cells_by_tile();
  std::vector<Step> steps;
  std::size_t explained = 0;  // the steps before this have their reason in full
  solve::SlidingBoard board(solution.position);
  for (std::size_t made = 0; made < slides.size();) {
    const solve::Slide slide = slides[made];
    Step step;
    Position home;
    Position nearer;
    Position farther;
    do {
      const std::size_t to = board.blank();
      board.slide(slide);
      const std::uint32_t tile = step.tiles.emplace_back(solution.steps->tiles[made++]);
      const std::size_t left = goal.size.steps(to, homes[tile]);
      (left == 0                                            ? home
       : left < goal.size.steps(board.blank(), homes[tile]) ? nearer
                                                            : farther)
          .push_back(tile);
    } while (solution.steps->metric == Metric::kMultiTile && made < slides.size() &&
             slides[made] == slide);
    step.end = made;
    step.aim = fmt::format("Slide {} {}.", listed(step.tiles), direction_name(slide));
    std::vector<std::string> effects;
    if (!home.empty()) effects.push_back("brings " + listed(home) + " home");
    if (!nearer.empty()) effects.push_back("brings " + listed(nearer) + " a step nearer home");
    if (!farther.empty()) effects.push_back("takes " + listed(farther) + " a step from home");
    step.why = fmt::format("That {}", fmt::join(effects, ", and "));
    if (farther.size() < step.tiles.size()) {
      step.why += '.';
      for (; explained < steps.size(); ++explained) {
        steps[explained].why +=
            fmt::format(", to clear the way for {}.", (home.empty() ? nearer : home)[0]);
      }
      ++explained;
    }
    steps.push_back(std::move(step));
  }
  if (!steps.empty()) {
    steps[0].lead =
        "A search follows no routine. A tile's home is its cell in the goal, and each "
        "move either brings a tile nearer home or makes room for one that will.";
  }
  return steps;
}

}  // namespace

std::vector<Step> explain_steps(const Solution& solution, const Arrangement& goal) {
  return solution.steps->method == Method::kOptimal ? search_steps(solution, goal)
                                                    : hand_steps(solution);
}

std::string notation_legend(solve::Notation notation, Metric metric) {
  return fmt::format(
      "A letter is the direction in which {}: U up, D down, L left, R right.{}",
      notation == solve::Notation::kTile ? "a tile slides into the blank" : "the blank moves",
      metric == Metric::kMultiTile ? " A number after it says how many tiles slide together." : "");
}

std::string steps_text(const Solution& solution, const Arrangement& goal,
                       solve::Notation notation) {
  const solve::Slides& slides = solution.steps->slides;
  const std::size_t columns = goal.size.columns;
  solve::SlidingBoard board(solution.position);
  std::string text = '\n' + wrapped(notation_legend(notation, solution.steps->metric) +
                                    " [Brackets] mark the tiles that a step places or moves.");
  text += "\nStart\n" + draw_board(board.now().tiles, columns);
  std::size_t made = 0;
  std::size_t number = 0;
  for (const Step& step : explain_steps(solution, goal)) {
    const std::string moves = solve::spell_moves(std::span(slides).subspan(made, step.end - made),
                                                 notation, solution.steps->metric);
    if (!step.lead.empty()) text += '\n' + wrapped(step.lead);
    if (!step.lead.empty() && number > 0) text += draw_board(board.now().tiles, columns);
    while (made < step.end) board.slide(slides[made++]);
    text += '\n' + wrapped(fmt::format(
                       "Step {}. {} {}", ++number, step.aim,
                       moves.empty() ? "That is so already: no move is needed." : step.why));
    if (!moves.empty()) text += "  " + moves + '\n';
    text += draw_board(board.now().tiles, columns, {}, step.tiles);
  }
  return text;
}

std::string steps_text(const Solution& solution, const Puzzle& puzzle, const Goal& goal) {
  const auto* board = puzzle.definition().rules.as<Board>();
  const auto show = [&](const Position& position) {
    std::string drawn = board ? draw_board(position, board->columns, board->holes)
                              : puzzle.definition().rules->draw(position);
    if (drawn.empty()) drawn = "  " + show_state(puzzle.definition(), position) + '\n';
    if (goal.is_open) return "the state is:\n" + drawn;
    std::size_t right = 0;
    for (std::size_t i = 0; i < position.size(); ++i)
      right += position[i] == goal.board.tiles[i] ? 1 : 0;
    return fmt::format("{} of {} places are as in the goal.\n{}", right, position.size(), drawn);
  };
  std::string text =
      board ? '\n' + wrapped(notation_legend(solve::Notation::kTile, board->metric)) : "";
  text += "\nStart: " + show(solution.position.tiles);
  for (std::size_t i = 0; i < solution.path.size(); ++i) {
    const std::string& name = puzzle.model().move_names()[solution.word[i]];
    text += fmt::format("Step {}. After {}, {}", i + 1, printable(name), show(solution.path[i]));
  }
  return text;
}

}  // namespace antipode
