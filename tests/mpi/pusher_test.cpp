#include "mpi/pusher.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "base/error.hpp"

namespace antipode {
namespace {

constexpr std::size_t kLongest = 100'000;

class PusherOnRanks : public testing::Test {
 protected:
  void SetUp() override {
    if (cluster_.size() == 1) GTEST_SKIP() << "one rank has nobody to push to";
    pusher_ = Pusher::make(cluster_, 1, {kLongest, 0});
  }

  const Cluster& cluster_ = Cluster::world();
  const Rank next_{(raw(cluster_.rank()) + 1) % cluster_.size()};
  std::unique_ptr<Pusher> pusher_;
};

// Nobody waits for them, and they are more than the inboxes.
TEST_F(PusherOnRanks, EveryMessageIsTakenInItsOwnRound) {
  const int before = (raw(cluster_.rank()) + cluster_.size() - 1) % cluster_.size();
  for (std::size_t round = 0; round < 20; ++round) {
    const auto text = [&](int sender, std::size_t i) {
      return std::string(1 + (round + i) * 7919 % kLongest, static_cast<char>('a' + sender));
    };
    std::multiset<std::string> taken;
    std::multiset<std::string> expected;
    pusher_->begin([&](Rank from, std::string_view message) {
      EXPECT_EQ(raw(from), before);
      taken.emplace(message);
    });
    std::uint64_t to_other_nodes = 0;
    for (std::size_t i = 0; i < round; ++i) {
      pusher_->push(next_, std::move(pusher_->spare() += text(raw(cluster_.rank()), i)));
      EXPECT_FALSE(pusher_->has_room());
      expected.insert(text(before, i));
      if (!cluster_.on_own_node(next_)) to_other_nodes += text(0, i).size();
    }
    const Pusher::Outcome outcome = pusher_->finish(true);
    EXPECT_TRUE(outcome.all_succeeded && pusher_->has_room());
    EXPECT_TRUE(taken == expected) << round;
    EXPECT_GE(outcome.bytes_sent, to_other_nodes);
    EXPECT_LE(outcome.bytes_sent, to_other_nodes + 300);
  }
}

TEST_F(PusherOnRanks, AStopOnAnyRankReachesThoseThatWait) {
  for (int first = 0; first < cluster_.size(); ++first) {
    pusher_->begin([](Rank, std::string_view) {});
    const bool stops = raw(cluster_.rank()) == first;
    while (!stops && !pusher_->stopped()) pusher_->wait();
    EXPECT_FALSE(pusher_->finish(!stops).all_succeeded);
  }
}

TEST_F(PusherOnRanks, AMessageThatCannotBeTakenFailsTheRoundAndItsFailureIsKept) {
  pusher_->begin([](Rank, std::string_view) { throw no_resources("there is no room"); });
  if (cluster_.is_root()) pusher_->push(next_, "anything");
  const Pusher::Outcome outcome = pusher_->finish(true);
  EXPECT_FALSE(outcome.all_succeeded);
  EXPECT_EQ(outcome.failure != nullptr, raw(cluster_.rank()) == 1);
}

}  // namespace
}  // namespace antipode
