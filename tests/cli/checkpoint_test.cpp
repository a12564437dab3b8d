// Kills and signals real runs. A moment is chosen by the checkpoint that is being written, and not
// by the clock, so that it falls within the search on a machine of any speed.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <random>
#include <thread>

#include "base/file.hpp"
#include "base/quantities.hpp"
#include "cli/explore_support.hpp"
#include "store/result_file.hpp"
#include "support/devices.hpp"

namespace antipode::test {
namespace {

using testing::HasSubstr;

void kill_with_descendants(pid_t process) {
  kill(process, SIGSTOP);
  for (const Path& thread : entries_of(fmt::format("/proc/{}/task", process))) {
    std::ifstream children(thread / "children");
    for (pid_t child = 0; children >> child;) kill_with_descendants(child);
  }
  kill(process, SIGKILL);
}

// The program, running in the background.
class Running {
 public:
  Running(const Path& directory, const std::string& line, int ranks) : directory_(directory) {
    std::vector<std::string> words = program_words(ranks);
    for (const std::string& word : words_of(line)) words.push_back(word);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    process_ = fork();
    if (process_ != 0) return;
    std::filesystem::current_path(directory);
    const int log = open("log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    // What a killed MPI leaves behind then goes with the directory.
    for (const char* name : {"TMPDIR", "OMPI_MCA_btl_vader_backing_directory"}) {
      setenv(name, directory.c_str(), 1);
    }
    setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 1);
    execvp(pointers[0], pointers.data());
    _exit(127);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    if (!ended()) kill_with_descendants(process_);
    exit_code();
  }

  // Returns as soon as the writing of this checkpoint, or of a later one, has begun.
  bool reaches_checkpoint(std::uint64_t generation) {
    return reaches([&] { return newest_generation(directory_) >= generation; });
  }
  bool reaches_depth(int depth) {
    return reaches([&] {
      std::stringstream journal;
      for (const Path& claim : claims(directory_))
        journal << std::ifstream(claim / "journal").rdbuf();
      return journal.str().find(fmt::format("layer {} ", depth)) != std::string::npos;
    });
  }
  static std::uint64_t newest_generation(const Path& directory) {
    std::uint64_t newest = 0;
    const auto look_in = [&](const Path& place) {
      for (const Path& entry : entries_of(place)) {
        const std::string name = entry.filename();
        if (name.starts_with("state-")) newest = std::max(newest, *parse_count(name.substr(6)));
      }
    };
    for (const Path& claim : claims(directory)) look_in(claim);
    look_in(directory / "c");
    return newest;
  }
  static std::vector<Path> claims(const Path& directory) {
    std::vector<Path> found = entries_of(directory / "c");
    std::erase_if(found,
                  [](const Path& at) { return !at.filename().string().starts_with("run-"); });
    return found;
  }
  // Writes past this size then fail, as on a full disk.
  void limit_files_to(rlim_t bytes) const {
    const rlimit limit{bytes, bytes};
    ASSERT_EQ(prlimit(process_, RLIMIT_FSIZE, &limit, nullptr), 0);
  }
  void signal(int number) const { kill(process_, number); }
  void pause() const {
    signal(SIGSTOP);
    waitpid(process_, nullptr, WUNTRACED);
  }
  int exit_code() {
    ended(0);
    return WIFEXITED(*status_) ? WEXITSTATUS(*status_) : -1;
  }
  std::string log() const { return read_file(directory_ / "log"); }

 private:
  bool reaches(const std::function<bool()>& is_there) {
    while (!ended()) {
      if (is_there()) return true;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return false;
  }
  bool ended(int flags = WNOHANG) {
    if (int status = 0; !status_ && waitpid(process_, &status, flags) != 0) status_ = status;
    return status_.has_value();
  }

  Path directory_;
  pid_t process_;
  std::optional<int> status_;
};

struct Mode {
  const char* name;
  const char* puzzle;
  std::size_t depth;
  const char* engine;
  std::uint64_t spill_mebibytes;  // the memory beside the program's own, or 0 to stay in memory
  std::uint64_t first_kill;       // near the large layers
};

std::ostream& operator<<(std::ostream& stream, const Mode& mode) { return stream << mode.name; }

class Killed : public InDirectory, public testing::WithParamInterface<Mode> {};

TEST_P(Killed, ResumesOnOtherRanksWithTheSameResult) {
  const Mode& mode = GetParam();
  const std::string search =
      fmt::format("explore {} --max-depth {} --threads 1 --sample 3 --engine {}", mode.puzzle,
                  mode.depth, mode.engine);
  const auto line_for = [&](int ranks) {
    std::string line = search + " --checkpoint c --checkpoint-every 0 -o killed.h5";
    if (mode.spill_mebibytes == 0) return line;
    const std::uint64_t more = kSanitized && ranks > 0 ? 24 : 0;  // it holds on to what MPI frees
    return line + fmt::format(" --scratch s --memory {}", memory_with(mode.spill_mebibytes + more));
  };
  std::mt19937_64 random(mode.depth);
  std::uint64_t generation = mode.first_kill;
  for (const int ranks : {0, 3, 2}) {
    Running running(directory.path(), line_for(ranks), ranks);
    ASSERT_TRUE(running.reaches_checkpoint(generation)) << running.log();
    // The first kill falls within the writing of a checkpoint.
    if (ranks > 0) std::this_thread::sleep_for(std::chrono::microseconds(random() % 4000));
    generation += 2 + random() % 2;
  }
  ASSERT_FALSE(exists("killed.h5"));
  const Json resumed = json(line_for(0));
  EXPECT_EQ(resumed["layer_sizes"], published_to(mode.puzzle, mode.depth));
  EXPECT_GE(resumed["resumed_from_depth"], mode.first_kill - 2);
  EXPECT_TRUE(entries_of(directory / "s").empty());

  json(search + " -o unbroken.h5");
  const Result killed = read_result(directory / "killed.h5");
  const Result unbroken = read_result(directory / "unbroken.h5");
  ASSERT_EQ(killed.layers.size(), unbroken.layers.size());
  std::uint64_t spilled = 0;
  for (std::size_t depth = 0; depth < killed.layers.size(); ++depth) {
    EXPECT_EQ(killed.layers[depth].by_control, unbroken.layers[depth].by_control);
    EXPECT_EQ(killed.layers[depth].checksum, unbroken.layers[depth].checksum);
    EXPECT_EQ(killed.layers[depth].arcs, unbroken.layers[depth].arcs);
    spilled += killed.layers[depth].costs.bytes_written;
  }
  EXPECT_EQ(spilled > 0, mode.spill_mebibytes > 0);
  EXPECT_EQ(killed.antipodes, unbroken.antipodes);
  ASSERT_EQ(killed.samples.size(), unbroken.samples.size());
  EXPECT_EQ(killed.samples.back().position, unbroken.samples.back().position);
}

INSTANTIATE_TEST_SUITE_P(Checkpoints, Killed,
                         testing::Values(Mode{"dense", "5x2", 99, "dense", 0, 20},
                                         Mode{"sparse", "5x2", 36, "sparse", 0, 20},
                                         Mode{"dense_spilled", "4x3", 33, "dense", 22, 22},
                                         Mode{"sparse_spilled", "4x4", 22, "sparse", 22, 13}),
                         testing::PrintToStringParamName());

using Checkpoints = InDirectory;

TEST_F(Checkpoints, EachSignalStopsTheRunWithExitCode75) {
  const std::string line =
      "explore 4x4 --max-depth 60 --memory 1G --threads 1 --checkpoint c --checkpoint-every 0";
  for (const auto& [signal, ranks] : {std::pair{SIGUSR1, 2}, {SIGTERM, 0}, {SIGINT, 0}}) {
    const std::uint64_t before = Running::newest_generation(directory.path());
    Running running(directory.path(), line + " --engine sparse", ranks);
    ASSERT_TRUE(running.reaches_checkpoint(before + 1)) << running.log();
    running.signal(signal);
    EXPECT_EQ(running.exit_code(), 75) << running.log();
    EXPECT_TRUE(exists("c/manifest"));
  }
  EXPECT_FALSE(exists("4x4.h5"));
}

TEST_F(Checkpoints, StopEndsTheRunThatHoldsTheDirectory) {
  for (const char* engine : {"dense", "sparse"}) {
    discard(directory / "c");
    Running running(directory.path(),
                    fmt::format("explore lrx:13 --threads 1 --checkpoint c --engine {}", engine),
                    2);
    ASSERT_TRUE(running.reaches_depth(3)) << running.log();
    EXPECT_EQ(json("stop c")["directory"], "c");
    EXPECT_EQ(running.exit_code(), 75) << running.log();
    EXPECT_THAT(running.log(), HasSubstr("stopped on request, with a checkpoint"));
    EXPECT_GE(json("status c")["checkpoint_depth"], 3);
  }
  expect_refusal("stop c", 2, "no search is running");
  expect_refusal("stop d", 2, "No such file");
}

TEST_F(Checkpoints, ASignalStopsASearchOnADeviceWhichTheProcessorThenEnds) {
  if (!test_device()) GTEST_SKIP();
  const std::string line = "explore 4x3 --checkpoint c --threads 1";
  for (const auto& [signal, ranks] : {std::pair{SIGUSR1, 2}, {SIGTERM, 0}}) {
    const std::uint64_t before = Running::newest_generation(directory.path());
    Running running(directory.path(),
                    line + " --checkpoint-every 0 --device " + test_device()->info().id, ranks);
    ASSERT_TRUE(running.reaches_checkpoint(before + 5)) << running.log();
    running.signal(signal);
    EXPECT_EQ(running.exit_code(), 75) << running.log();
  }
  const Json resumed = json(line + " --device cpu");
  EXPECT_GE(resumed["resumed_from_depth"], 8);
  EXPECT_EQ(resumed["layer_sizes"], published("4x3").layer_sizes);
  EXPECT_EQ(resumed["antipodes"], json("explore 4x3")["antipodes"]);
}

TEST_F(Checkpoints, ASearchThatFitsOnlyPackedResumesInTheSameMemory) {
  put("two-holes.toml", kTwoHoles);
  const std::string search = "two-holes.toml --threads 2 --checkpoint c --memory ";
  const auto whole = json("plan " + search + "1G")["memory_bytes_per_rank"].get<std::uint64_t>();
  const std::string line = "explore " + search + std::to_string(whole - (6 << 20));
  Running running(directory.path(), line, 0);
  ASSERT_TRUE(running.reaches_depth(43)) << running.log();  // near its peak
  running.signal(SIGTERM);
  ASSERT_EQ(running.exit_code(), 75) << running.log();
  const Json resumed = json(line);
  EXPECT_GE(resumed["resumed_from_depth"], 43);
  EXPECT_EQ(resumed["layer_sizes"], json("explore two-holes.toml")["layer_sizes"]);
}

TEST_F(Checkpoints, ASignalWhileTheProgramStartsIsAnsweredWithACheckpoint) {
  // The program waits for its config, and opening the pipe returns once it does.
  ASSERT_EQ(mkfifo((directory / "pipe.toml").c_str(), 0600), 0);
  Running running(directory.path(), "explore pipe.toml", 0);
  std::ofstream config(directory / "pipe.toml");
  running.signal(SIGTERM);
  config << "[board]\nsize = '3x3'\n[run]\ncheckpoint = 'c'\n";
  config.close();
  EXPECT_EQ(running.exit_code(), 75) << running.log();
  EXPECT_TRUE(exists("c/manifest"));
}

TEST_F(Checkpoints, TheScratchOfAKilledRunGoesAlsoIfTheNextRunHasNone) {
  const std::string line = "explore 5x5 --checkpoint c --checkpoint-every 0 --max-depth ";
  ASSERT_TRUE(
      Running(directory.path(), line + "40 --scratch s --memory 200M", 0).reaches_checkpoint(3));
  ASSERT_FALSE(entries_of(directory / "s").empty());
  run(line + "40 --time-limit 0");
  EXPECT_TRUE(entries_of(directory / "s").empty());
}

TEST_F(Checkpoints, ATimeLimitStopsTheRunAndNoProgressEndsIt) {
  expect_refusal("explore 3x3 --checkpoint c --time-limit 0", 75, "ahead of the time limit");
  expect_refusal("explore 3x3 --checkpoint c --time-limit 0", 3, "no progress");
  EXPECT_EQ(json("explore 3x3 --checkpoint c --time-limit 600")["resumed_from_depth"], 0);
}

TEST_F(Checkpoints, TheEndOfASlurmJobIsATimeLimit) {
  const Outcome outcome =
      run_program(words_of("explore 5x5 --max-depth 40 --memory 2G --checkpoint c"),
                  {.environment = {fmt::format("SLURM_JOB_END_TIME={}", std::time(nullptr) + 2)}});
  EXPECT_EQ(outcome.code, 75) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("ahead of the time limit"));
}

TEST(Launcher, ATaskThatMpiLeavesAloneSaysSo) {
  const auto warns = [](const char* variable) {
    const Outcome outcome = run_program(words_of("explore 2x2"), {.environment = {variable}});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.err.find("works alone") != std::string::npos;
  };
  EXPECT_TRUE(warns("SLURM_STEP_NUM_TASKS=4"));
  EXPECT_FALSE(warns("SLURM_STEP_NUM_TASKS=1"));
}

TEST_F(Checkpoints, TwoRunsCannotShareADirectory) {
  const std::string line = "explore 5x5 --max-depth 40 --checkpoint c --checkpoint-every 0";
  Running first(directory.path(), line, 0);
  ASSERT_TRUE(first.reaches_checkpoint(3));
  first.signal(SIGSTOP);
  expect_refusal(line, 2, "another run is using");
  first.signal(SIGTERM);
  first.signal(SIGCONT);
  EXPECT_EQ(first.exit_code(), 75) << first.log();
}

TEST_F(Checkpoints, ARunThatWakesAfterAnotherTookOverSpoilsNothing) {
  const std::string line = fmt::format(
      "explore 4x3 --engine dense --threads 1 --checkpoint c --checkpoint-every 0 "
      "--scratch s --memory {} --max-depth ",
      memory_with(22));
  Running paused(directory.path(), line + "50", 0);
  ASSERT_TRUE(paused.reaches_checkpoint(8)) << paused.log();
  paused.pause();
  // As a run on another node does, once the pulse has stopped.
  for (const Path& claim : Running::claims(directory.path())) discard(claim);
  const std::uint64_t depth = Running::newest_generation(directory.path()) + 6;
  json(line + std::to_string(depth));
  paused.signal(SIGCONT);
  EXPECT_EQ(paused.exit_code(), 2);
  EXPECT_THAT(paused.log(), HasSubstr("another run has taken"));
  const Json resumed = json(line + std::to_string(depth + 2));
  EXPECT_EQ(resumed["resumed_from_depth"], depth);
  EXPECT_EQ(resumed["layer_sizes"], published_to("4x3", depth + 2));
}

class EachEngine : public InDirectory, public testing::WithParamInterface<std::string> {
 protected:
  const std::string line = "explore 3x3 --checkpoint c --engine " + GetParam();
};

TEST_P(EachEngine, DamageIsFoundAndTheCheckpointIsLeftAsItIs) {
  json(line + " --max-depth 20");
  expect_refusal("explore 4x2 --checkpoint c", 2, "another puzzle: 3x3");
  expect_refusal(line + " --metric mtm", 2, "another start, metric or moves");

  std::string largest;
  std::string good;
  for (const Path& file : entries_of(directory / "c/state-1")) {
    if (std::filesystem::file_size(file) <= good.size()) continue;
    largest = file;
    good = read_file(file);
  }
  std::string altered = good;
  altered[good.size() / 2] ^= 4;
  for (const std::string& bad : {altered, good.substr(0, good.size() / 2)}) {
    put(largest, bad);
    expect_refusal(line, 3, "cannot resume");
  }
  discard(largest);
  expect_refusal(line, 3, "cannot resume", 2);

  put(largest, good);
  const Json deeper = json(line);
  EXPECT_EQ(deeper["resumed_from_depth"], 20);
  EXPECT_EQ(deeper["layer_sizes"], published("3x3").layer_sizes);
}

TEST_P(EachEngine, AWriteThatFailsKeepsTheLastCheckpoint) {
  const std::string larger = "explore 5x2 --checkpoint c --engine " + GetParam();
  Running cramped(directory.path(), larger + " --checkpoint-every 0", 0);
  ASSERT_TRUE(cramped.reaches_checkpoint(3));
  cramped.limit_files_to(3000);
  EXPECT_EQ(cramped.exit_code(), 3);
  EXPECT_THAT(cramped.log(), HasSubstr("cannot write a checkpoint"));
  const Json resumed = json(larger);
  EXPECT_GE(resumed["resumed_from_depth"], 1);
  EXPECT_EQ(resumed["layer_sizes"], published("5x2").layer_sizes);
}

TEST_P(EachEngine, ResumesTheKeptSampleOfVersion1) {
  std::filesystem::copy(source_path("tests/samples/checkpoint-1-" + GetParam()), directory / "c",
                        std::filesystem::copy_options::recursive);
  const Json resumed = json("explore 4x2 --checkpoint c");
  EXPECT_EQ(resumed["engine"], GetParam());
  EXPECT_EQ(resumed["resumed_from_depth"], 12);
  EXPECT_EQ(resumed["layer_sizes"], published("4x2").layer_sizes);
}

INSTANTIATE_TEST_SUITE_P(Checkpoints, EachEngine, testing::Values("dense", "sparse"));

TEST_F(Checkpoints, CountsArePrintedEvenIfTheResultCannotBeWritten) {
  make_directory(directory / "out");
  const std::string line = "explore 5x2 --checkpoint c --checkpoint-every 0 -o out/a.h5";
  Running running(directory.path(), line + " --json", 0);
  ASSERT_TRUE(running.reaches_checkpoint(1));
  discard(directory / "out");
  EXPECT_EQ(running.exit_code(), 3);
  EXPECT_THAT(running.log(), HasSubstr("\"states\":1814400"));
  make_directory(directory / "out");
  EXPECT_EQ(json(line)["resumed_from_depth"], 55);
}

}  // namespace
}  // namespace antipode::test
