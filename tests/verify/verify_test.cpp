#include "verify/verify.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <sstream>

#include "commands/searches/explore.hpp"
#include "group/reachability.hpp"
#include "notation/source.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/kinds/matrices.hpp"
#include "store/plain_result.hpp"
#include "support/context.hpp"
#include "support/temporary_directory.hpp"
#include "verify/graph_key.hpp"
#include "verify/known_sizes.hpp"

namespace antipode::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> failures(const Verification& verification) {
  std::vector<std::string> names;
  for (const Check& check : verification.checks) {
    if (!check.ok) names.push_back(check.name);
  }
  return names;
}

Verification verified(const Result& result) {
  const TemporaryDirectory directory;
  return verify_files({stored(result, directory / "r.h5")});
}

Verification compared(const Result& first, const Result& second) {
  Verification verification;
  compare_runs(first, second, verification);
  return verification;
}

Definition named(const std::string& name) { return load_puzzle(name).members.front(); }

Definition with_blank(std::size_t columns, std::size_t rows, std::size_t blank) {
  Definition definition = board_definition(columns, rows);
  Position start(columns * rows - 1);
  std::iota(start.rbegin(), start.rend(), 1);
  start.insert(start.begin() + static_cast<std::ptrdiff_t>(blank), 0);
  definition.starts = {start};
  return definition;
}

std::string match(const Definition& definition) {
  const KnownSizes* entry = published_table().find(definition);
  return entry == nullptr ? "none" : entry->puzzle;
}

TEST(Published, FollowsWhatThePuzzleIs) {
  EXPECT_EQ(match(named("3x4")), "4x3");
  EXPECT_EQ(match(board_definition(2, 7, Metric::kMultiTile)), "7x2 mtm");
  EXPECT_EQ(match(with_blank(4, 3, 3)), "4x3");
  EXPECT_EQ(match(with_blank(4, 3, 1)), "none");
  for (const std::size_t edge : {1, 7, 8, 14})
    EXPECT_EQ(match(with_blank(4, 4, edge)), "4x4 blank 1,2");
  EXPECT_EQ(match(with_blank(4, 4, 10)), "4x4 blank 2,2");

  Definition board = named("3x3");
  board.starts = {{1, 1, 2, 3, 4, 5, 6, 7, 0}};
  EXPECT_EQ(match(board), "none");
  board = named("3x3");
  board.rules.as<Board>()->wrap = true;
  EXPECT_EQ(match(board), "none");

  Definition pancakes = named("pancake:8");
  auto& flips = pancakes.rules.as<Generators>()->named;
  std::ranges::reverse(flips);
  pancakes.name = "lrx:8";
  pancakes.starts = {{3, 1, 2, 0, 4, 5, 6, 7}};
  EXPECT_EQ(match(pancakes), "pancake:8");
  flips.pop_back();
  EXPECT_EQ(match(pancakes), "none");
}

TEST(GraphKey, IsTheSameOnlyForBoardsWithTheSameLayers) {
  std::map<std::string, std::vector<std::uint64_t>> layers_by_key;
  for (const auto& [columns, rows] : {std::pair{3U, 3U}, {4U, 2U}, {2U, 4U}}) {
    for (std::size_t first = 0; first < std::size_t{columns} * rows; ++first) {
      for (std::size_t second = 0; second <= first; ++second) {
        for (const bool wrap : {false, true}) {
          Definition board = with_blank(columns, rows, first);
          board.starts[0][second] = 0;
          board.rules.as<Board>()->wrap = wrap;
          const auto sizes = plain_search(board, 4).layer_sizes();
          const std::string key = graph_key(board);
          EXPECT_EQ(layers_by_key.try_emplace(key, sizes).first->second, sizes) << key;
        }
      }
    }
  }
  // Under its symmetries 3x3 has 3 kinds of cell and 8 of pair, and 4x2 has 2 and 10. On a torus
  // the cells are of one kind.
  EXPECT_EQ(layers_by_key.size(), (3 + 8) + (2 + 10) + (1 + 8) + (1 + 10));
}

// Reads a board's name back: "4x3 torus mtm blanks 1,1 1,2".
Definition definition_of(const KnownSizes& row) {
  if (!row.is_board()) return named(row.puzzle);
  std::istringstream words(row.puzzle);
  std::string word;
  words >> word;
  Definition definition = named(word);
  auto& board = *definition.rules.as<Board>();
  Position start(board.columns * board.rows);
  std::iota(start.begin(), start.end(), 1);
  while (words >> word) {
    if (word == "torus") board.wrap = true;
    if (word == "mtm") board.metric = Metric::kMultiTile;
    if (word[1] != ',') continue;
    start.at((word[0] - '1') * board.columns + (word[2] - '1')) = 0;
    definition.starts = {start};
  }
  return definition;
}

// plain_search has no guarded moves, so there the engine stands in. tests/kinds checks it on them.
std::vector<std::uint64_t> first_layers(const Puzzle& puzzle, std::uint32_t depth) {
  if (puzzle.model().permuting() != nullptr)
    return plain_search(puzzle.definition(), depth).layer_sizes();
  const commands::ExploreRequest request{{.max_depth = Depth{depth}}};
  return commands::explore(puzzle.definition(), request, quiet_context()).layer_sizes();
}

void expect_each_row_to_add_up_and_begin_as_a_plain_search_does(const KnownTable& table) {
  for (const KnownSizes& row : table.rows()) {
    const Definition definition = definition_of(row);
    ASSERT_NE(table.find(definition), nullptr) << row.puzzle;
    EXPECT_EQ(table.find(definition)->layer_sizes, row.layer_sizes) << row.puzzle;
    const std::uint32_t depth = row.layer_sizes.at(1) > 100 ? 1 : row.layer_sizes[1] > 20 ? 2 : 3;
    const Puzzle puzzle(definition);
    EXPECT_EQ(first_difference({first_layers(puzzle, depth), false, "found"},
                               {row.layer_sizes, true, row.puzzle}),
              std::nullopt);
    if (!row.complete || !(puzzle.model().distinct_tokens() || definition.rules.as<Matrices>()))
      continue;
    const auto total = std::reduce(row.layer_sizes.begin(), row.layer_sizes.end());
    EXPECT_EQ(Reachability(puzzle.model()).space_size(), total) << row.puzzle;
  }
}

TEST(Published, EachAddsUpAndBeginsAsAPlainSearchDoes) {
  expect_each_row_to_add_up_and_begin_as_a_plain_search_does(published_table());
}

TEST(Computed, EachAddsUpAndBeginsAsAPlainSearchDoes) {
  ASSERT_GE(computed_table().rows().size(), 40);
  expect_each_row_to_add_up_and_begin_as_a_plain_search_does(computed_table());
}

TEST(Computed, EachGoesPastWhatIsPublished) {
  for (const KnownSizes& row : computed_table().rows()) {
    const KnownSizes* known = published_table().find(definition_of(row));
    if (known == nullptr) continue;
    EXPECT_GT(row.layer_sizes.size(), known->layer_sizes.size()) << row.puzzle;
    EXPECT_EQ(first_difference({row.layer_sizes, row.complete, row.puzzle},
                               {known->layer_sizes, known->complete, "published"}),
              std::nullopt);
  }
}

TEST(Computed, NeverPassesForPublished) {
  Result result = plain_result(named("down-cycles:7"));
  const Verification verification = verified(result);
  EXPECT_THAT(failures(verification), IsEmpty());
  EXPECT_THAT(verification.checks,
              testing::Each(testing::Field(&Check::name, testing::Ne("published"))));
  EXPECT_THAT(verification.notes, ElementsAre(HasSubstr("no published layer sizes")));
  EXPECT_THAT(verification.checks.back().detail,
              HasSubstr("0 to 6 equal those computed before for down-cycles:7, by this program"));

  std::swap(result.layers[4], result.layers[5]);
  EXPECT_THAT(failures(verified(result)), Contains("computed before"));
}

TEST(Verify, PassesRightResultsWholeOrCutOff) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Definition definition = random_definition(seed, {.max_places = 6});
    const Result whole = plain_result(definition);
    const Result part = plain_result(definition, 2);
    EXPECT_THAT(failures(verified(seed % 3 == 0 ? part : whole)), IsEmpty()) << seed;
    EXPECT_THAT(failures(compared(whole, part)), IsEmpty()) << seed;
  }
}

TEST(Verify, CreditsWhatItComparesWith) {
  EXPECT_THAT(verified(plain_result(named("2x3"))).checks.back().detail,
              testing::AllOf(HasSubstr("0 to 21 equal"), HasSubstr("A090034")));
  EXPECT_THAT(verified(plain_result(named("5x5"), 4)).checks.back().detail,
              HasSubstr("0 to 4 equal"));
}

TEST(Verify, EachCheckCanFail) {
  const Result right = plain_result(named("3x2"));
  const auto expect_failure = [&](const std::string& name,
                                  const std::function<void(Result&)>& spoil) {
    Result result = right;
    spoil(result);
    EXPECT_THAT(failures(verified(result)), Contains(name));
  };
  expect_failure("sums", [](Result& r) { ++r.layers[5].by_control[0]; });
  expect_failure("sums", [](Result& r) { r.states_per_rank = {359}; });
  expect_failure("arcs", [](Result& r) { r.layers[5].arcs->dead_ends = 99; });
  expect_failure("the run's own checks", [](Result& r) { r.checks = {{"traffic", false, ""}}; });
  expect_failure("definition", [](Result& r) { r.subject.definition = "[board"; });
  expect_failure("definition", [](Result& r) { r.subject.undirected = false; });
  expect_failure("definition", [](Result& r) { r.antipodes[0][0] = 77; });
  expect_failure("positions", [](Result& r) { std::swap(r.antipodes[0][0], r.antipodes[0][1]); });
  expect_failure("positions", [](Result& r) { r.samples = {{r.antipodes[0], Depth{2}, {0}}}; });
  expect_failure("total", [](Result& r) { r.subject.space_size = 720; });
  for (const char* name : {"total", "totals by blank cell", "degrees", "published"}) {
    expect_failure(name, [](Result& r) { r.layers.pop_back(); });
  }
  for (const char* name : {"first layers", "published"}) {  // the totals stay right
    expect_failure(name, [](Result& r) { std::swap(r.layers[10], r.layers[12]); });
  }
}

TEST(Verify, ReportsDamageAsAFailedCheck) {
  const TemporaryDirectory directory;
  const Path path = stored(plain_result(named("2x2")), directory / "r.h5");
  // Noise does not compress, so it takes up the middle of the file. No reader needs it.
  std::vector<std::uint64_t> noise(std::filesystem::file_size(path));
  std::ranges::generate(noise, std::mt19937_64(1));
  h5::Group::open_file(path, h5::Group::Access::kUpdate).write("extra", noise);
  EXPECT_THAT(failures(verify_files({path})), IsEmpty());
  std::string bytes = read_file(path);
  bytes[bytes.size() / 2] ^= 1;
  write_file(path, bytes);
  EXPECT_THAT(failures(verify_files({path})), ElementsAre("intact"));
}

TEST(Verify, ComparesTwoRunsLayerByLayer) {
  Result first = plain_result(named("3x2"));
  first.checksum_kind = "a";
  for (Layer& layer : first.layers) layer.checksum = layer.size;
  Result second = first;
  second.layers[7].checksum = 0;
  EXPECT_THAT(failures(compared(first, second)), ElementsAre("same checksums"));
  second.checksum_kind = "b";
  EXPECT_THAT(failures(compared(first, second)), IsEmpty());
  EXPECT_THAT(compared(first, second).notes, Contains(HasSubstr("kinds are 'a' and 'b'")));
  ++second.layers[3].by_control[0];
  ++second.layers[4].arcs->forward;
  ++second.layers[5].arcs->dead_ends;
  ++second.layers[6].size;
  ++second.antipodes[0][0];
  EXPECT_THAT(failures(compared(first, second)),
              ElementsAre("same layer sizes", "same counts by blank cell", "same arcs",
                          "same dead ends", "same deepest states"));

  EXPECT_THAT(failures(compared(first, plain_result(named("2x3")))), IsEmpty());
  EXPECT_THAT(failures(compared(first, plain_result(named("3x3"), 1))), ElementsAre("same puzzle"));
}

}  // namespace
}  // namespace antipode::test
