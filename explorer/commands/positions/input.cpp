#include "commands/positions/input.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "process/relay.hpp"

namespace antipode::commands {
namespace {

bool is_named(const Query& query, const char* word) {
  return query.positions == word && !names_file(word);
}
bool is_at_goal(const Query& query) { return is_named(query, "solved"); }
bool is_at_start(const Query& query) { return is_named(query, "start") && query.puzzle; }

PositionText position_text(const Query& query) {
  return query.positions && !is_at_goal(query) && !is_at_start(query)
             ? load_position_text(*query.positions)
             : PositionText();
}

// Each line that is more than a comment, with its number.
std::vector<std::pair<std::size_t, solve::MoveText>> split_scrambles(solve::MoveText moves) {
  std::vector<std::pair<std::size_t, solve::MoveText>> scrambles;
  std::string_view rest = moves.text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const std::string_view bare = trimmed(line, " \t");
    if (!bare.empty() && !bare.starts_with('#') && !bare.starts_with("//"))
      scrambles.emplace_back(number, solve::MoveText{std::string(bare)});
  }
  if (scrambles.empty() && !moves.word) throw bad_input("the scramble has no moves");
  if (scrambles.size() < 2) scrambles.assign(1, {1, std::move(moves)});
  return scrambles;
}

}  // namespace

PositionInput::PositionInput(const Query& query, const Context& context)
    : context_(context), source_(position_text(query)), stage_(query, source_, context) {
  if ((query.scramble || is_at_goal(query)) && !stage_.size()) {
    throw bad_input("{} does not say of which puzzle", query.scramble ? "a scramble" : "'solved'")
        .hint("size")
        .hint("puzzle");
  }
  if ((query.scramble || is_at_goal(query)) && goal()->is_open)
    throw bad_input("the puzzle's goal leaves places open, and so is no position to begin with")
        .hint("goal");
  if (is_at_start(query)) {
    items_.push_back({{{.line = 1, .board = stage_.start()}}, goal()});
    if (puzzle() != stage_.whole_puzzle()) {
      items_[0].whole = items_[0].board;
      items_[0].board = stage_.merged(items_[0].board, 0);
    }
  } else if (query.scramble) {
    add_scrambles(*query.scramble);
  } else if (is_at_goal(query)) {
    items_.push_back({{{.line = 1, .board = goal()->board}}, goal()});
  } else if (query.positions) {
    for (Stage::Read& position : stage_.read(source_))
      find_goal(items_.emplace_back(Item{std::move(position)}),
                query.table || !query.goals.empty());
  }
}

void PositionInput::add_scrambles(const ApplyOptions& scramble) {
  const auto scrambles = split_scrambles(solve::load_moves(scramble.moves));
  source_.name = names_file(scramble.moves) ? printable(scramble.moves) : "the scrambles";
  for (const auto& [line, moves] : scrambles) {
    stop_if_asked(context_);
    Item& item = items_.emplace_back(Item{{{.line = line}}, goal()});
    try {
      item.board = stage_.replay(item.target->board, false, moves, scramble).end;
    } catch (const Error& error) {
      if (scrambles.size() == 1) throw error.at("the scramble");
      item.fault = error.what();
    }
  }
}

// A goal in the position's own JSON holds, unless the query has one.
void PositionInput::find_goal(Item& item, bool overruled) {
  if (!item.fault.empty()) return;
  const Rectangle size = item.board.size;
  const bool has_name = std::ranges::count(kGoalNames, item.goal_name) > 0;
  std::shared_ptr<const Goal> own = has_name ? stage_.goal_named(item.goal_name, size) : nullptr;
  if (item.goal && (!own || own->board != *item.goal)) own = stage_.goal_at(*item.goal);
  item.target = own && !overruled ? own : stage_.goal(size);
  if (item.is_goal) item.board = item.target->board;
  if (own && (own->board != item.target->board || item.target->among > 1)) {
    item.note += item.note.empty() ? "" : "; ";
    item.note += "the goal beside the position gives way to the one that was asked for";
  }
  if (item.target->board.size != size) {
    item.fault = fmt::format("the position is {}, but its goal is {}", size.name(),
                             item.target->board.size.name());
  }
}

std::shared_ptr<const Goal> PositionInput::goal() { return stage_.goal(stage_.size().value()); }

std::span<const std::shared_ptr<const Goal>> PositionInput::goals(const Item& item) const {
  if (item.target->among > 1) return stage_.given_goals();
  return {&item.target, 1};
}

std::optional<std::size_t> PositionInput::reachable_goal(const Item& item) const {
  for (const std::shared_ptr<const Goal>& goal : goals(item)) {
    if (solve::is_solvable(item.board, goal->board)) return goal->index;
  }
  return std::nullopt;
}

Solvability PositionInput::verdict(const Item& item) {
  const std::optional<std::size_t> goal = reachable_goal(item);
  const solve::Parities parities = solve::judge(item.board, goals(item)[goal.value_or(0)]->board);
  Solvability verdict{.solvable = parities.solvable, .parities = parities, .goal = goal};
  if (const auto& swap = parities.mending_swap) verdict.mending_swap = {swap->first, swap->second};
  for (std::size_t i = 0; i < kGoalNames.size(); ++i) {
    verdict.solvable_by_goal[i] =
        solve::is_solvable(item.board, stage_.goal_named(kGoalNames[i], item.board.size)->board);
  }
  return verdict;
}

void PositionInput::answer(const Item& item, const AnswerSink& sink, const Work& work) const {
  stop_if_asked(context_);
  Answer answer{item.line, item.index, items_.size() > 1, item.target, puzzle()};
  if (!item.note.empty()) note(item, item.note);
  try {
    if (!item.fault.empty()) {
      throw item.error(answer.one_of_many ? "" : source_.place(item.line));
    }
    answer.body = work(item);
    answer.goal = goals(item)[answer.goal_reached().value_or(0)];
    if (item.whole && std::holds_alternative<Applied>(answer.body))
      answer.puzzle = stage_.whole_puzzle();
  } catch (const Error& error) {
    if (error.code() != ExitCode::kBadInput || !answer.one_of_many) throw;
    answer.body = BadPosition{source_.place(item.line), error};
  }
  sink(answer);
}

void PositionInput::answer_all(const AnswerSink& sink, const Work& work) const {
  for (const Item& item : items_) answer(item, sink, work);
}

void PositionInput::note(const Item& item, const std::string& text) const {
  context_.note(source_.place(item.line) + text);
}

}  // namespace antipode::commands
