#include "commands/positions/options.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"

namespace antipode::commands {
namespace {

// The hand methods also go by their numbers.
Method read_method(const std::string& text) {
  const std::size_t index =
      value::read_choice(text, {kMethodNames[0], kMethodNames[1], kMethodNames[2], "1", "2"});
  return static_cast<Method>(index < kMethodNames.size() ? index : index - 2);
}

Option position_option(PositionRequest& request, bool required, bool repeated) {
  Value words = value::texts("TEXT", request.position);
  words.repeated = repeated;
  return {"POSITION", words,
          "The tiles, a file of one or more positions, solved, start, or - for stdin", required};
}

Options goal_options(PositionRequest& request) {
  return Options{{"--goal", value::texts("GOAL", request.query.goals, "PositionLike"),
                  "last (the blank last), first, spiral, or positions, whose tokens may be alike. "
                  "May be repeated; by default last, or a puzzle's goal or start"}} +
         request.moves.table() + Options{json_option("Print a line of JSON for each position")};
}

Options puzzle_options(PositionRequest& request) {
  return Options{{"--size",
                  value::of("WxH", "str | tuple[int, int]", request.query.size, read_board_size),
                  "Columns by rows, where the text does not tell"},
                 {"--puzzle", value::text("PUZZLE", request.puzzle, "PuzzleLike"),
                  "Any puzzle that explore takes, in place of a plain board"}} +
         goal_options(request);
}

Options letter_options(PositionRequest& request) {
  return {metric_option(request.query.metric),
          {"--notation", value::choice(request.style.notation, std::array{"tile", "blank"}),
           "Whose direction a letter gives; the tile's by default"}};
}

Option table_option(PositionRequest& request, const char* help) {
  return {"--table", value::of("FILE.h5", "TableLike", request.table, value::read_path), help};
}

}  // namespace

Options check_options(PositionRequest& request) {
  return Options{position_option(request, true, true)} + puzzle_options(request);
}

Options solve_options(PositionRequest& request) {
  using namespace value;
  SolveOptions& options = request.solve;
  return Options{position_option(request, false, true)} + puzzle_options(request) +
         letter_options(request) +
         Options{
             {"--scramble", text("MOVES", request.scramble, "MovesLike"),
              "In place of POSITION: moves to make on the goal, or a file of them, a scramble a "
              "line"},
             table_option(
                 request,
                 "Look the solution up in a saved table, which brings its puzzle and its goal"),
             {"--all", flag(request.style.all_words), "List every shortest word"},
             {"--max-words", count("N", request.word_limit, 1, solve::kGreatestWordLimit),
              "With --all: cut the list there; 10,000 by default"},
             {"--method",
              of("METHOD", R"(Literal["optimal", "fold", "pairs"])", options.method, read_method),
              "optimal (the default up to 16 cells), fold or 1, pairs or 2 (the default above)"},
             {"--steps", flag(request.style.steps),
              "Explain each step, and draw the board after it"},
             {"--html", path("FILE", request.page),
              "Write a page that plays the solution, for tiles or blocks"},
             {"--force", flag(request.force), "Replace that file if it exists"},
             {"--time-limit", number("SECONDS", options.time_limit),
              "For each position: then give the best found, and a bound"},
             {"--tables", choice(options.tables, solve::kTableSizeNames),
              "By default they grow with the work"},
             {"--cache", text("DIR", options.cache, "PathLike"),
              "Where tables are kept; ~/.cache/antipode by default"},
             {"--threads", count("N", options.threads, 1, kMaxThreads), "All the cores by default"},
             {"--memory", size(options.memory_bytes),
              "The most for tables and stored states, such as 4G"},
             {"--compare", flag(request.compare),
              "Compare fold and pairs on POSITION, or on random positions of --size"},
             {"--count", count("N", request.count, 1),
              "With --compare: how many random positions; 100 by default"},
             {"--seed", count("S", request.seed), "With --compare: their seed"},
             {"--two-row-starts", flag(request.two_row_starts),
              "With --compare: every position with only two rows to solve"},
             {"--pace", number("MOVES", request.style.pace),
              "With --compare: moves a second; 4 by default"}};
}

Options apply_options(PositionRequest& request) {
  return Options{
             position_option(request, true, false),
             {"MOVES", value::texts("TEXT", request.applied),
              "Letters (R2 D), tiles (8 7 4) or a puzzle's moves; a file of them; or - for stdin",
              true},
             {"--undo", value::flag(request.undo), "Take the moves back, the last one first"}} +
         puzzle_options(request) + letter_options(request);
}

Options scramble_options(PositionRequest& request) {
  return Options{{"PUZZLE", value::text("TEXT", request.puzzle),
                  "A board's size, as columns x rows, or any puzzle that explore takes"},
                 table_option(request, "In place of PUZZLE: draw from a saved table"),
                 {"--depth", value::count("D", request.depth, 0, UINT32_MAX),
                  "With --table: only positions so many moves from its start"},
                 {"--count", value::count("N", request.count), "How many; 1 by default"},
                 {"--seed", value::count("S", request.seed),
                  "The same seed gives the same positions on every machine"}} +
         goal_options(request);
}

Rectangle read_board_size(const std::string& text) {
  if (const std::optional<Rectangle> size = parse_rectangle(text)) return *size;
  throw bad_input("'{}' is not a size such as 4x3 (columns by rows) of 1 to {} cells",
                  printable(text), format_count(kMaxPositionCells));
}

}  // namespace antipode::commands
