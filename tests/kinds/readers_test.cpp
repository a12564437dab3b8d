// The notations of matrices, sliding blocks, rules and bandaged puzzles.
#include <gmock/gmock.h>

#include "notation/config.hpp"
#include "notation/refusal.hpp"
#include "notation/source.hpp"
#include "notation/state.hpp"
#include "search/survey.hpp"
#include "support/plain_spaces.hpp"
#include "support/program.hpp"

namespace antipode::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string written(const std::string& text) {
  Definition definition = completed(parse_config(text, "a").members.at(0));
  definition.name = "a";
  return to_toml(definition);
}

BigCount order_of(const std::string& text) {
  return survey_puzzle(Puzzle(load_puzzle(text).members[0]), {}).subject.space_size.value();
}

TEST(KindReaders, RandomPuzzlesReadBackUnchanged) {
  for (const auto draw : {random_matrices, random_blocks, random_rules, random_bandages}) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      const std::string once = written(draw(seed).config);
      EXPECT_EQ(written(once), once);
    }
  }
}

TEST(KindReaders, GapAndMagmaGiveTheSameGroups) {
  for (const char* text : {"Group([[1,1],[0,1]]*Z(17)^0, [[1,0],[1,1]]*Z(17)^0)",
                           "a := [[Z(17)^0,Z(17)^0],[0*Z(17),Z(17)^0]];\n"
                           "b := [[1,0],[1,1]] * One(GF(17));\nG := Group(a, b);",
                           "MatrixGroup<2, GF(17) | [1,1,0,1], [1,0,1,1]>",
                           "G := MatrixGroup<2, Integers(17) | [1,1,0,1], [1,0,1,1]>;"})
    EXPECT_EQ(order_of(text), 4'896) << text;
  EXPECT_EQ(order_of("Group([[Z(7)^-1 * Z(7)^4]])"), 2);
  EXPECT_EQ(order_of("Group([[1,1],[0,(-1)^100]] * One(Integers mod 2^3))"), 8);
  EXPECT_EQ(order_of("Group([[ZmodpZObj(2, 7)]])"), 3);
  EXPECT_EQ(order_of("a = matrix(GF(7), [[2]])\nG = MatrixGroup([a])\nG.order()"), 3);
  EXPECT_EQ(order_of("Group([[Z(7)^2]])"), 3);  // GAP's Z(7) is 3, which has order 6
  EXPECT_EQ(order_of("[matrices]\ngenerators = [[[1,1],[0,1]], [[1,0],[1,1]]]\n"
                     "modulus = 17\nprojective = true"),
            2'448);
}

TEST(KindReaders, AFaultIsNamedWithItsLine) {
  const std::vector<std::array<std::string, 3>> cases{
      {"[blocks]\n\nstart = 'ABA/...'", "a:3", "piece A is in two parts"},
      {"[blocks]\nstart = 'AB/...'", "a:2", "row 2 has 3 cells"},
      {"[blocks]\nstart = 'AA/..'\ngoal = 'A./A.'", "a:3", "another shape"},
      {"[blocks]\nstart = 'AA/B.'\nlengthwise = true", "a:2", "piece B has no length"},
      {"[matrices]\ngenerators = [\n[[1, 0], [0, 1]],\n[[1, 1, 1], [0, 1, 1]]]", "a:4", "square"},
      {"[matrices]\nmodulus = 4\ngenerators = [[[2, 0], [0, 1]]]", "a:3", "no inverse"},
      {"[matrices]\ngenerators = [[[2, 0], [0, 1]]]", "a:2", "no inverse"},
      {"[matrices]\nmodulus = 1\ngenerators = [[[1]]]", "a:2", "modulus"},
      {"# two\nGroup([[1,1],[0,1]]*Z(4)^0)", "a:2", "prime"},
      {"# two\nGroup([[Z(2^2)]])", "a:2", "prime"},
      {"g := [[[1]], [[-1]]];\na := g[1];\nGroup(a);", "a:2", "end of the statement"},
      {"a := [[2]]\n  - [[1]];\nGroup(a);", "a:2", "end of the statement"},
      {"2\n3 3\nX - => - X\nX - => Y -\nGOAL 0 0", "a:4", "Y is unbound"},
      {"2\n3 3\nX => - X\nGOAL 0 0", "a:3", "2 terms on the left"},
      {"2\n3 3\n0 - => 3 -\nGOAL 0 0", "a:3", "3 is not a value"},
      {"[permutation]\ngenerators = [[1, 0]]\nblocks = [[0, 7]]", "a:3", "no token 7"}};
  for (const auto& each : cases) {
    EXPECT_THAT(refusal([&] { written(each[0]); }), AllOf(HasSubstr(each[1]), HasSubstr(each[2])));
  }
}

std::vector<ReadPosition> states_of(const std::string& puzzle, const std::string& text) {
  return read_states({"", text}, completed(load_puzzle(puzzle).members[0]));
}

TEST(KindReaders, ATableHasPositionsAsTheyAreWrittenOrStored) {
  const std::vector<std::array<std::string, 3>> cases{
      {"hanoi:3,3", "CAB", "2 0 1"},
      {"sl-fund-roots:2,5", "\"[[1, 4], [0, 1]]\"", "1 4 0 1"},
      {"[blocks]\nstart = 'AA/.#'", "AA/.#", "1 2 0 0"}};
  for (const auto& [puzzle, shown, stored] : cases) {
    const auto found =
        states_of(puzzle, fmt::format("id,position,moves\n7,{},a\n8,{},\n", shown, stored));
    ASSERT_EQ(found.size(), 2U) << puzzle;
    EXPECT_EQ(found[0].fault + found[1].fault, "");
    EXPECT_EQ(found[0].board, found[1].board);
    EXPECT_EQ(found[1].index, 8U);
  }
  EXPECT_THAT(refusal([] { states_of("hanoi:3,3", "position,other\nAAA,BBB\n"); }),
              HasSubstr("could be the position"));
  const std::string words = "DOMAIN d 2 start end\n2 d d\nX Y => Y X\nGOAL end start\n";
  EXPECT_EQ(states_of(words, "start,end\nend,start\n").size(), 2U);
}

TEST(KindReaders, APositionMayBringItsGoal) {
  for (const char* text : {"state;target\nAAA;CAB\n", R"({"position": "AAA", "goal": "CAB"})",
                           R"({"position": [[0, 0, 0]], "goal": [[2, 0, 1]]})"}) {
    const ReadPosition found = states_of("hanoi:3,3", text).at(0);
    ASSERT_TRUE(found.goal) << text;
    EXPECT_EQ(found.goal->tiles, (Position{2, 0, 1}));
  }
  EXPECT_FALSE(states_of("hanoi:3,3", R"({"position": "AAA", "goal": null})").at(0).goal);
  EXPECT_THAT(states_of("hanoi:3,3", R"({"position": "AAA", "goal": "AA"})").at(0).fault,
              HasSubstr("the goal: "));
}

TEST(KindReaders, OpenTheirSamples) {
  for (const char* kind : {"matrices", "blocks", "rules", "bandages"}) {
    const Path path = source_path(fmt::format("tests/samples/config-1-{}.toml", kind));
    EXPECT_EQ(to_toml(load_puzzle(path).members.front()), read_file(path));
  }
}

}  // namespace
}  // namespace antipode::test
