#include "search/options.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "mpi/cluster.hpp"

namespace antipode {

namespace {

void require_device_options(const SearchOptions& options) {
  const std::string& device = options.device;
  const bool is_id = (device.starts_with("cuda:") || device.starts_with("opencl:")) &&
                     parse_count(device.substr(device.find(':') + 1));
  const bool is_driver = device == "cuda" || device == "opencl";
  if (options.needs_device() && device != kAnyGpu && !is_driver && !is_id) {
    throw SharedError(
        bad_input(
            "the device must be auto, cpu, gpu, cuda, opencl or an id such as cuda:0, not '{}'",
            printable(device))
            .hint("", "`antipode devices` for those that there are"));
  }
  if (options.needs_device() && options.engine == EngineChoice::kSparse) {
    throw SharedError(
        bad_input("the sparse engine runs on the processor only").hint("device", "leaving out {}"));
  }
  if (options.device_memory == 0U) {
    throw SharedError(bad_input("a device's memory must be above 0").hint("device-memory=8G"));
  }
}

}  // namespace

void require_consistent(const SearchOptions& options) {
  require_device_options(options);
  if (options.threads && (*options.threads < 1 || *options.threads > kMaxThreads)) {
    throw SharedError(
        bad_input("threads must be from 1 to {}, not {}", kMaxThreads, *options.threads));
  }
  for (const double seconds : {options.checkpoint_seconds, options.time_limit.value_or(0)}) {
    if (!std::isfinite(seconds) || seconds < 0) {
      throw SharedError(bad_input("a time is in seconds, and cannot be {}", seconds));
    }
  }
  if (options.time_limit && options.checkpoint.empty()) {
    throw SharedError(
        bad_input("a time limit needs a checkpoint, to keep the work done").hint("checkpoint"));
  }
  if (options.checkpoint_rate && options.checkpoint.empty()) {
    throw SharedError(
        bad_input("a rate for the checkpoint's disk needs a checkpoint").hint("checkpoint"));
  }
  if (options.keep_layer && !options.checkpoint.empty()) {
    throw SharedError(bad_input("a graph cannot be resumed, so it does not go with a checkpoint")
                          .hint("save", "leaving out {}")
                          .hint("checkpoint", "leaving out {}"));
  }
}

}  // namespace antipode
