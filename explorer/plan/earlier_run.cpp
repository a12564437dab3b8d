// Method: the trial's time is scaled by the work of the two searches, as their engine counts work.
// If their engines differ, the trial says only how fast its machine is beside this one, and that
// scales the time that is calibrated here. A trial on devices says how far off their estimate is.

#include "plan/earlier_run.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/config.hpp"
#include "plan/device_choice.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

// Layer 0 has the time of setting up. An earlier run, perhaps on other ranks, found the layers up
// to its checkpoint and some of the next.
std::size_t first_timed_depth(const Result& trial) {
  return trial.run.resumed_from_depth ? raw(*trial.run.resumed_from_depth) + 2 : 1;
}

// What the timed levels took.
struct Spent {
  double seconds = 0;
  double io_seconds = 0;
  double remote_seconds = 0;  // exchanging, or waiting for other ranks
  double sent_bytes = 0;
  double spilled_bytes = 0;
};

Spent spent_by(const Result& trial) {
  Spent spent;
  for (std::size_t depth = first_timed_depth(trial); depth < trial.layers.size(); ++depth) {
    const Costs& costs = trial.layers[depth].costs;
    spent.seconds += trial.layers[depth].seconds;
    spent.io_seconds += costs.io_seconds;
    spent.remote_seconds += costs.exchange_seconds + costs.wait_seconds;
    spent.sent_bytes += static_cast<double>(costs.bytes_sent);
    spent.spilled_bytes += static_cast<double>(costs.bytes_read + costs.bytes_written);
  }
  return spent;
}

// For each node. Few bytes, or a moment, would tell only of the latency.
std::optional<double> rate_of(double bytes, double seconds, int nodes) {
  constexpr double kTellingBytes = 64 << 20;
  if (bytes / nodes < kTellingBytes || !(seconds > 0.01)) return std::nullopt;
  return bytes / nodes / seconds;
}

// The dense engine takes so much longer if it counts the arcs of every new state.
double arcs_factor(const Sizing& sizing, bool statistics, bool has_max_depth) {
  return sizing.engine->indexes_space && (statistics || has_max_depth) ? 3 : 1;
}

// Each factor of ten between the two searches adds to the doubt, as do more nodes.
Doubt doubt_of_scaling(bool is_same_puzzle, double work_ratio, double node_ratio) {
  const double by_size =
      (is_same_puzzle ? 1.2 : 1.4) + 0.07 * std::abs(std::log10(std::max(work_ratio, 1e-9)));
  const double by_nodes = 1 + 0.05 * std::abs(std::log2(node_ratio));
  const Doubt doubt = Doubt{1 / by_size, by_size}.with({1 / by_nodes, by_nodes});
  return {std::max(doubt.low, kRoughly.low), std::min(doubt.high, kRoughly.high)};
}

}  // namespace

void require_timed(const Result& trial) {
  const std::string file = printable(trial.file.string(), 1000);
  if (trial.subject.kind == "custom") {
    throw bad_input("{} is of a space defined in C++, whose speed says nothing of a puzzle's",
                    file);
  }
  if (trial.run.ranks < 1 || trial.run.threads < 1 || trial.run.nodes.value_or(1) < 1) {
    throw bad_input("{} does not say on how many ranks and threads it was made", file);
  }
  const Spent spent = spent_by(trial);
  if (!(spent.seconds > spent.io_seconds) || !std::isfinite(spent.seconds)) {
    throw bad_input("the run that wrote {} timed no whole level", file);
  }
}

Calibration calibrate_from(const Result& trial, const Cluster& cluster, const Puzzle& puzzle,
                           const Survey& survey, const Sizing& sizing, const Machine& machine,
                           const EngineSettings& here,
                           const std::function<Calibration()>& calibrate_here) {
  const Provenance& run = trial.run;
  const Machine there{.ranks = run.ranks,
                      .threads = run.threads,
                      .nodes = run.nodes.value_or(run.ranks),
                      .has_devices = run.device.has_value(),
                      .memory_rate = machine.memory_rate};
  std::optional<Puzzle> tried;
  cluster.together([&] {
    tried.emplace(parse_config(trial.subject.definition, trial.file.string()).members.front());
  });
  Survey found = survey_puzzle(*tried, {}, run.symmetries.value_or(1) > 1);
  const std::vector<std::uint64_t> sizes = trial.layer_sizes();
  // Two forecasts are off in the same way, so one of a whole space is compared with another.
  const Survey foreseen = found;
  found.layers.assign(sizes.begin(), sizes.end());
  EngineSettings settings = here;
  settings.max_depth = run.max_depth;
  settings.audit = run.max_depth.has_value();
  settings.statistics = trial.statistics.has_value();
  settings.space_size = found.subject.space_size.value_or(0).small();
  EngineSettings on_its_ranks = settings;
  on_its_ranks.nodes = there.has_devices ? run.ranks : std::min(there.nodes, run.ranks);
  const Sizing as_run =
      size_search(tried->model(), found, engine_named(run.engine), run.ranks, on_its_ranks);
  const Load load = load_of(found, as_run, as_run.traffic_bytes,
                            static_cast<double>(run.memory_bytes), as_run.device_bytes);

  const Spent spent = spent_by(trial);
  const std::optional<double> network_rate =
      rate_of(spent.sent_bytes, spent.remote_seconds, there.nodes);
  double computing = spent.seconds - spent.io_seconds;
  if (network_rate) computing = std::max(computing - spent.remote_seconds, computing / 100);
  const std::vector<double> work = as_run.engine->work_by_level(found);
  computing *=
      sum_of(work) /
      sum_of({work.begin() + static_cast<std::ptrdiff_t>(first_timed_depth(trial)), work.end()});
  const double thread_seconds = thread_seconds_of(there, load, computing);

  const std::string described = fmt::format(
      "the trial, in which {} of {} took {} for {} to depth {} on the {} engine",
      counted(run.ranks, "rank"), counted(run.threads, "thread"), format_duration(spent.seconds),
      printable(trial.subject.name), sizes.size() - 1, as_run.engine->name);
  Calibration calibration;
  if (there.has_devices != machine.has_devices) {
    calibration = calibrate_here();
    calibration.assumptions.push_back(
        fmt::format("The trial ran on {}, so it does not give the speed.",
                    there.has_devices ? "a device" : "the processor"));
  } else if (as_run.engine != sizing.engine) {
    const Calibration same_here =
        as_run.engine->calibrate(cluster, *tried, found, as_run, settings, nullptr);
    const double slowness = thread_seconds / std::max(same_here.thread_seconds, 1e-9);
    calibration = calibrate_here();
    calibration.thread_seconds *= slowness;
    calibration.assumptions.push_back(fmt::format(
        "A thread takes {:.2g} times as long as one here, going by {}.", slowness, described));
  } else {
    const bool by_forecast = sizing.engine->indexes_space && trial.complete() && !here.max_depth;
    const double scale =
        sizing.engine->work(puzzle.model(), survey, sizing) /
        sizing.engine->work(tried->model(), by_forecast ? foreseen : found, as_run);
    const double arcs = arcs_factor(sizing, here.statistics, here.max_depth.has_value()) /
                        arcs_factor(sizing, settings.statistics, settings.audit);
    calibration = {.thread_seconds = thread_seconds * scale * arcs,
                   .assumptions = {"The time is scaled from " + described + '.'},
                   .trial_threads = there.node_threads()};
    if (there.has_devices) {  // their start is not in the timed levels
      const double expected = time_computing(there, load, {}).seconds.likely - kDeviceStartSeconds;
      calibration.device_slowness = computing / expected;
      calibration.thread_seconds = 0;
    }
    if (spent.seconds < 1) {
      calibration.assumptions.emplace_back(
          "The trial took under a second, which is little to go by.");
    } else if (arcs != 1) {
      calibration.assumptions.emplace_back(
          "Only one of the two searches counts arcs, for statistics or to a given depth.");
    } else {
      calibration.doubt =
          doubt_of_scaling(same_puzzle(trial.subject.definition, survey.subject.definition), scale,
                           1.0 * machine.nodes / there.nodes);
      calibration.is_enough = there.node_threads() >= machine.node_threads() &&
                              there.nodes >= std::min(machine.nodes, 2);
    }
  }
  calibration.network_rate = network_rate;
  calibration.disk_rate = rate_of(spent.spilled_bytes, spent.io_seconds, there.nodes);
  return calibration;
}

}  // namespace antipode
