#include "notation/config.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "antipode/error.hpp"
#include "notation/refusal.hpp"
#include "notation/source.hpp"
#include "puzzle/families.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/generators.hpp"
#include "support/plain_search.hpp"
#include "support/program.hpp"

namespace antipode::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Definition parsed(const std::string& text) { return parse_config(text, "a.toml").members.front(); }

std::vector<std::string> names(const std::string& argument) {
  std::vector<std::string> found;
  for (const Definition& member : load_puzzle(argument).members) found.push_back(member.name);
  return found;
}

TEST(Config, IsOfTheSamePuzzleHoweverItsCyclesCount) {
  const auto text = [](const char* generators) {
    return to_toml(parsed(std::string("[permutation]\ngenerators = ") + generators));
  };
  EXPECT_NE(text("['(0,1,2)']"), text("[[2, 0, 1]]"));
  EXPECT_TRUE(same_puzzle(text("['(0,1,2)']"), text("[[2, 0, 1]]")));
  EXPECT_FALSE(same_puzzle(text("['(0,1,2)']"), text("[[1, 2, 0]]")));
}

TEST(Config, ADefinitionReadsBackTheSame) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Definition definition = random_definition(seed, {.max_places = 5});
    definition.name = "a \"name\" \\ <\u00e9>";
    const Definition read = parsed(to_toml(definition));
    EXPECT_EQ(read.name, definition.name);
    EXPECT_EQ(to_toml(read), to_toml(definition));
    EXPECT_EQ(plain_search(read).distance, plain_search(definition).distance);
  }
}

TEST(Config, OpensEveryShippedConfigAndTheSampleOfVersion1) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("configs"))) {
    const Puzzle puzzle(load_puzzle(entry.path()).members.front());
    EXPECT_EQ(puzzle.definition().name, entry.path().stem());
    ++count;
  }
  EXPECT_GT(count, 10U);
  const Definition sample = load_puzzle(source_path("tests/samples/config-1.toml")).members.front();
  EXPECT_EQ(to_toml(sample), read_file(source_path("tests/samples/config-1.toml")));
  EXPECT_EQ(sample.rules.as<Board>()->metric, Metric::kMultiTile);
  EXPECT_THAT(sample.starts, ElementsAre(Position{1, 2, 3, 4, 0}, Position{0, 1, 2, 3, 4}));
}

TEST(Config, ReadsStartsAsListsRowsOrText) {
  for (const char* start : {"[4, 1, 2, 5, 0, 3]", "[[4, 1, 2], [5, 0, 3]]", "'4 1 2/5 _ 3'"}) {
    EXPECT_THAT(parsed(std::string("[board]\nsize = '3x2'\nstart = ") + start).starts,
                ElementsAre(Position{4, 1, 2, 5, 0, 3}));
  }
}

TEST(Config, ReadsFilesSavedOnWindows) {
  const std::string windows = "[graph]\r\nedges = [[0, 1], [1, 2]] # a path\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : windows) utf16 += {letter, '\0'};
  const std::string clean = to_toml(parsed("[graph]\nedges = [[0, 1], [1, 2]]"));
  EXPECT_EQ(to_toml(parsed("\xef\xbb\xbf" + windows)), clean);
  EXPECT_EQ(to_toml(parsed(utf16)), clean);
}

TEST(Config, HandsOverTheRunTableInOrder) {
  const std::vector<RunOption> run =
      parse_config(
          "[board]\nsize = '2x2'\n[run]\nmax_depth = 3\nblank = [1, 2]\n"
          "start = ['a', [1, 0]]\nstatistics = true\ncheckpoint-every = 0.5",
          "a.toml")
          .run;
  ASSERT_EQ(run.size(), 5U);
  EXPECT_EQ(run[0].key, "max-depth");
  EXPECT_EQ(run[0].origin, "a.toml:4");
  EXPECT_THAT(run[1].values, ElementsAre("1,2"));
  EXPECT_THAT(run[2].values, ElementsAre("a", "1,0"));
  EXPECT_THAT(run[3].values, ElementsAre("true"));
  EXPECT_THAT(run[4].values, ElementsAre("0.5"));
}

TEST(Config, NamesTheLineAndTheCause) {
  const std::string board = "[board]\nsize = '2x2'\n";
  const std::string generators = "[permutation.generators]\nB = [1, 0, 2]\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", ": there is no [board]"},
      {"[bord]", R"(:1: unknown key "bord"; the nearest known key is "board")"},
      {board + "warp = true",
       R"(:3: unknown key "warp" in [board]; the nearest known key is "wrap")"},
      {"format_version = 2\nnew = 1", ":1: format_version is 2, and this antipode reads version 1"},
      {"\n[board]", ":2: this table lacks size"},
      {"[board]\nsize = 4x4", ":2: this is not valid TOML"},
      {"[board]\nsize = '17x16'", ":2: a 17x16 board is past the limit of 256 cells"},
      {"[board]\nsize = '4294967296x4294967296'", ":2: a 4294967296x4294967296 board is past"},
      {board + "wrap = 'yes'", ":3: wrap must be true or false"},
      {board + "holes = [4]", ":3: hole 4 is off the board"},
      {board + "start = [1, 2, 0]", ":3: the start has 3 entries, but the board has 4 cells"},
      {board + "start = [1, 2, 3, 4]", ":3: the start has no blank"},
      {board + "start = [1, 2,\n-3, 0]", ":4: each entry of a start must be a whole number"},
      {board + "start = [[1, 2, 3], [0]]", ":3: row 1 of the start has 3 tiles, but 2 cells"},
      {board + "starts = [[1, 2, 3, 0],\n[1, 1, 3, 0]]", ":4: every start must be an arrangement"},
      {board + "name = \"a\\u001b[2J\"", ":3: a name cannot hold"},
      {board + "[graph]", ":3: a config has only one of"},
      {"[board]\nsize = '5x5'\nstart = [0,0,0,0,0,0,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]",
       ":3: 6 blanks can stand on 25 cells in more than 65,536 ways"},
      {"[graph]\nedges = [[0, 1],\n[1, 3]]\nstart = [1, 2, 0]",
       ":3: edge [1, 3] leads to no vertex"},
      {"[graph]\nedges = [[1, 2], [2, 3]]", ":2: an edge leads to vertex 1, but none to vertex 0"},
      {"[graph]\nedges = [[0, 1], [1, 1]]", ":2: edge [1, 1] joins a vertex to itself"},
      {"[graph]\nedges = []\nvertices = 300", ":3: the graph has 300 vertices"},
      {generators + "A = [0, 0, 1]", ":3: generator A is not a permutation: it has 0 twice"},
      {generators + "A = [1, 2, 256]", ":3: generator A is not a permutation: it has 256"},
      {generators + "A = [1, 0]", ":3: generator A has length 2, but the first generator has"},
      {"[permutation]\ngenerators = {}", ":2: there are no generators"},
      {std::string(20'000, '.'), ": a config is limited to 10,000 full stops"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal([&] { parsed(each.first); }), HasSubstr("a.toml" + each.second));
  }
}

TEST(Families, ExpandRanges) {
  EXPECT_THAT(names("4X3"), ElementsAre("4x3"));
  EXPECT_THAT(names("4 \u00d7 3"), ElementsAre("4x3"));
  EXPECT_THAT(names("lrx:4..6"), ElementsAre("lrx:4", "lrx:5", "lrx:6"));
  EXPECT_THAT(names("2..4x2"), ElementsAre("2x2", "3x2", "4x2"));
  EXPECT_THAT(names("2x2..4x2"), ElementsAre("2x2", "3x2", "4x2"));
  EXPECT_THAT(names("3x2..3"), ElementsAre("3x2", "3x3"));
  EXPECT_THAT(names("2x2..4x4"), ElementsAre("2x2", "3x3", "4x4"));
  EXPECT_THAT(names("Consecutive_K_Cycles:..5,4"),
              ElementsAre("consecutive-k-cycles:4,4", "consecutive-k-cycles:5,4"));
  EXPECT_THAT(names("top-spin:3..5"), ElementsAre("topspin:4", "topspin:5"));
  EXPECT_THAT(names("pancake:1..2"), ElementsAre("pancake:1", "pancake:2"));
  EXPECT_THAT(names("loopover:2..3x2"), ElementsAre("loopover:2x2", "loopover:3x2"));
}

// Whatever the parameters, a family gives a valid puzzle, or none.
TEST(Families, MakeValidPuzzlesFromAnySmallParameters) {
  for (const Family& family : families()) {
    if (family.parameters == "BOARD") continue;
    std::size_t members = family_member(family, {}) ? 1 : 0;
    for (std::size_t code = 0; !family.parameters.empty() && code < std::size_t{4} * 625; ++code) {
      std::vector<std::size_t> parameters{code / 4 % 5, code / 20 % 5, code / 100 % 5, code / 500};
      parameters.resize(1 + code % 4);
      members += family_member(family, parameters) ? 1 : 0;
    }
    EXPECT_GT(members, 0U) << family.name;
  }
}

// These have no published counts, so their moves are stated here, as lists of places.
TEST(Families, HaveTheMovesOfTheirDefinitions) {
  const std::vector<std::pair<std::string, std::set<std::string>>> cases{
      {"conjugacy-classes:4,2,2", {"1032", "2301", "3210"}},
      {"cubic-pancake:5,7", {"43210", "21034", "10234"}},
      {"generalized-stars:4,2", {"2103", "3120", "0213", "0321"}},
      {"koltsov3:5", {"10324", "02143", "04321"}},
      {"koltsov3:4,1,0,2", {"1032", "0213", "2103"}},
      {"lrx:4,2", {"1230", "3012", "2103"}},
      {"prefix-transpositions:3", {"102", "120", "201"}},
      {"sheveleva2:6,2", {"102543", "023415"}},
      {"three-cycles:3", {"120", "201"}},
      {"three-cycles-01i:4,0", {"1203", "1320"}},
      {"three-cycles-0ij:3", {"120", "201"}},
      {"topspin:4,3", {"1230", "3012", "2103"}}};
  for (const auto& [name, expected] : cases) {
    const Definition member = load_puzzle(name).members.at(0);
    std::set<std::string> moves;
    for (const auto& move : member.rules.as<Generators>()->named) {
      std::string digits;
      for (const Place from : move.second) digits += std::to_string(from);
      moves.insert(digits);
    }
    EXPECT_EQ(moves, expected) << name;
  }
}

TEST(Families, RefuseBadNames) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"4x", "not a board size"},
      {"x3", "not a board size"},
      {"4x3x2", "not a board size"},
      {"-4x3", "not a board size"},
      {"", "not a board size"},
      {"0x3", "has no cells"},
      {"2..999999999x2", "past the limit"},
      {"2x2..5x3", "a range of boards grows"},
      {"pancak:8", "the nearest is \"pancake\""},
      {"pancake", "write pancake:N"},
      {"pancake:2001", "from 1 to 2000"},
      {"heisenberg:3,1", "M from 2"},
      {"coxter:8", "\"coxeter\", and 'antipode families'"},
      {"consecutive-k-cycles:3,4", "K from 1 to N"},
      {"increasing-k-cycles:200,100", "10,000 generators"},
      {"lx:4,2", "write lx:N"},
      {"dino:3", "no parameters"},
      {"topspin:3", "K from 2 to N"},
      {"lrx:9..4", "is empty"},
      {"cube222:stm", "cube222:htm"},
      {"4x4.toml", "no such file"},
      {"nothing", "A puzzle is a board size"}};
  for (const auto& each : cases) {
    EXPECT_THAT(refusal([&] { load_puzzle(each.first); }), HasSubstr(each.second)) << each.first;
  }
}

// The counts are CayleyPy's.
TEST(Families, BeginWithThePublishedLayers) {
  const std::vector<std::pair<std::string, std::vector<std::uint64_t>>> cases{
      {"pancake:8", {1, 7, 42, 251, 1191}},
      {"burnt-pancake:5", {1, 5, 20, 80, 280, 680, 1214, 1127, 389, 40, 4}},
      {"lrx:8", {1, 3, 6, 12, 23, 44, 80, 142, 247, 411}},
      {"lx:8", {1, 2, 3, 5, 8, 13, 21, 34, 54, 86, 133}},
      {"topspin:8", {1, 3, 6, 12, 23, 44, 85, 148, 244}},
      {"cube222:htm", {1, 9, 54, 321, 1847, 9992}},
      {"cube222:qtm", {1, 6, 27, 120, 534, 2256, 8969}}};
  for (const auto& [name, layers] : cases) {
    EXPECT_EQ(plain_search(load_puzzle(name).members.front(), layers.size() - 1).layer_sizes(),
              layers)
        << name;
  }
}

}  // namespace
}  // namespace antipode::test
