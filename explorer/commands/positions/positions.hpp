// Questions about single positions: check, solve, compare, apply and scramble.
//
// Each function passes one Answer for each position to `answer`, in order, as soon as it has it,
// and on the calling thread. A bad position is an Error (kBadInput) if it is the only one, and
// otherwise a BadPosition among the answers. A stop request is an Error too.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solve/answer.hpp"

namespace antipode {
class StoredTable;
}  // namespace antipode

namespace antipode::commands {

struct ApplyOptions {
  std::string moves;  // given as positions are; the JSON of a solution brings its goal and metric
  solve::Notation notation = solve::Notation::kTile;
  bool undo = false;
};

// Positions and goals are given as a text, as the name of a file, or as "-" for standard input.
struct Query {
  std::optional<std::string> positions;  // or "solved" for the goal, or "start" for the puzzle's
  // Each has one or more positions, or is one of kGoalNames. Their tokens may be alike. By default
  // the goal is the one in a position's JSON, or else the puzzle's goal or start, or else "last".
  std::vector<std::string> goals;
  std::optional<Rectangle> size;     // where the text does not tell
  std::optional<Definition> puzzle;  // without one, a position is of a plain board
  std::optional<Metric> metric;      // for boards
  // In place of positions: moves that are made on the first goal, a scramble on each line.
  std::optional<ApplyOptions> scramble;
  // In place of a puzzle and goals: the table's puzzle, and its starts.
  std::shared_ptr<const StoredTable> table;
};

// What will be shown of a solution beside its moves. One that is too large for that is refused.
enum class Display : std::uint8_t { kMoves, kSteps, kPage };

struct SolveOptions {
  std::optional<Method> method;      // by default optimal, but pairs on a board of over 16 cells
  std::optional<double> time_limit;  // in seconds, for each position
  std::optional<solve::TableSize> tables;
  std::optional<int> threads;
  std::optional<std::uint64_t> memory_bytes;
  Path cache;  // the directory in which tables are kept; none if empty
  Display display = Display::kMoves;
  bool blank_letters = false;             // the moves will be shown in the blank's notation
  std::optional<std::size_t> word_limit;  // if set, every shortest word is listed, up to so many
};

// With a size and no positions: `count` random ones, or else every start of the last two rows.
struct CompareOptions {
  std::optional<std::uint64_t> count;
  std::uint64_t seed = 0;
};

using AnswerSink = std::function<void(const Answer&)>;

void check(const Query& query, const Context& context, const AnswerSink& answer);
void solve(const Query& query, const SolveOptions& options, const Context& context,
           const AnswerSink& answer);
void apply(Query query, const ApplyOptions& options, const Context& context,
           const AnswerSink& answer);
// Runs both hand methods.
void compare(const Query& query, const CompareOptions& options, const Context& context,
             const AnswerSink& answer);
// Draws evenly from the positions that can reach the goal. The query has a size or a puzzle.
void scramble(const Query& query, std::uint64_t count, std::uint64_t seed, const Context& context,
              const AnswerSink& answer);
// Draws evenly from the table's positions at that distance from a start, or from all that it has.
void scramble(const std::shared_ptr<const StoredTable>& stored, std::optional<std::uint32_t> depth,
              std::uint64_t count, std::uint64_t seed, const Context& context,
              const AnswerSink& answer);

}  // namespace antipode::commands
