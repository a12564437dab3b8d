// Symmetries as a user meets them: the option, the JSON, plans, checkpoints and verify.

#include <fmt/core.h>

#include "cli/explore_support.hpp"

namespace antipode::test {
namespace {

using Symmetries = InDirectory;

TEST_F(Symmetries, ChangeNothingButTheirCount) {
  const std::string line = "explore cube-333-htm --max-depth 3 --statistics --sample 2 ";
  const Json with = json(line + "-o with.h5", 2);
  const Json without = json(line + "--symmetry off -o without.h5");
  EXPECT_EQ(with["symmetries"], 48);
  EXPECT_EQ(without["symmetries"], 1);
  EXPECT_EQ(with["layer_sizes"].get<Counts>(), (Counts{1, 18, 243, 3240}));
  EXPECT_EQ(with["statistics"], without["statistics"]);
  EXPECT_EQ(json("show with.h5")["symmetries"], 48);
  const Outcome compared = run("verify with.h5 without.h5");
  EXPECT_EQ(compared.code, 0) << compared.out;
  EXPECT_EQ(json("explore 3x3 --engine dense")["symmetries"], 2);
  EXPECT_EQ(json("explore 3x3 --engine dense --symmetry off --force")["symmetries"], 1);
  EXPECT_EQ(json("explore 3x3 --engine dense --sample 1 --force")["symmetries"], 1);
  expect_refusal("explore 3x3 --symmetry always", 2, "--symmetry");
}

TEST_F(Symmetries, AreCountedInAPlan) {
  const std::string line = "plan 5x5 --max-depth 28 --memory " + std::to_string(memory_with(4));
  const Json with = json(line);
  const Json without = json(line + " --symmetry off");
  EXPECT_EQ(with["symmetries"], 2);
  EXPECT_EQ(without["symmetries"], 1);
  EXPECT_LT(with["memory_bytes_per_rank"].get<double>(),
            0.7 * without["memory_bytes_per_rank"].get<double>());
}

TEST_F(Symmetries, OfACheckpointAreKept) {
  const std::string line = "explore 3x3 --engine sparse --checkpoint c";
  json(line + " --max-depth 9");
  for (int again = 0; again < 2; ++again) {  // the second finds the search finished
    const Json resumed = json(line + " --symmetry off");
    EXPECT_EQ(resumed["symmetries"], 2);
    EXPECT_EQ(resumed["layer_sizes"].get<Counts>(), published("3x3").layer_sizes);
  }
}

// Each sample was stopped at depth 3.
TEST_F(Symmetries, KeptCheckpointsResumeInTheirOwnFormats) {
  const std::vector<std::tuple<std::string, std::string, int>> samples{
      {"checkpoint-1-stickers", "cube222:htm", 1},
      {"checkpoint-2-symmetries", "cube222:htm", 6},
      {"checkpoint-2-last-moves", "lrx:8", 1}};
  for (const auto& [name, puzzle, symmetries] : samples) {
    std::filesystem::copy(source_path("tests/samples/" + name), directory / name,
                          std::filesystem::copy_options::recursive);
    const Json resumed =
        json(fmt::format("explore {} --max-depth 6 --checkpoint {}", puzzle, name));
    EXPECT_EQ(resumed["resumed_from_depth"], 3);
    EXPECT_EQ(resumed["symmetries"], symmetries);
    EXPECT_EQ(resumed["layer_sizes"].get<Counts>(), published_to(puzzle, 6));
  }
}

}  // namespace
}  // namespace antipode::test
