// Refuses what does not go together, and hands the positions to the solver that suits them.

#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands/positions/solving.hpp"
#include "puzzle/kinds/blocks.hpp"

namespace antipode::commands {
namespace {

void check_options_fit(const SolveOptions& options, const PositionInput& input) {
  const bool by_hand = options.method > Method::kOptimal;
  if (options.display == Display::kPage && input.items().size() > 1)
    throw bad_input("a page plays one solution, but there are {} positions", input.items().size());
  if (by_hand && input.stage().given_goals().size() > 1)
    throw bad_input("a hand method takes one goal").hint("method=optimal");
  if (input.stage().on_plain_board()) return;
  const bool lacks_page = options.display == Display::kPage &&
                          input.puzzle()->definition().rules.as<Blocks>() == nullptr;
  const char* refused = by_hand                 ? "the hand methods are"
                        : options.tables        ? "a size of tables is"
                        : lacks_page            ? "a page is"
                        : options.blank_letters ? "the blank's notation is"
                                                : nullptr;
  if (refused == nullptr) return;
  const bool alike = input.puzzle() != input.stage().whole_puzzle();
  throw bad_input(
      "{} only for {}a whole rectangle with one blank and numbered tiles, which {}{} is not",
      refused, lacks_page && !by_hand && !options.tables ? "sliding blocks or " : "",
      printable(input.puzzle()->definition().name), alike ? " with tokens alike" : "");
}

}  // namespace

void solve_words(Solving& solving) {
  const Puzzle& puzzle = *solving.input().puzzle();
  const std::optional<std::size_t> limit = solving.options().word_limit;
  std::optional<solve::WordSolver> solver;
  const Goal* solver_goal = nullptr;
  for (const PositionInput::Item& item : solving.input().items()) {
    if (!item.fault.empty()) continue;
    const State start = puzzle.state(item.board.tiles);
    solve::NearestGoals nearest;
    if (item.target->is_open) {
      nearest = solve::nearest_goals(puzzle.model(), start, solving.solver_options());
      if (nearest.goals.empty()) {
        solving.post_word(item, std::move(nearest.search), {});
        continue;
      }
      solver.emplace(puzzle.model(), std::move(nearest.goals), solving.solver_options());
    } else if (solver_goal != item.target.get()) {
      solver.emplace(puzzle.model(), solving.goal_states(item), solving.solver_options());
    }
    solver_goal = item.target.get();
    solve::WordResult found = solver->solve(start);
    found.nodes += nearest.search.nodes;
    found.seconds += nearest.search.seconds;
    std::optional<solve::WordList> all;
    if (limit && found.end == solve::WordResult::End::kSolved)
      all = solver->list_words(start, *limit, found);
    solving.post_word(item, std::move(found), std::move(all));
  }
}

void solve(const Query& query, const SolveOptions& options, const Context& context,
           const AnswerSink& answer) {
  if (options.method > Method::kOptimal && (options.time_limit || options.tables))
    throw bad_input("a hand method takes no time limit and no tables").hint("method=optimal");
  if (options.method > Method::kOptimal && options.word_limit)
    throw bad_input("a hand method does not list the shortest words").hint("method=optimal");
  Solving solving(query, options, context, answer);
  check_options_fit(options, solving.input());
  solving.run([&] {
    if (query.table) return solve_by_table(solving, query.table);
    solving.input().stage().on_plain_board() ? solve_boards(solving) : solve_words(solving);
  });
}

}  // namespace antipode::commands
