// Method: the Manifest is the loop's whole state, so a fresh search and a resumed one differ only
// in how it begins. Before each level the ranks agree whether to save and whether to stop.

#include "search/search.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "device/device.hpp"
#include "engine/spool.hpp"
#include "search/checkpoint/checkpoint.hpp"
#include "search/checkpoint/scratch.hpp"
#include "search/level_progress.hpp"
#include "search/provenance.hpp"
#include "search/run_log.hpp"
#include "search/schedule.hpp"
#include "search/self_checks.hpp"
#include "search/uniform_sample.hpp"

namespace antipode {
namespace {

std::string layers_so_far(const std::vector<Layer>& layers) {
  std::string text = "Warning: no result is stored. The finished layers, from depth 0:";
  for (const Layer& layer : layers) text += fmt::format(" {}", layer.size);
  return text;
}

class LevelLoop {
 public:
  // Divides the machine, makes the scratch directories, and locks and reads the checkpoint.
  LevelLoop(const Context& context, Subject subject, const SearchOptions& options);
  Result run(const ChooseRecipe& choose_recipe, const OnLayer& observe);

 private:
  Depth depth() const { return Depth{static_cast<std::uint32_t>(state_.layers.size() - 1)}; }

  double all_seconds() const { return earlier_seconds_ + watch_.seconds(); }  // of all runs

  void search_from_state();
  bool leave_failed_device(const Error& error);
  void begin();
  void add_layer(Layer layer);
  Ending run_levels(SearchProgress& progress);
  std::optional<Level> advance(SearchProgress& progress);
  void save();
  [[noreturn]] void stop(const Schedule::Decision& decision);
  void wind_up();
  void fill_result();

  const Context& context_;
  const Cluster& cluster_;
  const SearchOptions& options_;
  Stopwatch watch_;
  Schedule schedule_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Scratch> scratch_;
  Budget budget_;
  EngineSettings settings_;
  Manifest state_;
  std::optional<Manifest> fallback_;  // where to go on if the device fails
  Result result_;

  Recipe recipe_;
  OnLayer observe_;
  std::optional<Error> no_room_;  // from observe_
  std::optional<SelfChecks> checks_;
  std::optional<RunLog> log_;
  std::optional<UniformSample> uniform_sample_;
  std::unique_ptr<Engine> engine_;
  double earlier_seconds_ = 0;
  bool unsaved_ = false;     // the engine holds work that the checkpoint lacks
  bool progressed_ = false;  // in this run
};

LevelLoop::LevelLoop(const Context& context, Subject subject, const SearchOptions& options)
    : context_(context), cluster_(context.cluster), options_(options), schedule_(context, options) {
  budget_ = make_budget(context_, options_);
  settings_ = engine_settings(budget_, options_, subject.space_size);
  result_.run = describe_run(cluster_, options_, budget_);
  state_ = {.name = subject.name,
            .kind = subject.kind,
            .definition = subject.definition,
            .statistics = options_.statistics,
            .samples = sampling_of(options_.samples, options_.uniform_samples),
            .seed = options_.seed};

  std::string identity = subject.definition;
  if (!options_.checkpoint.empty()) {
    checkpoint_.emplace(cluster_, options_.checkpoint, *context_.stop_asked);
    identity += std::filesystem::weakly_canonical(options_.checkpoint).string();
    if (auto earlier = checkpoint_->read()) {
      require_same_search(*earlier, subject, options_);
      state_ = std::move(*earlier);
      settings_.audit = state_.audit;
      earlier_seconds_ = state_.seconds;
      result_.run.resumed_from_depth = depth();
    }
    const Path earlier_scratch = checkpoint_->exchange_scratch(options_.scratch);
    sweep_scratch(cluster_, earlier_scratch, identity, true);
  }
  if (checkpoint_ && options_.spool)
    cluster_.together([&] { checkpoint_->adopt(*options_.spool, state_); });
  if (!options_.scratch.empty()) {
    sweep_scratch(cluster_, options_.scratch, identity, checkpoint_.has_value());
    cluster_.together([&] { scratch_.emplace(options_.scratch, identity); });
    settings_.scratch = scratch_->files();
  }
  result_.subject = std::move(subject);
}

Result LevelLoop::run(const ChooseRecipe& choose_recipe, const OnLayer& observe) {
  recipe_ = choose_recipe({budget_, settings_, state_.engine, state_.finished, state_.record});
  observe_ = observe;
  if (recipe_.make_on_processor) fallback_ = state_;
  try {
    try {
      search_from_state();
    } catch (const SharedError& error) {
      if (!leave_failed_device(error)) throw;
      search_from_state();
    }
  } catch (const Error& error) {
    if (checkpoint_) checkpoint_->explain(error);
    if (error.code() == ExitCode::kNoResources && progressed_)
      context_.note(layers_so_far(state_.layers));
    throw;
  }
  if (!state_.finished) wind_up();
  engine_.reset();
  fill_result();
  return std::move(result_);
}

void LevelLoop::search_from_state() {
  checks_.emplace(result_.subject, recipe_.expected);
  log_.emplace(context_, checkpoint_ ? &*checkpoint_ : nullptr, state_.layers.size());
  const bool is_fresh = state_.layers.empty();
  begin();
  if (state_.finished) return;
  SearchProgress progress(context_, result_.subject, recipe_, options_.max_depth,
                          static_cast<double>(checks_->states()));
  if (is_fresh) {
    progress.begin_level(state_.layers, static_cast<double>(checks_->states()));
    log_->add_layer(state_.layers.front().size, all_seconds());
  }
  result_.ending = run_levels(progress);
  log_->flush();
}

// The states on a device that has failed are lost, and its last layers are not to be trusted.
bool LevelLoop::leave_failed_device(const Error& error) {
  if (!recipe_.device || !cluster_.any(recipe_.device->has_failed())) return false;
  if (!fallback_) throw SharedError(error.hint("device=cpu"));
  engine_.reset();
  recipe_.device.reset();
  recipe_.make_engine = recipe_.make_on_processor;
  state_ = *std::exchange(fallback_, std::nullopt);
  if (options_.spool) options_.spool->drop_unsaved();
  unsaved_ = false;
  log_->flush();
  context_.note(fmt::format("Warning: {}. The search goes on with the processor, from {}.",
                            error.what(),
                            state_.layers.empty() ? "the start" : "its last checkpoint"));
  return true;
}

void LevelLoop::begin() {
  const bool resuming = !state_.layers.empty();
  if (resuming) {
    require_same_method(state_, recipe_, options_.checkpoint);
    checks_->follow(state_.layers);
    context_.note(state_.finished ? "The checkpoint holds the finished search."
                                  : fmt::format("Resuming from depth {}.", raw(depth())));
  } else {
    state_.engine = recipe_.engine;
    state_.encoding = recipe_.encoding;
    state_.symmetries = recipe_.symmetries;
    state_.audit = settings_.audit = settings_.audit || recipe_.may_run_out_of_memory;
  }
  if (checkpoint_) checkpoint_->prepare(state_);
  if (state_.finished) return;

  if (options_.uniform_samples) {
    // A search that is not audited was begun in order to find the whole space.
    uniform_sample_.emplace(options_.samples, options_.seed,
                            state_.audit ? std::nullopt : settings_.space_size);
    settings_.sample_chance = uniform_sample_->chance();
  }
  settings_.goal_found = !state_.goal_path.empty();
  engine_ = recipe_.make_engine(settings_);
  if (resuming) {
    checkpoint_->load(*engine_, state_);
  } else {
    state_.checksum_kind = engine_->checksum_kind();
    Layer first = engine_->start();
    first.seconds = watch_.seconds();
    add_layer(std::move(first));
  }
}

void LevelLoop::add_layer(Layer layer) {
  if (!layer.goal_path.empty()) state_.goal_path = std::exchange(layer.goal_path, {});
  state_.layers.push_back(std::move(layer));
  if (uniform_sample_) uniform_sample_->thin(state_.layers);
  state_.fruitless_runs = 0;
  unsaved_ = progressed_ = true;
  checks_->follow(state_.layers);
  if (observe_) no_room_ = observe_(state_.layers, *engine_);
}

Ending LevelLoop::run_levels(SearchProgress& progress) {
  for (double level_seconds = 0;;) {
    // With every state found, one more level shows that the search is complete.
    if (depth() == options_.max_depth && !checks_->all_predicted_states_found()) {
      return Ending::kMaxDepth;
    }
    if (no_room_ && !checks_->all_predicted_states_found()) {
      result_.shortfall = no_room_;
      return Ending::kOutOfMemory;
    }
    if (checkpoint_) {
      const std::uint64_t bytes =
          cluster_.sum(static_cast<std::uint64_t>(engine_->bytes_to_save()));
      schedule_.expect_save(static_cast<double>(bytes), state_.longest_save_seconds);
    }
    // A level that cannot be finished in time is not begun.
    const Schedule::Decision decision =
        schedule_.decide(level_seconds * last_growth(state_.layers));
    if (decision.stop()) stop(decision);
    if (decision.save) save();

    std::optional<Level> level;
    const Stopwatch watch;
    try {
      level = advance(progress);
    } catch (const OutOfMemory& error) {
      if (depth() == options_.max_depth) return Ending::kMaxDepth;
      result_.shortfall = error;
      return Ending::kOutOfMemory;
    }
    level_seconds = watch.seconds();
    if (!level) {
      if (engine_->kept_part_of_level()) {
        unsaved_ = progressed_ = true;
        state_.fruitless_runs = 0;
      }
      stop(schedule_.decide(0));
    }
    if (level->previous_arcs) state_.layers.back().arcs = std::move(level->previous_arcs);
    if (level->layer.size == 0) return Ending::kComplete;
    level->layer.seconds = level_seconds;
    add_layer(std::move(level->layer));
    log_->add_layer(state_.layers.back().size, all_seconds());
  }
}

std::optional<Level> LevelLoop::advance(SearchProgress& progress) {
  LevelHooks hooks;
  hooks.stop_requested = [this] { return schedule_.stop_requested(); };
  hooks.progress = [&](double fraction) {
    log_->level_progress(fraction);
    progress.report(fraction);
  };
  progress.begin_level(state_.layers, static_cast<double>(checks_->states()));
  return engine_->advance(hooks);
}

void LevelLoop::save() {
  if (!unsaved_) return;
  const Stopwatch watch;
  state_.seconds = all_seconds();
  const double bytes = checkpoint_->save(engine_.get(), options_.spool.get(), state_);
  unsaved_ = false;
  const double taken = watch.seconds();
  schedule_.saved(bytes, taken);
  log_->add_checkpoint(bytes, taken);
  state_.longest_save_seconds = std::max(state_.longest_save_seconds, taken);
  state_.layers.back().seconds += taken;
  state_.layers.back().costs.io_seconds += taken;
  if (fallback_) fallback_ = state_;
}

void LevelLoop::stop(const Schedule::Decision& decision) {
  const std::string cause =
      decision.signal != 0 ? "on " + signal_name(decision.signal) : "ahead of the time limit";
  log_->flush();
  if (!checkpoint_) {
    throw SharedError(
        stopped_by(decision.signal, fmt::format(" at depth {}, and nothing is kept", raw(depth())))
            .hint("checkpoint", "{} for a search that can be resumed"));
  }
  save();
  // SIGTERM and Ctrl-C come from someone who wants the run gone. SIGUSR1 may be Slurm's warning.
  if (!progressed_ && (decision.out_of_time || decision.signal == SIGUSR1)) {
    constexpr std::uint32_t kMostFruitlessRuns = 3;
    ++state_.fruitless_runs;
    checkpoint_->commit(state_);
    if (decision.out_of_time || state_.fruitless_runs >= kMostFruitlessRuns) {
      throw SharedError(no_resources(
          "stopped {} with no progress{}: depth {} takes longer than the {} that this run had. The "
          "checkpoint at depth {} is kept. Give the search more time, or more ranks",
          cause,
          decision.out_of_time ? "" : fmt::format(", {} times in a row", state_.fruitless_runs),
          raw(next(depth())), format_duration(watch_.seconds()), raw(depth())));
    }
  }
  throw SharedError(Error(
      ExitCode::kStopped,
      fmt::format("stopped {}, with a checkpoint at depth {} in {}. The same command resumes it",
                  cause, raw(depth()), options_.checkpoint.string())));
}

void LevelLoop::wind_up() {
  state_.antipodes = engine_->antipodes();
  state_.states_per_rank.assign(cluster_.size(), 0);
  state_.states_per_rank[raw(cluster_.rank())] = engine_->own_states();
  cluster_.sum(state_.states_per_rank);
  result_.checks = checks_->finish(state_.layers, state_.states_per_rank, result_.complete());
  try {
    if (checkpoint_ && result_.complete()) {
      engine_.reset();
      state_.finished = true;
      state_.record.clear();
      state_.seconds = all_seconds();
      if (options_.spool) {
        checkpoint_->save(nullptr, options_.spool.get(), state_);
      } else {
        checkpoint_->commit(state_);
      }
    } else if (checkpoint_) {
      save();
    }
  } catch (const SharedError& error) {  // the layers are still worth having
    result_.shortfall = result_.shortfall ? result_.shortfall->at(error.what()) : Error(error);
  }
}

void LevelLoop::fill_result() {
  if (result_.checks.empty()) {
    result_.checks = checks_->finish(state_.layers, state_.states_per_rank, true);
  }
  result_.run.engine = recipe_.engine;
  result_.run.engine_reason = recipe_.reason;
  if (recipe_.device) {
    result_.run.device = cluster_.broadcast(recipe_.device->info().id);
    result_.run.device_name = cluster_.broadcast(printable(recipe_.device->info().name, 200));
  }
  result_.run.symmetries = state_.symmetries;
  result_.checksum_kind = state_.checksum_kind;
  result_.layers = std::move(state_.layers);
  if (!result_.complete()) result_.layers.back().arcs.reset();  // only one engine knows them
  result_.states_per_rank = state_.states_per_rank;

  if (recipe_.position) {
    for (const State& state : state_.antipodes)
      result_.antipodes.push_back(recipe_.position(state));
    std::ranges::sort(result_.antipodes);
  }
  result_.antipode_states = std::move(state_.antipodes);
  result_.goal_path = std::move(state_.goal_path);
  if (!result_.goal_path.empty())
    result_.goal_depth = static_cast<Depth>(result_.goal_path.size() - 1);
  std::size_t samples = 0;
  for (const Layer& layer : result_.layers) samples += layer.samples.size();
  result_.samples.reserve(samples);
  std::vector<double> seconds;
  for (Layer& layer : result_.layers) {
    // Without a Model, control values are the engine's own and mean nothing to a reader.
    if (result_.subject.degrees.empty()) layer.by_control.clear();
    const Depth at{static_cast<std::uint32_t>(seconds.size() / 2)};
    for (const Sample& sample : std::exchange(layer.samples, {})) {
      if (recipe_.sampled_position) result_.samples.push_back(recipe_.sampled_position(sample, at));
    }
    seconds.insert(seconds.end(), {layer.seconds, layer.costs.io_seconds});
  }
  seconds.push_back(all_seconds());
  cluster_.mean(seconds);
  for (std::size_t i = 0; i < result_.layers.size(); ++i) {
    result_.layers[i].seconds = seconds[2 * i];
    result_.layers[i].costs.io_seconds = seconds[2 * i + 1];
  }
  result_.seconds = seconds.back();
}

}  // namespace

Result search(const Context& context, Subject subject, const SearchOptions& options,
              const ChooseRecipe& choose_recipe, const OnLayer& observe) {
  return LevelLoop(context, std::move(subject), options).run(choose_recipe, observe);
}

}  // namespace antipode
