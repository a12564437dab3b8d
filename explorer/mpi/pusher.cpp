#include "mpi/pusher.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "base/pages.hpp"
#include "base/stopwatch.hpp"
#include "mpi/mpi.hpp"
#include "mpi/seal.hpp"
#include "mpi/waiting.hpp"

namespace antipode {
namespace {

// What passes along the tree, as one sealed byte.
enum class News : char { kStopUp, kStopDown, kSubtreeArrived, kAllArrived };

// News waits at each rank for the end of its turn of work, so the tree is flat.
constexpr int kMostChildren = 16;

// Of all Pushers. A rank may begin a round while another still has the receives of the one before.
bool is_odd_round = false;

// The index of a request that is complete, or MPI_UNDEFINED. Only a simulated rank ever blocks.
int find_complete(std::vector<MPI_Request>& requests, bool may_block, MPI_Status& status) {
  const int count = mpi_count(requests.size(), "requests");
  int index = MPI_UNDEFINED;
  if (!kSimulated) {
    int done = 0;
    const NoYield no_yield;
    MPI_Testany(count, requests.data(), &index, &done, &status);
  } else if (may_block) {
    MPI_Waitany(count, requests.data(), &index, &status);
  } else {
    // SimGrid 3.32 never forgets a request that a test completed, and slows to a crawl. So this
    // waits instead, for a message to itself if for nothing else.
    MPI_Irecv(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF, &requests.emplace_back());
    MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF);
    MPI_Waitany(count + 1, requests.data(), &index, &status);
    MPI_Wait(&requests.back(), MPI_STATUS_IGNORE);
    requests.pop_back();
  }
  return index == count ? MPI_UNDEFINED : index;
}

class MpiPusher final : public Pusher {
 public:
  MpiPusher(const Cluster& cluster, int threads, Limits limits)
      : cluster_(cluster),
        threads_(threads),
        most_outgoing_bytes_(limits.outgoing_bytes),
        inbox_bytes_((limits.message_bytes + kSealBytes + 63) / 64 * 64),
        pages_((inboxes(threads) + 1 + threads + 1) * inbox_bytes_ + most_outgoing_bytes_),
        for_spares_(room_of(news_inbox() + 1),
                    (threads + 1) * inbox_bytes_ + most_outgoing_bytes_) {
    const std::int64_t first_child = std::int64_t{raw(cluster.rank())} * kMostChildren + 1;
    for (auto child = first_child;
         child < std::min<std::int64_t>(first_child + kMostChildren, cluster.size()); ++child) {
      children_.push_back(static_cast<Rank>(child));
    }
  }

  // MPI may still use the buffers of a run that is about to abort, so they are never freed.
  ~MpiPusher() override {
    if (requests_.empty()) return;
    std::ignore = new (std::nothrow) std::pair(std::move(pages_), std::move(transfers_));
  }

  void begin(Take take) override {
    is_odd_round = !is_odd_round;
    take_ = std::move(take);
    round_ = {};
    stopped_ = all_arrived_ = false;
    emptied_.clear();
    for (std::size_t inbox = 0; inbox <= news_inbox(); ++inbox) receive(inbox);
  }

  Outcome finish(bool succeeded) override {
    if (round_.lost_news) std::rethrow_exception(round_.lost_news);
    if (!succeeded) stop();
    arrive();
    while (!all_arrived_) {
      if (!take_message()) wait();
    }
    // Nothing more is pushed, but some messages may still be on their way.
    std::array<std::uint64_t, 5> totals{};
    do {
      do {
        poll();
      } while (take_message());
      totals = {round_.sent.messages, round_.received.messages, round_.sent.bytes,
                round_.received.bytes, !succeeded || round_.outcome.failure ? 1U : 0U};
      const Timed timed(round_.outcome.wait_seconds);
      cluster_.sum(totals);
    } while (totals[0] > totals[1]);
    for (std::size_t i = 0; i < requests_.size(); ++i) {
      if (!transfers_[i].sent) MPI_Cancel(&requests_[i]);
    }
    wait_for(requests_.data(), requests_.size());
    for (Transfer& transfer : std::exchange(transfers_, {})) {
      if (transfer.sent) recycle(std::move(*transfer.sent));
    }
    requests_.clear();
    if (totals[2] != totals[3]) {
      throw SharedError(
          failed_check("the ranks sent {} bytes but received {}", totals[2], totals[3]));
    }
    round_.outcome.all_succeeded = totals[4] == 0;
    round_.outcome.exchange_seconds += round_.taking_seconds / threads_;
    return round_.outcome;
  }

  // Fresh pages for each message would cost more than sending it, so spares are never freed.
  Message spare() override {
    const std::lock_guard lock(mutex_);
    if (spares_.empty()) spares_.emplace_back(&for_spares_).reserve(inbox_bytes_);
    Message message = std::move(spares_.back());
    spares_.pop_back();
    return message;
  }

  void push(Rank to, Message message) override {
    seal(message);
    if (message.size() > inbox_bytes_) throw std::logic_error("a message is too long to push");
    outgoing_bytes_ += message.capacity();
    const std::lock_guard lock(mutex_);
    pushed_.emplace_back(to, std::move(message));
  }

  bool has_room() const override { return outgoing_bytes_ <= most_outgoing_bytes_; }
  bool has_message() const override { return waiting_ > 0; }

  bool take_message() override {
    if (!has_message()) return false;
    const Stopwatch watch;
    std::unique_lock lock(mutex_);
    if (!has_message()) return false;
    const Arrived message = arrived_.front();
    arrived_.pop_front();
    --waiting_;
    lock.unlock();

    std::exception_ptr failure;
    try {
      if (!stopped_) take_(message.from, open(message));
    } catch (...) {
      failure = std::current_exception();
      stopped_ = true;
    }

    lock.lock();
    if (failure) round_.outcome.failure = failure;
    emptied_.push_back(message.inbox);
    round_.taking_seconds += watch.seconds();
    return true;
  }

  bool stopped() const override { return stopped_; }
  bool all_arrived() const override { return all_arrived_; }

  void poll() override {
    const Stopwatch watch;
    if (make_progress(false)) round_.outcome.exchange_seconds += watch.seconds();
  }

  void wait() override {
    const Timed timed(round_.outcome.wait_seconds);
    constexpr double kMostSeconds = 0.1;
    const Stopwatch watch;
    for (Backoff backoff; !make_progress(true) && watch.seconds() < kMostSeconds;) backoff.pause();
  }

  void stop() override { stopped_ = true; }
  void arrive() override { round_.has_arrived = true; }

 private:
  struct Transfer {
    std::size_t inbox = 0;
    std::unique_ptr<Message> sent;  // or null; its bytes stay where they are when this moves
  };
  struct Arrived {
    Rank from{};
    std::size_t inbox = 0;
    std::size_t bytes = 0;
  };
  struct Tally {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    void add(std::size_t length) {
      ++messages;
      bytes += length;
    }
  };
  struct Round {
    Tally sent;
    Tally received;
    std::size_t arrived_children = 0;
    bool has_arrived = false;
    bool has_told_arrival = false;
    bool has_told_stop = false;
    std::exception_ptr lost_news;  // some rank then waits in vain, and only an abort ends the run
    Outcome outcome;
    double taking_seconds = 0;
  };

  std::size_t news_inbox() const { return inboxes(threads_); }
  char* room_of(std::size_t inbox) const { return pages_.as<char>() + inbox * inbox_bytes_; }
  static int tag(bool for_news) { return kPushTag + (is_odd_round ? 2 : 0) + (for_news ? 1 : 0); }
  std::string_view open(const Arrived& message) const {
    return unseal({room_of(message.inbox), message.bytes}, message.from, cluster_.rank());
  }

  // Returns whether anything happened.
  bool make_progress(bool may_block) {
    bool busy = post();
    while (complete_transfer(may_block && !busy)) busy = true;
    return pass_on_news() || busy;
  }

  bool post() {
    std::unique_lock lock(mutex_);
    const std::vector<std::size_t> emptied = std::exchange(emptied_, {});
    std::vector<std::pair<Rank, Message>> pushed = std::exchange(pushed_, {});
    lock.unlock();
    for (auto& [to, message] : pushed) send(to, std::move(message), false);
    for (const std::size_t inbox : emptied) receive(inbox);
    return pass_on_news() || !pushed.empty();
  }

  void receive(std::size_t inbox) {
    MPI_Irecv(room_of(inbox), mpi_count(inbox_bytes_, "push"), MPI_BYTE, MPI_ANY_SOURCE,
              tag(inbox == news_inbox()), communicator(), &requests_.emplace_back());
    transfers_.push_back({inbox});
  }

  void send(Rank to, Message message, bool is_news) {
    auto bytes = std::make_unique<Message>(std::move(message));
    round_.sent.add(bytes->size());
    if (!cluster_.on_own_node(to)) round_.outcome.bytes_sent += bytes->size();
    MPI_Isend(bytes->data(), mpi_count(bytes->size(), "push"), MPI_BYTE, raw(to), tag(is_news),
              communicator(), &requests_.emplace_back());
    transfers_.push_back({.sent = std::move(bytes)});
  }

  void recycle(Message message) {
    outgoing_bytes_ -= message.capacity();
    if (message.get_allocator().resource() != &for_spares_) return;
    message.clear();
    const std::lock_guard lock(mutex_);
    spares_.push_back(std::move(message));
  }

  bool complete_transfer(bool may_block) {
    MPI_Status status;
    const int index = find_complete(requests_, may_block, status);
    if (index == MPI_UNDEFINED) return false;
    const Transfer transfer = std::move(transfers_[index]);
    transfers_.erase(transfers_.begin() + index);
    requests_.erase(requests_.begin() + index);
    if (transfer.sent) {
      recycle(std::move(*transfer.sent));
      return true;
    }
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    round_.received.add(length);
    const Arrived message{Rank{status.MPI_SOURCE}, transfer.inbox,
                          static_cast<std::size_t>(length)};
    if (message.inbox == news_inbox()) {
      hear(read_news(message));
      receive(message.inbox);
    } else {
      const std::lock_guard lock(mutex_);
      arrived_.push_back(message);
      ++waiting_;
    }
    return true;
  }

  News read_news(const Arrived& message) {
    try {
      return static_cast<News>(open(message).at(0));
    } catch (...) {
      round_.lost_news = std::current_exception();
      throw;
    }
  }

  void tell(Rank to, News news) {
    Message message(1, raw(news));
    seal(message);
    outgoing_bytes_ += message.capacity();
    send(to, std::move(message), true);
  }

  // The root turns what comes up into what goes down.
  void tell_parent(News up, News down) {
    if (cluster_.is_root()) return hear(down);
    tell(Rank{(raw(cluster_.rank()) - 1) / kMostChildren}, up);
  }

  void hear(News news) {
    if (news == News::kSubtreeArrived) ++round_.arrived_children;
    if (news == News::kStopUp || news == News::kStopDown) stopped_ = true;
    if (all_arrived_ || (news != News::kStopDown && news != News::kAllArrived)) return;
    for (const Rank child : children_) tell(child, news);
    round_.has_told_stop = true;
    all_arrived_ = news == News::kAllArrived;
  }

  // Returns whether there was any.
  bool pass_on_news() {
    const bool stops = stopped_ && !std::exchange(round_.has_told_stop, true);
    if (stops) tell_parent(News::kStopUp, News::kStopDown);
    const bool arrives = round_.has_arrived && round_.arrived_children == children_.size() &&
                         !std::exchange(round_.has_told_arrival, true);
    if (arrives) tell_parent(News::kSubtreeArrived, News::kAllArrived);
    return stops || arrives;
  }

  const Cluster& cluster_;
  int threads_;
  std::size_t most_outgoing_bytes_;
  std::size_t inbox_bytes_;
  // The inboxes, of which the last is for news, and then the spares. The kernel or the network card
  // pins the pages of a message, which is quicker if they are huge.
  Pages pages_;
  std::pmr::monotonic_buffer_resource for_spares_;
  std::vector<Rank> children_;
  Take take_;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> all_arrived_ = false;
  std::atomic<std::size_t> outgoing_bytes_ = 0;

  // The main thread's own, but for the round's failure and the time of taking.
  std::vector<MPI_Request> requests_;
  std::vector<Transfer> transfers_;  // by request
  Round round_;

  // Those two, and these, change under the mutex.
  std::mutex mutex_;
  std::deque<Arrived> arrived_;
  std::atomic<std::size_t> waiting_ = 0;  // how many those are
  std::vector<std::size_t> emptied_;      // inboxes
  std::vector<std::pair<Rank, Message>> pushed_;
  std::vector<Message> spares_;
};

}  // namespace

std::unique_ptr<Pusher> Pusher::make(const Cluster& cluster, int threads, Limits limits) {
  return std::make_unique<MpiPusher>(cluster, threads, limits);
}

}  // namespace antipode
