#include "commands/positions/solving.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace antipode::commands {

Solving::Solving(const Query& query, const SolveOptions& options, const Context& context,
                 const AnswerSink& sink)
    : options_(options), sink_(sink), input_(query, context), relay_(context, context.resources()) {
  solve::SolverOptions& solver = relay_.options;
  solver.metric = input_.stage().metric();
  solver.tables = options.tables;
  solver.seconds_each = options.time_limit.value_or(solver.seconds_each);
  solver.threads = options.threads.value_or(solver.threads);
  solver.memory_bytes = options.memory_bytes.value_or(solver.memory_bytes);
  solver.cache = options.cache;
}

void Solving::run(const std::function<void()>& work) {
  relay_.run(work);
  answer_before(input_.items().data() + input_.items().size());
}

std::vector<State> Solving::goal_states(const Item& item) const {
  std::vector<State> states;
  for (const auto& goal : input_.goals(item))
    states.push_back(input_.puzzle()->state(goal->board.tiles));
  return states;
}

std::vector<State> Solving::checked_path(const Item& item, const solve::Word& word) const {
  const Puzzle& puzzle = *input_.puzzle();
  std::vector<State> path = solve::replay(puzzle.model(), puzzle.state(item.board.tiles), word);
  if (path.size() != word.size() + 1) throw failed_check("internal error: a move does not apply");
  return path;
}

void Solving::post_word(const Item& item, solve::WordResult found,
                        std::optional<solve::WordList> all) {
  Solution solution{std::move(found), item.board};
  if (solution.end != Solution::End::kSolved) return post_solution(item, std::move(solution));
  const Puzzle& puzzle = *input_.puzzle();
  if (all && !all->words.empty()) solution.word = all->words[0];
  const std::vector<State> path = checked_path(item, solution.word);
  const bool is_at_open_goal =
      item.target->is_open && puzzle.model().action()->is_goal(path.back().tokens);
  const std::vector<State> goals = is_at_open_goal ? std::vector{path.back()} : goal_states(item);
  const std::size_t goal = std::ranges::find(goals, path.back()) - goals.begin();
  if (goal == goals.size())
    throw failed_check("internal error: the moves found do not reach the goal");
  if (all && all->words.empty()) {
    all->words = {solution.word};
    all->goals = {goal};
  }
  for (std::size_t i = 1; options_.display != Display::kMoves && i < path.size(); ++i)
    solution.path.push_back(puzzle.position(path[i]));
  solution.length = solution.word.size();
  solution.optimal = true;
  solution.goal = goal;
  solution.all = std::move(all);
  post_solution(item, std::move(solution));
}

void Solving::post_slides(const Item& item, Method method, solve::NearestGoalSolver::Result found,
                          std::vector<solve::Phase> phases) {
  const Metric metric = input_.stage().metric();
  Solution solution{{.solvable = true,
                     .lower_bound = found.lower_bound,
                     .nodes = found.nodes,
                     .seconds = found.seconds,
                     .tables = found.tables},
                    item.board,
                    solve::count_moves(found.slides, metric),
                    found.optimal};
  if (method == Method::kOptimal) phases = {{"search", found.slides.size()}};
  Position tiles =
      solve::checked_tiles(item.board, found.slides, input_.goals(item)[found.goal]->board);
  solution.steps = {method, metric, std::move(found.slides), std::move(phases), std::move(tiles)};
  solution.goal = found.goal;
  solution.all = std::move(found.all);
  post_solution(item, std::move(solution));
}

void Solving::post_solution(const Item& item, Solution solution) {
  // A list of positions may come with their lengths.
  if (solution.optimal && item.length && item.length != solution.length) {
    relay_.post([this, &item, shortest = solution.length] {
      input_.note(item,
                  fmt::format("the length given is {}, not {}: is it for another goal or metric?",
                              *item.length, shortest));
    });
  }
  const std::size_t entries = (solution.steps ? solution.steps->tiles.size() : 0) +
                              (solution.all ? solution.all->words.size() * solution.length : 0);
  auto work = [solution = std::move(solution)](const Item&) mutable { return std::move(solution); };
  post_answer(item, std::move(work), entries * sizeof(std::uint32_t));
}

void Solving::post_fault(const Item& item, const Error& error) {
  post_answer(item, [error](const Item&) -> Answer::Body { throw Error(error); });
}

void Solving::post_all_before(const Item& item) {
  relay_.post([this, &item] { answer_before(&item); });
}

void Solving::post_answer(const Item& item, PositionInput::Work work, std::size_t bytes) {
  auto call = [this, &item, work = std::move(work)] {
    answer_before(&item);
    input_.answer(*next_++, sink_, work);
  };
  relay_.post(std::move(call), bytes);
}

// Answers the bad and the unsolvable positions that no solver was given.
void Solving::answer_before(const Item* end) {
  while (next_ != end) {
    input_.answer(*next_++, sink_, [&](const Item& item) {
      Solution none{{.end = Solution::End::kUnsolvable}, item.board};
      none.why_not = input_.verdict(item);
      return none;
    });
  }
}

}  // namespace antipode::commands
