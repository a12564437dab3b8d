// Searches of matrices, of guarded moves and of long orbits find what a plain search does.
#include <gmock/gmock.h>

#include <antipode/table.hpp>
#include <csignal>
#include <set>

#include "commands/searches/explore.hpp"
#include "notation/config.hpp"
#include "notation/source.hpp"
#include "sparse/searching.hpp"
#include "store/result_file.hpp"
#include "support/context.hpp"
#include "support/plain_search.hpp"
#include "support/plain_spaces.hpp"
#include "support/program.hpp"
#include "support/published.hpp"
#include "support/temporary_directory.hpp"
#include "verify/verify.hpp"

namespace antipode::test {
namespace {

using Entries = PlainSpace::Entries;
using Sizes = std::vector<std::uint64_t>;
using testing::HasSubstr;

struct PlainLayers {
  explicit PlainLayers(const PlainSpace& space) : layers{{space.start}}, depths{{space.start, 0}} {
    for (std::uint32_t depth = 0; depth < layers.size(); ++depth) {
      sizes.push_back(layers[depth].size());
      if (!goal && std::ranges::any_of(layers[depth], space.is_goal)) goal = Depth{depth};
      if (depth == space.max_depth) break;
      std::set<Entries> next;
      Arcs& counts = arcs.emplace_back();
      for (const Entries& state : layers[depth]) {
        std::set<Entries> targets;
        for (const auto& step : space.steps(state)) targets.insert(step.second);
        targets.erase(state);
        for (const Entries& target : targets) {
          const std::uint32_t there = depths.emplace(target, depth + 1).first->second;
          if (there > depth) next.insert(target);
          ++(there > depth ? counts.forward : there == depth ? counts.within : counts.backward);
        }
      }
      if (!next.empty()) layers.push_back(next);
    }
  }

  std::vector<std::set<Entries>> layers;
  std::map<Entries, std::uint32_t> depths;
  Sizes sizes;
  std::vector<Arcs> arcs;
  std::optional<Depth> goal;
};

Entries replay(const PlainSpace& space, Entries state, const std::vector<std::uint32_t>& word,
               const std::vector<std::string>& names) {
  for (const std::uint32_t move : word) {
    const PlainSpace::Steps steps = space.steps(state);
    state = std::map(steps.begin(), steps.end()).at(names.at(move));
  }
  return state;
}

void expect_layers_and_goal(const Result& result, const PlainSpace& space,
                            const PlainLayers& plain) {
  ASSERT_EQ(result.layer_sizes(), plain.sizes);
  ASSERT_EQ(result.goal_depth, plain.goal);
  if (!plain.goal || !Cluster::world().is_root()) return;
  EXPECT_EQ(result.goal_word.size(), raw(*plain.goal));
  EXPECT_TRUE(
      space.is_goal(replay(space, space.start, result.goal_word, result.subject.move_names)));
}

void expect_table(const Path& file, const Definition& definition, const PlainSpace& space,
                  const PlainLayers& plain) {
  const Table table(file);
  for (std::uint32_t depth = 0; depth < plain.layers.size(); ++depth) {
    Position rows(plain.sizes[depth] * table.places());
    table.layer(depth, rows);
    std::vector<std::int32_t> distances(plain.sizes[depth]);
    table.distances(rows, distances);
    ASSERT_THAT(distances, testing::Each(depth));
    std::set<Entries> listed;
    Position last;
    for (const std::uint32_t* row = rows.data(); row != rows.data() + rows.size();
         row += table.places()) {
      last.assign(row, row + table.places());
      listed.insert(space.read(definition, last));
    }
    ASSERT_EQ(listed, plain.layers[depth]);
    Entries from = space.read(definition, last);
    Entries to = space.start;
    if (table.directed()) std::swap(from, to);
    const std::vector<std::uint32_t> word = table.word(last).value();
    EXPECT_EQ(word.size(), depth);
    EXPECT_EQ(replay(space, from, word, table.move_names()), to);
  }
}

class KindsOnRanks : public testing::Test {
 protected:
  static Result explore(const Definition& definition, const commands::ExploreRequest& request,
                        const Context& context = quiet_context()) {
    Result result = commands::explore(definition, request, context);
    if (result.shortfall) throw Error(*result.shortfall);
    return result;
  }
  static Result explore(const std::string& puzzle, const SearchOptions& options = {}) {
    return explore(load_puzzle(puzzle).members[0], {options});
  }

  // Returns the number of states.
  std::size_t expect_as_plain(const PlainSpace& space, EngineChoice engine) {
    SCOPED_TRACE(space.config);
    const Definition definition = parse_config(space.config, "a.toml").members[0];
    const PlainLayers plain(space);
    SearchOptions options{.engine = engine, .threads = 2};
    if (space.max_depth != UINT32_MAX) options.max_depth = Depth{space.max_depth};
    const Result lean = explore(definition, {options});
    expect_layers_and_goal(lean, space, plain);
    with_goals_ += plain.goal > Depth{1} ? 1 : 0;

    options.statistics = !options.max_depth;  // the girth of an infinite group takes seconds
    options.samples = 2;
    const Result full = explore(definition, {.search = options,
                                             .save = DatasetKind::kTable,
                                             .output = OutputRequest{directory_ / "a.h5", true}});
    expect_layers_and_goal(full, space, plain);
    if (!Cluster::world().is_root() || HasFatalFailure()) return plain.depths.size();
    for (std::size_t depth = 0; options.statistics && depth < plain.arcs.size(); ++depth) {
      const Arcs arcs = full.layers[depth].arcs.value_or(Arcs{});
      const Arcs& expected = plain.arcs[depth];
      EXPECT_EQ(std::tie(arcs.forward, arcs.within, arcs.backward),
                std::tie(expected.forward, expected.within, expected.backward));
    }
    for (const SampledPosition& sample : full.samples)
      EXPECT_EQ(plain.depths.at(space.read(definition, sample.position)), raw(sample.depth));
    expect_table(full.file, definition, space, plain);
    EXPECT_TRUE(verify_files({full.file}).ok());
    return plain.depths.size();
  }

  void expect_random_as_plain(PlainSpace (*draw)(std::uint64_t), bool also_dense = false) {
    const auto ranks = static_cast<std::uint64_t>(Cluster::world().size());
    const std::uint64_t seeds = ranks == 1 ? 20 : 3;
    std::size_t states = 0;
    for (std::uint64_t seed = 1000 * ranks; seed < 1000 * ranks + seeds; ++seed) {
      const PlainSpace space = draw(seed);
      const bool is_dense = also_dense && seed % 3 != 0 && space.max_depth == UINT32_MAX;
      states += expect_as_plain(space, is_dense ? EngineChoice::kDense : EngineChoice::kSparse);
    }
    EXPECT_GT(states, 3 * seeds);
  }

  TemporaryDirectory directory_{Cluster::world()};
  int with_goals_ = 0;
};

using Kinds = KindsOnRanks;

TEST_F(KindsOnRanks, RandomMatricesAreAsAPlainSearchFinds) {
  expect_random_as_plain(random_matrices, true);
}

TEST_F(KindsOnRanks, RandomBlocksAreAsAPlainSearchFinds) {
  expect_random_as_plain(random_blocks);
  EXPECT_GE(with_goals_, Cluster::world().size() == 1 ? 2 : 0);
}

TEST_F(KindsOnRanks, RandomRulesAreAsAPlainSearchFinds) { expect_random_as_plain(random_rules); }

TEST_F(KindsOnRanks, RandomBandagesAreAsAPlainSearchFinds) {
  expect_random_as_plain(random_bandages);
}

TEST_F(KindsOnRanks, SymmetriesChangeNoLayerAndNoGoal) {
  for (const char* puzzle : {"hanoi:5,7", "lights-out:4x5"}) {
    const Result reduced = explore(puzzle);
    const Result whole = explore(puzzle, {.symmetry = false});
    EXPECT_GT(reduced.run.symmetries, 1) << puzzle;
    EXPECT_EQ(reduced.layer_sizes(), whole.layer_sizes());
    EXPECT_EQ(reduced.goal_depth, whole.goal_depth);
    EXPECT_EQ(reduced.antipodes, whole.antipodes);
  }
}

TEST_F(KindsOnRanks, TheGoalIsFoundAfterManyStops) {
  const Definition definition = load_puzzle("hanoi:3,4").members[0];
  const commands::ExploreRequest request{{.threads = 1, .checkpoint = directory_ / "c"}};
  std::optional<Result> result;
  int stops = 0;
  for (; !result; ++stops) {
    Context context = quiet_context();
    context.stop_signal = [left = 3 + 2 * stops]() mutable { return --left < 0 ? SIGTERM : 0; };
    try {
      result = explore(definition, request, context);
    } catch (const SharedError& error) {
      ASSERT_EQ(error.code(), ExitCode::kStopped) << error.what();
    }
  }
  EXPECT_GT(stops, 2);
  EXPECT_EQ(result->goal_depth, Depth{15});
  EXPECT_EQ(result->goal_word, explore("hanoi:3,4").goal_word);  // there is only one so short
  EXPECT_EQ(explore(definition, request).goal_word, result->goal_word);
}

TEST_F(KindsOnRanks, GuardedMovesSpillToDisk) {
  const Puzzle puzzle(load_puzzle("peg-solitaire").members[0]);
  const TemporaryDirectory scratch;
  SparseRun run(puzzle, audited(kLeastBudget, scratch.path()));
  const Sizes& known = published("peg-solitaire").layer_sizes;
  EXPECT_EQ(run.go_to(9).each(&Layer::size), Sizes(known.begin(), known.begin() + 10));
  EXPECT_GT(run.layers.back().costs.bytes_written, 0);
}

// The group of x -> ax + b, with a power of a primitive root for a.
Definition affine_group(std::size_t prime, std::size_t factor) {
  Generators maps({{"add", {}}, {"times", {}}}, Closure::kInverses);
  for (std::size_t x = 0; x < prime; ++x) {
    maps.named[0].second.push_back((x + 1) % prime);
    maps.named[1].second.push_back(x * factor % prime);
  }
  return {"affine", maps};
}

TEST_F(KindsOnRanks, AnOrbitOfMoreThan255PlacesIsSearchedByBothEngines) {
  const Definition definition = completed(affine_group(257, 4));
  const Sizes expected = plain_search(definition).layer_sizes();
  for (const EngineChoice engine : {EngineChoice::kDense, EngineChoice::kSparse}) {
    const Result result = explore(definition, {{.engine = engine}});
    EXPECT_EQ(result.layer_sizes(), expected);
    EXPECT_EQ(result.states(), 257 * 8);
  }
}

TEST_F(Kinds, TheLongestOrbitIsSearched) {
  EXPECT_EQ(explore("lrx:65535", {.symmetry = false, .max_depth = Depth{4}}).layer_sizes(),
            explore("lrx:20", {.max_depth = Depth{4}}).layer_sizes());
}

TEST_F(KindsOnRanks, AnIntegerThatWouldOverflowEndsTheSearch) {
  EXPECT_THAT([] { explore("Group([[2,1],[1,1]])", {.max_depth = Depth{40}}); },
              testing::ThrowsMessage<Error>(HasSubstr("2,147,483,647")));
}

TEST_F(Kinds, KlotskiTakesItsKnownNumbersOfMoves) {
  const std::string board =
      "[blocks]\nstart = 'ABBC/ABBC/DEEF/DGHF/I..J'\n"
      "goal = '..../..../..../.BB./.BB.'\n";
  for (const auto& [metric, moves] : {std::pair{"step", 116U}, {"slide", 90U}, {"path", 81U}}) {
    const Result result = explore(board + "metric = '" + metric + "'\n");
    EXPECT_EQ(result.states(), 25'955);
    EXPECT_EQ(result.goal_depth, Depth{moves});
  }
}

TEST_F(KindsOnRanks, TheSampleOfACheckpointWithAGoalGoesOn) {
  Cluster::world().on_root([&] {
    std::filesystem::copy(source_path("tests/samples/checkpoint-4-goal"), directory_ / "c",
                          std::filesystem::copy_options::recursive);
  });
  const Result result = explore("hanoi:4,5", {.checkpoint = directory_ / "c"});
  EXPECT_TRUE(result.run.resumed_from_depth);
  EXPECT_EQ(result.layer_sizes(), explore("hanoi:4,5").layer_sizes());
  EXPECT_EQ(result.goal_word.size(), 13);
}

TEST_F(Kinds, TheSamplesOfResultsStillOpen) {
  const Path rules = source_path("tests/samples/table-1-goal.h5");
  const Path matrices = source_path("tests/samples/table-1-matrices.h5");
  EXPECT_TRUE(verify_files({rules}).ok());
  EXPECT_TRUE(verify_files({matrices}).ok());
  EXPECT_EQ(read_result(rules).goal_word, explore("hanoi:3,3").goal_word);
  EXPECT_EQ(Table(rules).distance({2, 2, 2}), 7);
  EXPECT_EQ(Table(matrices).distance({1, 2, 0, 1}), 2);
}

}  // namespace
}  // namespace antipode::test
