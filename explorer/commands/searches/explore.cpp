// The steps from a puzzle to its Result: survey it, size the search, run the levels, add the
// statistics, and store it all.
#include "commands/searches/explore.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "commands/searches/antipode_words.hpp"
#include "commands/searches/keep.hpp"
#include "commands/searches/kept_states.hpp"
#include "engine/spool.hpp"
#include "machine/resources.hpp"
#include "notation/config.hpp"
#include "plan/admission.hpp"
#include "plan/trial.hpp"
#include "puzzle/kinds/matrices.hpp"
#include "puzzle/kinds/variables.hpp"
#include "search/forecast.hpp"
#include "statistics/all_starts.hpp"
#include "statistics/statistics.hpp"

namespace antipode::commands {
namespace {

SearchOptions checked_options(const ExploreRequest& request) {
  SearchOptions options = request.search;
  options.keep_layer = request.save == DatasetKind::kGraph;
  if (request.save && !options.keep_layer) options.spool = std::make_shared<Spool>();
  require_consistent(options);
  if (request.all_starts && options.max_depth) {
    throw SharedError(bad_input("the distances between all pairs need complete searches")
                          .hint("max-depth", "leaving out {}"));
  }
  return options;
}

Puzzle checked_puzzle(const Definition& definition, const ExploreRequest& request,
                      const Cluster& cluster) {
  std::optional<Puzzle> puzzle;
  cluster.together([&] {
    if (definition.rules.as<Variables>() != nullptr && definition.starts.empty()) {
      throw bad_input("{} has no start, and {}", printable(definition.name),
                      definition.rules->goal().empty()
                          ? "no goal to start from"
                          : "its goal has too many states to start from")
          .hint("start");
    }
    const Model& model = puzzle.emplace(keep_tokens(definition, request.keep)).model();
    const SearchOptions& options = request.search;
    if (model.action() != nullptr && (options.statistics || options.samples > 0 || request.words))
      model.action()->reversed();  // refuses rules whose predecessors cannot be listed
    const auto* matrices = definition.rules.as<Matrices>();
    if (matrices != nullptr && matrices->ring.modulus() == 0 && model.permuting() == nullptr &&
        !options.max_depth) {
      throw bad_input("over the integers {} is infinite, or too large to be shown finite",
                      printable(definition.name))
          .hint("max-depth");
    }
  });
  return std::move(*puzzle);
}

Survey survey_with_progress(const Puzzle& puzzle, const SearchOptions& options,
                            const Context& context) {
  const auto report = [&](double steps, double limit) {
    context.progress({"the size of the group", "steps", steps, limit});
  };
  Survey survey = survey_puzzle(puzzle, options.max_depth, options.symmetry, report);
  context.end_progress();
  return survey;
}

// What is known of a search before it begins.
struct Preparation {
  Preparation(const Definition& definition, const ExploreRequest& request, const Context& context)
      : options(checked_options(request)),
        puzzle(checked_puzzle(definition, request, context.cluster)),
        survey(survey_with_progress(puzzle, options, context)),
        whole_puzzle(request.keep.empty() ? "" : to_toml(completed(definition))) {
    if (!survey.total && (request.save || options.samples > 0)) forecast_by_trial(context);
  }

  // Room is set aside for what is kept, and a few layers say little of how many states there are.
  void forecast_by_trial(const Context& context) {
    constexpr std::uint64_t kTrialBytes = 64 << 20;
    constexpr double kMostGrowth = 30;  // past the trial
    const Model& model = puzzle.model();
    if (!model.is_guarded() || make_budget(context, options).engine_bytes() < kTrialBytes) return;
    const EngineSettings settings{.memory_bytes = kTrialBytes, .max_depth = options.max_depth};
    const std::vector<double> known =
        try_sparse(context.cluster, model, settings, survey.symmetries).layers;
    survey.most_states = std::min(survey.most_states, kMostGrowth * sum_of(known));
    survey.layers = survey.forecast(known, options.max_depth);
  }

  SearchOptions options;
  Puzzle puzzle;
  Survey survey;
  std::string whole_puzzle;  // as in DatasetContext
};

// `search` may add data sets to the Output, which is null if no file is wanted.
Result search_and_store(const ExploreRequest& request, const Cluster& cluster,
                        const std::function<Result(Output*)>& search) {
  std::optional<Output> output;
  if (request.output) output.emplace(cluster, *request.output);
  Result result = search(output ? &*output : nullptr);
  result.run.peak_resident_bytes = cluster.max(peak_resident_bytes());
  try {
    if (output) result.file = output->finish(result);
  } catch (const SharedError& error) {
    result.shortfall = error;
  }
  return result;
}

// The engine has found the states on the way, and the Model's plain moves must lead along them.
void add_goal_word(const Model& model, Result& result) {
  const std::vector<State>& path = result.goal_path;
  if (path.empty()) return;
  const auto is_state = [&](const State& state) { return model.admits(state); };
  const bool has_ends = model.has_goal() && std::ranges::all_of(path, is_state) &&
                        std::ranges::count(model.starts(), path.front()) > 0 &&
                        model.action()->is_goal(path.back().tokens);
  for (std::size_t step = 1; has_ends && step < path.size(); ++step) {
    model.for_each_successor(path[step - 1], [&](std::uint32_t name, const State& next) {
      if (next == path[step] && result.goal_word.size() + 1 == step)
        result.goal_word.push_back(name);
    });
  }
  if (!has_ends || result.goal_word.size() + 1 != path.size())
    throw SharedError(
        failed_check("the way that was found to the goal is not one that the moves can take"));
}

void add_words(const Puzzle& puzzle, const Context& context, Result& result) {
  if (!result.complete())
    return context.note("The search is not complete, so it has no antipodes to find words for.");
  try {
    context.cluster.on_root(
        [&] { result.antipode_words = antipode_words(puzzle, result, context); });
  } catch (const SharedError& error) {  // the layers are still worth having
    if (error.code() == ExitCode::kNo) throw;
    result.shortfall = error;
  }
}

void add_all_starts(const Puzzle& puzzle, SearchOptions options, const Context& context,
                    Result& result) {
  options.statistics = false;
  options.samples = 0;
  options.uniform_samples = false;
  Context silent = context;
  silent.note = [](const std::string&) {};
  const SearchFrom search_from = [&](const Puzzle& other, std::size_t number, std::size_t all) {
    ExploreRequest further{options};
    if (!options.checkpoint.empty()) further.search.checkpoint /= fmt::format("start-{}", number);
    if (number <= 10 || number % 1000 == 0) {
      context.note(fmt::format("Searching from further start {} of {}.", number, all));
    }
    const Result found = explore(other.definition(), further, silent);
    if (!found.complete()) throw SharedError(*found.shortfall);
    return found.layer_sizes();
  };
  try {
    result.all_starts = all_pair_distances(puzzle, result, search_from);
  } catch (const SharedError& error) {  // the first search is still worth having
    if (error.code() != ExitCode::kNoResources) throw;
    result.shortfall = error.at("a search from a further start did not finish");
  }
}

Result search_puzzle(Preparation& job, const ExploreRequest& request, Output* output,
                     const Context& context) {
  const Cluster& cluster = context.cluster;
  KeptStates kept(context, job.puzzle, job.survey, request, cluster.size());
  kept.reserve(job.options);
  const auto choose = [&](const SearchSetup& setup) {
    Recipe recipe = admit(context, job.puzzle, job.survey, job.options, setup);
    kept.begin(context, setup, output, recipe, job.whole_puzzle);
    return recipe;
  };
  Result result = search(context, job.survey.subject, job.options, choose,
                         std::bind_front(&KeptStates::add_layer, &kept));
  add_goal_word(job.puzzle.model(), result);
  kept.finish(context, result);
  if (job.options.statistics) {
    const std::uint64_t held = std::min(context.resources().held_bytes, result.run.memory_bytes);
    cluster.on_root([&] {
      result.statistics = graph_statistics(job.puzzle, result, result.run.memory_bytes - held);
    });
  }
  return result;
}

}  // namespace

Result explore(const Definition& definition, const ExploreRequest& request,
               const Context& context) {
  const Cluster& cluster = context.cluster;
  Preparation job(definition, request, context);
  if (request.all_starts) cluster.together([&] { check_all_starts(job.puzzle); });
  ExploreRequest named = request;
  if (named.output) named.output->puzzle_name = output_name(job.puzzle.definition());
  return search_and_store(named, cluster, [&](Output* output) {
    Result result = search_puzzle(job, request, output, context);
    if (request.words) add_words(job.puzzle, context, result);
    if (request.all_starts && result.complete()) {
      add_all_starts(job.puzzle, request.search, context, result);
    }
    return result;
  });
}

Result explore(const Subject& subject, const Recipe& recipe, const ExploreRequest& request,
               const Context& context) {
  const SearchOptions options = checked_options(request);
  if (options.needs_device()) {
    throw SharedError(bad_input("a space that is defined in C++ is searched on the processor only")
                          .hint("device", "leaving out {}"));
  }
  return search_and_store(request, context.cluster, [&](Output*) {
    return search(context, subject, options, [&](const SearchSetup&) { return recipe; });
  });
}

Plan plan(const Definition& definition, const ExploreRequest& request, const Allocation& allocation,
          const Context& context) {
  const Cluster& cluster = context.cluster;
  Preparation job(definition, request, context);
  const KeptStates kept(context, job.puzzle, job.survey, request,
                        allocation.ranks.value_or(cluster.size()));
  kept.reserve(job.options);
  Plan planned = make_plan(context, job.puzzle, job.survey, job.options, allocation);
  for (const std::string& note : kept.notes()) planned.assumptions.push_back(note);
  if (job.options.statistics) {
    cluster.on_root([&] { planned.statistics = graph_statistics(job.puzzle); });
  }
  return planned;
}

}  // namespace antipode::commands
