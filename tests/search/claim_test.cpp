#include "search/claim.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <fstream>

#include "antipode/error.hpp"
#include "search/directories.hpp"
#include "support/temporary_directory.hpp"

namespace antipode {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Claims : public testing::Test {
 protected:
  static constexpr double kPulse = 0.005;
  static constexpr int kEndless = 1'000'000;

  test::TemporaryDirectory directory;
  const Path foreign = directory / "run-0123456789abcdef-0123456789abcdef";
};

TEST_F(Claims, ARunOnAnotherMachineIsKnownByItsPulse) {
  const test::TemporaryDirectory elsewhere;
  const Claim first(elsewhere.path(), kPulse);
  std::filesystem::create_directory_symlink(first.directory(), foreign);
  EXPECT_THAT([&] { const Claim second(directory.path(), kPulse, kEndless); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("another run is using")));
  EXPECT_THAT(entries_of(directory.path()), ElementsAre(foreign));
}

TEST_F(Claims, ThatOfALostNodeIsTakenOverEvenIfItsLockStands) {
  make_directory(foreign / "state-7");
  make_directory(directory / "run-of-mine");
  std::ofstream(foreign / "owner") << "process 1 on lost\n";
  std::ofstream(foreign / "pulse") << "41\n";
  FileLock stale(foreign / "owner", false);
  stale.take(FileLock::Mode::kExclusive);
  const Claim claim(directory.path(), kPulse, 3);
  EXPECT_THAT(entries_of(directory.path()),
              UnorderedElementsAre(claim.directory(), directory / "run-of-mine"));
}

TEST_F(Claims, OneOfManyThatBeginTogetherWins) {
  std::array<std::optional<Claim>, 4> claims;
  std::atomic<int> refused = 0;
  std::vector<std::jthread> runs;
  runs.reserve(claims.size());
  for (std::optional<Claim>& claim : claims) {
    runs.emplace_back([&] {
      try {
        claim.emplace(directory.path(), kPulse, kEndless);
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
