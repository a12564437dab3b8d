// Method: the cores and the memory work at once, so the slower of them sets a node's time. A device
// and its host take turns, so their times add up: the levels, the copies, and the host's packing.
// Strips that pass between ranks cost a host the same, whether they go to its own devices or away.

#include "plan/computing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/quantities.hpp"
#include "plan/device_choice.hpp"

namespace antipode {
namespace {

// To pack, copy, checksum and unpack a byte that is passed on: a thread's time, the bytes that go
// through the memory, and those that leave one device and reach another.
constexpr double kPassingSeconds = 0.8e-9;
constexpr double kMovedInPassing = 10;
constexpr double kCopiedInPassing = 5;

// A level waits for its busiest rank, which is not the same one in every level.
double busiest_share(const Machine& machine, const Load& load) {
  return load.largest_share * (1 + 0.05 * std::log2(machine.ranks)) / machine.ranks;
}

// As measured on 7x2, 5x3 and 11 burnt pancakes in a half to three quarters of their memory.
double packing_factor(const Load& load) { return 1 + 2.5 * load.packed_share; }

// Servers stream about 200 GB/s with 32 cores, and 400 with 128.
double usual_memory_rate(const Machine& machine) {
  return 40e9 * std::sqrt(machine.node_threads());
}

Seconds on_cores(const Machine& machine, const Load& load, double thread_seconds, Doubt doubt) {
  constexpr double kIdleLevelSeconds = 15e-6;
  const double all = thread_seconds + load.passed_bytes * kPassingSeconds + load.saving_seconds;
  return Seconds::of(all * busiest_share(machine, load) / machine.threads +
                         load.levels * kIdleLevelSeconds * (1 + 2 * std::log2(machine.ranks)),
                     doubt);
}

double in_memory(const Machine& machine, const Load& load, double moved_bytes, double rate) {
  return (moved_bytes + load.passed_bytes * kMovedInPassing) * busiest_share(machine, load) *
         machine.ranks / machine.nodes / rate;
}

Computing on_processor(const Machine& machine, const Load& load, const Calibration& calibration) {
  const Seconds cores =
      on_cores(machine, load, calibration.thread_seconds * packing_factor(load), calibration.doubt);
  // A trial on as many threads has waited for the memory already.
  if (load.moved_bytes == 0 || calibration.trial_threads >= machine.node_threads()) return {cores};
  const double rate = machine.memory_rate.value_or(usual_memory_rate(machine));
  const Seconds memory = Seconds::of(in_memory(machine, load, load.moved_bytes, rate),
                                     machine.memory_rate ? Doubt{0.7, 2} : kRoughly);
  return {{std::max(cores.likely, memory.likely), std::max(cores.least, memory.least),
           std::max(cores.most, memory.most)},
          memory.likely > cores.likely ? Bound::kMemory : Bound::kCores,
          {fmt::format("A node's memory streams {}/s ({}).", format_size(rate),
                       machine.memory_rate ? "as given" : "a guess from its threads")}};
}

Computing on_devices(const Machine& machine, const Load& load, const Calibration& calibration) {
  constexpr double kUsualDeviceRate = 2e12;  // an A100's
  constexpr double kUsedShare = 1.0 / 3;     // of that, by the kernel; it has not been measured
  constexpr double kCopyRate = 20e9;         // over PCIe 4
  const double rate = machine.memory_rate.value_or(kUsualDeviceRate);
  const double share = busiest_share(machine, load);
  const double device = load.moved_bytes * share / (kUsedShare * rate);
  const double streamed_bytes = load.streamed_share * load.moved_bytes;
  const double copies = (streamed_bytes + load.passed_bytes * kCopiedInPassing) * share / kCopyRate;
  const double cores =
      on_cores(machine, load, load.observes ? calibration.thread_seconds : 0, {}).likely;
  const double memory = in_memory(machine, load, 3 * streamed_bytes, usual_memory_rate(machine));
  const double host = std::max(cores, memory);
  const double longest = std::max({device, copies, host});
  Computing computing{
      Seconds::of((device + copies + host) * calibration.device_slowness, calibration.doubt) +
          Seconds::of(kDeviceStartSeconds, kRoughly),
      longest == device   ? Bound::kDevice
      : longest == copies ? Bound::kCopies
      : longest == cores  ? Bound::kCores
                          : Bound::kMemory};
  if (calibration.trial_threads > 0) return computing;
  computing.assumptions = {fmt::format(
      "A GPU's memory streams {}/s ({}), of which the search uses a third, and it "
      "copies to its host at {}/s. The last two have not been measured on any GPU.",
      format_size(rate), machine.memory_rate ? "as given" : "a guess", format_size(kCopyRate))};
  return computing;
}

}  // namespace

Load load_of(const Survey& survey, const Sizing& sizing, double passed_bytes, double host_bytes,
             double device_bytes) {
  Load load{.levels = static_cast<double>(survey.layers.size()),
            .moved_bytes = sizing.moved_bytes,
            .passed_bytes = passed_bytes,
            .largest_share = sizing.largest_share,
            .observes = sizing.observes};
  // A search that does not fit is timed as if it did.
  if (sizing.pool_bytes > 0 && (sizing.spills || sizing.packed_bytes <= host_bytes))
    load.packed_share = std::max(0.0, 1 - host_bytes / sizing.whole_bytes);
  if (device_bytes > 0) {
    load.streamed_share =
        sizing.observes ? 1 : std::max(0.0, 1 - device_bytes / sizing.device_bytes);
  }
  return load;
}

Computing time_computing(const Machine& machine, const Load& load, const Calibration& calibration) {
  Computing computing =
      (machine.has_devices ? on_devices : on_processor)(machine, load, calibration);
  computing.seconds = computing.seconds + Seconds::of(load.set_up_seconds, kRoughly);
  return computing;
}

double thread_seconds_of(const Machine& machine, const Load& load, double seconds) {
  const double all = seconds * machine.threads / busiest_share(machine, load);
  return std::max(all - load.passed_bytes * kPassingSeconds, all / 2) / packing_factor(load);
}

}  // namespace antipode
