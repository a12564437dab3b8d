#include "commands/positions/stage.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/state.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/variables.hpp"
#include "tables/stored_table.hpp"

namespace antipode::commands {
namespace {

bool is_goal_name(const std::string& argument) {
  return std::ranges::count(kGoalNames, argument) > 0;
}

// Of a plain board whose tiles may repeat. A list could be taken for one tall board, so its first
// line is tried too, and a board with one blank is preferred.
std::optional<Rectangle> size_with_tiles_alike(const PositionText& goal,
                                               const PositionText& positions) {
  std::vector<PositionText> texts{goal, positions};
  const Lines lines = split_lines(goal.text);
  if (!lines.all.empty() && is_among('/', lines.all[0].text))
    texts.insert(texts.begin(), {"", std::string(lines.all[0].text)});
  std::optional<Rectangle> size;
  for (const PositionText& text : texts) {
    if (text.text.empty()) continue;
    const ReadPosition first = read_positions(text, {.distinct = false})[0];
    if (!first.fault.empty()) continue;
    if (std::ranges::count(first.board.tiles, 0U) == 1) return first.board.size;
    if (!size) size = first.board.size;
  }
  return size;
}

std::size_t count_good(const std::vector<ReadPosition>& positions) {
  return std::ranges::count(positions, "", &ReadPosition::fault);
}

}  // namespace

Stage::Stage(const Query& query, const PositionText& positions, const Context& context)
    : size_(query.size), metric_(query.metric.value_or(Metric::kSingleTile)), table_(query.table) {
  if (table_) {
    use_table();
    return;
  }
  if (query.puzzle) use_puzzle(*query.puzzle, query.metric);
  if (puzzle_ && query.goals.empty()) use_own_goal();
  try {
    if (!query.goals.empty()) read_goals(query.goals, positions, context);
  } catch (const Error& error) {
    throw error.at("the goal");
  }
}

void Stage::use_puzzle(Definition definition, std::optional<Metric> metric) {
  if (size_) throw bad_input("give a size or a puzzle, not both");
  if (metric && !definition.rules->count_in(*metric) && metric == Metric::kMultiTile) {
    throw bad_input("the multi-tile metric is for boards, and {} is not one",
                    printable(definition.name));
  }
  has_start_ = definition.rules.as<Variables>() == nullptr || !definition.starts.empty();
  whole_ = puzzle_ = std::make_shared<Puzzle>(std::move(definition));
  measure_puzzle();
}

void Stage::use_own_goal() {
  const Definition& definition = puzzle_->definition();
  if (!puzzle_->model().has_goal()) {
    if (definition.starts.size() > 1) throw bad_input("the puzzle has several starts").hint("goal");
    if (!has_start_) throw bad_input("the puzzle has neither a start nor a goal").hint("goal");
    return set_goals(definition.starts);
  }
  const std::vector<Position> whole = definition.rules->whole_goals();
  if (!whole.empty()) return set_goals(whole);
  given_.push_back(
      std::make_shared<Goal>(Goal{"open", {*size_, definition.starts[0]}, 0, 1, true}));
}

Arrangement Stage::start() const {
  const std::vector<Position>& starts = whole_->definition().starts;
  if (starts.size() > 1 || !has_start_)
    throw bad_input("the puzzle has no single start: give a position");
  return {*size_, starts[0]};
}

void Stage::use_table() {
  puzzle_ = {table_, &table_->puzzle()};
  whole_ = {table_, &table_->whole_puzzle()};
  measure_puzzle();
  set_goals(puzzle_->definition().starts);
}

void Stage::measure_puzzle() {
  const Rules& rules = puzzle_->definition().rules;
  metric_ = rules->counted_in().value_or(metric_);
  size_ = rules->rectangle().value_or(Rectangle{rules->places(), 1});
}

void Stage::use_tokens_alike(const Definition& whole, Definition alike) {
  set_goals(alike.starts);
  alike.starts.resize(1);
  puzzle_ = std::make_shared<Puzzle>(std::move(alike));
  merger_.emplace(whole, puzzle_->definition());
}

void Stage::read_goals(const std::vector<std::string>& arguments, const PositionText& positions,
                       const Context& context) {
  if (arguments.size() == 1 && is_goal_name(arguments[0])) {
    goal_name_ = arguments[0];
    if (puzzle_) read_name(goal_name_);
    return;
  }
  std::vector<PositionText> texts;
  for (const std::string& argument : arguments) {
    if (is_goal_name(argument)) continue;
    if (!puzzle_ && !names_file(argument) &&
        argument.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) {
      throw bad_input("'{}' is not last, first, spiral, a position or a file", printable(argument));
    }
    texts.push_back(load_position_text(argument));
  }
  if (!size_ && !positions.text.empty()) {
    const std::vector<ReadPosition> all = read_as(nullptr, positions);
    const auto first = std::ranges::find(all, "", &ReadPosition::fault);
    if (first != all.end()) size_ = first->board.size;
  }
  std::vector<Goal> goals;
  auto text = texts.begin();
  for (const std::string& argument : arguments) {
    if (is_goal_name(argument)) {
      goals.push_back(read_name(argument));
      continue;
    }
    for (ReadPosition& found : read_as(puzzle_.get(), *text)) {
      if (!found.fault.empty()) {
        if (goals.empty() && texts.size() == arguments.size() &&
            read_alike(texts, positions, context))
          return;
        const Error fault = found.error(text->place(found.line));
        throw size_ || !found.possible_sizes.empty()
            ? fault
            : fault.hint("size", "{} if tiles are meant to be alike");
      }
      if (!found.note.empty()) context.note("the goal: " + found.note);
      if (size_ && *size_ != found.board.size) {
        throw bad_input("{}it is {}, but the first is {}", text->place(found.line),
                        found.board.size.name(), size_->name());
      }
      size_ = found.board.size;
      goals.push_back({"given", std::move(found.board)});
    }
    ++text;
  }
  set_goals(std::move(goals));
}

Goal Stage::read_name(const std::string& name) const {
  if (!size_) throw bad_input("'{}' does not say of which size", name).hint("size");
  if (name == "spiral" && puzzle_ && !puzzle_->definition().rules->rectangle())
    throw bad_input("a spiral needs a rectangle");
  Goal goal{name, named_goal(name, *size_).value()};
  if (puzzle_) puzzle_->state(goal.board.tiles);
  return goal;
}

// Returns whether the goals make some tokens alike.
bool Stage::read_alike(const std::vector<PositionText>& texts, const PositionText& positions,
                       const Context& context) {
  const std::optional<Rectangle> size = size_ ? size_ : size_with_tiles_alike(texts[0], positions);
  if (!size) return false;
  const Definition whole =
      puzzle_ ? puzzle_->definition()
              : Definition{size->name(), Board(size->columns, size->rows, false, {}, metric_)};
  std::optional<Definition> alike = with_tokens_alike(
      whole, texts, [&](const std::string& note) { context.note("the goal: " + note); });
  if (!alike) return false;
  size_ = size;
  use_tokens_alike(whole, std::move(*alike));
  return true;
}

void Stage::set_goals(std::vector<Goal> goals) {
  const std::size_t count = goals.size();
  for (Goal& goal : goals) {
    goal.index = given_.size();
    goal.among = count;
    given_.push_back(count == 1 ? goal_at(std::move(goal.board))
                                : std::make_shared<Goal>(std::move(goal)));
  }
}

void Stage::set_goals(const std::vector<Position>& positions) {
  std::vector<Goal> goals;
  goals.reserve(positions.size());
  for (const Position& tiles : positions) goals.push_back({"given", {size_.value(), tiles}});
  set_goals(std::move(goals));
}

std::shared_ptr<const Goal> Stage::goal(Rectangle size) {
  return given_.empty() ? goal_named(goal_name_, size) : given_[0];
}

std::shared_ptr<const Goal> Stage::goal_at(Arrangement board) {
  std::shared_ptr<const Goal>& made = other_goals_[{board.size.columns, board.tiles}];
  if (!made) made = std::make_shared<Goal>(Goal{"given", std::move(board)});
  return made;
}

std::shared_ptr<const Goal> Stage::goal_named(std::string_view name, Rectangle size) {
  std::shared_ptr<const Goal>& made = named_goals_[std::string(name) + size.name()];
  if (!made) made = std::make_shared<Goal>(Goal{std::string(name), *named_goal(name, size)});
  return made;
}

std::vector<ReadPosition> Stage::read_as(const Puzzle* puzzle, const PositionText& text) const {
  if (puzzle == nullptr) return read_positions(text, {.size = size_});
  std::vector<ReadPosition> found = read_states(text, puzzle->definition());
  for (ReadPosition& position : found) {
    position.board.size = *size_;
    if (position.goal) position.goal->size = *size_;
  }
  return found;
}

// Where tokens are alike the text is read twice, for the puzzle's tokens and for the goal's.
std::vector<Stage::Read> Stage::read(const PositionText& text) const {
  std::vector<ReadPosition> wholes;
  std::vector<ReadPosition> alike;
  try {
    if (whole_ != puzzle_) wholes = read_as(whole_.get(), text);
  } catch (const Error&) {
    wholes.clear();
  }
  try {
    alike = read_as(puzzle_.get(), text);
  } catch (const Error&) {
    if (wholes.empty()) throw;
  }
  if (wholes.size() != alike.size()) {  // they split the text differently, so keep the better one
    if (alike.empty() || count_good(wholes) > count_good(alike)) {
      alike = wholes;
    } else {
      wholes.clear();
    }
  }

  std::vector<Read> found;
  found.reserve(alike.size());
  for (std::size_t i = 0; i < alike.size(); ++i) {
    Read& one = found.emplace_back(Read{std::move(alike[i])});
    if (wholes.empty() || wholes[i].is_goal) continue;
    if (wholes[i].fault.empty()) {
      one = {wholes[i], wholes[i].board};
      try {
        one.board = merged(one.board, one.shift);
      } catch (const Error& error) {
        one.fault = error.what();
      }
    } else if (!one.fault.empty() && one.fault != wholes[i].fault) {
      one.fault = fmt::format("with the goal's tokens, {}; with the puzzle's own, {}", one.fault,
                              wholes[i].fault);
    }
  }
  return found;
}

Arrangement Stage::merged(const Arrangement& position, int shift) const {
  if (merger_) return {position.size, merger_->merged(position.tiles, shift)};
  State state;
  table_->read_state(position.tiles, state);
  return {position.size, puzzle_->position(state)};
}

solve::Replay Stage::replay(const Arrangement& position, bool whole, const solve::MoveText& moves,
                            const ApplyOptions& options) const {
  const Puzzle* puzzle = (whole ? whole_ : puzzle_).get();
  if (puzzle == nullptr || solve::plain_board(puzzle->definition()))
    return solve::replay_moves(position, moves, options.notation, metric_, options.undo);
  if (options.notation == solve::Notation::kBlank) {
    throw bad_input("the moves of {} are read by their names, and have no other notation",
                    printable(puzzle->definition().name));
  }
  return replays_.try_emplace(puzzle, *puzzle).first->second.replay(position, moves, options.undo);
}

bool names_file(const std::string& argument) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(argument, ignored);
}

}  // namespace antipode::commands
