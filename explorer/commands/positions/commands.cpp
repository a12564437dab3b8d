// check, solve, apply and scramble: the steps from their options to the typed calls.

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands/command.hpp"
#include "commands/positions/options.hpp"
#include "notation/source.hpp"
#include "render/answers.hpp"
#include "render/steps.hpp"
#include "store/staged_file.hpp"
#include "tables/stored_table.hpp"

namespace antipode::commands {
namespace {

// Words that the shell has parted are one text again.
std::string joined(std::span<const std::string> words) {
  for (const std::string& word : words) {
    std::error_code ignored;
    const bool file = word == "-" || (word.find('.') != std::string::npos &&
                                      std::filesystem::is_regular_file(word, ignored));
    if (file && words.size() > 1) {
      throw bad_input("'{}' must stand alone: give one file, or one text in quotes",
                      printable(word));
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

Query query_of(const Call& call, const PositionRequest& request) {
  Query query = request.query;
  if (!request.position.empty()) query.positions = joined(request.position);
  if (!request.puzzle) {
    call.arguments.refuse_any({"--closure", "--moves"}, "is for a permutation puzzle");
    return query;
  }
  PuzzleSource source = load_puzzle(*request.puzzle);
  if (source.range) throw bad_input("give one puzzle, not a range");
  query.puzzle = std::move(source.members[0]);
  request.moves.apply(call.arguments, *query.puzzle);
  return query;
}

// Null without --table. A result in memory comes with the call.
std::shared_ptr<const StoredTable> table_of(const Call& call, const PositionRequest& request) {
  if (!request.table) return nullptr;
  call.arguments.refuse_any(
      {"PUZZLE", "--puzzle", "--size", "--goal", "--metric", "--closure", "--moves"},
      "cannot be given with --table, which brings its puzzle and its goal");
  call.arguments.refuse_any(
      {"--method", "--tables", "--time-limit", "--cache", "--threads", "--memory"},
      "cannot be given with --table, which needs no search");
  return std::make_shared<StoredTable>(call.results.empty() ? *request.table : call.results[0]);
}

// That of --seed, or a fresh one, which is then told.
std::uint64_t seed_or_fresh(const Call& call, const PositionRequest& request) {
  if (request.seed) return *request.seed;
  std::random_device device;
  const std::uint64_t seed = std::uint64_t{device()} << 20 ^ device();
  call.warn(fmt::format("drawing with --seed {}", seed));
  return seed;
}

void run_check(const Call& call, const PositionRequest& request, const AnswerSink& answer) {
  if (request.position.empty()) throw bad_input("give a position");
  check(query_of(call, request), call.context, answer);
}

void run_compare(const Call& call, const PositionRequest& request, const AnswerSink& answer) {
  constexpr std::uint64_t kPositionsCompared = 100;
  const Arguments& arguments = call.arguments;
  arguments.refuse_any({"--method", "--time-limit", "--tables", "--steps", "--html", "--force",
                        "--scramble", "--all", "--max-words", "--table"},
                       "cannot be given with --compare");
  if (request.style.pace < 0.001)
    throw bad_input("{}: give at least 0.001 moves a second", arguments.origin("--pace"));
  CompareOptions options;
  if (!request.position.empty()) {
    arguments.refuse_any({"--count", "--seed", "--two-row-starts"},
                         "cannot be given with a POSITION");
  } else if (request.two_row_starts) {
    arguments.refuse_any({"--count", "--seed"}, "cannot be given with --two-row-starts");
  } else if (request.query.size) {
    options = {request.count.value_or(kPositionsCompared), seed_or_fresh(call, request)};
  }
  compare(query_of(call, request), options, call.context, answer);
}

void run_solve(const Call& call, const PositionRequest& request, const AnswerSink& answer) {
  const Arguments& arguments = call.arguments;
  if (request.style.steps && arguments.is_set("--json"))
    throw bad_input("--steps cannot be given with --json");
  if (request.compare) return run_compare(call, request, answer);
  arguments.refuse_any({"--count", "--seed", "--two-row-starts", "--pace"}, "is for --compare");
  if (!request.style.all_words) arguments.refuse_any({"--max-words"}, "is for --all");
  if (!request.position.empty()) {
    arguments.refuse_any({"--scramble"}, "cannot be given with a POSITION");
  }
  const std::shared_ptr<const StoredTable> table = table_of(call, request);
  Query query = query_of(call, request);
  query.table = table;
  if (request.position.empty() && !request.scramble) {
    if (!query.puzzle || query.puzzle->rules->goal().empty())
      throw bad_input("give a POSITION or --scramble");
    query.positions = "start";
  }
  const solve::Notation notation = request.style.notation;
  if (request.scramble) query.scramble = {*request.scramble, notation};
  if (query.puzzle && !solve::plain_board(*query.puzzle) && notation == solve::Notation::kBlank) {
    arguments.refuse_any({"--notation"}, "is for plain boards");
  }
  const std::optional<std::string>& page = request.page;
  if (request.force && !page) arguments.refuse_any({"--force"}, "is for --html");
  if (page) {
    require_ending(*page, {"html", "htm"}, "a web page");
    arguments.protect_inputs("--html");
    checked_destination(*page, request.force);
  }
  SolveOptions options = request.solve;
  options.display = page ? Display::kPage : request.style.steps ? Display::kSteps : Display::kMoves;
  options.blank_letters = notation == solve::Notation::kBlank;
  if (request.style.all_words) options.word_limit = request.word_limit;
  solve(query, options, call.context, [&](const Answer& found) {
    answer(found);
    const auto* solution = std::get_if<Solution>(&found.body);
    if (!page || solution == nullptr || solution->end != Solution::End::kSolved) return;
    const Path written = write_whole(*page, request.force, [&](const WriteText& write) {
      write(solution->steps ? solution_page(*solution, found.goal->board, notation)
                            : blocks_page(*solution, *found.puzzle));
    });
    if (written != *page)
      call.warn(fmt::format("{} was taken meanwhile; wrote {}", *page, written.string()));
  });
}

void run_apply(const Call& call, const PositionRequest& request, const AnswerSink& answer) {
  if (request.position.empty() || request.applied.empty())
    throw bad_input("give a position and moves");
  Query query = query_of(call, request);
  const std::vector<std::string>& words = request.applied;
  // In "1 2 3 0 R D", the numbers before the first letter are the rest of the position.
  const auto is_tiles = [](const std::string& word) {
    return word.find_first_not_of("0123456789/,") == std::string::npos;
  };
  auto moves = std::ranges::find_if_not(words, is_tiles);
  if (moves == words.end() || !is_tiles(query.positions.value())) moves = words.begin();
  for (auto tiles = words.begin(); tiles != moves; ++tiles) *query.positions += ' ' + *tiles;
  apply(query, {joined({moves, words.end()}), request.style.notation, request.undo}, call.context,
        answer);
}

void run_scramble(const Call& call, const PositionRequest& given, const AnswerSink& answer) {
  if (const auto table = table_of(call, given)) {
    return scramble(table, given.depth, given.count.value_or(1), seed_or_fresh(call, given),
                    call.context, answer);
  }
  call.arguments.refuse_any({"--depth"}, "is for --table");
  if (!given.puzzle) throw bad_input("give a PUZZLE or --table");
  PositionRequest request = given;
  // A board may be far larger here than a puzzle that is searched.
  if (request.puzzle.value().find_first_not_of("0123456789xX") == std::string::npos) {
    call.arguments.read({{"PUZZLE", value::of("", "", request.query.size, read_board_size)}});
    request.puzzle.reset();
  }
  const Query query = query_of(call, request);
  scramble(query, request.count.value_or(1), seed_or_fresh(call, request), call.context, answer);
}

template <auto kTable, auto kRun>
void run_and_reply(Call& call) {
  const PositionRequest request = read(call.arguments, kTable);
  call.context.note = call.warn;
  kRun(call, request, [&](const Answer& answer) {
    Reply reply{.text = [&] { return answer_text(answer, request.style); },
                .json = [&] { return answer_json(answer, request.style); },
                .code = answer.code(),
                .one_of_many = answer.one_of_many,
                .took_long = std::holds_alternative<Solution>(answer.body)};
    if (const auto* fault = std::get_if<BadPosition>(&answer.body))
      reply.fault = fault->error.at(fault->place.substr(0, fault->place.rfind(':')));
    call.reply(reply);
  });
}

}  // namespace

std::vector<Command> position_commands() {
  return {{.name = "check",
           .summary = "Say whether a position can be solved, and why",
           .examples = R"(  antipode check "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"
  antipode check 812043765 --goal spiral
  antipode check positions.txt --json
  antipode check "2 1 3 0" --puzzle ring.toml
)",
           .options = listed(check_options),
           .run = run_and_reply<check_options, run_check>},
          {.name = "solve",
           .summary = "Find a shortest solution, or solve by a hand method",
           .examples = R"(  antipode solve "15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"
  antipode solve positions.txt --goal first --json
  antipode scramble 5x5 | antipode solve - --time-limit 10
  antipode scramble 4x4 | antipode solve - --method fold --steps
  antipode solve "8 6 7/2 5 4/3 0 1" --html solution.html
  antipode solve "1 0 4 3 2" --puzzle lrx:5
  antipode solve --puzzle klotski --html klotski.html
  antipode solve --scramble "L X L L X" --puzzle lrx:5 --all
  antipode solve "8 6 7/2 5 4/3 0 1" --goal "1 2 3/9 9 9/9 9 0"       only the first row
  antipode solve "8 6 7/2 5 4/3 0 1" --table 3x3.h5
  antipode solve --compare --size 8x8 --count 1000 --seed 1 --pace 3
)",
           .options = listed(solve_options),
           .run = run_and_reply<solve_options, run_solve>},
          {.name = "apply",
           .summary = "Make moves on a position",
           .examples = R"(  antipode apply "1 2 3/4 5 6/7 8 0" "R2 D"
  antipode apply "1 2 3/4 5 6/7 8 0" "8 7 4"       the same, by the tiles slid
  antipode apply solved "L L X" --puzzle lrx:5
  antipode solve board.txt --json | antipode apply board.txt -
)",
           .options = listed(apply_options),
           .run = run_and_reply<apply_options, run_apply>},
          {.name = "scramble",
           .summary = "Draw positions evenly from those that can be solved",
           .examples = R"(  antipode scramble 4x4
  antipode scramble --table 3x3.h5 --depth 20
  antipode scramble pancake:12 | antipode solve - --puzzle pancake:12
  antipode scramble 4x4 --count 1000 --seed 1 | antipode solve - --json > labelled.jsonl
)",
           .options = listed(scramble_options),
           .run = run_and_reply<scramble_options, run_scramble>}};
}

}  // namespace antipode::commands
