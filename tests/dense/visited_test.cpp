// The bits themselves against the plain search, with nothing observing the level. This is how a
// search without data sets or statistics runs: it drops each strip after its last reader, and keeps
// one colour of a bipartite graph.

#define HWY_WANT_AVX3_DL  // as the engine does, so that this target is listed

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "dense/searching.hpp"
#include "engine/dense/footprint.hpp"
#include "engine/dense/layout/coset_layout.hpp"
#include "engine/dense/layout/symmetric_layout.hpp"
#include "puzzle/kinds/generators.hpp"
#include "support/plain_search.hpp"
#include "support/random_groups.hpp"
#include "support/temporary_directory.hpp"

namespace antipode::test {
namespace {

using namespace dense;

// Up to the first depth that has so many states within it.
PlainSearch plain_search_within(const Definition& definition, std::size_t states) {
  for (std::uint32_t depth = 2;; depth += 1 + depth / 4) {
    PlainSearch plain = plain_search(definition, depth);
    if (plain.distance.size() >= states || plain.layers.size() <= depth) return plain;
  }
}

// Appends the mirror images of the batch's states from `first` on.
void add_images(const Layout& layout, std::size_t first, StateBatch& batch) {
  const std::size_t length = layout.model().length();
  for (std::size_t i = first, end = batch.controls.size(); i < end; ++i) {
    const Token* tokens = batch.tokens.data() + i * length;
    const State image = (*layout.choice().mirror)({batch.controls[i], {tokens, tokens + length}});
    batch.controls.push_back(image.control);
    batch.tokens.insert(batch.tokens.end(), image.tokens.begin(), image.tokens.end());
  }
}

class VisitedOnRanks : public testing::Test {
 protected:
  ~VisitedOnRanks() override { hwy::SetSupportedTargetsForTest(0); }

  // Compares the states within each depth.
  void expect_plain_states(const Puzzle& puzzle, const Layout& layout, const PlainSearch& plain,
                           Placing placing) {
    const Partition partition = Partition::usual(layout, nodes_of(cluster_));
    const TemporaryDirectory scratch;
    VisitedSet visited(partition, cluster_, 2, memory_for(partition, placing, scratch.path()),
                       {.watches = false}, false);
    visited.seed();
    std::vector<std::vector<Position>> by_colour(layout.colours());
    for (std::size_t depth = 0; depth < plain.layers.size(); ++depth) {
      Costs costs;
      ASSERT_TRUE(depth == 0 || visited.expand({}, costs));
      ASSERT_EQ(cluster_.sum(visited.found().states()), plain.layers[depth].size())
          << "depth " << depth;
      visited.finish_level();
      std::vector<Position>& expected = by_colour[depth % layout.colours()];
      expected.insert(expected.end(), plain.layers[depth].begin(), plain.layers[depth].end());
      std::ranges::sort(expected);
      ASSERT_EQ(positions_in(visited, puzzle), expected) << "depth " << depth;
    }
  }

  void expect_every_tier_was_used() const {
    for (const Tier tier : {Tier::kDevice, Tier::kMemory, Tier::kPacked, Tier::kDisk}) {
      EXPECT_TRUE(cluster_.any(tiers_.contains(tier)) || (tier == Tier::kDevice && !test_device()))
          << int{raw(tier)};
    }
  }

 private:
  // A pool that is short has room for a fifth of the strips, and a device for the fewest it can.
  MemoryPlan memory_for(const Partition& partition, Placing placing, const Path& scratch) {
    const Layout& layout = partition.layout();
    const StripFormat format(layout);
    const std::size_t links = most_arcs(layout.model()) + 1;
    const std::size_t strip = format.most_runs() * format.run_bytes();
    MemoryPlan memory{std::size_t{1} << 28, {2 * links}, scratch};
    // Ranks take turns at having the fewest rooms for ghosts, some more, and rooms for all.
    memory.window = {std::array{2 * links, 5 * links, links << 16}.at(++turn_ % 3),
                     placing != Placing::kMemory};
    memory.outgoing_bytes = turn_ % 4 == 0 ? 0 : 1 << 22;
    memory.ahead_bytes = memory.pool_bytes;
    if (placing == Placing::kDisk) memory.pool_bytes = 0;
    if (placing == Placing::kShort || placing == Placing::kStreamed)
      memory.pool_bytes = partition.most_strips() * strip / 5;
    if (!is_on_device(placing)) return memory;
    memory.halo.on_device = links;
    memory.device = test_device().get();
    memory.device_bytes = std::uint64_t{1} << 28;
    if (placing == Placing::kStreamed) memory.most_kept_on_device = 1 + partition.most_strips() / 8;
    return memory;
  }

  std::vector<Position> positions_in(const VisitedSet& visited, const Puzzle& puzzle) {
    const Store& store = visited.store();
    const LocalStrips& local = store.local_strips();
    const Layout& layout = local.layout();
    const StripRooms room(store.format(), 1);
    const StripView nothing = uniform_strip(store.format(), 0);
    StateBatch batch;
    const SlotRange slots = local.slots_at(visited.depth());
    for (std::uint32_t slot = slots.first; slot < slots.end; ++slot) {
      const Version version{Slot{slot}, visited.depth()};
      const std::size_t first = batch.controls.size();
      tiers_.insert(store.holding(version).tier);
      for_new_bits(store.read(version, room[0]), nothing, 0, kMaxPatterns,
                   [&](std::size_t pattern, const Block& bits, std::size_t) {
                     layout.append_states(local.strip(Slot{slot}), pattern, bits, batch);
                   });
      if (local.copies(Slot{slot}) == 2) add_images(layout, first, batch);
    }
    return on_all_ranks(batch, puzzle);
  }

  const Cluster& cluster_ = Cluster::world();
  std::set<Tier> tiers_;
  std::size_t turn_ = raw(cluster_.rank());
};

TEST_F(VisitedOnRanks, WithTwoColoursEveryStateHasItsPlainDistanceOnEveryVectorTargetAndTier) {
  // Two odd permutations, which reorder both groups of a full-size block in every way.
  const Generators odd{
      {{"a", {3, 7, 0, 9, 5, 10, 1, 6, 2, 4, 8}}, {"b", {10, 2, 8, 1, 7, 0, 4, 3, 9, 6, 5}}}};
  const auto targets = hwy::SupportedAndGeneratedTargets();
  for (const auto& [definition, depth] : {std::pair(board_definition(3, 2), 99U),
                                          {board_definition(4, 3), 12U},
                                          {{"odd", odd, {}}, 9U}}) {
    SCOPED_TRACE(definition.name);
    const Puzzle puzzle(definition);
    const PlainSearch plain = plain_search(puzzle.definition(), depth);
    ASSERT_TRUE(can_use_colours(puzzle.model(), {}));
    const SymmetricLayout layout(puzzle.model(),
                                 SymmetricLayout::usual_choice(puzzle.model(), true));
    for (std::size_t turn = 0; turn < std::max(targets.size(), kPlacings); ++turn) {
      SCOPED_TRACE(turn);
      hwy::SetSupportedTargetsForTest(targets[turn % targets.size()]);
      expect_plain_states(puzzle, layout, plain, placing_for(turn));
      if (is_on_device(placing_for(turn)))
        expect_plain_states(puzzle, layout, plain, Placing::kShort);
    }
  }
  expect_every_tier_was_used();
}

// The squares have full-size blocks. The first has one major, and the second three.
TEST_F(VisitedOnRanks, WithAMirrorEveryStateOfABoardHasItsPlainDistanceInEveryTier) {
  const auto targets = hwy::SupportedAndGeneratedTargets();
  std::size_t turn = 0;
  for (const auto& [definition, depth, placings] :
       {std::tuple(board_definition(3, 3), 11U, kPlacings),
        {board_definition(3, 3, Metric::kMultiTile), 8U, 2},
        {square_of_11(), 10U, kPlacings},
        {square_of_13(), 11U, 1}}) {
    SCOPED_TRACE(turn);
    const Puzzle puzzle(definition);
    const PlainSearch plain = plain_search(puzzle.definition(), depth);
    const auto layout = layout_for(puzzle.model(), {}, symmetries_of(puzzle));
    ASSERT_TRUE(layout->choice().mirror);
    for (std::size_t placing = 0; placing < placings; ++placing) {
      hwy::SetSupportedTargetsForTest(targets[turn++ % targets.size()]);
      expect_plain_states(puzzle, *layout, plain, placing_for(placing));
    }
    // It takes more states than those to outgrow a short pool.
    if (turn == kPlacings)
      expect_plain_states(puzzle, *layout, plain_search(puzzle.definition(), 16), Placing::kShort);
  }
  expect_every_tier_was_used();
}

TEST_F(VisitedOnRanks, WithAMirrorRandomMovesGiveThePlainSearchsStates) {
  int mirrored = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const Puzzle puzzle(mirrored_moves(std::array{6, 7, 8, 12}.at(seed / 3), seed));
    const Model& model = puzzle.model();
    const auto layout = choose_layout(model, model.alternating(), symmetries_of(puzzle));
    if (!layout->choice().mirror) continue;
    expect_plain_states(puzzle, *layout, plain_search_within(puzzle.definition(), 500),
                        placing_for(mirrored++));
  }
  EXPECT_GE(mirrored, 8);
}

// Each target and each tier gets its share of the puzzles.
TEST_F(VisitedOnRanks, RandomGroupsBoardsAndStartsHoldThePlainSearchsStatesInBothLayouts) {
  const auto targets = hwy::SupportedAndGeneratedTargets();
  int coloured = 0;
  int symmetric = 0;
  for (std::uint64_t seed = 0; seed < 75; ++seed) {
    SCOPED_TRACE(seed);
    hwy::SetSupportedTargetsForTest(targets[seed / kPlacings % targets.size()]);
    const Puzzle puzzle(seed % 3 == 0   ? random_group(seed)
                        : seed % 3 == 1 ? random_definition(seed, {.max_places = 6})
                                        : random_definition(seed, {.distinct_tokens = true}));
    const Model& model = puzzle.model();
    const std::unique_ptr<Layout> layout =
        seed % 3 == 2 ? choose_layout(model, model.alternating())
                      : std::make_unique<CosetLayout>(model, LayoutChoice{model.alternating()});
    coloured += layout->coloured() ? 1 : 0;
    symmetric += layout->format().common_shuffles ? 1 : 0;
    expect_plain_states(puzzle, *layout, plain_search_within(puzzle.definition(), 600),
                        placing_for(seed));
  }
  EXPECT_GT(coloured, 10);
  EXPECT_GT(symmetric, 10);
  expect_every_tier_was_used();
}

// The last has more moves than a device lists at a time.
TEST_F(VisitedOnRanks, FullSizeBlocksHoldThePlainSearchsStatesOnEveryVectorTargetAndADevice) {
  Definition blanks = board_definition(3, 3);
  blanks.starts = {{0, 1, 2, 3, 4, 5, 6, 7, 0}};
  for (const Definition& definition :
       {named("burnt-pancake:8"), named("cube222:qtm"), blanks, named("all-transpositions:11")}) {
    SCOPED_TRACE(definition.name);
    const Puzzle puzzle(definition);
    const auto layout = choose_layout(puzzle.model(), puzzle.model().alternating());
    const PlainSearch plain = plain_search_within(puzzle.definition(), 1300);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      expect_plain_states(puzzle, *layout, plain, Placing::kMemory);
    }
    hwy::SetSupportedTargetsForTest(0);
    expect_plain_states(puzzle, *layout, plain, Placing::kDevice);
  }
}

}  // namespace
}  // namespace antipode::test
