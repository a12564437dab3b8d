// check, apply and compare.

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "commands/positions/input.hpp"
#include "commands/solver_relay.hpp"
#include "notation/positions/replay.hpp"
#include "puzzle/kinds/generators.hpp"

namespace antipode::commands {
namespace {

using Item = PositionInput::Item;

constexpr std::size_t kMostSwapsTried = 2000;
constexpr double kMostSecondsToDecide = 30;

// Asks a puzzle's group, and searches only where that would take long to answer.
class GroupJudge {
 public:
  GroupJudge(const Puzzle& puzzle, const Context& context)
      : puzzle_(puzzle), context_(context), reachability_(puzzle.model()) {}

  Solvability judge(const Item& item, std::span<const std::shared_ptr<const Goal>> goals,
                    bool in_full) const {
    const State position = puzzle_.state(item.board.tiles);
    if (goals[0]->is_open) return {.solvable = search(position, std::nullopt)};
    Solvability verdict{.group = reachability_.group()};
    std::vector<State> states;
    bool undecided = false;
    for (std::size_t i = 0; i < goals.size() && !verdict.goal; ++i) {
      states.push_back(puzzle_.state(goals[i]->board.tiles));
      const std::optional<bool> connected = reachability_.connected(states.back(), position);
      if (connected ? *connected : search(position, states.back())) verdict.goal = i;
      undecided = undecided || !connected;
    }
    verdict.solvable = verdict.goal.has_value();
    if (!verdict.solvable && !undecided)
      verdict.mending_swap = mending_swap(item.board.tiles, states[0]);
    if (in_full) verdict.components = reachability_.components();
    return verdict;
  }

 private:
  // Without a goal, for the puzzle's own.
  bool search(const State& position, const std::optional<State>& goal) const {
    SolverRelay relay(context_, context_.resources());
    relay.options.seconds_each = kMostSecondsToDecide;
    solve::WordResult found;
    relay.run([&] {
      found = goal ? solve::WordSolver(puzzle_.model(), {*goal}, relay.options).solve(position)
                   : solve::nearest_goals(puzzle_.model(), position, relay.options).search;
    });
    found.solvable = found.solvable || found.end == solve::WordResult::End::kSolved;
    if (found.solvable || found.end == solve::WordResult::End::kUnsolvable) return found.solvable;
    throw no_resources(
        "neither the group of {} nor a search of {} can tell; any solution has at least {}",
        printable(puzzle_.definition().name), format_duration(found.seconds),
        counted(found.lower_bound, "move"));
  }

  // Two tokens, neither a blank nor a sticker of a piece, or none if none is found soon. With
  // repeated tokens, naming two would not say which they are.
  Position mending_swap(Position position, const State& goal) const {
    const Rules& rules = puzzle_.definition().rules;
    const auto* generators = rules.as<Generators>();
    if (!puzzle_.model().distinct_tokens() || (generators && !generators->orbits.empty()))
      return {};
    std::size_t tried = 0;
    for (std::size_t a = 0; a < position.size(); ++a) {
      stop_if_asked(context_);
      for (std::size_t b = a + 1; b < position.size() && tried < kMostSwapsTried; ++b) {
        if (rules->has_blank() && (position[a] == 0 || position[b] == 0)) continue;
        ++tried;
        std::swap(position[a], position[b]);
        if (reachability_.connected(goal, puzzle_.state(position)) == true)
          return {position[b], position[a]};
        std::swap(position[a], position[b]);
      }
    }
    return {};
  }

  const Puzzle& puzzle_;
  const Context& context_;
  Reachability reachability_;
};

void check_hand_goal(const PositionInput& input) {
  if (input.puzzle() || input.stage().given_goals().size() > 1)
    throw bad_input("the hand methods take one goal, with each tile once");
}

}  // namespace

void check(const Query& query, const Context& context, const AnswerSink& answer) {
  PositionInput input(query, context);
  if (!input.puzzle())
    return input.answer_all(answer, [&](const Item& item) { return input.verdict(item); });
  const GroupJudge judge(*input.puzzle(), context);
  input.answer_all(answer, [&](const Item& item) {
    return judge.judge(item, input.goals(item), input.items().size() == 1);
  });
}

void apply(Query query, const ApplyOptions& options, const Context& context,
           const AnswerSink& answer) {
  const solve::MoveText moves = solve::load_moves(options.moves);
  if (query.goals.empty() && moves.goal) query.goals = {*moves.goal};
  if (!query.metric) query.metric = moves.metric;
  if (!query.size && !query.puzzle && query.positions == "solved") query.size = moves.size;
  const PositionInput input(query, context);
  const Stage& stage = input.stage();
  input.answer_all(answer, [&](const Item& item) {
    const solve::Replay replay =
        stage.replay(item.whole.value_or(item.board), item.whole.has_value(), moves, options);
    const Arrangement end = item.whole ? stage.merged(replay.end, item.shift) : replay.end;
    Applied applied{replay.end, replay.length};
    for (const auto& goal : input.goals(item)) {
      const bool is_there =
          goal->is_open
              ? input.puzzle()->model().action()->is_goal(input.puzzle()->state(end.tiles).tokens)
              : goal->board == end;
      if (!applied.goal && is_there) applied.goal = goal->index;
    }
    return applied;
  });
}

void compare(const Query& query, const CompareOptions& options, const Context& context,
             const AnswerSink& answer) {
  if (query.puzzle) throw bad_input("the hand methods are compared on plain boards").hint("size");
  Compared compared{.sums = {query.metric.value_or(Metric::kSingleTile)}};
  if (query.positions) {
    PositionInput input(query, context);
    check_hand_goal(input);
    return input.answer_all(answer, [&](const Item& item) -> Answer::Body {
      if (!solve::is_solvable(item.board, item.target->board)) return input.verdict(item);
      Compared one = compared;
      one.sums.add(item.board, item.target->board);
      return one;
    });
  }
  if (!query.size) throw bad_input("a comparison needs positions, or a size").hint("size");
  solve::check_hand_size(*query.size);
  PositionInput input(query, context);
  check_hand_goal(input);
  const auto goal = input.goal();
  const auto add = [&](const Arrangement& position) {
    stop_if_asked(context);
    compared.sums.add(position, goal->board);
  };
  solve::Scrambler scrambler(goal->board, options.seed);
  if (!options.count) solve::for_each_two_row_start(goal->board, add);
  while (compared.sums.positions < options.count) add(scrambler.next());
  compared.starts = options.count ? Compared::Starts::kRandom : Compared::Starts::kTwoRows;
  answer({.goal = goal, .body = compared});
}

}  // namespace antipode::commands
