// Matrices, sliding blocks and rules, as a user solves, checks and plans them.

#include <gmock/gmock.h>

#include "commands/positions_support.hpp"

namespace antipode::test {
namespace {

using testing::HasSubstr;
using OtherKinds = Positions;

TEST_F(OtherKinds, KlotskiIsSolvedDrawnAndReplayed) {
  const Outcome solved = run({"solve", "--puzzle", "klotski", "--json"});
  EXPECT_EQ(json::parse(solved.out)["length"], 116);
  EXPECT_EQ(one({"apply", "start", "-", "--puzzle", "klotski"}, 0, solved.out)["solved"], true);
  EXPECT_THAT(run({"solve", "--puzzle", "klotski", "--steps"}).out, HasSubstr("| B   B |"));
}

TEST_F(OtherKinds, AGoalOutOfReachIsSaidToBe) {
  const std::string puzzle = "[blocks]\nstart = 'AB.'\ngoal = '..A'";
  EXPECT_EQ(one({"solve", "--puzzle", puzzle}, 1)["solvable"], false);
  EXPECT_TRUE(one({"explore", puzzle})["goal_depth"].is_null());
}

TEST_F(OtherKinds, ABlockedMoveIsRefused) {
  const Outcome outcome = run({"apply", "start", "b1-b2", "--puzzle", "klotski"});
  EXPECT_NE(outcome.code, 0);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("b1-b2"));
}

TEST_F(OtherKinds, MatricesAreCheckedAndSolved) {
  for (const char* group : {"sl-fund-roots:2,17", "sl-fund-roots:2,0"}) {
    const Outcome solved = run({"solve", "[[2,3],[5,8]]", "--puzzle", group, "--json"});
    EXPECT_EQ(one({"apply", "[[2,3],[5,8]]", "-", "--puzzle", group}, 0, solved.out)["position"],
              json::parse("[[1,0],[0,1]]"));
  }
  EXPECT_EQ(one({"check", "[[2,3],[5,9]]", "--puzzle", "sl-fund-roots:2,17"}, 1)["solvable"],
            false);
  EXPECT_EQ(one({"apply", "solved", "e1-2'", "--puzzle", "sl-fund-roots:2,0"})["position"],
            json::parse("[[1,-1],[0,1]]"));
}

TEST_F(OtherKinds, ADeterminantShowsThatAMatrixIsOutOfReach) {
  for (const char* group : {"sl-fund-roots:2,7", "sl-fund-roots:2,1000003", "sl-fund-roots:2,0"}) {
    for (const char* command : {"check", "solve"})
      EXPECT_EQ(one({command, "[[1,0],[0,-1]]", "--puzzle", group}, 1)["solvable"], false);
  }
}

// Python writes a list so.
TEST_F(OtherKinds, AListMayHaveALineForEachEntry) {
  EXPECT_EQ(one({"solve", "[1,\n2,\n0,\n1]", "--puzzle", "sl-fund-roots:2,0"})["length"], 2);
  const std::string puzzle = "[blocks]\nstart = 'A./..'";
  EXPECT_EQ(one({"solve", "[0,\n0,\n0,\n1]", "--puzzle", puzzle})["length"], 2);
}

TEST_F(OtherKinds, ATermWithAStarIsNotTested) {
  write_file(directory_ / "a.psvn", "3\n3 3 3\n1 *0 - => *0 1 -\n*X 1 X => X - *0\nGOAL 1 *2 2\n");
  EXPECT_EQ(one({"explore", "a.psvn"})["layer_sizes"], json::parse("[1, 1, 1, 1]"));
  EXPECT_EQ(one({"apply", "start", "rule_1 rule_2", "--puzzle", "a.psvn"})["state"], "2 1 0");
}

TEST_F(OtherKinds, CyclesAreOnlyOfStatesThatAreReached) {
  const auto statistics = [&](const char* start) {
    return one({"explore", "a.psvn", "--statistics", "--start", start})["statistics"];
  };
  write_file(directory_ / "a.psvn", "1\n4\n0 => 1\n1 => 2\n2 => 1\n3 => 0\n3 => 1\n");
  EXPECT_EQ(statistics("0")["bipartite"], true);
  EXPECT_TRUE(statistics("0")["girth"].is_null());
  EXPECT_EQ(statistics("3")["bipartite"], false);
  EXPECT_EQ(statistics("3")["girth"], 3);
}

TEST_F(OtherKinds, RulesOfUnequalCostsAreSearchedOnlyIfAsked) {
  write_file(directory_ / "a.psvn", "1\n3\n0 => 1 COST 1\n1 => 2 COST 5\nGOAL 0\n");
  EXPECT_THAT(run({"explore", "a.psvn"}).err, HasSubstr("--unit-costs"));
  EXPECT_EQ(one({"explore", "a.psvn", "--unit-costs"})["states"], 3);
}

TEST_F(OtherKinds, ResultsAreComparedWithThePublishedOnes) {
  for (const char* puzzle : {"hanoi:4,10", "sl-root-weyl:3,3", "heisenberg:3,20"}) {
    one({"explore", puzzle, "-o", "a.h5", "--force"});
    const Outcome outcome = run({"verify", "a.h5"});
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, HasSubstr("commit")) << puzzle;
  }
}

TEST_F(OtherKinds, APlanKeepsWithinTheStatesThatRulesAllow) {
  EXPECT_NEAR(one({"plan", "hanoi:4,15"})["estimated_states"], 1 << 30, 1 << 24);
}

}  // namespace
}  // namespace antipode::test
