// What a search would need on a given machine, worked out in a few seconds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/device_choice.hpp"
#include "plan/proposed_trial.hpp"
#include "plan/sizing.hpp"
#include "plan/timing.hpp"
#include "search/budget.hpp"

namespace antipode {

constexpr int kMaxPlannedRanks = 1 << 24;

// The ranks to plan for. Without a number, those that are running, with what they have.
struct Allocation {
  std::optional<int> ranks;
  int ranks_per_node = 1;
  // Whether this machine may be unlike the nodes, as a login node is. Its devices and the room on
  // its own disks then say nothing.
  bool elsewhere = false;
  Resources node;             // all that one node has; `memory_source` says how that is known
  bool shared_memory = true;  // without it, the ranks of one node send to each other too
  std::optional<double> network_rate;  // in bytes a second for each node
  std::optional<double> disk_rate;
  std::optional<double> memory_rate;  // with devices, for each of them
  std::optional<Result> trial;        // a search that ran there, and has passed require_timed()
  bool checkpoint_named = true;       // if the user chose no directory, its room is not known
  bool saves_distances = false;       // as an array, beside the table

  // Whether the plan is for the ranks that are running, as they are.
  bool as_running() const { return !ranks && ranks_per_node == 1 && !elsewhere; }
};

struct Plan {
  Survey survey;                   // with the best forecast that there is
  std::size_t counted_layers = 0;  // of Survey::layers; the others are estimates
  std::optional<Depth> max_depth;
  Sizing sizing;
  DeviceChoice device;
  int ranks = 1;
  int nodes = 1;
  Budget budget;
  double memory_bytes = 0;  // the peak of the busiest rank's whole process
  bool fits = false;        // in the memory, on the devices, and on the disks whose room is known
  std::optional<double> free_scratch_bytes;  // on all nodes together
  std::optional<double> free_checkpoint_bytes;
  std::optional<Timing> timing;  // nothing if the size of the search is not known
  // To do without the disk. Nothing if kMaxPlannedRanks would not be enough.
  std::optional<std::uint64_t> fewest_ranks;
  std::optional<std::uint64_t> fewest_nodes;
  std::optional<std::uint64_t> fewest_device_nodes;  // whose devices hold it all
  std::optional<ProposedTrial> trial;
  std::optional<Depth> greatest_depth;  // that fits, if a depth was asked for
  std::vector<std::string> assumptions;
  std::optional<Statistics> statistics;  // those that follow from the moves alone
  Path job;                              // the script that was written for it, if one was
  std::string trial_command;             // for a shell

  bool fits_device() const {
    return device.bytes == 0 || sizing.least_device_bytes <= static_cast<double>(device.bytes);
  }
};

// Collective. Nothing is written.
Plan make_plan(const Context& context, const Puzzle& puzzle, const Survey& survey,
               const SearchOptions& options, const Allocation& allocation);

}  // namespace antipode
