// antipode explore: searches a puzzle, or each member of a range, and stores and prints the result.

#include <csignal>
#include <cstdio>

#include "base/error.hpp"
#include "cli/explore_dataset.hpp"
#include "cli/explore_request.hpp"
#include "cluster/signals.hpp"
#include "puzzle/config.hpp"
#include "search/directories.hpp"
#include "search/puzzle_search.hpp"
#include "statistics/all_starts.hpp"
#include "statistics/statistics.hpp"
#include "store/output.hpp"
#include "store/result_file.hpp"
#include "terminal/search_progress.hpp"
#include "terminal/summary.hpp"

namespace antipode::cli {
namespace {

constexpr const char* kExploreExamples =
    R"(  antipode explore 4x3                      all 239,500,800 states of the 4x3 board
  antipode explore 3x3 --metric mtm --blank 2,2 --statistics
  antipode explore 5x5 --max-depth 20 --json
  antipode explore lrx:4..10 -o results/    each member of a family
  antipode explore configs/4x3.toml -o 4x3.h5 --force
  antipode explore 7x2 --memory 2G --scratch /tmp --checkpoint 7x2.checkpoint
  mpirun -np 4 antipode explore 7x2 --threads 1
)";

// One puzzle of the request.
struct Member {
  const Definition& definition;
  SearchOptions options;
  OutputRequest output;
  bool stored = false;  // by an earlier run of the same command
};

std::string output_name(const Definition& definition) {
  const auto* board = std::get_if<Board>(&definition.rules);
  const bool multi_tile = board != nullptr && board->metric == Metric::kMultiTile;
  return definition.name + (multi_tile && !definition.name.ends_with("mtm") ? "-mtm" : "");
}

bool holds_result(const Path& file, const Request& request, const Member& member) {
  try {
    const Result result = read_result(file);
    const SearchOptions& options = member.options;
    std::uint64_t samples = 0;
    for (const Layer& layer : result.layers)
      samples += std::min<std::uint64_t>(options.samples, layer.size);
    const char* other_engine = request.engine == EngineChoice::kDense    ? "sparse"
                               : request.engine == EngineChoice::kSparse ? "dense"
                                                                         : "";
    return result.run.engine != other_engine && result.samples.size() == samples &&
           result.run.seed == options.seed &&
           result.statistics_json.empty() != options.statistics &&
           result.all_starts_json.empty() != request.all_starts &&
           result.subject.definition == to_toml(Puzzle(member.definition).definition()) &&
           result.ending != Ending::kOutOfMemory &&
           result.run.max_depth == member.options.max_depth;
  } catch (const Error&) {
    return false;
  }
}

// In a range, -o names a directory or the files' common beginning, and each member has a checkpoint
// directory of its own.
Member make_member(const Cluster& cluster, const Request& request, const Definition& definition) {
  Member member{
      definition, request.search, {request.output, request.force, output_name(definition)}};
  if (!request.range) return member;
  const std::string stem = file_stem(member.output.puzzle_name);
  Path file = stem + ".h5";
  if (request.output && request.output->extension() == ".h5") {
    file = Path(*request.output).replace_extension().concat('-' + file.string());
  } else if (request.output) {
    file = *request.output / file;
  }
  if (request.output) member.output.path = file;
  if (!request.search.checkpoint.empty()) member.options.checkpoint /= stem;
  cluster.on_root([&] {
    if (request.output && request.output->extension() != ".h5") make_directory(*request.output);
    member.stored = !request.force && !request.search.checkpoint.empty() &&
                    std::filesystem::exists(member.options.checkpoint) &&
                    holds_result(file, request, member);
  });
  member.stored = cluster.any(member.stored);
  if (member.stored) member.output.path = file;
  return member;
}

void print_result(const Cluster& cluster, const Request& request, const Result& result,
                  const Path& file) {
  if (!cluster.is_root()) return;
  std::string text = request.json ? result_json(result, file) : result_text(result, file);
  if (request.range && !request.json) text += '\n';
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void add_all_starts(const Cluster& cluster, const Request& request, const Member& member,
                    const Puzzle& puzzle, Result& result) {
  const SearchFrom search_from = [&](const Puzzle& other, std::size_t number,
                                     std::size_t searches) {
    SearchOptions options = member.options;
    options.statistics = options.keep_layer = false;
    options.samples = 0;
    if (!options.checkpoint.empty()) options.checkpoint /= fmt::format("start-{}", number);
    SearchObserver observer = search_progress(cluster);
    if (observer.note && (number <= 10 || number % 1000 == 0)) {
      observer.note(fmt::format("Searching from further start {} of {}.", number, searches));
    }
    observer.note = nullptr;
    const Result found = search_puzzle(cluster, other, request.engine, options, observer);
    if (!found.complete()) throw SharedError(no_resources("{}", found.shortfall));
    return found.layer_sizes();
  };
  try {
    result.all_starts_json = all_starts_json(puzzle, result, search_from);
  } catch (const SharedError& error) {  // the first search is still worth having
    if (error.code() != ExitCode::kNoResources) throw;
    result.shortfall = std::string("--all-starts did not finish: ") + error.what();
  }
}

void explore_member(const Cluster& cluster, const Request& request, const Member& member) {
  if (member.stored) {
    const Path& file = *member.output.path;
    cluster.on_root([&] { print_result(cluster, request, read_result(file), file); });
    return;
  }
  std::optional<Puzzle> puzzle;
  cluster.together([&] {
    puzzle.emplace(member.definition);
    if (request.all_starts) check_all_starts(*puzzle);
  });
  Output output(cluster, member.output);

  SearchObserver observer = search_progress(cluster);
  SearchOptions options = member.options;
  const auto dataset = plan_save(request, *puzzle, cluster.size(), options);
  const std::string sample_note = plan_samples(*puzzle, options);
  if (observer.note && !sample_note.empty()) observer.note(sample_note);
  std::optional<Saver> saver;
  if (dataset) saver.emplace(cluster, *puzzle, *dataset, options, output, observer);
  Result result = search_puzzle(cluster, *puzzle, request.engine, options, observer);
  if (member.options.statistics) result.statistics_json = statistics_json(*puzzle, result);
  if (request.all_starts && result.complete())
    add_all_starts(cluster, request, member, *puzzle, result);

  Path file;
  try {
    if (saver) saver->finish();
    file = output.finish(result);
  } catch (const SharedError&) {
    print_result(cluster, request, result, {});
    throw;
  }
  print_result(cluster, request, result, file);
  if (!result.shortfall.empty()) throw SharedError(no_resources("{}", result.shortfall));
}

ExitCode explore(const Arguments& arguments) {
  const Cluster& cluster = Cluster::world();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  const Request request = read_request(cluster, arguments);
  // Held between searches too, and while the result is written.
  std::optional<StopSignals> signals;
  if (!request.search.checkpoint.empty()) signals.emplace();

  std::vector<Member> members;
  for (const Definition& definition : request.members) {
    const Member& member = members.emplace_back(make_member(cluster, request, definition));
    // Every file's place is tried before the first search.
    if (request.range && !member.stored) const Output trial(cluster, member.output);
  }
  for (const Member& member : members) explore_member(cluster, request, member);
  return ExitCode::kDone;
}

}  // namespace

Command explore_command() {
  return {"explore",        "Search a puzzle's states breadth-first, and count them by depth",
          kExploreExamples, explore_options(),
          explore,          true};
}

}  // namespace antipode::cli
