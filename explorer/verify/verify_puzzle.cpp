// Checks a Result against what is worked out anew from its definition: the Model, group theory, a
// plain search of the first layers, and the figures that others have published or
// this program has computed before.

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "group/reachability.hpp"
#include "search/survey.hpp"
#include "verify/known_sizes.hpp"
#include "verify/verify.hpp"

namespace antipode {
namespace {

Fault subject_fault(const Subject& stored, const Subject& defined) {
  if (stored.degrees != defined.degrees || stored.undirected != defined.undirected ||
      (stored.alternating && !defined.alternating) ||
      stored.distinct_tokens != defined.distinct_tokens || stored.has_goal != defined.has_goal) {
    return "the file's account of the moves is not what its definition gives";
  }
  return std::nullopt;
}

void check_first_layers(const Result& result, const Model& model, Verification& verification) {
  constexpr std::size_t kMostMoves = 200'000;
  NamedSizes plain{first_layers(model, kMostMoves, std::nullopt), false, "by a plain search"};
  plain.complete = plain.sizes.back() == 0;
  if (plain.complete) plain.sizes.pop_back();
  verification.add("first layers",
                   first_difference({result.layer_sizes(), result.complete(), "here"}, plain),
                   fmt::format("depths 0 to {} equal those of a plain search",
                               std::min(plain.sizes.size(), result.layers.size()) - 1));
}

void check_total(const Result& result, const std::optional<BigCount>& space,
                 Verification& verification) {
  if (!space) {
    verification.notes.emplace_back(
        "the total was not checked: theory does not give this space's size");
    return;
  }
  const BigCount found = result.states();
  const bool fits = result.complete() ? found == *space : !(*space < found);
  const bool recorded = result.subject.space_size.value_or(*space) == *space;
  std::string detail = fmt::format("{} states found, of {} reachable", format_count(found),
                                   format_count(*space, kMostDigitsShown));
  if (!recorded) detail += "; the file says " + format_count(*result.subject.space_size);
  verification.checks.push_back({"total", fits && recorded, detail});
}

void check_totals_by_control(const Result& result, const std::vector<BigCount>& expected,
                             Verification& verification) {
  Fault fault;
  for (std::size_t control = 0; control < expected.size() && !fault; ++control) {
    std::uint64_t found = 0;
    for (const Layer& layer : result.layers) {
      if (control < layer.by_control.size()) found += layer.by_control[control];
    }
    if (expected[control] != found) {
      fault = fmt::format("column {} of counts_by_control has {} states, not {}", control,
                          format_count(found), format_count(expected[control]));
    }
  }
  verification.add("totals by blank cell", fault, "each is what group theory gives");
}

Fault positions_fault(const Result& result, const Puzzle& puzzle,
                      const Reachability& reachability) {
  const auto& antipodes = result.antipodes;
  if (antipodes.size() > result.layers.back().size ||
      std::set(antipodes.begin(), antipodes.end()).size() != antipodes.size()) {
    return "the deepest states are repeated, or more than their layer holds";
  }
  const auto fault_of = [&](const Position& position, std::size_t depth) -> Fault {
    const State state = puzzle.state(position);
    const auto& counts = result.layers[depth].by_control;
    if (puzzle.model().is_guarded()) return std::nullopt;
    if (raw(state.control) < counts.size() && counts[raw(state.control)] > 0) return std::nullopt;
    return fmt::format("a state at depth {} has its blank where none was counted", depth);
  };
  const auto& starts = puzzle.model().starts();
  // With repeated tokens, tracing one state to the start can take a fifth of a second.
  const std::size_t most_traced = puzzle.model().distinct_tokens() ? antipodes.size() : 5;
  std::size_t traced = 0;
  for (const Position& position : antipodes) {
    if (Fault fault = fault_of(position, result.layers.size() - 1)) return fault;
    if (starts.size() > 1 || traced++ >= most_traced) continue;
    if (reachability.connected(starts[0], puzzle.state(position)) == false) {
      return "one of the deepest states cannot be reached from the start";
    }
  }
  for (const SampledPosition& sample : result.samples) {
    if (Fault fault = fault_of(sample.position, raw(sample.depth))) return fault;
    if (sample.moves.empty() != (sample.depth == Depth{0})) {
      return fmt::format("a sample at depth {} has the wrong moves", raw(sample.depth));
    }
  }
  return std::nullopt;
}

// It shows that the goal is no further, and the search that it is no nearer.
void check_goal(const Result& result, const Model& model, Verification& verification) {
  std::set<State> states(model.starts().begin(), model.starts().end());
  for (const std::uint32_t name : result.goal_word) {
    for (const State& state : std::exchange(states, {})) {
      model.for_each_successor(state, [&](std::uint32_t made, const State& next) {
        if (made == name) states.insert(next);
      });
    }
  }
  const auto is_goal = [&](const State& state) {
    return model.has_goal() && model.action()->is_goal(state.tokens);
  };
  const bool holds =
      result.goal_word.size() == raw(*result.goal_depth) && std::ranges::any_of(states, is_goal);
  verification.add("goal", holds ? Fault() : "its word does not lead from a start to it",
                   fmt::format("its word of {} leads from a start to it",
                               counted(result.goal_word.size(), "move")));
}

// Adds a check of this name, and returns how many layers the row covers.
std::size_t check_known(const Result& result, const KnownSizes& row, const std::string& name,
                        const std::string& source, Verification& verification) {
  const std::size_t common = std::min(result.layers.size(), row.layer_sizes.size());
  const Fault fault = first_difference({result.layer_sizes(), result.complete(), "here"},
                                       {row.layer_sizes, row.complete, "were " + name});
  const std::string equal = fmt::format("depths 0 to {} equal those {}", common - 1, name);
  verification.checks.push_back(
      {name, !fault, fmt::format("{} for {}, {}", fault.value_or(equal), row.puzzle, source)});
  return common;
}

// The program's own earlier results are a check apart, and never pass for published ones.
void check_known_sizes(const Result& result, const Definition& definition,
                       Verification& verification) {
  std::size_t covered = 0;
  if (const KnownSizes* row = published_table().find(definition)) {
    covered = check_known(result, *row, "published", "by " + row->credit, verification);
    if (row->complete || covered == result.layers.size()) return;
    verification.notes.push_back(
        fmt::format("the layers from depth {} go past the published ones known here", covered));
  } else {
    verification.notes.emplace_back("no published layer sizes are known for this puzzle and start");
  }
  if (const KnownSizes* row = computed_table().find(definition)) {
    const std::string source = "by this program, and confirmed by " + row->credit;
    covered = check_known(result, *row, "computed before", source, verification);
  }
  if (covered > 0 && covered < result.layers.size()) {
    verification.notes.push_back(fmt::format(
        "to confirm the layers from depth {}, search again with the other engine or without "
        "symmetry, and verify both files together",
        covered));
  }
}

}  // namespace

void check_against_definition(const Result& result, Verification& verification) {
  const std::optional<Definition> definition = definition_of(result.subject);
  if (!definition) {
    if (result.subject.space_size) check_total(result, result.subject.space_size, verification);
    verification.notes.emplace_back(
        "the space was defined in C++, so its moves cannot be checked here");
    return;
  }
  const Puzzle puzzle(*definition);
  verification.add("definition", subject_fault(result.subject, subject_of(puzzle)),
                   "it gives the moves that the file describes");
  check_first_layers(result, puzzle.model(), verification);
  const Reachability reachability(puzzle.model(), effort_after(puzzle.model(), result));
  check_total(result, reachability.space_size(), verification);
  if (result.complete() && puzzle.model().controls() > 1) {
    if (const auto expected = reachability.size_by_control()) {
      check_totals_by_control(result, *expected, verification);
    }
  }
  verification.add(
      "positions", positions_fault(result, puzzle, reachability),
      fmt::format("{} deepest states and {} samples belong to the puzzle",
                  format_count(result.antipodes.size()), format_count(result.samples.size())));
  if (result.goal_depth) check_goal(result, puzzle.model(), verification);
  check_known_sizes(result, *definition, verification);
}

}  // namespace antipode
