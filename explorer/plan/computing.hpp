// How long a search's levels keep a node busy: its cores, its memory, or its GPUs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/sizing.hpp"

namespace antipode {

// An estimate, and the range in which the truth should lie.
struct Seconds {
  double likely = 0;
  double least = 0;
  double most = 0;

  static Seconds of(double likely, Doubt doubt) {
    return {likely, likely * doubt.low, likely * doubt.high};
  }
  Seconds operator+(const Seconds& other) const {
    return {likely + other.likely, least + other.least, most + other.most};
  }
};

// The ranks that run a search, and what lies between them. Rates are bytes a second for each node.
struct Machine {
  int ranks = 1;
  int threads = 1;  // of each rank
  int nodes = 1;
  bool has_devices = false;           // one for each rank, on which the levels run
  std::optional<double> memory_rate;  // these as the user gave them; with devices, for each of them
  std::optional<double> network_rate;
  std::optional<double> disk_rate;
  bool scratch_on_network = false;
  double page_cache_bytes = 0;  // of a node: the memory that its ranks leave

  double node_threads() const { return 1.0 * threads * ranks / nodes; }
};

// What the levels have to do beside what a Calibration times. Amounts are for all ranks together.
struct Load {
  double levels = 0;
  double moved_bytes = 0;   // as in Footprint
  double passed_bytes = 0;  // packed by one rank and unpacked by another
  double largest_share = 1;
  double packed_share = 0;    // of the strips, for lack of memory
  double streamed_share = 0;  // of the strips, which a device has to get from its host
  bool observes = false;      // as in Footprint
  double saving_seconds = 0;  // of one thread, for a data set
  double set_up_seconds = 0;  // that every rank takes, however many there are
};

// `passed_bytes` is Footprint::traffic_bytes, but with devices each rank counts as a node.
// The other bytes are what a rank has on its host and on its device, if it has one.
Load load_of(const Survey& survey, const Sizing& sizing, double passed_bytes, double host_bytes,
             double device_bytes);

enum class Bound : std::uint8_t { kCores, kMemory, kDevice, kCopies };

struct Computing {
  Seconds seconds;
  Bound bound = Bound::kCores;  // what takes the longest
  std::vector<std::string> assumptions;
};

Computing time_computing(const Machine& machine, const Load& load, const Calibration& calibration);

// The reverse, for a run on the processor: the Calibration::thread_seconds that give this time.
double thread_seconds_of(const Machine& machine, const Load& load, double seconds);

}  // namespace antipode
