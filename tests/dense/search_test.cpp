// The dense engine against the plain search, and against published counts.

#define HWY_WANT_AVX3_DL  // as the engine does, so that this target is listed

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include "dense/searching.hpp"
#include "group/reachability.hpp"
#include "puzzle/kinds/generators.hpp"
#include "support/plain_search.hpp"
#include "support/published.hpp"
#include "support/random_groups.hpp"
#include "support/temporary_directory.hpp"
#include "tables/distance_table.hpp"

namespace antipode::test {
namespace {

std::vector<Position> newest_layer(const Engine& engine, const Puzzle& puzzle) {
  StateBatch all;
  StateBatch batch;
  for (std::size_t portion = 0; portion < engine.portions(); ++portion) {
    engine.read_portion(portion, batch);
    all.controls.insert(all.controls.end(), batch.controls.begin(), batch.controls.end());
    all.tokens.insert(all.tokens.end(), batch.tokens.begin(), batch.tokens.end());
  }
  return on_all_ranks(all, puzzle);
}

void expect_every_distance(const Puzzle& puzzle, const PlainSearch& plain,
                           EngineSettings settings) {
  settings.keep_layer = true;
  const auto engine = dense::make_engine(puzzle.model(), Cluster::world(), settings);
  Layer layer = engine->start();
  for (const std::vector<Position>& expected : plain.layers) {
    ASSERT_EQ(layer.size, expected.size());
    ASSERT_EQ(newest_layer(*engine, puzzle), expected);
    layer = engine->advance({}).value().layer;
  }
  EXPECT_EQ(layer.size, 0U);
}

void expect_right_samples(const Puzzle& puzzle, const PlainSearch& plain, const Layer& layer,
                          std::uint32_t depth, std::size_t asked) {
  const Model& model = puzzle.model();
  std::set<Position> different;
  for (const Sample& sample : layer.samples) {
    different.insert(puzzle.position(sample.state));
    EXPECT_EQ(plain.distance.at(puzzle.position(sample.state)), depth);
    std::vector<std::uint32_t> nearer;
    const auto arrivals = model.arrivals(sample.state.control);
    for (std::uint32_t i = 0; i < arrivals.size(); ++i) {
      const auto from = plain.distance.find(puzzle.position(model.undo(sample.state, arrivals[i])));
      if (from != plain.distance.end() && from->second + 1 == depth) nearer.push_back(i);
    }
    EXPECT_EQ(sample.arrivals, nearer);
  }
  EXPECT_EQ(different.size(), Cluster::world().is_root() ? std::min(asked, layer.size) : 0);
}

void expect_same_findings(const Puzzle& puzzle, const PlainSearch& plain,
                          const EngineSettings& settings) {
  const auto engine = dense::make_engine(puzzle.model(), Cluster::world(), settings);
  std::vector<Layer> layers;
  advance_to(*engine, layers);
  ASSERT_EQ(sizes(layers), plain.layer_sizes());
  for (std::uint32_t depth = 0; depth < layers.size(); ++depth) {
    EXPECT_EQ(layers[depth].arcs, plain.arcs[depth]) << "depth " << depth;
    expect_right_samples(puzzle, plain, layers[depth], depth, settings.samples);
  }
  EXPECT_EQ(Cluster::world().sum(engine->own_states()), plain.distance.size());
  const std::vector<State> antipodes = engine->antipodes();
  if (!Cluster::world().is_root()) return;
  EXPECT_EQ(antipodes.size(), std::min(settings.antipodes, plain.layers.back().size()));
  for (const State& state : antipodes) {
    EXPECT_EQ(plain.distance.at(puzzle.position(state)), layers.size() - 1);
  }
}

// A run that keeps almost nothing of the sets before must name the antipodes that one names which
// sees every new state.
void expect_same_antipodes(const Puzzle& puzzle, const PlainSearch& plain,
                           EngineSettings settings) {
  std::array<std::vector<State>, 2> antipodes;
  settings.antipodes = 7;
  for (const bool knows_size : {false, true}) {
    if (knows_size) settings.space_size = plain.distance.size();
    const auto engine = dense::make_engine(puzzle.model(), Cluster::world(), settings);
    std::vector<Layer> layers;
    advance_to(*engine, layers);
    ASSERT_EQ(sizes(layers), plain.layer_sizes());
    antipodes.at(knows_size ? 1 : 0) = engine->antipodes();
  }
  EXPECT_EQ(antipodes[1], antipodes[0]);
  EXPECT_EQ(antipodes[1].size(),
            Cluster::world().is_root() ? std::min<std::size_t>(7, plain.layers.back().size()) : 0);
}

EngineSettings curious_settings() {
  EngineSettings settings = roomy_settings();
  settings.statistics = settings.audit = true;
  settings.samples = 5;
  return settings;
}

TEST(DenseOnRanks, EveryStateOfASmallBoardHasItsPlainDistance) {
  for (const auto& [columns, rows] : {std::pair(1, 1), {2, 1}, {1, 5}, {2, 2}, {2, 3}, {4, 2}}) {
    for (const Metric metric : {Metric::kSingleTile, Metric::kMultiTile}) {
      SCOPED_TRACE(testing::Message() << columns << "x" << rows);
      const Puzzle puzzle(board_definition(columns, rows, metric));
      const PlainSearch plain = plain_search(puzzle.definition());
      expect_every_distance(puzzle, plain, roomy_settings());
      expect_same_findings(puzzle, plain, curious_settings());
      expect_same_antipodes(puzzle, plain, roomy_settings());
    }
  }
}

void expect_all_in(Placing placing, const Puzzle& puzzle) {
  const PlainSearch plain = plain_search(puzzle.definition());
  const TemporaryDirectory scratch(Cluster::world());
  const auto there = [&](const EngineSettings& settings) {
    return placed(puzzle.model(), settings, placing, scratch.path());
  };
  EngineSettings keeping = roomy_settings();
  keeping.keep_layer = true;
  expect_every_distance(puzzle, plain, there(keeping));
  expect_same_findings(puzzle, plain, there(curious_settings()));
  expect_same_antipodes(puzzle, plain, there(roomy_settings()));
}

TEST(DenseOnRanks, RandomPuzzlesAgreeWithThePlainSearchInEveryTier) {
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    SCOPED_TRACE(seed);
    expect_all_in(placing_for(seed), Puzzle(random_definition(seed, {.distinct_tokens = true})));
  }
}

// Moves may be loops or parallel here, which changes the arcs and the samples' moves.
TEST(DenseOnRanks, RandomGroupsAndColouringsAgreeWithThePlainSearch) {
  int searched = 0;
  for (std::uint64_t seed = 100; searched < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Puzzle puzzle(seed % 3 == 0 ? random_definition(seed, {.max_places = 6})
                                      : random_group(seed));
    const Model& model = puzzle.model();
    if (BigCount(3000) < Reachability(model).space_size().value() ||
        (model.distinct_tokens() && model.length() < 11))
      continue;
    expect_all_in(placing_for(searched++), puzzle);
  }
}

TEST(DenseOnRanks, CosetBlocksGiveThePublishedCounts) {
  const TemporaryDirectory scratch(Cluster::world());
  for (const char* name : {"burnt-pancake:7", "cube222:htm"}) {
    const Puzzle puzzle(named(name));
    for (const Placing placing : {Placing::kMemory, Placing::kShort, Placing::kDevice}) {
      const EngineSettings settings =
          placed(puzzle.model(), plain_settings(puzzle.model()), placing, scratch.path());
      EXPECT_EQ(sizes(search(puzzle.model(), settings)), published(name).layer_sizes);
    }
  }
}

TEST(Dense, GroupsTakeUnderThreeBitsAStateAndPatternsUnderFour) {
  Definition blanks = board_definition(4, 4);
  blanks.starts = {{1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0, 0}};
  for (const auto& [definition, states, bits] :
       {std::tuple(named("burnt-pancake:12"), 1'961'990'553'600.0, 3),
        {blanks, 518'918'400.0, 4}}) {
    const Footprint need = dense::footprint(Puzzle(definition).model(), 1, roomy_settings());
    EXPECT_EQ(need.index_states, states);
    EXPECT_LT(need.whole_bytes, states * bits / 8);
  }
}

TEST(DenseOnRanks, FullSizeBlocksGiveThePublishedCounts) {
  const Puzzle board(board_definition(3, 4));
  const TemporaryDirectory scratch(Cluster::world());
  for (const Placing placing : {Placing::kMemory, Placing::kShort, Placing::kStreamed}) {
    const auto layers = search(board.model(), placed(board.model(), plain_settings(board.model()),
                                                     placing, scratch.path()));
    EXPECT_EQ(sizes(layers), published("4x3").layer_sizes);
    EXPECT_EQ(layers[35].costs.bytes_written > 0, placing == Placing::kShort);
  }
  const Puzzle stack(pancakes(10));
  EXPECT_EQ(sizes(search(stack.model(), roomy_settings())), published("pancake:10").layer_sizes);
}

// Groups of five reorder in every way here, and the states are checked one by one.
TEST(DenseOnRanks, FullSizeBlocksHoldThePlainSearchsStates) {
  Generators mixing{{{"a", {3, 7, 0, 9, 5, 11, 1, 10, 2, 4, 8, 6}},
                     {"b", {10, 2, 8, 1, 11, 0, 4, 3, 9, 6, 5, 7}}}};
  const Puzzle puzzle({"mixing", mixing, {}});
  EngineSettings settings = roomy_settings();
  settings.keep_layer = true;
  const auto engine = dense::make_engine(puzzle.model(), Cluster::world(), settings);
  engine->start();
  const PlainSearch plain = plain_search(puzzle.definition(), 11);
  ASSERT_GT(plain.layers.back().size(), 1000U);
  for (std::size_t depth = 1; depth < plain.layers.size(); ++depth) {
    engine->advance({});
    ASSERT_EQ(newest_layer(*engine, puzzle), plain.layers[depth]);
  }
}

TEST(Dense, EveryVectorTargetGivesTheSameLayers) {
  const Puzzle puzzle(pancakes(11));
  EngineSettings settings = curious_settings();
  const Puzzle small(pancakes(7));
  const PlainSearch plain = plain_search(small.definition());
  std::optional<std::uint64_t> first_checksum;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    const TemporaryDirectory scratch;
    expect_same_findings(small, plain,
                         placed(small.model(), settings, Placing::kDisk, scratch.path()));
    std::vector<Layer> layers;
    const EngineSettings on_disk = placed(puzzle.model(), settings, Placing::kDisk, scratch.path());
    advance_to(*dense::make_engine(puzzle.model(), Cluster::world(), on_disk), layers, 6);
    EXPECT_EQ(sizes(layers), (std::vector<std::uint64_t>{1, 10, 90, 809, 6429, 43891}));
    EXPECT_GT(layers.back().costs.bytes_read, 0U);
    if (!first_checksum) first_checksum = layers.back().checksum;
    EXPECT_EQ(layers.back().checksum.value(), first_checksum);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(DenseOnRanks, APoolThatIsOutgrownEndsTheSearchAndCanBeSaved) {
  const Cluster& cluster = Cluster::world();
  const Puzzle puzzle(board_definition(4, 3));
  const TemporaryDirectory directory(cluster);
  EngineSettings settings =
      placed(puzzle.model(), plain_settings(puzzle.model()), Placing::kShort, {});
  settings.scratch.clear();
  const auto cramped = dense::make_engine(puzzle.model(), cluster, settings);
  std::vector<Layer> layers;
  EXPECT_THROW(advance_to(*cramped, layers), OutOfMemory);
  const std::vector<std::uint64_t> found = sizes(layers);
  EXPECT_GT(found.size(), 5U);
  EXPECT_EQ(cluster.sum(cramped->own_states()), std::reduce(found.begin(), found.end()));
  const auto roomy = dense::make_engine(puzzle.model(), cluster, plain_settings(puzzle.model()));
  roomy->load(directory.path(), cramped->save(directory.path()), Depth(layers.size() - 1));
  advance_to(*roomy, layers);
  EXPECT_EQ(sizes(layers), published("4x3").layer_sizes);
}

// Without the disk, and with less memory than one colour of its states has bits.
TEST(Dense, ABoardTakesUnderHalfABitAState) {
  const Puzzle puzzle(board_definition(6, 2));
  EngineSettings settings = plain_settings(puzzle.model());
  settings.threads = 1;
  settings.memory_bytes =
      static_cast<std::uint64_t>(dense::footprint(puzzle.model(), 1, settings).least_bytes) +
      *settings.space_size / 16;
  EXPECT_EQ(sizes(search(puzzle.model(), settings)), published("6x2").layer_sizes);
}

TEST(Dense, SamplesAreEven) {
  const Puzzle puzzle(pancakes(6));
  const std::vector<Position> layer = plain_search(puzzle.definition()).layers[3];
  constexpr int kSeeds = 400;
  EngineSettings settings = roomy_settings();
  settings.samples = 10;
  std::map<Position, int> drawn;
  for (settings.seed = 0; settings.seed < kSeeds; ++settings.seed) {
    std::vector<Layer> layers;
    advance_to(*dense::make_engine(puzzle.model(), Cluster::world(), settings), layers, 4);
    for (const Sample& sample : layers[3].samples) ++drawn[puzzle.position(sample.state)];
  }
  const double expected = 10.0 * kSeeds / static_cast<double>(layer.size());
  double chi_squared = 0;
  for (const Position& position : layer) {
    chi_squared += (drawn[position] - expected) * (drawn[position] - expected) / expected;
  }
  ASSERT_EQ(layer.size(), 79U);
  EXPECT_LT(chi_squared, 120);  // with 78 degrees of freedom, passed 998 times in 1,000
}

TEST(Dense, TheDistanceTableHasEveryState) {
  const Puzzle puzzle(board_definition(3, 3));
  const auto table = DistanceTable::search(puzzle.model(), 2);
  for (const auto& [position, distance] : plain_search(puzzle.definition()).distance) {
    ASSERT_EQ(table->distance(puzzle.state(position)), Depth{distance});
  }
  EXPECT_EQ(table->distance(puzzle.state({2, 1, 3, 4, 5, 6, 7, 8, 0})), std::nullopt);
}

TEST(Dense, TheDistanceTableFindsColouredStates) {
  const Puzzle cube(named("cube222:qtm"));
  const auto table = DistanceTable::search(cube.model(), 2);
  for (const auto& [position, distance] : plain_search(cube.definition(), 4).distance) {
    ASSERT_EQ(table->distance(cube.state(position)), Depth{distance});
  }
  Position twisted = cube.definition().starts.front();
  std::swap(twisted.front(), twisted.back());
  EXPECT_EQ(table->distance(cube.state(twisted)), std::nullopt);
}

TEST(Dense, SharesOfTheLargestBoardsAreEvenAndTheirBuffersSmall) {
  for (const auto& [columns, rows, ranks] : {std::tuple(7, 2, 8), {4, 4, 1024}, {6, 3, 16384}}) {
    const Puzzle puzzle(board_definition(columns, rows));
    EngineSettings settings = plain_settings(puzzle.model());
    settings.memory_bytes = *settings.space_size / 10 / ranks;  // with little to spare
    const Footprint need = dense::footprint(puzzle.model(), ranks, settings);
    EXPECT_LT(need.largest_share, 1.1) << ranks;
    EXPECT_LT(need.whole_bytes, 1.15 * need.pool_bytes) << ranks;
    EXPECT_GE(need.most_bytes * ranks, need.index_states * 8 / 60) << ranks;
  }
  const Puzzle puzzle(board_definition(6, 3));
  EXPECT_EQ(dense::footprint(puzzle.model(), 1, roomy_settings()).index_states,
            3'201'186'852'864'000.0);
}

}  // namespace
}  // namespace antipode::test
