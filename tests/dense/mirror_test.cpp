// A search that stores one strip of each pair reports the whole graph. visited_test.cpp has the
// states of smaller boards, one by one.

#include <gtest/gtest.h>

#include "dense/searching.hpp"
#include "engine/dense/footprint.hpp"
#include "support/plain_search.hpp"

namespace antipode::test {
namespace {

using namespace dense;

class FifteenPuzzle : public testing::Test {
 protected:
  // Of the state, or of its image if only that is stored.
  Location stored(const State& state) const {
    const Location own = layout_->locate(state).value();
    const Location image = layout_->locate((*layout_->choice().mirror)(state)).value();
    EXPECT_EQ(layout_->copies(own.strip) + layout_->copies(image.strip), 2U);
    return layout_->copies(own.strip) > 0 ? own : image;
  }

  const Puzzle puzzle_{board_definition(4, 4)};
  const Model& model_ = puzzle_.model();
  const SymmetryGroup symmetries_ = symmetries_of(puzzle_);
  const std::unique_ptr<Layout> layout_ = layout_for(model_, {}, symmetries_);
};

// For states from all over the space, with the kernel that a level runs.
TEST_F(FifteenPuzzle, EachArcPullsThePlainNeighboursBitAndNoOther) {
  std::uint64_t seed = 1;
  int across_the_mirror = 0;
  std::vector<StripArc> arcs;
  std::vector<BlockLink> links(layout_->patterns());
  for (std::size_t walk = 0; walk < 1500; ++walk) {
    const Location at = stored(random_walk(model_, walk % 300, seed));
    const State state = layout_->state(at);
    Block expected{};
    expected.set(at.bit);
    std::vector<Position> pulled;
    layout_->arcs(at.strip, Direction::kPredecessors, arcs);
    for (const StripArc& arc : arcs) {
      const State neighbour = model_.undo(state, model_.arrivals(state.control)[arc.move]);
      pulled.push_back(puzzle_.position(neighbour));
      const Location from = stored(neighbour);
      across_the_mirror += layout_->state(from) != neighbour ? 1 : 0;
      layout_->link_blocks(arc.key, links);
      ASSERT_EQ(arc.strip, from.strip);
      ASSERT_EQ(links[at.pattern].pattern, from.pattern);
      Block source{};
      source.set(from.bit);
      Block made{};
      std::array<Pull, 1 + kLookAhead> pulls{Pull{source.data(), links[at.pattern]}};
      std::array<Update, 1 + kLookAhead> updates{Update{0, 1}};
      const std::array<Word64*, 1 + kLookAhead> outs{made.data()};
      run_updates(layout_->format(), std::span(updates).first(1), pulls.data(), outs.data());
      ASSERT_EQ(made.words, expected.words);
    }
    std::ranges::sort(pulled);
    ASSERT_EQ(pulled, plain_successors(puzzle_.definition(), puzzle_.position(state)));
  }
  EXPECT_GT(across_the_mirror, 100);
}

TEST_F(FifteenPuzzle, ClassesHoldTheStoredStripsAndTheyFitOneLargeNode) {
  const auto classes = layout_->classes({2000});
  std::uint64_t weight = 0;
  for (std::uint64_t of = 0; of < classes->count(); ++of) {
    weight += classes->weight(ClassId{of});
    if (of % 97 != 0) continue;
    std::uint64_t members = 0;
    for (const std::size_t colour : {0, 1}) {
      for (const StripId strip : classes->strips({ClassId{of}, colour})) {
        ASSERT_GT(layout_->copies(strip), 0U);
        ASSERT_EQ(classes->section_of(strip), (SectionId{ClassId{of}, colour}));
        ++members;
      }
    }
    EXPECT_EQ(members, classes->weight(ClassId{of}));
  }
  // Both are stored if tile 1 is on the diagonal, and tiles 2 and 5 on cells that face each other.
  constexpr std::uint64_t kTies = std::uint64_t{4} * 12 * 13 * 12 * 11;
  EXPECT_EQ(weight, (layout_->shape().strips + kTies) / 2);
  EXPECT_EQ(weight, layout_->shape().stored_strips());
  const Footprint needs = footprint(model_, 1, plain_settings(model_), {}, symmetries_);
  EXPECT_EQ(needs.symmetries, 2U);
  EXPECT_LT(needs.whole_bytes, 400.0 * (1 << 30));
}

TEST(MirrorOnRanks, ChangesNoCountAndNoAntipode) {
  for (const Definition& definition :
       {board_definition(3, 3), board_definition(3, 3, Metric::kMultiTile), mirrored_moves(7, 1),
        square_of_11()}) {
    SCOPED_TRACE(definition.name);
    const Puzzle puzzle(definition);
    const Model& model = puzzle.model();
    EngineSettings settings = plain_settings(model);
    settings.antipodes = 1000;
    settings.statistics = model.length() < 11;
    ASSERT_EQ(footprint(model, 1, settings, {}, symmetries_of(puzzle)).symmetries, 2U);
    const auto whole = make_engine(model, Cluster::world(), settings);
    const auto half = make_engine(model, Cluster::world(), settings, symmetries_of(puzzle));
    std::vector<Layer> expected;
    std::vector<Layer> layers;
    advance_to(*whole, expected);
    advance_to(*half, layers);
    ASSERT_EQ(sizes(layers), sizes(expected));
    for (std::size_t depth = 0; depth < layers.size(); ++depth) {
      EXPECT_EQ(layers[depth].by_control, expected[depth].by_control);
      EXPECT_EQ(layers[depth].arcs, expected[depth].arcs);
    }
    EXPECT_EQ(Cluster::world().sum(half->own_states()), settings.space_size);
    ASSERT_LE(layers.back().size, settings.antipodes);
    EXPECT_EQ(half->antipodes(), whole->antipodes());
  }
}

}  // namespace
}  // namespace antipode::test
