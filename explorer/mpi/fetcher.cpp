#include "mpi/fetcher.hpp"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "mpi/mpi.hpp"
#include "mpi/waiting.hpp"

namespace antipode {
namespace {

// A question ends, before its seal, with the tag that its answer is to have. The messages of the
// tree are questions that have one of these in its place.
using Tag = std::int32_t;
constexpr Tag kStopUp = -1;
constexpr Tag kStopDown = -2;
constexpr Tag kSubtreeFinished = -3;
constexpr Tag kAllFinished = -4;
constexpr std::uint64_t kAnswerTags = 32'000;  // MPI promises tags up to 32,767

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

class MpiFetcher final : public Fetcher {
 public:
  MpiFetcher(const Cluster& cluster, int threads, Limits limits, Serve serve)
      : cluster_(cluster),
        threads_(threads),
        limits_(limits),
        serve_(std::move(serve)),
        question_room_(limits.question_bytes + sizeof(Tag) + kSealBytes) {
    for (const int child : {2 * raw(cluster.rank()) + 1, 2 * raw(cluster.rank()) + 2}) {
      if (child < cluster.size()) children_.push_back(child);
    }
    await_question();
  }

  // MPI may still use the buffers of a run that is about to abort, so they are never freed.
  ~MpiFetcher() override {
    if (requests_.empty()) return;
    std::ignore = new (std::nothrow) std::pair(std::move(question_room_), std::move(transfers_));
  }

  Ticket ask(Rank rank, std::string_view question, std::span<char> room) override {
    const Ticket ticket{tickets_++};
    const auto tag = static_cast<Tag>(kQuestionTag + 1 + raw(ticket) % kAnswerTags);
    receive({.kind = Kind::kAnswerIn, .ticket = ticket, .room = room}, raw(rank), tag);
    send_question(std::string(question), raw(rank), tag);
    return ticket;
  }

  Answer take(Ticket ticket) override {
    serve_until([&] { return answers_.contains(ticket); });
    return answers_.extract(ticket).mapped();
  }

  void poll() override { make_progress(false); }

  bool serve() override {
    if (!can_serve()) return false;
    const Stopwatch watch;
    std::unique_lock lock(mutex_);
    if (!can_serve()) return false;
    Message message = std::move(questions_.front());
    questions_.pop_front();
    --waiting_questions_;
    outgoing_bytes_ += limits_.answer_bytes;
    const std::string question = std::exchange(message.bytes, {});
    if (!spares_.empty()) {  // fresh pages for each answer would cost more than sending it
      message.bytes = std::move(spares_.back());
      spares_.pop_back();
    }
    lock.unlock();

    message.bytes.clear();
    message.bytes.reserve(limits_.answer_bytes);
    std::exception_ptr failure;
    try {
      if (!stopped_) serve_(question, message.bytes);
    } catch (...) {
      failure = std::current_exception();
      message.bytes.clear();
    }
    seal(message.bytes);

    lock.lock();
    if (failure) outcome_.failure = failure;
    made_.push_back(std::move(message));
    serving_seconds_ += watch.seconds();
    return true;
  }

  // A rank that has reported its subtree finished has nothing left to stop.
  void stop() override {
    if (stopped_.exchange(true) || has_reported_) return;
    if (cluster_.is_root()) return tell_children(kStopDown);
    send_question({}, parent(), kStopUp);
  }

  bool stopped() const override { return stopped_; }
  bool broken() const override { return broken_; }

  Outcome finish() override {
    serve_until([&] { return answered_ == tickets_ && finished_children_ == children_.size(); });
    has_reported_ = true;
    if (cluster_.is_root()) {
      hear(kAllFinished);
    } else {
      send_question({}, parent(), kSubtreeFinished);
    }
    serve_until([&] { return all_finished_ && requests_.size() == 1; });
    MPI_Cancel(requests_.data());
    wait_for(requests_.data(), 1);
    requests_.clear();
    // This also keeps a quick rank's next questions from a Fetcher that is about to end.
    std::array totals{bytes_sent_, bytes_received_};
    cluster_.sum(totals);
    if (totals[0] != totals[1]) {
      throw SharedError(
          failed_check("the ranks sent {} bytes but received {}", totals[0], totals[1]));
    }
    outcome_.exchange_seconds += serving_seconds_ / threads_;
    return outcome_;
  }

 private:
  enum class Kind : std::uint8_t { kQuestionIn, kQuestionOut, kAnswerIn, kAnswerOut };

  struct Message {
    std::string bytes;
    int peer = 0;
    Tag tag = 0;
  };

  struct Transfer {
    Kind kind{};
    Ticket ticket{};
    std::span<char> room;
    std::unique_ptr<std::string> sent;  // its bytes stay where they are when this moves
  };

  int parent() const { return (raw(cluster_.rank()) - 1) / 2; }
  bool can_serve() const {
    return waiting_questions_ > 0 && outgoing_bytes_ <= limits_.outgoing_bytes;
  }

  // Returns whether anything happened.
  bool make_progress(bool may_block) {
    const Stopwatch watch;
    bool busy = send_answers();
    while (complete_transfers(may_block && !busy)) busy = true;
    if (busy && !may_block) outcome_.exchange_seconds += watch.seconds();
    return busy;
  }

  template <class Done>
  void serve_until(Done done) {
    for (Backoff backoff; !done();) {
      if (can_serve()) {
        parallel_for(threads_, waiting_questions_, [&](std::size_t, int thread) {
          serve();
          if (thread == 0) poll();
        });
        continue;
      }
      const Stopwatch watch;
      if (!make_progress(true)) backoff.pause();
      outcome_.wait_seconds += watch.seconds();
    }
  }

  void receive(Transfer transfer, int peer, Tag tag) {
    MPI_Irecv(transfer.room.data(), mpi_count(transfer.room.size(), "fetch"), MPI_BYTE, peer, tag,
              communicator(), &requests_.emplace_back());
    transfers_.push_back(std::move(transfer));
  }

  void await_question() {
    receive({.kind = Kind::kQuestionIn, .room = question_room_}, MPI_ANY_SOURCE, kQuestionTag);
  }

  void send(Kind kind, Message message) {
    auto bytes = std::make_unique<std::string>(std::move(message.bytes));
    bytes_sent_ += bytes->size();
    if (!cluster_.on_own_node(Rank{message.peer})) outcome_.bytes_sent += bytes->size();
    MPI_Isend(bytes->data(), mpi_count(bytes->size(), "fetch"), MPI_BYTE, message.peer, message.tag,
              communicator(), &requests_.emplace_back());
    transfers_.push_back({.kind = kind, .sent = std::move(bytes)});
  }

  void send_question(std::string question, int peer, Tag answer_tag) {
    question.append(reinterpret_cast<const char*>(&answer_tag), sizeof answer_tag);
    seal(question);
    send(Kind::kQuestionOut, {std::move(question), peer, kQuestionTag});
  }

  bool send_answers() {
    std::unique_lock lock(mutex_);
    std::vector<Message> made = std::exchange(made_, {});
    const bool has_failed = outcome_.failure != nullptr;
    lock.unlock();
    if (has_failed) stop();
    for (Message& answer : made) send(Kind::kAnswerOut, std::move(answer));
    return !made.empty();
  }

  void tell_children(Tag news) {
    for (const int child : children_) send_question({}, child, news);
  }

  void hear(Tag news) {
    if (news == kStopUp) stop();
    if (news == kStopDown) stopped_ = true;
    if (news == kSubtreeFinished) ++finished_children_;
    if (news == kAllFinished) all_finished_ = true;
    if (news == kStopDown || news == kAllFinished) tell_children(news);
  }

  void accept_question(const Answer& message) {
    broken_ = true;
    std::string_view question = message.open();
    broken_ = false;
    Tag tag = 0;
    question.remove_suffix(
        question.copy(reinterpret_cast<char*>(&tag), sizeof tag, question.size() - sizeof tag));
    if (tag < 0) {
      hear(tag);
    } else {
      const std::lock_guard lock(mutex_);
      questions_.push_back({std::string(question), raw(message.sender), tag});
      ++waiting_questions_;
    }
    await_question();
  }

  bool complete_transfers(bool may_block) {
    MPI_Status status;
    const int index = find_complete(requests_, may_block, status);
    if (index == MPI_UNDEFINED) return false;
    Transfer transfer = std::move(transfers_[index]);
    transfers_.erase(transfers_.begin() + index);
    requests_.erase(requests_.begin() + index);

    if (transfer.kind == Kind::kAnswerOut) {
      const std::lock_guard lock(mutex_);
      spares_.push_back(std::move(*transfer.sent));
      outgoing_bytes_ -= limits_.answer_bytes;
    } else if (transfer.kind != Kind::kQuestionOut) {
      int length = 0;
      MPI_Get_count(&status, MPI_BYTE, &length);
      bytes_received_ += length;
      const Answer message{{transfer.room.data(), static_cast<std::size_t>(length)},
                           Rank{status.MPI_SOURCE},
                           cluster_.rank()};
      if (transfer.kind == Kind::kQuestionIn) {
        accept_question(message);
      } else {
        answers_.emplace(transfer.ticket, message);
        ++answered_;
      }
    }
    return true;
  }

  const Cluster& cluster_;
  int threads_;
  Limits limits_;
  Serve serve_;
  std::atomic<bool> stopped_ = false;

  // The main thread's own. One request is always that for the next question.
  std::vector<char> question_room_;
  std::vector<MPI_Request> requests_;
  std::vector<Transfer> transfers_;  // by request
  std::unordered_map<Ticket, Answer> answers_;
  std::uint64_t tickets_ = 0;
  std::uint64_t answered_ = 0;
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t bytes_received_ = 0;
  std::vector<int> children_;
  std::size_t finished_children_ = 0;
  bool broken_ = false;
  bool has_reported_ = false;
  bool all_finished_ = false;
  Outcome outcome_;

  // These, and the outcome's failure, change under the mutex.
  std::mutex mutex_;
  std::deque<Message> questions_;
  std::atomic<std::size_t> waiting_questions_ = 0;
  std::vector<Message> made_;  // answers that the main thread is to send
  std::atomic<std::size_t> outgoing_bytes_ = 0;
  std::vector<std::string> spares_;
  double serving_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Fetcher> Fetcher::make(const Cluster& cluster, int threads, Limits limits,
                                       const Serve& serve) {
  return std::make_unique<MpiFetcher>(cluster, threads, limits, serve);
}

}  // namespace antipode
