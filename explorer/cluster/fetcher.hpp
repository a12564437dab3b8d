// Lets ranks ask each other for data while they compute, in bounded buffers.
//
// Method: a question and its answer are one message each. A rank answers whenever its main thread
// polls, but not while more than a set amount of its answers is still on the way. It always keeps
// receiving, so nothing can deadlock. What it receives is bounded by what it has asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "cluster/cluster.hpp"

namespace antipode {

class Fetcher {
 public:
  enum class Ticket : std::uint64_t {};
  // Appends the answer.
  using Serve = std::function<void(std::string_view question, std::string& answer)>;

  // All ranks make one, and all call finish(). Only one may be in use at a time.
  Fetcher(const Cluster& cluster, std::size_t outgoing_bytes, Serve serve);
  ~Fetcher();

  Ticket ask(Rank rank, std::string question);
  void poll();
  std::string take(Ticket ticket);  // waits for the answer
  // Takes back an answer's memory: fresh pages for each message would cost more than sending it.
  void recycle(std::string answer);

  // Answers until every rank is here, and checks that what was received is what was sent.
  void finish();
  // Whether answering has failed. Another rank then waits in vain, and only an abort ends the run.
  bool broken() const;

  std::uint64_t bytes_sent() const;
  double exchange_seconds() const;
  double wait_seconds() const;

 private:
  class Mailroom;
  std::unique_ptr<Mailroom> mailroom_;
};

}  // namespace antipode
