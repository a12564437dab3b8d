// How long a search takes: its computing, its traffic, its files and its checkpoints.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/computing.hpp"

namespace antipode {

struct Timing {
  Seconds compute;
  Bound bound = Bound::kCores;  // of the computing
  Seconds network;
  Seconds disk;
  Seconds checkpoints;                    // those that are written if nothing stops the search
  std::uint64_t checkpoint_count = 0;     // of those
  double largest_checkpoint_seconds = 0;  // to write it
  std::vector<std::string> assumptions;

  Seconds search() const { return compute + network + disk; }
  Seconds all() const { return search() + checkpoints; }
};

// `survey.layers` are the ones to be found, and `forecast` is the doubt about their sizes.
Timing time_search(const Survey& survey, const Sizing& sizing, const SearchOptions& options,
                   const Machine& machine, const Load& load, const Calibration& calibration,
                   Doubt forecast);

}  // namespace antipode
