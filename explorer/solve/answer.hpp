// What the commands on single positions answer, for a puzzle of any kind.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "group/reachability.hpp"
#include "solve/board/solvability.hpp"
#include "solve/hand/hand_methods.hpp"
#include "solve/words/shortest_words.hpp"

namespace antipode {

enum class Method : std::uint8_t { kOptimal, kFold, kPairs };
constexpr std::array<const char*, 3> kMethodNames{"optimal", "fold", "pairs"};

struct Goal {
  std::string name;  // one of kGoalNames, "given" or "open"
  Arrangement board;
  std::size_t index = 0;
  std::size_t among = 1;  // the goals of which any will do
  bool is_open =
      false;  // it is the puzzle's own, and leaves places open; `board` is then the start
};

struct BadPosition {
  std::string place;  // "FILE: line 3: "
  Error error;
};

// Whether the goal can be reached. A plain board's reason is its parities, and another puzzle's is
// its group, unless a search had to tell.
struct Solvability {
  bool solvable = false;
  Position mending_swap;  // two tokens whose exchange makes it solvable, or none
  std::optional<solve::Parities> parities;
  std::array<bool, kGoalNames.size()> solvable_by_goal{};  // with the parities
  std::optional<GroupFacts> group;
  std::optional<BigCount> components;  // only for a single position
  std::optional<std::size_t> goal;     // the first that can be reached
};

// A solution of a plain board, as single steps.
struct BoardSteps {
  Method method = Method::kOptimal;
  Metric metric = Metric::kSingleTile;
  solve::Slides slides;
  std::vector<solve::Phase> phases;  // the optimal method has one, "search"
  Position tiles;                    // the one slid at each step
};

// What a solver found. Moves that were found have been replayed. A plain board's are `steps`, and
// its `word` is empty.
struct Solution : solve::WordResult {
  Arrangement position;
  std::size_t length = 0;  // in the metric
  bool optimal = false;
  std::optional<BoardSteps> steps;
  std::vector<Position> path;  // after each move of the word, if steps or a page are to show it
  std::optional<Solvability> why_not;  // if a plain board has no solution
  std::optional<std::size_t> goal;     // the one that the moves reach
  std::optional<solve::WordList> all;  // if every shortest word was asked for
};

struct Compared {
  enum class Starts : std::uint8_t { kGiven, kRandom, kTwoRows } starts = Starts::kGiven;
  solve::Comparison sums;
};

struct Applied {
  Arrangement position;
  std::size_t length = 0;
  std::optional<std::size_t> goal;  // the one that it is at
};

struct Scramble {
  Arrangement position;
};

struct Answer {
  using Body = std::variant<Scramble, BadPosition, Solvability, Solution, Compared, Applied>;

  std::size_t line = 0;                // 0 if it is not about a position that was read
  std::optional<std::uint64_t> index;  // the position's number in its list, if it has one
  bool one_of_many = false;
  // Of several, the one reached or else the first. A BadPosition may have none.
  std::shared_ptr<const Goal> goal;
  std::shared_ptr<const Puzzle> puzzle;  // if the query has one
  Body body;

  std::optional<std::size_t> goal_reached() const {
    if (const auto* verdict = std::get_if<Solvability>(&body)) return verdict->goal;
    if (const auto* solution = std::get_if<Solution>(&body)) return solution->goal;
    if (const auto* applied = std::get_if<Applied>(&body)) return applied->goal;
    return std::nullopt;
  }

  // kBadInput for a BadPosition, kNo for an unsolvable position.
  ExitCode code() const {
    if (std::holds_alternative<BadPosition>(body)) return ExitCode::kBadInput;
    const auto* verdict = std::get_if<Solvability>(&body);
    const auto* solution = std::get_if<Solution>(&body);
    const bool unsolvable = (verdict != nullptr && !verdict->solvable) ||
                            (solution != nullptr && solution->end == Solution::End::kUnsolvable);
    return unsolvable ? ExitCode::kNo : ExitCode::kDone;
  }
};

}  // namespace antipode
