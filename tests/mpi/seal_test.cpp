// Messages that are damaged on their way, through MPI's profiling interface.

#include "mpi/seal.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mpi/cluster.hpp"
#include "mpi/pusher.hpp"

namespace antipode {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::optional<double> damage_at;  // the place in the next long message, from 0 to 1

// What MPI is given in place of the message.
void* on_the_wire(const void* data, int bytes) {
  static std::string damaged;
  if (!damage_at || bytes < 100) return const_cast<void*>(data);
  damaged.assign(static_cast<const char*>(data), bytes);
  damaged[static_cast<std::size_t>(*std::exchange(damage_at, {}) * (bytes - 1))] ^= 0x40;
  return damaged.data();
}

class SealOnRanks : public testing::Test {
 protected:
  void SetUp() override {
    if (cluster_.size() == 1) GTEST_SKIP() << "one rank sends nothing";
  }

  const Cluster& cluster_ = Cluster::world();
  const std::string text_ = std::string(1000, 'x');
};

TEST(Seal, ShowsAnyChangedByteAndAnyCut) {
  std::string message = "a few bytes";
  seal(message);
  EXPECT_EQ(unseal(message, Rank{0}, Rank{1}), "a few bytes");
  for (std::size_t at = 0; at < message.size(); ++at) {
    std::string changed = message;
    changed[at] ^= 1;
    EXPECT_THROW(unseal(changed, Rank{0}, Rank{1}), Error) << at;
    EXPECT_THROW(unseal(message.substr(0, at), Rank{0}, Rank{1}), Error) << at;
  }
}

TEST_F(SealOnRanks, DamageInAllToAllIsThrownByItsReceiver) {
  for (const std::size_t bytes : {1000, 3'000'000}) {  // one message, and several
    for (const double place : {0.0, 0.5, 1.0}) {
      const std::vector outgoing(cluster_.size(), std::string(bytes, 'x'));
      if (cluster_.is_root()) damage_at = place;
      EXPECT_THAT([&] { cluster_.together([&] { cluster_.all_to_all(outgoing); }); },
                  ThrowsMessage<SharedError>(HasSubstr("from rank 0 to rank 1 is damaged")));
    }
  }
}

TEST_F(SealOnRanks, DamageInAPushedMessageIsTheFailureOfItsReceiver) {
  const auto pusher = Pusher::make(cluster_, 1, {text_.size(), 0});
  pusher->begin([](Rank, std::string_view) { ADD_FAILURE() << "it was taken"; });
  if (cluster_.is_root()) {
    damage_at = 0.5;
    pusher->push(Rank{1}, Pusher::Message(text_));
  }
  const Pusher::Outcome outcome = pusher->finish(true);
  const auto rethrow = [&] {
    if (outcome.failure) std::rethrow_exception(outcome.failure);
  };
  EXPECT_THAT([&] { cluster_.together(rethrow); },
              ThrowsMessage<SharedError>(HasSubstr("from rank 0 to rank 1 is damaged")));
}

TEST_F(SealOnRanks, DamageInAGatherIsThrownOnTheRoot) {
  if (cluster_.rank() == Rank{1}) damage_at = 0.5;
  EXPECT_THAT([&] { cluster_.together([&] { cluster_.gather(text_); }); },
              ThrowsMessage<SharedError>(HasSubstr("from rank 1 to rank 0 is damaged")));
}

TEST_F(SealOnRanks, DamageInABroadcastIsThrownByItsReceivers) {
  if (cluster_.is_root()) damage_at = 0.5;
  EXPECT_THAT([&] { cluster_.together([&] { cluster_.broadcast(text_); }); },
              ThrowsMessage<SharedError>(HasSubstr("from rank 0 to rank 1 is damaged")));
}

}  // namespace
}  // namespace antipode

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Isend(const void* data, int bytes, MPI_Datatype type, int to, int tag, MPI_Comm among,
              MPI_Request* request) {
  return PMPI_Isend(antipode::on_the_wire(data, bytes), bytes, type, to, tag, among, request);
}

int MPI_Igatherv(const void* data, int bytes, MPI_Datatype type, void* joined, const int* counts,
                 const int* offsets, MPI_Datatype joined_type, int root, MPI_Comm among,
                 MPI_Request* request) {
  return PMPI_Igatherv(antipode::on_the_wire(data, bytes), bytes, type, joined, counts, offsets,
                       joined_type, root, among, request);
}

int MPI_Ibcast(void* data, int bytes, MPI_Datatype type, int root, MPI_Comm among,
               MPI_Request* request) {
  return PMPI_Ibcast(antipode::on_the_wire(data, bytes), bytes, type, root, among, request);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
