// Lets ranks send each other messages unasked while they compute, in bounded buffers.
//
// Method: any thread seals a message, and any thread checks and takes one that has arrived. The
// main thread only posts and completes them. A rank has a few inboxes and empties them whatever
// else it waits for, so nothing can deadlock.
//
// Messages belong to a round, which ends when every rank has arrived at its end. The ranks form a
// tree, up which that news passes and then down, so none has to stand still for it. A stop passes
// in the same way. Between rounds nothing is on its way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>

#include "mpi/cluster.hpp"

namespace antipode {

class Pusher {
 public:
  using Message = std::pmr::string;
  // Several threads may call it at once, and so in any order.
  using Take = std::function<void(Rank from, std::string_view message)>;

  struct Limits {
    std::size_t message_bytes = 0;
    std::size_t outgoing_bytes = 0;  // past which there is no room
  };

  struct Outcome {
    bool all_succeeded = false;
    std::exception_ptr failure;    // of taking a message here; the round then stopped
    std::uint64_t bytes_sent = 0;  // to other nodes
    double exchange_seconds = 0;   // for each thread
    double wait_seconds = 0;
  };

  static std::size_t inboxes(int threads) { return 2 * static_cast<std::size_t>(threads) + 4; }
  static std::unique_ptr<Pusher> make(const Cluster& cluster, int threads, Limits limits);
  virtual ~Pusher() = default;

  // Every rank calls begin() and finish() in turn, and makes no collective call between them.
  virtual void begin(Take take) = 0;
  // Stops the round unless this rank has `succeeded`. Takes messages until all ranks are here, and
  // checks that what was received is what was sent.
  virtual Outcome finish(bool succeeded) = 0;

  // For any thread.
  virtual Message spare() = 0;  // empty, with room for the longest message
  // It is sent even if there is no room, so a caller holds back what can wait.
  virtual void push(Rank to, Message message) = 0;
  virtual bool has_room() const = 0;
  virtual bool has_message() const = 0;
  virtual bool take_message() = 0;   // returns whether there was one
  virtual bool stopped() const = 0;  // by any rank; messages are then dropped
  virtual bool all_arrived() const = 0;

  // For the main thread.
  virtual void poll() = 0;
  virtual void wait() = 0;  // until a message has come or gone, or for a tenth of a second
  virtual void stop() = 0;
  // This rank needs nothing more in this round, and will push only what others need in it.
  virtual void arrive() = 0;
};

}  // namespace antipode
