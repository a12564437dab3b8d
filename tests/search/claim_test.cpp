#include "search/checkpoint/claim.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <fstream>

#include "antipode/error.hpp"
#include "base/file.hpp"
#include "search/checkpoint/status.hpp"
#include "support/temporary_directory.hpp"

namespace antipode {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Claims : public testing::Test {
 protected:
  static constexpr double kPulse = 0.005;
  static constexpr int kEndless = 1'000'000;

  std::atomic<bool> stop_asked;
  test::TemporaryDirectory directory;
  const Path foreign = directory / "run-0123456789abcdef-0123456789abcdef";
};

TEST_F(Claims, ARunOnAnotherMachineIsKnownByItsPulse) {
  const test::TemporaryDirectory elsewhere;
  const Claim first(elsewhere.path(), stop_asked, kPulse);
  std::filesystem::create_directory_symlink(first.directory(), foreign);
  EXPECT_THAT([&] { const Claim second(directory.path(), stop_asked, kPulse, kEndless); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("another run is using")));
  EXPECT_THAT(entries_of(directory.path()), ElementsAre(foreign));
}

TEST_F(Claims, ARequestToStopReachesAnotherMachineAndOutlivesTheClaim) {
  const test::TemporaryDirectory elsewhere;
  {
    const Claim claim(elsewhere.path(), stop_asked, kPulse);
    std::filesystem::create_directory_symlink(claim.directory(), foreign);
    EXPECT_FALSE(stop_asked);
    EXPECT_EQ(ask_to_stop(directory.path()).claim, foreign);
  }
  EXPECT_TRUE(stop_asked);
}

TEST_F(Claims, OfSeveralRunsWithinADirectoryNoneIsStopped) {
  {
    const Claim first(directory / "a", stop_asked, kPulse);
    const Claim second(directory / "b/start-2", stop_asked, kPulse);
    EXPECT_THAT([&] { ask_to_stop(directory.path()); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("2 searches are running")));
  }
  EXPECT_FALSE(stop_asked);
}

TEST_F(Claims, ThatOfALostNodeIsTakenOverEvenIfItsLockStands) {
  make_directory(foreign / "state-7");
  make_directory(directory / "run-of-mine");
  std::ofstream(foreign / "owner") << "process 1 on lost\n";
  std::ofstream(foreign / "pulse") << "41\n";
  FileLock stale(foreign / "owner", false);
  stale.take(FileLock::Mode::kExclusive);
  const Claim claim(directory.path(), stop_asked, kPulse, 3);
  EXPECT_THAT(entries_of(directory.path()),
              UnorderedElementsAre(claim.directory(), directory / "run-of-mine"));
}

// The text is also the sample of the journal's version 1.
TEST_F(Claims, TheStatusOfARunOnAnotherMachineIsInItsJournal) {
  const test::TemporaryDirectory elsewhere;
  const Claim claim(elsewhere.path(), stop_asked, kPulse);
  std::filesystem::create_directory_symlink(claim.directory(), foreign);
  test::write_file(foreign / "journal",
                   "antipode journal 1\nlayer 0 1 0.001\nlevel 1 80\nlayer 1 2 7.500\n"
                   "level 2 40\nlayer 2 4 9");
  const Status status = read_status(directory.path()).at(0);
  EXPECT_TRUE(status.running);
  EXPECT_THAT(status.owner, testing::StartsWith("process " + std::to_string(getpid())));
  EXPECT_THAT(status.layer_sizes, ElementsAre(1, 2));
  EXPECT_EQ(status.seconds, 7.5);
  EXPECT_EQ(status.level_done, 0.4);
}

// A run that wakes must find its claim whole or gone.
TEST_F(Claims, IsTakenAwayInOneStep) {
  make_directory(foreign / "state-7");
  make_directory(directory / "old-0000000000000000-0000000000000000/left");
  const int watcher = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(watcher, foreign.c_str(), IN_DELETE | IN_MOVE_SELF), 0);
  const Claim claim(directory.path(), stop_asked, kPulse, 3);
  alignas(inotify_event) std::array<char, 4096> events{};
  ASSERT_GT(read(watcher, events.data(), events.size()), 0);
  close(watcher);
  EXPECT_EQ(reinterpret_cast<const inotify_event*>(events.data())->mask & ~IN_ISDIR, IN_MOVE_SELF);
  EXPECT_THAT(entries_of(directory.path()), ElementsAre(claim.directory()));
}

TEST_F(Claims, OneOfManyThatBeginTogetherWins) {
  std::array<std::optional<Claim>, 4> claims;
  std::atomic<int> refused = 0;
  std::vector<std::jthread> runs;
  runs.reserve(claims.size());
  for (std::optional<Claim>& claim : claims) {
    runs.emplace_back([&] {
      try {
        claim.emplace(directory.path(), stop_asked, kPulse, kEndless);
      } catch (const Error& error) {
        refused += error.code() == ExitCode::kBadInput ? 1 : 0;
      }
    });
  }
  runs.clear();
  EXPECT_EQ(refused, 3);
  EXPECT_EQ(entries_of(directory.path()).size(), 1U);
}

}  // namespace
}  // namespace antipode
