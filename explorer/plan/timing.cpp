// Method: each part of the time is an amount over a rate, and has a range that is the wider the
// less is known of the rate. The parts add up. Sending may hide behind computing, which the low end
// of its range allows for.

#include "plan/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/quantities.hpp"
#include "search/disks.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

constexpr double kUsualNetworkRate = 100e9 / 8;
constexpr double kUsualDiskRate = 1 << 30;
constexpr double kPageCacheRate = 2.5e9;

struct Rate {
  double bytes_per_second;
  const char* source;
  Doubt doubt;  // of a time that follows from it

  Seconds time_for(double bytes) const { return Seconds::of(bytes / bytes_per_second, doubt); }
  std::string text() const {
    return fmt::format("{}/s ({})", format_size(bytes_per_second), source);
  }
};

// The bytes are estimates too. No range would cover every machine for which a guess is wrong.
Rate best_known(std::optional<double> given, std::optional<double> measured, double usual) {
  if (given) return {*given, "as given", {0.5, 1.7}};
  if (measured) return {*measured, "as in the trial", {0.6, 1.5}};
  return {usual, "a guess", kRoughly};
}

void add_network(const Sizing& sizing, const Machine& machine, const Calibration& calibration,
                 Timing& timing) {
  constexpr int kNodesOnASwitch = 32;
  if (sizing.traffic_bytes == 0 || machine.nodes == 1) return;
  // A trial whose sending was hidden shows a rate that no link has.
  const bool is_telling = calibration.network_rate < kUsualNetworkRate;
  const Rate rate =
      best_known(machine.network_rate, is_telling ? calibration.network_rate : std::nullopt,
                 kUsualNetworkRate);
  const bool shares_links = machine.nodes > kNodesOnASwitch;
  timing.network = rate.time_for(sizing.traffic_bytes / machine.nodes * (shares_links ? 2 : 1));
  timing.assumptions.push_back(
      fmt::format("Each node sends {}{}.", rate.text(),
                  shares_links ? ", halved by the links between switches" : ""));
}

// A table is written twice: as a spool, and into its file.
void add_disk(const Sizing& sizing, const SearchOptions& options, const Machine& machine,
              const Load& load, const Calibration& calibration, Timing& timing) {
  const double table_bytes = options.spool ? 2 * sizing.table_bytes : 0;
  if (!sizing.spills && table_bytes == 0) return;
  Rate rate = best_known(machine.disk_rate, calibration.disk_rate, kUsualDiskRate);
  if (!machine.disk_rate && !calibration.disk_rate) {
    if (machine.scratch_on_network) {
      rate.bytes_per_second = usual_checkpoint_rate(machine.nodes) / machine.nodes;
    } else if ((sizing.scratch_bytes() + table_bytes) / machine.nodes < machine.page_cache_bytes) {
      rate = {kPageCacheRate, "since the files fit in its page cache", kRoughly};
    }
  }
  // A dense search that lacks only some of its memory spills in its widest levels alone.
  const double passes =
      sizing.engine->spill_passes *
      (sizing.engine->indexes_space ? 0.2 + 0.8 * std::pow(load.packed_share, 4) : 1);
  timing.disk = rate.time_for((passes * sizing.scratch_bytes() + table_bytes) / machine.nodes);
  timing.assumptions.push_back(
      fmt::format("Each node reads or writes {}, on {}.", rate.text(),
                  machine.scratch_on_network ? "a disk that all share" : "a disk of its own"));
}

// Follows the search from level to level, since only then is a regular checkpoint written.
void add_checkpoints(const Survey& survey, const Sizing& sizing, const SearchOptions& options,
                     const Machine& machine, Timing& timing) {
  const Rate rate = best_known(options.checkpoint_rate, {}, usual_checkpoint_rate(machine.nodes));
  const std::vector<double> shares = sizing.engine->checkpoint_shares(survey);
  const std::vector<double> work = sizing.engine->work_by_level(survey);
  const double seconds_for_work = timing.search().likely / std::max(sum_of(work), 1e-9);
  double unsaved_seconds = 0;
  for (std::size_t depth = 0; depth < shares.size(); ++depth) {
    unsaved_seconds += work[depth] * seconds_for_work;
    const bool cut_off = options.max_depth && depth == raw(*options.max_depth);
    if (unsaved_seconds < options.checkpoint_seconds && !cut_off) continue;
    ++timing.checkpoint_count;
    timing.checkpoints =
        timing.checkpoints + rate.time_for(shares[depth] * sizing.checkpoint_bytes);
    unsaved_seconds = 0;
  }
  timing.largest_checkpoint_seconds = rate.time_for(sizing.checkpoint_bytes).likely;
  timing.assumptions.push_back(
      fmt::format("All nodes together write to the checkpoint directory at {}.", rate.text()));
}

}  // namespace

Timing time_search(const Survey& survey, const Sizing& sizing, const SearchOptions& options,
                   const Machine& machine, const Load& load, const Calibration& calibration,
                   Doubt forecast) {
  const Computing computing = time_computing(machine, load, calibration);
  Timing timing{.compute = computing.seconds,
                .bound = computing.bound,
                .assumptions = calibration.assumptions};
  std::ranges::copy(computing.assumptions, std::back_inserter(timing.assumptions));
  add_network(sizing, machine, calibration, timing);
  add_disk(sizing, options, machine, load, calibration, timing);
  for (Seconds* part : {&timing.compute, &timing.network, &timing.disk}) {
    if (part->likely == 0) continue;
    const Doubt own{part->least / part->likely, part->most / part->likely};
    *part = Seconds::of(part->likely, own.with(forecast));
  }
  if (!options.checkpoint.empty()) add_checkpoints(survey, sizing, options, machine, timing);
  return timing;
}

}  // namespace antipode
