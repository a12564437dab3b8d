// Turns SIGUSR1, SIGTERM and SIGINT into a request to stop, which the search reads when it can.
#pragma once

#include <string>

namespace antipode {

// The handlers stand while any of these lives, and the earlier ones return after the last. A second
// Ctrl-C ends the process at once. For the main thread.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  int received() const;  // the latest signal's number, or 0
};

std::string signal_name(int signal);

}  // namespace antipode
