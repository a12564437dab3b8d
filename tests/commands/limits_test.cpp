// The table of docs/limits.md: input at a limit is taken, and input just past it is refused.

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "cli/explore_support.hpp"

namespace antipode::test {
namespace {

using Text = std::function<std::string(std::uint64_t)>;

struct Limit {
  std::string name;
  std::uint64_t most = 0;
  std::string command;  // with {0} for the number
  std::string words;    // in the refusal
  Text file;            // what is saved as "in.txt"
  bool is_quick_at_limit = true;
};

void PrintTo(const Limit& limit, std::ostream* out) { *out << limit.name; }

std::string listed(std::uint64_t count, const Text& item, const char* separator = ",") {
  std::string text;
  for (std::uint64_t i = 0; i < count; ++i) text += (i > 0 ? separator : "") + item(i);
  return text;
}

std::string number(std::uint64_t i) { return std::to_string(i); }

std::string solved(std::uint64_t cells) {
  return listed(cells, [&](std::uint64_t i) { return number((i + 1) % cells); }, " ") + '\n';
}

std::string with_blanks(std::uint64_t cells, std::uint64_t blanks) {
  return "start = [" + listed(cells, [&](auto i) { return i < blanks ? "0" : "1"; }) + "]\n";
}

std::string path_graph(std::uint64_t vertices) {
  const auto edge = [](std::uint64_t i) { return fmt::format("[{},{}]", i, i + 1); };
  return "[graph]\nedges = [" + listed(vertices - 1, edge) + "]\n";
}

// Two blanks on 256 vertices make 508 moves for each edge.
std::string many_edges(std::uint64_t edges) {
  const auto edge = [](std::uint64_t i) {
    return fmt::format("[{},{}]", i % 256, (i + i / 256 + 1) % 256);
  };
  return "[graph]\nedges = [" + listed(edges, edge) + "]\n" + with_blanks(256, 2);
}

std::string generators(std::uint64_t count, std::uint64_t length) {
  const std::string turn = listed(length, [&](auto i) { return number((i + 1) % length); });
  const auto line = [&](std::uint64_t i) { return fmt::format("g{} = [{}]", i, turn); };
  return "[permutation.generators]\n" + listed(count, line, "\n");
}

std::string board(const std::string& more) { return "[board]\nsize = '2x2'\n" + more; }

std::string padded(std::string text, std::uint64_t bytes, char filling) {
  text.resize(bytes, filling);
  return text;
}

Text copies(const std::string& line) {
  return [line](std::uint64_t count) { return listed(count, [&](auto) { return line; }, ""); };
}

std::vector<Limit> puzzle_limits() {
  const std::string config = "explore in.txt --max-depth 0";
  const std::string starts = " --start in.txt --max-depth 0";
  return {
      {"Cells", 256, "explore {0}x1 --max-depth 1", "limit of 256 cells"},
      {"CellsInARange", 128, "explore 128..{0}x2 --max-depth 0", "limit of 256 cells"},
      {"Vertices", 256, config, "the limit is 256", path_graph},
      {"Places", 65'535, config, "65,535", [](auto n) { return generators(1, n); }, false},
      {"Generators", 10'000, config, "than 10,000 generators",
       [](auto n) { return generators(n, 3); }},
      {"Pancakes", 2000, "explore pancake:2000..{0} --max-depth 0", "from 1 to 2000", {}, false},
      {"Lrx", 65'535, "explore lrx:{0} --max-depth 0", "from 2 to 65535", {}, false},
      {"MatrixRows", 32, "explore sl-root-weyl:{0},0 --max-depth 1", "from 2 to 32"},
      {"Modulus", 2'147'483'647, "explore heisenberg:3,{0} --max-depth 1", "2147483647"},
      {"BlockColumns", 26, config, "26 columns",
       [](auto n) { return "[blocks]\nstart = 'A" + std::string(n - 1, '.') + "'"; }},
      {"Values", 256, config, "256",
       [](auto n) { return fmt::format("1\n{}\n0 => 1\nGOAL 0\n", n); }},
      {"Tile", 4'294'967'295, config, "to 4294967295",
       [](auto n) { return board(fmt::format("start = [1, 2, {}, 0]", n)); }},
      {"TileAsText", 4'294'967'295, "explore 2x2 --start 1,2,{0},0", "4294967295"},
      {"Blanks", 5, config, "65,536 ways",
       [](auto n) { return "[board]\nsize = '5x5'\n" + with_blanks(25, n); }},
      {"Moves", 7874, config, "4,000,000 moves", many_edges, false},
      {"Starts", 10'000, "explore 2x2" + starts, "10,000 starts", copies(solved(4))},
      {"StartEntries", 5000, "explore 10x10" + starts, "5,000 starts", copies(solved(100))},
      {"Name", 200, config, "the limit is 200",
       [](auto n) { return board("name = '" + std::string(n, 'a') + "'"); }},
      {"ConfigBytes", 32 << 20, config, "limit of 32.0 MiB",
       [](auto n) { return padded(board("#"), n, ' '); }},
      {"FullStops", 10'000, config, "10,000 full stops",
       [](auto n) { return board('#' + std::string(n, '.')); }},
  };
}

std::vector<Limit> search_limits() {
  return {
      {"Depth", 1'000'000'000, "explore 2x2 --max-depth {0}", "to 1,000,000,000"},
      {"Threads", 1024, "plan 2x2 --threads {0}", "to 1,024"},
      {"Sample", 1'000'000, "plan 2x2 --sample {0}", "to 1,000,000"},
      {"Memory", 8191, "explore 2x2 --memory {0}P", "8 EiB"},
      {"Ranks", 16'777'216, "plan 2x2 --ranks {0}", "to 16,777,216"},
      {"RanksPerNode", 1024, "plan 2x2 --ranks 2048 --ranks-per-node {0}", "to 1,024"},
      {"DenseTokens", 20, "plan pancake:{0} --engine dense", "2^63", {}, false},
      {"DenseColumns", 10, "plan {0}x2 --engine dense", "2^63", {}, false},
      {"AllStarts", 9, "explore in.txt --all-starts", "at most 5e9",
       [](auto) { return "[board]\nsize = '3x3'\nstart = [1, 1, 2, 2, 3, 4, 5, 6, 0]"; }, false},
  };
}

std::vector<Limit> position_limits() {
  const auto of_width = [](std::uint64_t columns) {
    return [columns](std::uint64_t rows) { return solved(columns * rows); };
  };
  return {
      {"Lines", 2'000'000, "check in.txt", "2,000,000 lines",
       [](auto n) { return solved(4) + std::string(n - 1, '\n'); }},
      {"PositionCells", 2'000'000, "check in.txt --size 2x{0}", "4,000,000 cells", of_width(2),
       false},
      {"ScrambleCells", 2'000'000, "scramble 2x{0} --seed 1", "4,000,000 cells"},
      {"Hand", 200, "solve in.txt --size 200x{0} --json", "200x200", of_width(200)},
      {"Compare", 200, "solve --compare --size 200x{0} --seed 1", "200x200", {}, false},
      {"Optimal", 128, "solve in.txt --size 2x{0} --method optimal", "256 cells", of_width(2)},
      {"OptimalMultiTile", 50, "solve in.txt --size 2x{0} --method optimal --metric mtm",
       "100 cells", of_width(2)},
      {"Steps", 1250, "solve in.txt --size 2x{0} --steps", "2500 cells", of_width(2)},
      {"TwoRowStarts", 5, "solve --compare --size {0}x{0} --two-row-starts", "5x5", {}, false},
      {"SolveThreads", 1024, "solve 1,2,0,3 --threads {0}", "to 1,024"},
  };
}

class Limits : public InDirectory, public testing::WithParamInterface<Limit> {
 protected:
  std::string command_for(std::uint64_t value) const {
    if (GetParam().file) put("in.txt", GetParam().file(value));
    return fmt::format(fmt::runtime(GetParam().command), value);
  }
};

TEST_P(Limits, AreReachedButNotPassed) {
  const Limit& limit = GetParam();
  if (limit.is_quick_at_limit) {
    const Outcome outcome = run(command_for(limit.most));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
  }
  expect_refusal(command_for(limit.most + 1), 2, limit.words);
}

std::string name_of(const testing::TestParamInfo<Limit>& info) { return info.param.name; }

INSTANTIATE_TEST_SUITE_P(OfPuzzles, Limits, testing::ValuesIn(puzzle_limits()), name_of);
INSTANTIATE_TEST_SUITE_P(OfSearches, Limits, testing::ValuesIn(search_limits()), name_of);
INSTANTIATE_TEST_SUITE_P(OfPositions, Limits, testing::ValuesIn(position_limits()), name_of);

using LargeInput = InDirectory;

TEST_F(LargeInput, IsRefusedByItsSizeAlone) {
  put("in.txt", "");
  std::filesystem::resize_file(directory / "in.txt", (128 << 20) + 1);
  for (const char* line :
       {"check in.txt", "check 1,2,3,0 --goal in.txt", "explore 2x2 --start in.txt"}) {
    expect_refusal(line, 2, "limit of 128 MiB");
  }
  std::filesystem::resize_file(directory / "in.txt", (1 << 30) + 1);
  expect_refusal("apply 1,2,3,0 in.txt", 2, "limit of 1.00 GiB");
}

TEST_F(LargeInput, HasNoSeedOrCountPast64Bits) {
  EXPECT_EQ(run("scramble 2x2 --seed 18446744073709551615").code, 0);
  for (const std::string line : {"scramble 2x2 --seed", "scramble 2x2 --seed 1 --count",
                                 "solve --compare --size 2x2 --count", "explore 2x2 --seed"}) {
    expect_refusal(line + " 18446744073709551616", 2, "to 18,446,744,073,709,551,615");
  }
}

}  // namespace
}  // namespace antipode::test
