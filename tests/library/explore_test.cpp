#include <gmock/gmock.h>

#include <antipode/antipode.hpp>
#include <atomic>
#include <boost/serialization/export.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/unique_ptr.hpp>
#include <boost/serialization/vector.hpp>
#include <csignal>
#include <random>
#include <set>

#include "machine/resources.hpp"
#include "store/result_file.hpp"
#include "support/program.hpp"
#include "support/temporary_directory.hpp"
#include "verify/verify.hpp"

struct Shape {
  virtual ~Shape() = default;
  template <class Archive>
  void serialize(Archive&, unsigned) {}
};

struct Circle : Shape {
  double radius = 0;
  template <class Archive>
  void serialize(Archive& archive, unsigned) {
    archive& boost::serialization::base_object<Shape>(*this) & radius;
  }
};
BOOST_CLASS_EXPORT(Circle)

namespace antipode::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Property;
using Sizes = std::vector<std::uint64_t>;

template <class State, class Successors>
std::vector<std::set<State>> plain_layers(const std::vector<State>& starts, Successors successors,
                                          std::size_t max_depth = SIZE_MAX) {
  std::set<State> seen(starts.begin(), starts.end());
  std::vector<std::set<State>> layers{seen};
  while (layers.size() <= max_depth) {
    std::set<State> layer;
    for (const State& state : layers.back()) {
      for (const State& next : successors(state)) {
        if (seen.insert(next).second) layer.insert(next);
      }
    }
    if (layer.empty()) break;
    layers.push_back(layer);
  }
  return layers;
}

template <class State>
void expect_layers(const Exploration<State>& found, const std::vector<std::set<State>>& layers) {
  Sizes sizes;
  for (const std::set<State>& layer : layers) sizes.push_back(layer.size());
  EXPECT_EQ(found.layer_sizes, sizes);
  EXPECT_EQ(found.antipodes.size(), std::min<std::size_t>(sizes.back(), 1000));
  for (const State& state : found.antipodes) EXPECT_TRUE(layers.back().contains(state));
}

// Strings, numbers and nested containers, whose saved bytes a kept checkpoint depends on.
using Ledger = std::map<std::string, std::vector<int>>;

std::vector<Ledger> enter(const Ledger& ledger) {
  std::vector<Ledger> result(3, ledger);
  result[0]["in"].push_back(1000);
  result[1]["in"].push_back(-1);
  result[2]["out"].push_back(static_cast<int>(ledger.size()));
  return result;
}

// Directed, with loops and repeats, and states from empty to long that may end in zeros.
std::vector<std::string> rewrite(const std::string& text) {
  std::vector<std::string> result{text, text + '\0', text + "abcde", text + "abcde",
                                  text.substr(text.size() / 3)};
  if (text.size() < 400) result.push_back(text + text);
  return result;
}

std::vector<std::uint32_t> flip_a_bit(std::uint32_t corner) {
  std::vector<std::uint32_t> result(14);
  for (unsigned bit = 0; bit < result.size(); ++bit) result[bit] = corner ^ 1U << bit;
  return result;
}

auto fails(ExitCode code, const std::string& text) {
  return testing::Throws<Error>(
      AllOf(Property(&Error::code, code), Property(&Error::what, HasSubstr(text))));
}

class LibraryOnRanks : public testing::Test {
 protected:
  const Cluster& cluster = Cluster::world();
  const TemporaryDirectory directory{cluster};
  ExploreOptions options{.output = directory / "result.h5", .force = true, .quiet = true};
  const std::vector<std::uint32_t> origin{0};
};

using LibraryAlone = LibraryOnRanks;

TEST_F(LibraryOnRanks, StatesOfVaryingSizeMatchAPlainSearch) {
  const std::vector<std::string> starts{"", "xy", "xy"};
  options.max_depth = 7;
  const Exploration<std::string> found = explore(starts, rewrite, options);
  expect_layers(found, plain_layers(starts, rewrite, 7));
  EXPECT_FALSE(found.complete);
  EXPECT_EQ(found.rank, raw(cluster.rank()));

  const Result stored = read_result(found.file);
  EXPECT_EQ(stored.subject.kind, "custom");
  EXPECT_EQ(stored.layers.back().size, found.layer_sizes.back());
  EXPECT_TRUE(verify_files({found.file}).ok());
}

TEST_F(LibraryOnRanks, FindsAShortestPathToAGoal) {
  const auto is_goal = [](std::uint32_t corner) { return corner % 1024 == 0b1100100101; };
  const Exploration<std::uint32_t> found = explore(origin, flip_a_bit, is_goal, options);
  EXPECT_EQ(found.layer_sizes.size(), 15);  // it goes on past the goal
  ASSERT_EQ(found.goal_depth, 5);
  ASSERT_EQ(found.goal_path.size(), 6);
  EXPECT_EQ(found.goal_path.front(), 0);
  EXPECT_TRUE(is_goal(found.goal_path.back()));
  for (std::size_t i = 0; i < 5; ++i)
    EXPECT_EQ(flip_a_bit(found.goal_path[i]).at(found.goal_word.at(i)), found.goal_path[i + 1]);
  EXPECT_EQ(read_result(found.file).goal_depth, Depth{5});

  options.max_depth = 4;
  EXPECT_EQ(explore(origin, flip_a_bit, is_goal, options).goal_depth, std::nullopt);
  EXPECT_EQ(explore("hanoi:3,3", {.quiet = true, .write_file = false}).goal_depth, 7);
}

TEST_F(LibraryOnRanks, SearchesABuiltInPuzzleWithoutAFile) {
  options.write_file = false;
  const Exploration<std::vector<std::uint32_t>> found = explore("2x2", options);
  EXPECT_EQ(found.layer_sizes, (Sizes{1, 2, 2, 2, 2, 2, 1}));
  EXPECT_EQ(found.antipodes, (std::vector<std::vector<std::uint32_t>>{{0, 3, 2, 1}}));
  EXPECT_TRUE(found.file.empty());
  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
  EXPECT_THAT([&] { explore("lrx:4..5", options); }, fails(ExitCode::kBadInput, "range"));
}

TEST_F(LibraryOnRanks, TakesNestedContainers) {
  using Piles = std::map<std::string, std::vector<int>>;
  const auto move_a_top = [](const Piles& piles) {
    std::vector<Piles> result;
    for (const auto& [from, pile] : piles) {
      for (const char* to : {"left", "middle", "right"}) {
        Piles& next = result.emplace_back(piles);
        next[to].push_back(pile.back());
        next[from].pop_back();
        if (next[from].empty()) next.erase(from);
      }
    }
    return result;
  };
  const std::vector<Piles> starts{{{"left", {1, 2, 300, -4}}}};
  options.undirected = true;
  const Exploration<Piles> found = explore(starts, move_a_top, options);
  expect_layers(found, plain_layers(starts, move_a_top));
  EXPECT_TRUE(found.complete);
}

TEST(Library, SavesPointersToDerivedClasses) {
  std::vector<std::unique_ptr<Shape>> shapes(2);
  shapes[1] = std::make_unique<Circle>();
  dynamic_cast<Circle&>(*shapes[1]).radius = 2.5;
  std::string bytes;
  detail::save_state(shapes, bytes);
  const auto loaded = detail::load_state<decltype(shapes)>(bytes);
  EXPECT_EQ(loaded.at(0), nullptr);
  EXPECT_EQ(dynamic_cast<Circle&>(*loaded.at(1)).radius, 2.5);
}

TEST_F(LibraryOnRanks, StopsOnASignalAndResumes) {
  std::atomic<bool> raised = false;
  const auto interrupted = [&](std::uint32_t corner) {
    if (corner == 0b11111 && !raised.exchange(true)) std::raise(SIGUSR1);
    return flip_a_bit(corner);
  };
  options.undirected = true;
  options.checkpoint = directory / "checkpoint";
  EXPECT_THAT([&] { explore(origin, interrupted, options); },
              fails(ExitCode::kStopped, "checkpoint at depth"));
  EXPECT_THAT([&] { explore(std::vector{1U}, flip_a_bit, options); },
              fails(ExitCode::kBadInput, "checkpoint"));

  const Exploration<std::uint32_t> found = explore(origin, flip_a_bit, options);
  const Sizes binomials{1, 14, 91, 364, 1001, 2002, 3003, 3432, 3003, 2002, 1001, 364, 91, 14, 1};
  EXPECT_EQ(found.layer_sizes, binomials);
  EXPECT_EQ(found.antipodes, std::vector{(1U << 14) - 1});
  EXPECT_GE(read_result(found.file).run.resumed_from_depth, Depth{5});
}

TEST_F(LibraryOnRanks, ResumesTheKeptSampleOfVersion1) {
  options.checkpoint = directory / "checkpoint";
  cluster.on_root([&] {
    std::filesystem::copy(source_path("tests/samples/checkpoint-1-library"), options.checkpoint,
                          std::filesystem::copy_options::recursive);
  });
  options.max_depth = 6;
  const std::vector<Ledger> empty(1);
  const Exploration<Ledger> found = explore(empty, enter, options);
  expect_layers(found, plain_layers(empty, enter, 6));
  EXPECT_EQ(read_result(found.file).run.resumed_from_depth, Depth{3});
}

TEST_F(LibraryAlone, KeepsTheLayersWhenMemoryRunsOutAndGoesOnWithScratch) {
  const auto branch = [](const std::string& parent) {
    std::mt19937_64 random(std::hash<std::string>()(parent));
    std::array<std::uint64_t, 120> words{};  // which do not compress
    for (std::uint64_t& word : words) word = random();
    const std::string noise(reinterpret_cast<const char*>(words.data()), sizeof words);
    std::vector<std::string> children(16, noise);
    for (std::size_t i = 0; i < children.size(); ++i) children[i][0] = static_cast<char>(i);
    return children;
  };
  const std::vector<std::string> root{""};
  options.memory = resident_bytes() + (std::uint64_t{64} << 20);
  options.checkpoint = directory / "checkpoint";
  options.max_depth = 4;
  EXPECT_THAT([&] { explore(root, branch, options); }, fails(ExitCode::kNoResources, "depth 4"));
  EXPECT_EQ(read_result(options.output).states(), 1 + 16 + 256 + 4096);
  options.scratch = directory / "scratch";
  EXPECT_EQ(explore(root, branch, options).layer_sizes, (Sizes{1, 16, 256, 4096, 65536}));
}

TEST_F(LibraryOnRanks, NamesEachFaultOnEveryRank) {
  const auto count_up = [](std::uint32_t n) { return std::vector{(n + 1) % 9}; };
  const auto throwing = [](std::uint32_t n) {
    if (n == 5) throw std::runtime_error("no move from 5");
    return std::vector{n + 1};
  };
  const auto growing = [](const std::string& text) { return std::vector{text + text}; };
  EXPECT_THAT([&] { explore(std::vector<std::uint32_t>{}, count_up, options); },
              fails(ExitCode::kBadInput, "at least one start"));
  EXPECT_THAT([&] { explore(origin, throwing, options); },
              fails(ExitCode::kNoResources, "no move from 5"));
  EXPECT_THAT([&] { explore(std::vector<std::string>{"a"}, growing, options); },
              fails(ExitCode::kBadInput, "the limit is 4096"));
  if (cluster.size() > 1) {
    EXPECT_THAT(
        [&] { explore(std::vector<std::uint32_t>(1, raw(cluster.rank())), count_up, options); },
        fails(ExitCode::kBadInput, "the same on every rank"));
  }
  EXPECT_EQ(explore(origin, count_up, options).layer_sizes, Sizes(9, 1));
  options.undirected = true;
  EXPECT_THAT([&] { explore(origin, count_up, options); }, fails(ExitCode::kNo, "no inverse"));
  options.force = false;
  EXPECT_THAT([&] { explore(origin, count_up, options); }, fails(ExitCode::kBadInput, "result.h5"));
  options.threads = 0;
  EXPECT_THAT([&] { explore(origin, count_up, options); }, fails(ExitCode::kBadInput, "threads"));
}

}  // namespace
}  // namespace antipode::test
