// Method: memory, disk and traffic come from the engines' own footprints, with the same choice of
// engine as a real run would make. The layers that the sparse engine's footprint needs are forecast
// from a trial search, and the speed comes from a calibration or from a run of the user's.

#include "plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/file.hpp"
#include "base/quantities.hpp"
#include "notation/config.hpp"
#include "plan/earlier_run.hpp"
#include "plan/trial.hpp"
#include "search/disks.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

// The least number of ranks or nodes for which `excess`, what each must hold over what it can, is
// at most 1. Its second argument says whether a number that will do is known already.
std::optional<std::uint64_t> fewest(const std::function<double(int, bool)>& excess) {
  // Twice as many hold about twice as much, so a step goes little past the answer. Steps of a
  // hundredth keep the answer that near for very many.
  constexpr int kMostSteps = 12;
  constexpr double kLeastStep = 1.01;
  double enough = 1;
  for (int step = 0;; ++step) {
    if (step == kMostSteps || enough > kMaxPlannedRanks) return std::nullopt;
    const double over = excess(static_cast<int>(enough), false);
    if (over <= 1) break;
    enough = std::ceil(enough * std::max(over, kLeastStep));
  }
  double too_few = 0;
  for (double fewer = std::floor(enough / kLeastStep); fewer > too_few;) {
    (excess(static_cast<int>(fewer), true) <= 1 ? enough : too_few) = fewer;
    fewer = std::floor(std::min((too_few + enough) / 2, enough / kLeastStep));
  }
  return static_cast<std::uint64_t>(enough);
}

class Planner {
 public:
  Planner(const Context& context, const Puzzle& puzzle, const Survey& survey,
          const SearchOptions& options, const Allocation& allocation);
  Plan finish();

 private:
  Sizing size(const Survey& survey, int ranks, const EngineSettings& settings) const {
    return size_search(puzzle_.model(), survey, engine_for(options_), ranks, settings);
  }
  bool fits(const Sizing& sizing) const {
    const auto has_room = [](double bytes, std::optional<double> free) {
      return !free || bytes <= *free;
    };
    return sizing.fits && plan_.fits_device() &&
           has_room(sizing.scratch_bytes(), plan_.free_scratch_bytes) &&
           has_room(sizing.checkpoint_room_bytes(), plan_.free_checkpoint_bytes);
  }
  int nodes_for(int ranks) const {
    return (ranks + allocation_.ranks_per_node - 1) / allocation_.ranks_per_node;
  }
  int nodes_for_traffic(int ranks) const {
    return allocation_.shared_memory ? nodes_for(ranks) : ranks;
  }
  void assume(std::string sentence) { plan_.assumptions.push_back(std::move(sentence)); }

  void measure_disks();
  void set_budget();
  void refine_layers();
  void choose_planned_device();
  Calibration calibrate(const Machine& machine) const;
  Load load();
  void estimate_time();
  void find_fewest_nodes();
  void find_greatest_depth();

  const Context& context_;
  const Cluster& cluster_;
  const Puzzle& puzzle_;
  const SearchOptions& options_;
  const Allocation& allocation_;
  Plan plan_;
  EngineSettings settings_;  // of the planned run
  EngineSettings here_;      // for calibrating
  Trial trial_;
  std::vector<double> known_layers_;  // from that, or from the user's trial; a last 0 is the end
  bool scratch_on_network_ = false;
  double sizing_seconds_ = 0;
};

Planner::Planner(const Context& context, const Puzzle& puzzle, const Survey& survey,
                 const SearchOptions& options, const Allocation& allocation)
    : context_(context),
      cluster_(context.cluster),
      puzzle_(puzzle),
      options_(options),
      allocation_(allocation) {
  plan_.survey = survey;
  plan_.ranks = allocation.ranks.value_or(cluster_.size());
  plan_.max_depth = options.max_depth;
  plan_.nodes = allocation.as_running() ? cluster_.nodes() : nodes_for(plan_.ranks);
  measure_disks();
  set_budget();
}

void Planner::measure_disks() {
  const auto is_known = [&](const Disk& disk) { return disk.on_network || !allocation_.elsewhere; };
  if (!options_.checkpoint.empty() && allocation_.checkpoint_named) {
    const Disk disk = disk_of(cluster_, options_.checkpoint);
    if (is_known(disk)) plan_.free_checkpoint_bytes = disk.free_bytes;
  }
  if (options_.scratch.empty()) return;
  const Disk disk = disk_of(cluster_, options_.scratch);
  scratch_on_network_ = disk.on_network;
  const double disks = allocation_.as_running() ? 1.0 * plan_.ranks / disk.sharers : plan_.nodes;
  if (is_known(disk)) plan_.free_scratch_bytes = disk.free_bytes * (disk.on_network ? 1 : disks);
}

void Planner::set_budget() {
  const Budget real = make_budget(context_, {});
  Budget& budget = plan_.budget;
  budget = real;
  budget.threads = static_cast<int>(cluster_.max(real.threads));
  if (!allocation_.as_running()) {
    const Resources& node = allocation_.node;
    budget.nodes = nodes_for_traffic(plan_.ranks);
    const int sharers = std::min(allocation_.ranks_per_node, plan_.ranks);
    budget.threads = std::max(1, static_cast<int>(cluster_.min(node.cores)) / sharers);
    budget.process_bytes = cluster_.min(node.memory_bytes) / sharers;
    budget.source = (sharers > 1 ? "a share of " : "") + node.memory_source;
  }
  if (allocation_.elsewhere && !allocation_.trial && !options_.threads)
    assume(fmt::format("A node has {} cores (a guess).", allocation_.node.cores));
  budget.threads = options_.threads.value_or(budget.threads);
  if (options_.memory) {
    budget.process_bytes = *options_.memory;
    budget.source = kMemoryAsAsked;
  }
  budget.other_bytes =
      cluster_.max(bytes_beside_engine(real.held_bytes, plan_.ranks, budget.threads)) +
      options_.reserved_bytes;
  budget.late_bytes = options_.late_bytes;
  settings_ = engine_settings(budget, options_, plan_.survey.subject.space_size);

  constexpr std::uint64_t kMostTrialBytes = std::uint64_t{1} << 30;
  constexpr int kMostTrialThreads = 4;  // a small search would not keep more busy
  here_ = settings_;
  here_.nodes = real.nodes;
  here_.threads = std::min({budget.threads, real.threads, kMostTrialThreads});
  here_.memory_bytes = std::min(real.engine_bytes(), kMostTrialBytes);
  here_.scratch.clear();
  here_.checkpoints = false;
  here_.spool.reset();
}

void Planner::refine_layers() {
  EngineSettings any_depth = here_;
  any_depth.max_depth.reset();  // the greatest depth that fits may be past the one asked for
  trial_ = try_sparse(cluster_, puzzle_.model(), any_depth, plan_.survey.symmetries);
  Survey& survey = plan_.survey;
  known_layers_ = trial_.layers;
  const std::optional<Result>& earlier = allocation_.trial;
  if (earlier && same_puzzle(earlier->subject.definition, survey.subject.definition) &&
      earlier->layers.size() >= known_layers_.size()) {
    const std::vector<std::uint64_t> sizes = earlier->layer_sizes();
    known_layers_.assign(sizes.begin(), sizes.end());
    if (earlier->complete()) known_layers_.push_back(0);
  }
  if (known_layers_.back() == 0 && !survey.total) survey.total = sum_of(known_layers_);
  survey.layers = survey.forecast(known_layers_, options_.max_depth);
  plan_.counted_layers = std::min(known_layers_.size(), survey.layers.size());
  if (plan_.counted_layers < survey.layers.size()) {
    assume(fmt::format("Layers past depth {} are extrapolated from those before.",
                       plan_.counted_layers - 1));
  }
}

void Planner::choose_planned_device() {
  SearchOptions options = options_;
  if (allocation_.elsewhere) options.device = options.needs_device() ? kAnyGpu : kProcessor;
  plan_.device = choose_device(cluster_, options, puzzle_.model(), plan_.survey, plan_.sizing,
                               plan_.ranks, settings_, true);
  if (plan_.device.bytes == 0) return;
  settings_ = on_device(settings_, plan_.device);
  if (allocation_.elsewhere) plan_.device.id = options_.device;
  if (options_.needs_device() && options_.engine == EngineChoice::kAuto)
    plan_.sizing.reason = "a device was asked for";
}

Calibration Planner::calibrate(const Machine& machine) const {
  const Sizing& sizing = plan_.sizing;
  const auto here = [&] {
    if (machine.has_devices && !sizing.observes) return Calibration{};
    return sizing.engine->calibrate(cluster_, puzzle_, plan_.survey, sizing, here_, &trial_);
  };
  const std::optional<Result>& trial = allocation_.trial;
  return trial
             ? calibrate_from(*trial, cluster_, puzzle_, plan_.survey, sizing, machine, here_, here)
             : here();
}

Load Planner::load() {
  const Sizing& sizing = plan_.sizing;
  double passed_bytes = sizing.traffic_bytes;
  if (plan_.device.bytes > 0 && settings_.nodes < plan_.ranks) {
    EngineSettings apart = settings_;
    apart.nodes = plan_.ranks;
    passed_bytes =
        sizing.engine->footprint(puzzle_.model(), plan_.survey, plan_.ranks, apart).traffic_bytes;
  }
  Load load =
      load_of(plan_.survey, sizing, passed_bytes, static_cast<double>(settings_.memory_bytes),
              static_cast<double>(plan_.device.bytes));
  load.set_up_seconds = 2 * sizing_seconds_;  // a run lays out the space to size it, and to search
  if (options_.spool && sizing.engine->indexes_space) {
    constexpr double kTableSeconds = 1.5e-9;  // for a state
    constexpr double kArraySeconds = 20e-9;
    load.saving_seconds =
        sum_of(plan_.survey.layers) * (allocation_.saves_distances ? kArraySeconds : kTableSeconds);
  } else if (options_.spool || options_.keep_layer) {
    assume("The time leaves out the making of the data set.");
  }
  return load;
}

void Planner::estimate_time() {
  const Survey& survey = plan_.survey;
  const Machine machine{
      .ranks = plan_.ranks,
      .threads = plan_.budget.threads,
      .nodes = plan_.nodes,
      .has_devices = plan_.device.bytes > 0,
      .memory_rate = allocation_.memory_rate,
      .network_rate = allocation_.network_rate,
      .disk_rate = allocation_.disk_rate,
      .scratch_on_network = scratch_on_network_,
      .page_cache_bytes = static_cast<double>(cluster_.min(allocation_.node.memory_bytes)) -
                          plan_.memory_bytes * plan_.ranks / plan_.nodes};
  // The error of a forecast grows with each layer, but not that of a sum which is known.
  constexpr double kErrorALayer = 0.02;
  const double states = sum_of(survey.layers);
  const double error =
      std::min(1 + kErrorALayer * static_cast<double>(survey.layers.size() - plan_.counted_layers),
               options_.max_depth ? std::max(1.0, survey.total.value_or(2 * states) / states) : 1);
  const Calibration calibration = calibrate(machine);
  Timing timing =
      time_search(survey, plan_.sizing, options_, machine, load(), calibration, {1 / error, error});
  for (std::string& sentence : std::exchange(timing.assumptions, {})) assume(std::move(sentence));
  if (!calibration.is_enough) {
    plan_.trial = propose_trial(puzzle_, survey, *plan_.sizing.engine, machine, settings_,
                                timing.search().likely);
  }
  plan_.timing = std::move(timing);
}

void Planner::find_fewest_nodes() {
  // The engine gets what the rest of the process leaves, on so many ranks.
  const auto room_on = [&](int ranks) {
    Budget budget = plan_.budget;
    budget.other_bytes += peer_bytes(ranks) - peer_bytes(plan_.ranks) - options_.reserved_bytes;
    return std::max(1.0, static_cast<double>(budget.engine_bytes()));
  };
  const auto reserved_on = [&](int ranks) {
    return static_cast<double>(options_.reserved_bytes) * plan_.ranks / ranks;
  };
  const auto size_on = [&](int ranks, const EngineDescriptor* engine) {
    EngineSettings settings = settings_;
    settings.scratch.clear();
    settings.memory_bytes =
        static_cast<std::uint64_t>(std::max(1.0, room_on(ranks) - reserved_on(ranks)));
    settings.nodes = nodes_for_traffic(ranks);
    return size_search(puzzle_.model(), plan_.survey, engine, ranks, settings);
  };
  const auto device_bytes = static_cast<double>(plan_.device.bytes);
  // Once there are enough, fewer may do with the engine that a search would fall back on.
  plan_.fewest_ranks = fewest([&](int ranks, bool has_enough) {
    const Sizing sizing = size_on(ranks, has_enough ? engine_for(options_) : plan_.sizing.engine);
    return std::max((sizing.whole_bytes + reserved_on(ranks)) / room_on(ranks),
                    device_bytes > 0 ? sizing.least_device_bytes / device_bytes : 0);
  });
  if (plan_.sizing.fits && !plan_.sizing.spills && plan_.fits_device()) {
    const auto planned = static_cast<std::uint64_t>(plan_.ranks);
    plan_.fewest_ranks = std::min(plan_.fewest_ranks.value_or(planned), planned);
  }
  if (!plan_.fewest_ranks) return;
  plan_.fewest_nodes = nodes_for(static_cast<int>(*plan_.fewest_ranks));
  if (device_bytes == 0 || plan_.sizing.observes) return;
  const int each = allocation_.ranks_per_node;
  plan_.fewest_device_nodes = fewest([&](int nodes, bool) {
    if (nodes > kMaxPlannedRanks / each) return 1.0 * kMaxPlannedRanks;
    return size_on(nodes * each, plan_.sizing.engine).device_bytes / device_bytes;
  });
}

void Planner::find_greatest_depth() {
  const std::vector<double> all = plan_.survey.forecast(known_layers_, {});
  Survey survey = plan_.survey;
  EngineSettings settings = settings_;
  const auto depth_fits = [&](std::size_t depth) {
    survey.layers.assign(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(depth) + 1);
    settings.max_depth = Depth{static_cast<std::uint32_t>(depth)};
    return fits(size(survey, plan_.ranks, settings));
  };
  if (!depth_fits(0)) return;
  std::size_t low = 0;
  for (std::size_t high = all.size(); high - low > 1;) {
    const std::size_t middle = (low + high) / 2;
    (depth_fits(middle) ? low : high) = middle;
  }
  plan_.greatest_depth = Depth{static_cast<std::uint32_t>(low)};
}

Plan Planner::finish() {
  // The engine is the one that `explore` picks, from the rough forecast that it has.
  const ThreadClock clock;
  plan_.sizing = size(plan_.survey, plan_.ranks, settings_);
  sizing_seconds_ = clock.seconds(Cluster::alone(), 1);
  choose_planned_device();
  plan_.counted_layers =
      std::min(plan_.survey.expected.first_layers.size(), plan_.survey.layers.size());
  const EngineDescriptor& engine = *plan_.sizing.engine;
  if (!engine.indexes_space || options_.max_depth) {
    refine_layers();
    const std::string reason = plan_.sizing.reason;
    plan_.sizing = size_search(puzzle_.model(), plan_.survey, &engine, plan_.ranks, settings_);
    plan_.sizing.reason = reason;
  }
  plan_.memory_bytes =
      plan_.sizing.fits ? plan_.budget.peak_bytes(plan_.sizing.used_bytes)
                        : plan_.sizing.used_bytes + static_cast<double>(plan_.budget.other_bytes);
  plan_.fits = fits(plan_.sizing);
  const bool fills_bound = sum_of(plan_.survey.layers) > 0.99 * plan_.survey.most_states;
  if (fills_bound && !plan_.survey.total)
    assume("The number of states is not known. These are the needs if every state is reached.");
  if (plan_.survey.total || options_.max_depth || fills_bound) {
    estimate_time();
    find_fewest_nodes();
  } else {
    assume("The number of states is not known, so the needs are a guess. Plan to a given depth.");
  }
  if (std::max<std::uint64_t>(plan_.ranks, plan_.fewest_ranks.value_or(0)) >
      static_cast<std::uint64_t>(engine.most_ranks_sized)) {
    assume(fmt::format("Past {} ranks, memory is scaled from that number.",
                       format_count(engine.most_ranks_sized)));
  }
  if (options_.max_depth) find_greatest_depth();
  return std::move(plan_);
}

}  // namespace

Plan make_plan(const Context& context, const Puzzle& puzzle, const Survey& survey,
               const SearchOptions& options, const Allocation& allocation) {
  return Planner(context, puzzle, survey, options, allocation).finish();
}

}  // namespace antipode
