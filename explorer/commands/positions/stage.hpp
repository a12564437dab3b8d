// The puzzle that a Query is about, and its goals: all that is needed to read a position.
#pragma once

#include <map>

#include "commands/positions/positions.hpp"
#include "notation/positions/alike.hpp"
#include "notation/positions/replay.hpp"

namespace antipode::commands {

using Goals = std::vector<std::shared_ptr<const Goal>>;

bool names_file(const std::string& argument);

class Stage {
 public:
  // A position, and the same with the puzzle's own tokens if a goal has made some of them alike.
  struct Read : ReadPosition {
    std::optional<Arrangement> whole;
  };

  // The positions may tell a plain board's size. Notes go to the context.
  Stage(const Query& query, const PositionText& positions, const Context& context);

  // It has the goals' tokens. A plain board has none, unless the query names it.
  const std::shared_ptr<const Puzzle>& puzzle() const { return puzzle_; }
  // As the query has it, whatever the goals.
  const std::shared_ptr<const Puzzle>& whole_puzzle() const { return whole_; }
  bool on_plain_board() const { return !puzzle_ || solve::plain_board(puzzle_->definition()); }
  const std::optional<Rectangle>& size() const { return size_; }
  Metric metric() const { return metric_; }

  Arrangement start() const;  // of the puzzle, which must have one

  // Those that were given as positions, or as several names.
  const Goals& given_goals() const { return given_; }
  // The query's first goal. The size counts only if it has just a name.
  std::shared_ptr<const Goal> goal(Rectangle size);
  // Equal goals are the same object.
  std::shared_ptr<const Goal> goal_at(Arrangement board);
  std::shared_ptr<const Goal> goal_named(std::string_view name, Rectangle size);

  std::vector<Read> read(const PositionText& text) const;
  // The position is whole, and `shift` is that of its ReadPosition.
  Arrangement merged(const Arrangement& position, int shift) const;
  solve::Replay replay(const Arrangement& position, bool whole, const solve::MoveText& moves,
                       const ApplyOptions& options) const;

 private:
  void use_puzzle(Definition definition, std::optional<Metric> metric);
  void use_own_goal();
  void use_table();
  void measure_puzzle();
  void use_tokens_alike(const Definition& whole, Definition alike);
  void read_goals(const std::vector<std::string>& arguments, const PositionText& positions,
                  const Context& context);
  Goal read_name(const std::string& name) const;
  std::vector<ReadPosition> read_as(const Puzzle* puzzle, const PositionText& text) const;
  bool read_alike(const std::vector<PositionText>& texts, const PositionText& positions,
                  const Context& context);
  void set_goals(std::vector<Goal> goals);
  void set_goals(const std::vector<Position>& positions);

  std::optional<Rectangle> size_;  // one row, for a puzzle that is not a rectangle
  Metric metric_;
  bool has_start_ = true;  // rules in PSVN need not
  std::shared_ptr<const Puzzle> puzzle_;
  std::shared_ptr<const Puzzle> whole_;
  // Where tokens are alike, one of these merges them.
  std::shared_ptr<const StoredTable> table_;
  std::optional<TokenMerger> merger_;
  std::string goal_name_ = "last";
  Goals given_;
  std::map<std::string, std::shared_ptr<const Goal>> named_goals_;  // by name and size
  std::map<std::pair<std::size_t, Position>, std::shared_ptr<const Goal>> other_goals_;
  mutable std::map<const Puzzle*, solve::WordReplay> replays_;  // made when first needed
};

}  // namespace antipode::commands
