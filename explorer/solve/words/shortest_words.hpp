// Shortest words from any state of any Model to its goals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "solve/options.hpp"
#include "solve/words/pattern_search.hpp"
#include "tables/distance_table.hpp"

namespace antipode::solve {

// The state before the moves, and after each. A move that does not apply leaves only the first.
std::vector<State> replay(const Model& model, const State& state, const Word& word);

struct WordResult {
  // kOutOfDepth is for a stored table whose search was cut off.
  enum class End : std::uint8_t { kSolved, kUnsolvable, kOutOfTime, kOutOfMemory, kOutOfDepth };

  End end = End::kSolved;
  bool solvable = false;  // known to be, whether or not a word was found
  Word word;
  std::size_t lower_bound = 0;  // no word is shorter
  std::uint64_t nodes = 0;      // states generated
  double seconds = 0;
  std::string_view tables = "none";  // or "distances" or "patterns", if those found the word

  // What ran out before a word was found, if anything did.
  std::optional<Cut> out_of() const {
    if (end == End::kOutOfTime) return Cut::kTime;
    if (end == End::kOutOfMemory) return Cut::kMemory;
    return end == End::kOutOfDepth ? std::optional(Cut::kDepth) : std::nullopt;
  }
};

// For a goal that leaves places open: its states at the least distance from the position. If there
// are none, `search` says why.
struct NearestGoals {
  std::vector<State> goals;
  WordResult search;
};
NearestGoals nearest_goals(const Model& model, const State& position, const SolverOptions& options);

class WordSolver {
 public:
  // The model and the options must outlive this. Options that are for boards are not used.
  WordSolver(const Model& model, std::vector<State> goals, const SolverOptions& options);
  WordSolver(const WordSolver&) = delete;
  WordSolver& operator=(const WordSolver&) = delete;

  // Says that the positions to come will take about so many nodes from both ends. If a table of
  // distances is cheaper, it is then built at once.
  void expect(double nodes) { nodes_expected_ = nodes; }

  // What is built for one position is kept for the next.
  WordResult solve(const State& position);
  // Every shortest word, up to the limit. `found` is the position's solution, and gains the nodes
  // and the time that this takes.
  WordList list_words(const State& position, std::size_t limit, WordResult& found);

 private:
  class Attempt;

  const Model& model_;
  const SolverOptions& options_;
  std::vector<State> goals_;                  // as they were given, perhaps with repeats
  Model backward_;                            // its starts are the goals
  std::optional<Reachability> reachability_;  // of backward_, once it is needed
  VisitedStates near_goals_;
  std::optional<PatternSearch> patterns_;
  double pattern_entries_ = 0;
  std::unique_ptr<DistanceTable> distances_;
  std::optional<double> distance_nodes_;  // their cost, once it is known; infinite if none fit
  double nodes_spent_ = 0;                // on all positions
  double nodes_expected_ = 0;
  double nodes_since_goal_layer_ = 0;  // spent near positions since near_goals_ last grew
};

}  // namespace antipode::solve
