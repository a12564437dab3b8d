#include "base/file.hpp"
#include "cli/explore_support.hpp"
#include "store/result_file.hpp"

namespace antipode::test {
namespace {

using Plan = InDirectory;

TEST_F(Plan, MemoryIsWithinATenthOfARealRun) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer takes memory of its own";
  for (const std::string search : {"4x3 --threads 2", "lrx:12 --threads 1"}) {
    const Json plan = json("plan " + search);
    const Json real = json("explore -o a.h5 --force " + search);
    EXPECT_EQ(plan["engine"], real["engine"]);
    EXPECT_EQ(plan["space_size"], real["space_size"]);
    EXPECT_EQ(plan["estimated_states"], real["states"]);
    EXPECT_EQ(plan["fits"], true);
    EXPECT_GT(plan["seconds"], 0);
    const auto peak = static_cast<double>(read_result(directory / "a.h5").run.peak_resident_bytes);
    EXPECT_NEAR(plan["memory_bytes_per_rank"].get<double>() / peak, 1, 0.1) << search;
  }
}

TEST_F(Plan, GivesTheMemoryThatExploreAnnounces) {
  const std::string search = " 5x2 --sample 3000 --threads 1";
  const std::string said = run("explore" + search).err;
  const double mebibytes = std::stod(said.substr(said.find("Memory: about ") + 14));
  EXPECT_NEAR(json("plan" + search)["memory_bytes_per_rank"].get<double>() / (1 << 20), mebibytes,
              1.1);
}

TEST_F(Plan, TheFewestRanksFitAndOneLessDoesNot) {
  const std::string line = "plan 4x4 --memory 100G --ranks-per-node 4";
  const Json alone = json(line);
  EXPECT_EQ(alone["space_size"], "10461394944000");
  EXPECT_EQ(alone["fits"], false);
  const int fewest = alone["fewest_ranks"];
  EXPECT_EQ(alone["fewest_nodes"], (fewest + 3) / 4);
  EXPECT_EQ(json(line + " --ranks " + std::to_string(fewest))["fits"], true);
  EXPECT_EQ(json(line + " --ranks " + std::to_string(fewest - 1))["fits"], false);
}

TEST_F(Plan, GoesThroughTheDiskOnlyWithScratchAndWritesNothing) {
  EXPECT_THAT(run("plan pancake:13 --memory 400M").out,
              testing::ContainsRegex("Fits +no, but .* scratch directory of [0-9.]+ MiB"));
  const Json spilled = json("plan pancake:13 --memory 400M --scratch s --checkpoint c");
  EXPECT_EQ(spilled["fits"], true);
  EXPECT_LE(spilled["memory_bytes_per_rank"], 400 << 20);
  EXPECT_GT(spilled["disk_bytes"], 400 << 20);
  EXPECT_TRUE(entries_of(directory.path()).empty());
}

TEST_F(Plan, APoolThatMayFitPackedIsTriedAndOneThatCannotIsRefused) {
  put("two-holes.toml", kTwoHoles);
  const std::string search = "two-holes.toml --threads 2 --memory ";
  const auto whole = json("plan " + search + "1G")["memory_bytes_per_rank"].get<std::uint64_t>();
  const std::string tight = search + std::to_string(whole - (4 << 20));
  EXPECT_THAT(run("plan " + tight).out, testing::ContainsRegex("Fits +perhaps"));
  EXPECT_EQ(json("explore -o a.h5 " + tight)["layer_sizes"],
            json("explore " + search + "1G")["layer_sizes"]);
  if (!kSanitized) {
    EXPECT_LE(read_result(directory / "a.h5").run.peak_resident_bytes, whole - (4 << 20));
  }
  expect_refusal("explore " + search + std::to_string(whole - (100 << 20)), 3, "--scratch");
}

TEST_F(Plan, ExtrapolatesToADepthAndFindsTheGreatestThatFits) {
  const Json plan = json("plan 4x4 --max-depth 30 --memory 1G --symmetry off");
  EXPECT_EQ(plan["engine"], "sparse");
  EXPECT_NEAR(plan["estimated_states"].get<double>() / 1'436'342'732, 1, 0.05);
  EXPECT_EQ(plan["fits"], false);
  EXPECT_THAT(plan["greatest_depth"].get<int>(), testing::AllOf(testing::Gt(24), testing::Lt(30)));
}

// Its second level alone would take the trial search minutes.
TEST_F(Plan, AnswersForVeryManyMoves) {
  EXPECT_EQ(json("plan pancake:255")["fits"], false);
  expect_refusal("explore pancake:255", 3, "needs more than");
}

TEST_F(Plan, TimesAFamilyByASmallerMember) {
  EXPECT_THAT(run("plan lrx:14 --memory 100G").out, testing::HasSubstr("scaled up from lrx:1"));
}

TEST_F(Plan, SaysThatItsVerdictOnASpaceOfUnknownSizeIsAGuess) {
  EXPECT_THAT(run("plan peg-solitaire --memory 8G").out, testing::HasSubstr("yes, by a guess"));
}

TEST_F(Plan, AnswersForTwentyCells) {
  const Json plan = json("plan 5x4 --ranks 1000000 --memory 1T");
  EXPECT_EQ(plan["space_size"], "1216451004088320000");
  EXPECT_EQ(plan["fits"], true);
  expect_refusal("plan 4x4 --ranks 0", 2, "--ranks");
  expect_refusal("plan 3x3 --save graph --checkpoint c", 2, "--save");
}

}  // namespace
}  // namespace antipode::test
