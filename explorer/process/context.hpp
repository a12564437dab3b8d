// What belongs to the process rather than to one task: its ranks, its time, its memory, and the
// person who waits for it. A front end fills in one Context, and passes it to every call.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/stopwatch.hpp"
#include "machine/resources.hpp"
#include "mpi/cluster.hpp"

namespace antipode {

// How far one stretch of work has come.
struct Progress {
  std::string label;   // such as "depth 12"
  std::string unit;    // what is counted, in the plural
  double done = 0;     // with an estimate for work that is under way
  double total = 0;    // an estimate of `done` at the end, or 0 if there is none
  double resumed = 0;  // the part of `done` that earlier runs did
  // For work whose pace changes: this run's work in a unit that follows the time, or 0 and 0.
  double work_done = 0;
  double work_left = 0;
};

// The functions are called only on the thread that made the call into a command.
struct Context {
  const Cluster& cluster;
  // Measures the rank's share as it is now. Collective.
  std::function<Resources()> resources;

  Stopwatch clock;                 // a search's time limit counts from when this began
  std::optional<double> deadline;  // when, on that clock, the process will be ended
  // The stop token: the number of the signal that asked this rank to stop, or 0. It is cheap, and
  // long work asks it several times a second.
  std::function<int()> stop_signal = [] { return 0; };
  // Set, from any thread, once `antipode stop` has asked a search of this Context or of a copy. As
  // with a signal, a request that comes too late for one member of a range stops the next.
  std::shared_ptr<std::atomic<bool>> stop_asked = std::make_shared<std::atomic<bool>>();

  // These are called on every rank, not in step. The root's are the ones to show.
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  std::function<void()> end_progress = [] {};  // however the stretch of work ends
  std::function<void(const std::string& line)> note = [](const std::string&) {};
};

// Stands for `Context::stop_asked` where a signal's number is expected.
constexpr int kStopRequest = 127;

// The same without progress, and with only those notes that begin with "Warning".
Context quietened(Context context);

// This rank's share: ranks that have cores, a cgroup or a node in common divide them. Collective.
Resources rank_resources(const Cluster& cluster);

// The error that ends work which `signal` stopped with nothing kept: exit code 128 + `signal`.
Error stopped_by(int signal, const std::string& where = "");
std::string signal_name(int signal);

}  // namespace antipode
