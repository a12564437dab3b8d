#include "mpi/exchange.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "mpi/mpi.hpp"
#include "mpi/waiting.hpp"

namespace antipode {
namespace {

// Of all exchanges. A rank may begin a round while another is still in the one before, but none is
// further behind. A static within the class would be shared by all of SimGrid's ranks.
bool odd_round = false;

class MpiExchange final : public Exchange {
 public:
  explicit MpiExchange(const Cluster& cluster)
      : own_(raw(cluster.rank())), counts_(cluster.size()) {}

  void start(const std::vector<Message>& outgoing, int status) override {
    odd_round = !odd_round;
    tag_ = kExchangeTag + (odd_round ? 1 : 0);
    std::ranges::fill(counts_, 0);
    greatest_ = {status, 0};
    for (const Message& message : outgoing) {
      ++counts_.at(raw(message.rank));
      greatest_[kLongest] =
          std::max(greatest_[kLongest], mpi_count(message.bytes.size(), "exchange"));
    }
    start_reduction(counts_, MPI_SUM, reductions_.front());
    start_reduction(greatest_, MPI_MAX, reductions_.back());
    for (const auto& [rank, bytes] : outgoing) {
      MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, raw(rank), tag_,
                communicator(), &sends_.emplace_back());
    }
    stage_ = Stage::kCounting;
  }

  void poll() override {
    if (kSimulated) return;
    const NoYield no_yield;
    if (stage_ == Stage::kCounting && all_complete(reductions_)) post_receives();
    if (stage_ == Stage::kReceiving && receives_complete() && all_complete(sends_)) {
      stage_ = Stage::kIdle;
    }
  }

  Round finish() override {
    if (stage_ == Stage::kCounting) {
      wait_for(reductions_.data(), reductions_.size());
      if (kSimulated) {
        spread_from_root(counts_);
        spread_from_root(greatest_);
      }
      post_receives();
    }
    const NoYield no_yield;
    for (Backoff backoff; !receives_complete();) backoff.pause();
    wait_for(sends_.data(), sends_.size());
    sends_.clear();
    stage_ = Stage::kIdle;
    return {greatest_[kStatus], std::exchange(arrived_, {})};
  }

 private:
  enum class Stage : std::uint8_t { kIdle, kCounting, kReceiving };
  static constexpr std::size_t kStatus = 0;
  static constexpr std::size_t kLongest = 1;  // message, in bytes

  // SimGrid's MPI_Iallreduce is a message between every pair of ranks, so there it goes by the
  // root.
  void start_reduction(std::span<int> values, MPI_Op operation, MPI_Request& request) const {
    const auto count = static_cast<int>(values.size());
    if (kSimulated) {
      MPI_Ireduce(own_ == 0 ? MPI_IN_PLACE : values.data(), own_ == 0 ? values.data() : nullptr,
                  count, MPI_INT, operation, 0, communicator(), &request);
    } else {
      MPI_Iallreduce(MPI_IN_PLACE, values.data(), count, MPI_INT, operation, communicator(),
                     &request);
    }
  }

  static void spread_from_root(std::span<int> values) {
    complete([&](MPI_Request* request) {
      MPI_Ibcast(values.data(), static_cast<int>(values.size()), MPI_INT, 0, communicator(),
                 request);
    });
  }

  static bool all_complete(std::span<MPI_Request> requests) {
    int done = 0;
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  }

  // Each message gets room for the longest.
  void post_receives() {
    const auto count = static_cast<std::size_t>(counts_[own_]);
    const std::size_t words = static_cast<std::size_t>(greatest_[kLongest]) / sizeof(inbox_[0]) + 1;
    if (count * words > inbox_words_) {
      inbox_.reset();
      inbox_words_ = 0;
      const std::size_t wanted = count * words + count * words / 4;
      inbox_ = std::make_unique_for_overwrite<std::uint64_t[]>(wanted);
      inbox_words_ = wanted;
    }
    for (std::size_t i = 0; i < count; ++i) {
      std::uint64_t* const room = &inbox_[i * words];
      MPI_Irecv(room, greatest_[kLongest], MPI_BYTE, MPI_ANY_SOURCE, tag_, communicator(),
                &receives_.emplace_back());
      arrived_.push_back({.bytes = {reinterpret_cast<const char*>(room), words * sizeof *room}});
    }
    stage_ = Stage::kReceiving;
  }

  // Under SimGrid it waits until they are.
  bool receives_complete() {
    if (receives_.empty()) return true;
    const auto count = static_cast<int>(receives_.size());
    statuses_.resize(receives_.size());
    int done = 1;
    if (kSimulated) {
      MPI_Waitall(count, receives_.data(), statuses_.data());
    } else {
      MPI_Testall(count, receives_.data(), &done, statuses_.data());
    }
    if (done == 0) return false;
    for (std::size_t i = 0; i < arrived_.size(); ++i) {
      int bytes = 0;
      MPI_Get_count(&statuses_[i], MPI_BYTE, &bytes);
      arrived_[i] = {Rank{statuses_[i].MPI_SOURCE}, arrived_[i].bytes.substr(0, bytes)};
    }
    receives_.clear();
    return true;
  }

  const int own_;
  Stage stage_ = Stage::kIdle;
  int tag_ = kExchangeTag;
  std::vector<int> counts_;  // of messages, by receiver
  std::array<int, 2> greatest_{};
  std::array<MPI_Request, 2> reductions_{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  std::vector<MPI_Request> sends_;
  std::vector<MPI_Request> receives_;
  std::vector<MPI_Status> statuses_;
  std::unique_ptr<std::uint64_t[]> inbox_;
  std::size_t inbox_words_ = 0;
  std::vector<Message> arrived_;
};

}  // namespace

std::unique_ptr<Exchange> Exchange::make(const Cluster& cluster) {
  if (cluster.size() == 1) return std::make_unique<LoneExchange>();
  return std::make_unique<MpiExchange>(cluster);
}

}  // namespace antipode
