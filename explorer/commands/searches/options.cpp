#include "commands/searches/options.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "commands/command.hpp"
#include "notation/config.hpp"
#include "notation/source.hpp"
#include "notation/state.hpp"
#include "puzzle/closure.hpp"
#include "puzzle/kinds/board.hpp"

namespace antipode::commands {
namespace {

constexpr std::uint64_t kMaxSamples = 1'000'000;

// Other ranks may not see the file, and only the root has a standard input.
std::string from_root(const Cluster& cluster, const std::function<std::string()>& read) {
  std::string text;
  cluster.on_root([&] { text = read(); });
  return cluster.broadcast(std::move(text));
}

void offer_run_table(Arguments& arguments, const std::vector<RunOption>& table) {
  const Options options = listed(explore_options);
  std::vector<std::string> keys;
  std::vector<const Option*> by_key;
  for (const Option& option : options) {
    if (option.is_positional() || option.names == "--force") continue;
    keys.push_back(option.name().substr(2));
    by_key.push_back(&option);
  }
  const bool has_start = arguments.has("--start") || arguments.has("--blank");
  for (const RunOption& entry : table) {
    const std::string origin = entry.origin + ": " + entry.key;
    if (entry.key == "force") throw bad_input("{} may be given only on the command line", origin);
    const auto key = std::ranges::find(keys, entry.key);
    if (key == keys.end()) {
      throw bad_input("{}: {}", entry.origin, unknown_key_message(entry.key, "run", keys));
    }
    const Option& option = *by_key[key - keys.begin()];
    if (entry.values.empty() || (entry.values.size() > 1 && !option.value.repeated)) {
      throw bad_input("{} takes one value", origin);
    }
    if (has_start && (entry.key == "start" || entry.key == "blank")) continue;
    arguments.offer("--" + entry.key, entry.values, origin);
  }
}

void apply_metric(const Arguments& arguments, Metric metric, Definition& definition) {
  if (definition.rules->count_in(metric)) return;
  if (metric == Metric::kSingleTile && definition.rules->has_blank()) return;
  throw bad_input("{} is for boards, and {} is not one", arguments.origin("--metric"),
                  printable(definition.name));
}

// The tiles keep their order.
void apply_blank(const Arguments& arguments, const std::string& text, Definition& definition) {
  const std::string origin = arguments.origin("--blank");
  const auto* board = definition.rules.as<Board>();
  if (board == nullptr) {
    throw bad_input("{} is for boards, and {} is not one", origin, printable(definition.name))
        .hint("start");
  }
  std::string cell = text;
  std::erase(cell, ' ');
  const std::size_t comma = std::min(cell.find(','), cell.size());
  const std::uint64_t row = parse_count(cell.substr(0, comma)).value_or(0);
  const std::uint64_t column = parse_count(cell.erase(0, comma + 1)).value_or(0);
  if (row < 1 || row > board->rows || column < 1 || column > board->columns) {
    throw bad_input("{}: '{}' is not ROW,COLUMN with a row from 1 to {} and a column from 1 to {}",
                    origin, printable(text), board->rows, board->columns);
  }
  const std::size_t place = board->places_of_cells()[(row - 1) * board->columns + column - 1];
  if (place == kHole) throw bad_input("{}: there is a hole at {},{}", origin, row, column);
  if (definition.starts.empty()) definition.starts = {first_start(definition)};
  const Position before = definition.starts.front();
  Position& start = definition.starts.front();
  if (definition.starts.size() > 1 || std::erase(start, 0U) != 1) {
    throw bad_input("{} is for a puzzle with one start and one blank", origin).hint("start");
  }
  start.insert(start.begin() + static_cast<std::ptrdiff_t>(place), 0);
  definition.other_start = definition.other_start || start != before;
}

void apply_starts(const Arguments& arguments, const std::vector<PositionText>& texts,
                  Definition& definition, std::vector<std::string>& notes) {
  if (texts.empty()) return;
  const std::string origin = arguments.origin("--start");
  if (arguments.has("--blank"))
    throw bad_input("{} and {} cannot both be given", origin, arguments.origin("--blank"));
  try {
    notes = set_starts(definition, texts);
  } catch (const Error& error) {
    throw error.at(origin);
  }
}

void settle_search_options(const Arguments& arguments, ExploreRequest& request) {
  SearchOptions& options = request.search;
  options.command = arguments.words();
  options.uniform_samples = arguments.has("--sample-uniform");
  if (options.uniform_samples)
    arguments.refuse_any({"--sample"},
                         "and " + arguments.origin("--sample-uniform") + " cannot both be given");
  if (options.memory == 0U) {
    throw bad_input("{}: give a size above 0, such as 2G", arguments.origin("--memory"));
  }
  for (const std::string name : {"--checkpoint-every", "--time-limit"}) {
    // A job has a time limit of its own, and a checkpoint unless it saves a graph.
    const bool for_job =
        arguments.has("--job") && (name == "--time-limit" || request.save != DatasetKind::kGraph);
    if (arguments.has(name) && options.checkpoint.empty() && !for_job) {
      throw bad_input("{} needs a checkpoint", arguments.origin(name)).hint("checkpoint");
    }
  }
}

Searches read_puzzle(const Cluster& cluster, Arguments arguments, std::size_t puzzle) {
  // The root finds out whether the argument names a file. If so, the others parse its bytes.
  const std::string argument = arguments.all("PUZZLE").at(puzzle);
  PuzzleSource source;
  const std::string config = from_root(cluster, [&] {
    std::string bytes;
    source =
        load_puzzle(argument, [&](const Path& path) { return bytes = read_config_bytes(path); });
    return bytes;
  });
  Searches searches;
  cluster.together([&] {
    if (!cluster.is_root()) {
      source = config.empty() ? load_puzzle(argument) : parse_config(config, argument);
    }
    offer_run_table(arguments, source.run);
    arguments.protect_inputs("--output");
    arguments.read(explore_options(searches));
    settle_search_options(arguments, searches.request);
  });

  std::vector<PositionText> starts;
  for (const std::string& start : searches.starts) {
    PositionText loaded;
    loaded.text = from_root(cluster, [&] { return (loaded = load_position_text(start)).text; });
    loaded.name = cluster.broadcast(loaded.name);
    starts.push_back(std::move(loaded));
  }
  cluster.together([&] {
    for (Definition& definition : source.members) {
      if (searches.metric) apply_metric(arguments, *searches.metric, definition);
      searches.moves.apply(arguments, definition);
      apply_starts(arguments, starts, definition, searches.notes);
      if (searches.blank) apply_blank(arguments, *searches.blank, definition);
    }
  });
  searches.members = std::move(source.members);
  searches.range = source.range || searches.puzzles.size() > 1;
  return searches;
}

}  // namespace

Options explore_options(Searches& asked) {
  using namespace value;
  ExploreRequest& request = asked.request;
  SearchOptions& search = request.search;
  return Options{
             {"PUZZLE", texts("TEXT", asked.puzzles),
              "WxH (columns by rows), a member or range of 'antipode families' such as lrx:4..12, "
              "generators such as \"[(1,2,3), (1,2)]\", or a TOML, GAP, Magma, ksolve, KPuzzle or "
              "PSVN file. "
              "May be "
              "repeated",
              true},
             metric_option(asked.metric)} +
         asked.moves.table() +
         Options{
             {"--blank", text("R,C", asked.blank, "str | tuple[int, int]"),
              "Start with the blank in this row and column, counted from 1; by default in the last "
              "cell"},
             {"--start", texts("POSITION", asked.starts, "PositionLike"),
              "Start here: text, a file, or - for stdin. May be repeated"},
             {"--max-depth", count("D", search.max_depth, 0, kDepthLimit), "Stop after this depth"},
             {"--engine", choice(search.engine, kEngineNames),
              "By default, the one that suits the search"},
             {"--symmetry",
              choice_of(Names{"auto", "off"},
                        [&](std::size_t index) { search.symmetry = index == 0; }),
              "By default, store one state for each orbit of symmetries where that pays"},
             {"--threads", count("N", search.threads, 1, kMaxThreads),
              "For each rank; by default, its share of the cores"},
             {"--memory", size(search.memory),
              "The most for each rank, such as 512M or 2G; by default, its share"},
             {"--device", text("auto|cpu|gpu|cuda|opencl|ID", search.device),
              "Where the dense engine runs; by default on a GPU if that is quicker. See 'antipode "
              "devices'"},
             {"--device-memory", size(search.device_memory),
              "The most that each rank takes of its device; by default, all"},
             {"--scratch", path("DIR", search.scratch),
              "Go through this directory if the search is larger than the memory"},
             {"--checkpoint", path("DIR", search.checkpoint),
              "Keep a checkpoint here, and resume from it"},
             {"--checkpoint-every", number("SECONDS", search.checkpoint_seconds),
              "The time between checkpoints; 1800 by default"},
             {"--checkpoint-disk", rate(search.checkpoint_rate),
              "What all nodes together can write there in a second, such as 12G"},
             {"--time-limit", number("SECONDS", search.time_limit),
              "Stop with a checkpoint before this time is up"},
             {"--statistics", flag(search.statistics),
              "Also find the graph's invariants: edges, degrees, girth and others"},
             {"--words", flag(request.words), "Also find a shortest word for each antipode"},
             {"--all-starts", flag(request.all_starts),
              "Also find the diameter, the radius and the Wiener index"},
             {"--save", choice(request.save, kDatasetNames),
              "table: every state's distance, to look up; distances: that, and an array for other "
              "programs; graph: every state and arc"},
             {"--keep", texts("1,2,...", request.keep, "str | Sequence[int | str]"),
              "Tell only these tokens apart, as in a pattern database. A blank stays a blank"},
             {"--sample", count("K", search.samples, 1, kMaxSamples),
              "Store K states drawn evenly from each layer"},
             {"--sample-uniform", count("N", search.samples, 1, kMaxSamples),
              "Store N different states drawn evenly from all that are visited"},
             {"--seed", count("S", search.seed), "For the samples; 0 by default"},
             {"-o,--output", path("FILE.h5", request.output->path),
              "The result file; by default, a free name made from the puzzle's"},
             {"--force", flag(request.output->force), "Replace the file named with -o"},
             {"--quiet", flag(asked.quiet), "Print only warnings and errors on stderr"},
             {"--json", flag(asked.json), "Print one JSON object for each puzzle, on one line"},
         };
}

std::vector<Searches> read_searches(const Cluster& cluster, const Arguments& arguments) {
  std::vector<Searches> all;
  std::set<std::string> stems;
  for (std::size_t puzzle = 0; puzzle < arguments.all("PUZZLE").size(); ++puzzle) {
    for (const Definition& member :
         all.emplace_back(read_puzzle(cluster, arguments, puzzle)).members) {
      const std::string stem = file_stem(output_name(member));
      if (stems.insert(stem).second ||
          !(arguments.has("--output") || arguments.has("--checkpoint")))
        continue;
      throw SharedError(bad_input(
          "two puzzles would both keep their files as {}; search them one at a time", stem));
    }
  }
  return all;
}

}  // namespace antipode::commands
