#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "notation/source.hpp"
#include "solve/words/shortest_words.hpp"
#include "support/plain_search.hpp"

namespace antipode::solve {
namespace {

using End = WordResult::End;

// The word must lead from one position to the other by moves that the plain search knows.
void expect_leads(const Puzzle& puzzle, const Position& from, const Word& word,
                  const Position& to) {
  const std::vector<State> path = replay(puzzle.model(), puzzle.state(from), word);
  ASSERT_EQ(path.size(), word.size() + 1);
  for (std::size_t i = 1; i < path.size(); ++i) {
    ASSERT_THAT(test::plain_successors(puzzle.definition(), puzzle.position(path[i - 1])),
                testing::Contains(puzzle.position(path[i])));
  }
  EXPECT_EQ(puzzle.position(path.back()), to);
}

// Boards, graphs and generators, directed or not, with distinct or repeated tokens. Each is solved
// with much memory, with so little that only pattern tables fit, and by a table of distances.
TEST(Words, AreAsShortAsThePlainSearchFindsOnRandomPuzzles) {
  std::map<std::string_view, int> found_by;
  int directed = 0;
  int unsolvable = 0;
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    Definition definition = test::random_definition(seed);
    definition.starts = {Puzzle(definition).definition().starts[0]};
    const Puzzle puzzle(definition);
    const Position& start = definition.starts[0];
    const test::PlainSearch plain = test::plain_search(definition);
    directed += puzzle.model().undirected() ? 0 : 1;
    Position swapped = start;
    std::swap(swapped.front(), swapped.back());
    for (const Position& goal :
         {plain.layers.back()[0], plain.layers[plain.layers.size() / 2].back(), swapped}) {
      const auto distance = plain.distance.find(goal);
      for (const int way : {0, 1, 2}) {
        SolverOptions options{.threads = 1 + static_cast<int>(seed % 8 == 0)};
        if (way == 1) options.memory_bytes = 20'000;
        WordSolver solver(puzzle.model(), {puzzle.state(goal)}, options);
        if (way == 2) solver.expect(1e18);
        const WordResult result = solver.solve(puzzle.state(start));
        if (distance == plain.distance.end()) {
          ASSERT_EQ(result.end, End::kUnsolvable);
          ++unsolvable;
        } else if (way == 1 && result.end == End::kOutOfMemory) {
          ASSERT_LE(result.lower_bound, distance->second);
        } else {
          ASSERT_EQ(result.end, End::kSolved);
          ASSERT_EQ(result.word.size(), distance->second) << result.tables;
          expect_leads(puzzle, start, result.word, goal);
          ++found_by[result.tables];
        }
      }
    }
  }
  EXPECT_GT(directed, 10);
  EXPECT_GT(unsolvable, 10);
  for (const char* tables : {"none", "patterns", "distances"})
    EXPECT_GT(found_by[tables], 10) << tables;
}

// One solver takes many positions, to the nearest of several goals.
TEST(Words, StayShortestAsTheGoalsSideGrows) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Puzzle puzzle(test::random_definition(seed));
    const Model backward = puzzle.model().reversed(puzzle.model().starts());
    const SolverOptions options;
    WordSolver solver(backward, puzzle.model().starts(), options);
    std::size_t number = 0;
    for (const auto& [position, distance] : test::plain_search(puzzle.definition()).distance) {
      if (number++ % 7 != 0) continue;
      ASSERT_EQ(solver.solve(puzzle.state(position)).word.size(), distance) << seed;
    }
  }
}

State shuffled(const Model& model, std::size_t step) {
  State state = model.starts()[0];
  for (std::size_t i = 0; i < model.length(); ++i)
    state.tokens[i] = static_cast<Token>((i * step + 3) % model.length());
  return state;
}

TEST(Words, DoNotDependOnTheThreads) {
  const Puzzle puzzle(load_puzzle("pancake:11").members[0]);
  const Model& model = puzzle.model();
  std::vector<std::size_t> lengths;
  for (const std::uint64_t memory : {4U << 20, 100U << 20}) {
    const auto solve_on = [&](int threads) {
      const SolverOptions options{.threads = threads, .memory_bytes = memory / 8};
      return WordSolver(model, model.starts(), options).solve(shuffled(model, 4));
    };
    const WordResult alone = solve_on(1);
    EXPECT_EQ(alone.tables, lengths.empty() ? "patterns" : "none");
    EXPECT_EQ(solve_on(3).word, alone.word);
    lengths.push_back(alone.word.size());
  }
  EXPECT_GE(lengths[0], 10U);  // no two neighbours are in order, and a flip mends at most one pair
  EXPECT_EQ(lengths[0], lengths[1]);
}

TEST(Words, OutOfTimeOrMemoryThereIsATrueBound) {
  const Puzzle puzzle(load_puzzle("lrx:10").members[0]);
  const Model& model = puzzle.model();
  // The antipode, at the published diameter.
  const State farthest = puzzle.state({1, 0, 9, 8, 7, 6, 5, 4, 3, 2});
  EXPECT_EQ(WordSolver(model, model.starts(), {}).solve(farthest).word.size(), 45U);
  for (const SolverOptions& options :
       {SolverOptions{.seconds_each = 0}, SolverOptions{.memory_bytes = 100'000}}) {
    const WordResult result = WordSolver(model, model.starts(), options).solve(farthest);
    EXPECT_EQ(result.end, options.seconds_each == 0 ? End::kOutOfTime : End::kOutOfMemory);
    EXPECT_GE(result.lower_bound, options.seconds_each == 0 ? 1U : 20U);
    EXPECT_LE(result.lower_bound, 45U);
  }
}

TEST(Words, TokensMayNeedTwoBytes) {
  State goal{Control{0}, identity_permutation(300)};
  Permutation turn = goal.tokens;
  std::ranges::rotate(turn, turn.begin() + 1);
  Permutation exchange = goal.tokens;
  std::swap(exchange[0], exchange[256]);  // tokens with the same low byte
  const Model model(
      {{turn, exchange}, {{{Control{0}, 0, 0}, {Control{0}, 1, 1}}}, {"T", "X"}, {goal}});
  const Word word{1, 0, 0, 1, 0};
  const SolverOptions options;
  EXPECT_EQ(WordSolver(model, {replay(model, goal, word).back()}, options).solve(goal).word, word);
}

}  // namespace
}  // namespace antipode::solve
