// The front end for C++: turns ExploreOptions into a request, and the Result into an Exploration.
#include <algorithm>
#include <cstdio>

#include "antipode/antipode.hpp"
#include "base/error.hpp"
#include "commands/searches/options.hpp"
#include "engine/sparse/sparse.hpp"
#include "library/byte_space.hpp"
#include "process/signals.hpp"
#include "process/terminal.hpp"
#include "render/summary.hpp"

namespace antipode {
namespace {

// The options that are set win over those of `request`, which a config may have given.
commands::ExploreRequest with_options(commands::ExploreRequest request,
                                      const ExploreOptions& options) {
  SearchOptions& search = request.search;
  if (options.max_depth) search.max_depth = Depth{*options.max_depth};
  if (options.threads) search.threads = options.threads;
  if (options.memory) search.memory = options.memory;
  if (!options.scratch.empty()) search.scratch = options.scratch;
  if (!options.checkpoint.empty()) search.checkpoint = options.checkpoint;
  if (options.checkpoint_every) search.checkpoint_seconds = *options.checkpoint_every;
  if (options.time_limit) search.time_limit = options.time_limit;
  if (!options.device.empty()) search.device = options.device;
  if (options.device_memory) search.device_memory = options.device_memory;
  if (!options.output.empty()) request.output->path = options.output;
  request.output->force = options.force;
  if (!options.write_file) request.output.reset();
  return request;
}

// `search` returns the Result, `antipodes_of` the root's antipodes, and `add_path` adds the way to
// the goal.
template <class State>
Exploration<State> run_and_show(const commands::ExploreRequest& request, bool quiet,
                                const auto& search, const auto& antipodes_of,
                                const auto& add_path) {
  Context context = terminal_context(Cluster::world());
  const Cluster& cluster = context.cluster;
  if (quiet) {
    context.progress = [](const Progress&) {};
    context.note = [](const std::string&) {};
  }
  const StopSignals signals(request.search.keeps_files());
  const Result result = search(context);
  if (!quiet && cluster.is_root()) {
    std::fputs(result_text(result).c_str(), stdout);
    std::fflush(stdout);
  }
  if (result.shortfall) throw SharedError(*result.shortfall);

  std::vector<State> antipodes = antipodes_of(result);
  antipodes.resize(cluster.max(antipodes.size()));
  for (State& state : antipodes) {
    std::vector<std::uint64_t> entries(state.begin(), state.end());  // none but on the root
    entries.resize(cluster.max(entries.size()));
    cluster.sum(entries);
    state.assign(entries.begin(), entries.end());
  }
  Exploration<State> found{result.layer_sizes(), result.complete(), antipodes, result.file,
                           raw(cluster.rank())};
  if (!result.goal_depth) return found;
  found.goal_depth = raw(*result.goal_depth);
  cluster.together([&] { add_path(result, found); });
  return found;
}

// A state's bytes may have been padded with zeros.
void add_path_of_bytes(const detail::Expand& expand, const Result& result,
                       Exploration<std::string>& found) {
  const auto unpadded = [](std::string_view bytes) {
    return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  };
  for (const State& state : result.goal_path)
    found.goal_path.emplace_back(state.tokens.begin(), state.tokens.end());
  for (std::size_t step = 1; step < found.goal_path.size(); ++step) {
    std::uint32_t number = 0;
    expand(found.goal_path[step - 1], [&](std::string_view next) {
      if (found.goal_word.size() < step && unpadded(next) == unpadded(found.goal_path[step]))
        found.goal_word.push_back(number);
      ++number;
    });
    if (found.goal_word.size() < step)
      throw failed_check("a move on the way to the goal has no inverse, or is not made every time");
  }
}

// The moves cannot be written down, so the name stands for them.
Subject describe(const Cluster& cluster, const ByteSpace& space, const ExploreOptions& options) {
  Subject subject{.name = options.name,
                  .kind = "custom",
                  .undirected = options.undirected,
                  .has_goal = space.traits().has_goal};
  subject.definition = fmt::format(
      "A space defined in C++\nname: {}\nundirected: {}\nstarts: {}, checksum {:016x}\n",
      options.name, options.undirected, space.starts().size(), space.starts_checksum());
  if (subject.has_goal) subject.definition += "with a goal\n";
  if (cluster.any(cluster.broadcast(subject.definition) != subject.definition)) {
    throw SharedError(bad_input("the starts and the options must be the same on every rank"));
  }
  return subject;
}

}  // namespace

Exploration<Position> explore(const std::string& puzzle, const ExploreOptions& options) {
  commands::Arguments arguments({});
  arguments.offer("PUZZLE", {puzzle}, "puzzle");
  const commands::Searches asked = commands::read_searches(Cluster::world(), arguments).front();
  if (asked.members.size() != 1) throw SharedError(bad_input("give one puzzle, and not a range"));
  const commands::ExploreRequest request = with_options(asked.request, options);
  return run_and_show<Position>(
      request, options.quiet,
      [&](const Context& context) {
        return commands::explore(asked.members.front(), request, context);
      },
      [](const Result& result) { return result.antipodes; },
      [&](const Result& result, Exploration<Position>& found) {
        const Puzzle searched(asked.members.front());
        for (const State& state : result.goal_path)
          found.goal_path.push_back(searched.position(state));
        found.goal_word = result.goal_word;
      });
}

Exploration<std::string> detail::explore(const std::vector<std::string>& starts,
                                         const Expand& expand, const IsGoal& is_goal,
                                         const ExploreOptions& options) {
  constexpr std::size_t kMovesOfPlainSearch = 3000;
  const Cluster& cluster = Cluster::world();
  const commands::ExploreRequest request =
      with_options({.output = OutputRequest{.puzzle_name = options.name}}, options);
  std::unique_ptr<ByteSpace> space;
  Recipe recipe{
      .engine = "sparse", .reason = "the space is defined in C++", .may_run_out_of_memory = true};
  cluster.together([&] {
    if (starts.empty()) throw bad_input("a search needs at least one start");
    if (options.name.empty()) throw bad_input("the search needs a name");
    space = std::make_unique<ByteSpace>(starts, expand, is_goal, options.undirected);
    recipe.expected.first_layers =
        first_layers(starts, expand, kMovesOfPlainSearch, request.search.max_depth);
  });
  const Subject subject = describe(cluster, *space, options);
  recipe.make_engine = [&](const EngineSettings& settings) {
    return sparse::make_engine(std::move(space), cluster, settings);
  };
  return run_and_show<std::string>(
      request, options.quiet,
      [&](const Context& context) { return commands::explore(subject, recipe, request, context); },
      [](const Result& result) {
        std::vector<std::string> states;
        states.reserve(result.antipode_states.size());
        for (const State& state : result.antipode_states)
          states.emplace_back(state.tokens.begin(), state.tokens.end());
        std::ranges::sort(states);
        return states;
      },
      std::bind_front(add_path_of_bytes, std::cref(expand)));
}

int run_main(const std::function<void()>& body) {
  try {
    body();
    return raw(ExitCode::kDone);
  } catch (...) {
    return raw(report_error(std::current_exception(), [](std::string option, const std::string&) {
      std::ranges::replace(option, '-', '_');
      return "ExploreOptions::" + option;
    }));
  }
}

}  // namespace antipode
