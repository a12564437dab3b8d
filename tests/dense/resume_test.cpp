// A dense search that is saved and loaded finds what an unbroken one finds.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "base/file.hpp"
#include "dense/searching.hpp"
#include "support/plain_search.hpp"
#include "support/program.hpp"
#include "support/temporary_directory.hpp"

namespace antipode::test {
namespace {

class ResumeOnRanks : public testing::Test {
 protected:
  ResumeOnRanks() : directory_(Cluster::world()) {}

  std::unique_ptr<Engine> engine(const Puzzle& puzzle, Placing placing = Placing::kMemory) const {
    EngineSettings settings = plain_settings(puzzle.model());
    settings.threads = threads_;
    settings.checkpoints = true;
    settings.audit = settings.statistics = is_curious_;
    settings.samples = is_curious_ ? 3 : 0;
    return dense::make_engine(
        puzzle.model(), Cluster::world(),
        placed(puzzle.model(), settings, placing, directory_ / "scratch", symmetries_),
        symmetries_);
  }

  // Also forgets the files of the search before.
  Path new_checkpoint() const {
    Cluster::world().barrier();
    Cluster::world().on_root([&] {
      std::filesystem::remove_all(directory_ / "spill");
      std::filesystem::remove_all(directory_ / "state");
      std::filesystem::create_directory(directory_ / "state");
    });
    return directory_ / "state";
  }

  // A kept sample is the files of a checkpoint, and its record.
  void expect_sample_goes_on(const std::string& name, const Puzzle& puzzle, std::uint32_t depth,
                             bool is_spilled = false) const {
    SCOPED_TRACE(name);
    const Path sample = source_path("tests/samples") / name;
    // Strips that have been read are placed by the same code, so one version tries the other tiers.
    constexpr std::array kTried{Placing::kMemory, Placing::kDisk, Placing::kDevice};
    for (const Placing placing : std::span(kTried).first(name.starts_with("dense-3") ? 3 : 1)) {
      const Path state = new_checkpoint();
      Cluster::world().on_root(
          [&] { std::filesystem::copy(sample, is_spilled ? directory_ / "spill" : state); });
      std::vector<Layer> layers;
      advance_to(*engine(puzzle), layers, depth + 1);
      const auto resumed = engine(puzzle, placing);
      resumed->load(state, read_file(sample / "record.txt"), Depth{depth});
      expect_unbroken(puzzle, *resumed, layers);
    }
  }

  void expect_unbroken(const Puzzle& puzzle, Engine& resumed, std::vector<Layer> layers) const {
    advance_to(resumed, layers);
    const auto unbroken = engine(puzzle);
    std::vector<Layer> expected;
    advance_to(*unbroken, expected);
    ASSERT_EQ(sizes(layers), sizes(expected));
    for (std::size_t depth = 0; depth < layers.size(); ++depth) {
      EXPECT_EQ(layers[depth].by_control, expected[depth].by_control);
      EXPECT_EQ(layers[depth].checksum, expected[depth].checksum);
      EXPECT_EQ(layers[depth].arcs, expected[depth].arcs);
      ASSERT_EQ(layers[depth].samples.size(), expected[depth].samples.size());
      for (std::size_t i = 0; i < layers[depth].samples.size(); ++i) {
        EXPECT_EQ(layers[depth].samples[i].state, expected[depth].samples[i].state);
      }
    }
    EXPECT_EQ(resumed.antipodes(), unbroken->antipodes());
  }

  static Definition with_blanks() {
    Definition definition = board_definition(3, 3);
    definition.name = "blanks";
    definition.starts = {{1, 2, 3, 4, 5, 5, 0, 0, 0}};
    return definition;
  }

  // In each layout, one with two colours and one without.
  const std::array<Puzzle, 4> puzzles_{Puzzle(board_definition(3, 2)), Puzzle(pancakes(6)),
                                       Puzzle(with_blanks()), Puzzle(named("burnt-pancake:7"))};
  TemporaryDirectory directory_;
  SymmetryGroup symmetries_;
  int threads_ = 2;
  bool is_curious_ = true;  // with statistics, checksums and samples
};

TEST_F(ResumeOnRanks, BetweenLevelsFromAnyTierIntoAnother) {
  std::size_t turn = 0;
  for (const Puzzle& puzzle : std::span(puzzles_).first(2)) {
    for (const std::size_t count : {1, 2, 5, 6, 99}) {
      is_curious_ = ++turn % 2 == 0;
      const Path state = new_checkpoint();
      std::vector<Layer> layers;
      auto first = engine(puzzle, placing_for(turn));
      advance_to(*first, layers, count);
      const std::string record = first->save(state);
      first.reset();
      const auto second = engine(puzzle, placing_for(turn + 1 + turn / kPlacings));
      second->load(state, record, Depth(layers.size() - 1));
      expect_unbroken(puzzle, *second, layers);
    }
  }
}

// Only the last rank is asked to stop, and each time later. The tiers take turns, each resuming
// from the checkpoint of the one before. The last puzzle is directed, and has two colours.
TEST_F(ResumeOnRanks, InTheMiddleOfALevel) {
  const Cluster& cluster = Cluster::world();
  threads_ = 1;
  std::vector<Puzzle> puzzles(puzzles_.begin(), puzzles_.end());
  puzzles.emplace_back(named("lx:6"));
  for (const bool is_curious : {false, true}) {
    is_curious_ = is_curious;
    for (const Puzzle& puzzle : puzzles) {
      SCOPED_TRACE(puzzle.definition().name);
      std::vector<Layer> layers;
      auto current = engine(puzzle);
      advance_to(*current, layers, puzzle.model().alternating() ? 10 : 3);
      int kept = 0;
      for (int run = 0; run < 8; ++run) {
        int asked = 0;
        const auto stop = [&] {
          return raw(cluster.rank()) + 1 == cluster.size() && ++asked > 2 * run;
        };
        auto level = current->advance({.stop_requested = stop});
        if (level && level->layer.size > 0) layers.push_back(std::move(level->layer));
        kept += !level && current->kept_part_of_level() ? 1 : 0;
        const Path state = new_checkpoint();
        const std::string record = current->save(state);
        current.reset();
        current = engine(puzzle, placing_for(2 * run + 2));
        current->load(state, record, Depth(layers.size() - 1));
      }
      EXPECT_GT(kept, 0);
      expect_unbroken(puzzle, *current, layers);
    }
  }
}

// The last rank dawdles, so that the others get into the next level. It is then stopped, at a
// level's beginning or near its end. The mirror is the checkpoint's, whatever the next run would
// choose.
TEST_F(ResumeOnRanks, WhileLevelsOverlapAndWithAMirror) {
  const Cluster& cluster = Cluster::world();
  const bool is_slow = raw(cluster.rank()) + 1 == cluster.size();
  const Puzzle puzzle(board_definition(3, 3));
  is_curious_ = false;
  threads_ = 1;
  for (const bool has_mirror : {false, true}) {
    symmetries_ = has_mirror ? symmetries_of(puzzle) : SymmetryGroup();
    std::vector<Layer> layers;
    auto current = engine(puzzle);
    advance_to(*current, layers, 17);
    bool was_ahead = false;
    for (int run = 0; run < 3; ++run) {
      for (const bool stops : {false, false, true}) {
        std::optional<double> first_report;
        double done = 0;
        const auto progress = [&](double fraction) {
          done = fraction;
          if (!first_report) first_report = fraction;
          if (is_slow) std::this_thread::sleep_for(std::chrono::microseconds(100));
        };
        const auto stop = [&] { return stops && is_slow && done > 0.4 * run; };
        auto level = current->advance({progress, stop});
        if (level) layers.push_back(std::move(level->layer));
        was_ahead |= stops && first_report > 0;
      }
      const Path state = new_checkpoint();
      const std::string record = current->save(state);
      const SymmetryGroup own =
          std::exchange(symmetries_, has_mirror ? SymmetryGroup() : symmetries_of(puzzle));
      current = engine(puzzle);
      current->load(state, record, Depth(layers.size() - 1));
      symmetries_ = own;
      EXPECT_EQ(dense::saved_symmetries(puzzle.model(), record).order(), own.order());
    }
    EXPECT_EQ(cluster.any(was_ahead), cluster.size() > 1);
    expect_unbroken(puzzle, *current, layers);
  }
}

// The antipodes come from strips of two levels before, which a checkpoint must then hold.
TEST_F(ResumeOnRanks, InEachOfTheLastLevelsWithTheSameAntipodes) {
  is_curious_ = false;
  threads_ = 1;
  for (const Puzzle& puzzle : {Puzzle(named("all-transpositions:7")), Puzzle(pancakes(8))}) {
    const std::size_t all = search(puzzle.model(), roomy_settings()).size();
    for (std::size_t count = all - 3; count <= all; ++count) {
      std::vector<Layer> layers;
      const auto first = engine(puzzle);
      advance_to(*first, layers, count);
      int asked = 0;
      const auto level = first->advance({.stop_requested = [&] { return ++asked > 1; }});
      if (level && level->layer.size > 0) layers.push_back(level->layer);
      const Path state = new_checkpoint();
      const auto second = engine(puzzle, placing_for(count));
      second->load(state, first->save(state), Depth(layers.size() - 1));
      expect_unbroken(puzzle, *second, layers);
    }
  }
}

TEST_F(ResumeOnRanks, AStopEndsTheLevelAtOnce) {
  const Puzzle puzzle(pancakes(9));
  for (std::size_t turn = 0; turn < kPlacings; ++turn) {
    std::vector<Layer> layers;
    const auto current = engine(puzzle, placing_for(turn));
    advance_to(*current, layers, 6);
    int steps = 0;
    EXPECT_FALSE(current->advance(
        {.progress = [&](double) { ++steps; }, .stop_requested = [] { return true; }}));
    EXPECT_LE(steps, 2);
  }
}

// The root is asked only once it has done its part, while the last rank takes seconds for its own.
TEST_F(ResumeOnRanks, ARankThatWaitsForTheOthersStillHeedsAStop) {
  const Cluster& cluster = Cluster::world();
  if (cluster.size() == 1) GTEST_SKIP() << "one rank never waits";
  const Puzzle puzzle(board_definition(3, 3));
  threads_ = 1;
  std::vector<Layer> layers;
  const auto current = engine(puzzle);
  advance_to(*current, layers, 3);
  int asked_when_done = 0;
  double done = 0;
  const auto progress = [&](double fraction) {
    done = fraction;
    if (fraction > 0 && raw(cluster.rank()) + 1 == cluster.size())
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
  };
  const auto stop = [&] { return cluster.is_root() && done == 1 && ++asked_when_done > 1; };
  EXPECT_FALSE(current->advance({progress, stop}));
  EXPECT_TRUE(cluster.any(done < 1));
}

TEST_F(ResumeOnRanks, TheKeptSamplesOfEveryVersionGoOnInTheMiddleOfALevel) {
  expect_sample_goes_on("dense-spill-1/3x2", puzzles_[0], 13, true);
  expect_sample_goes_on("dense-spill-1/pancakes", puzzles_[1], 3, true);
  expect_sample_goes_on("dense-2/3x2", puzzles_[0], 13);
  expect_sample_goes_on("dense-2/blanks", puzzles_[2], 6);
  expect_sample_goes_on("dense-2/burnt", puzzles_[3], 3);
  expect_sample_goes_on("dense-3/3x2", puzzles_[0], 13);
  expect_sample_goes_on("dense-3/burnt", puzzles_[3], 3);
  is_curious_ = false;
  expect_sample_goes_on("dense-spill-2/3x2", puzzles_[0], 19, true);
  expect_sample_goes_on("dense-spill-2/pancakes", puzzles_[1], 6, true);
  expect_sample_goes_on("dense-3/plain-3x2", puzzles_[0], 19);
  expect_sample_goes_on("dense-4/mirror-3x3", Puzzle(board_definition(3, 3)), 11);
}

TEST_F(ResumeOnRanks, DamagedOrMissingFilesAreRefusedByName) {
  using Harm = std::function<void(const Path&)>;
  const auto overwrite = [](bool at_end) -> Harm {
    return [at_end](const Path& path) {
      std::string bytes = read_file(path);
      const auto half = static_cast<std::ptrdiff_t>(bytes.size() / 2);
      std::fill_n(at_end ? bytes.end() - half : bytes.begin(), half, 'x');
      write_file(path, bytes);
    };
  };
  const std::vector<Harm> harms{overwrite(false), overwrite(true),
                                [](const Path& path) {
                                  std::filesystem::resize_file(
                                      path, std::filesystem::file_size(path) - 1);
                                },
                                [](const Path& path) { std::filesystem::remove(path); }};
  for (const Harm& harm : harms) {
    const Path state = new_checkpoint();
    std::vector<Layer> layers;
    const auto first = engine(puzzles_[0]);
    advance_to(*first, layers, 10);
    const std::string record = first->save(state);
    const Path victim = std::ranges::max(entries_of(state), {}, [](const Path& path) {
      return std::pair(std::filesystem::file_size(path), path);
    });
    Cluster::world().barrier();
    if (Cluster::world().is_root()) harm(victim);
    Cluster::world().barrier();
    EXPECT_THAT([&] { engine(puzzles_[0])->load(state, record, Depth{9}); },
                testing::ThrowsMessage<SharedError>(testing::HasSubstr(victim.string())));
    EXPECT_THAT([&] { engine(puzzles_[1])->load(state, record, Depth{9}); },
                testing::Throws<SharedError>());
  }
}

}  // namespace
}  // namespace antipode::test
