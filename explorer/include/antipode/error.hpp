// The one exception type that antipode throws on purpose.
#pragma once

#include <stdexcept>
#include <string>

namespace antipode {

enum class ExitCode : int {
  kDone = 0,
  kNo = 1,           // unsolvable, or a check failed
  kBadInput = 2,     // bad usage or input
  kNoResources = 3,  // not enough memory or disk, or an I/O error
  kStopped = 75,     // stopped with a checkpoint written
};

// The message names the cause and, where there is one, what to try.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

}  // namespace antipode
