// What check, solve, apply and scramble share: the positions given, their goal, and the handling of
// a bad line among good ones.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/json_line.hpp"
#include "puzzle/position_reader.hpp"
#include "solve/moves.hpp"

namespace antipode::cli {

Option position_option(bool required = true);
Option goal_option();
Option size_option();
Option metric_option();
Option notation_option();
Option json_lines_option();

std::optional<Rectangle> read_board_size(const Arguments& arguments, const std::string& name);
Metric read_metric(const Arguments& arguments);
solve::Notation read_notation(const Arguments& arguments);
// That of --seed, or a fresh one, which is then told on stderr.
std::uint64_t read_seed(const Arguments& arguments);

// Writes to stdout, and throws an Error (kNoResources) if that has failed.
void print(const std::string& text);
void warn(const std::string& message);

// The --goal option.
class Goals {
 public:
  // `size` is that of the positions, if it is known already.
  Goals(const Arguments& arguments, std::optional<Rectangle> size);

  const std::string& name() const { return name_; }  // "last", "first", "spiral" or "given"
  std::optional<Rectangle> size() const;             // if a position was given
  const Arrangement& of(Rectangle size);
  const Arrangement& named(const std::string& name, Rectangle size);
  std::string describe(Rectangle size);  // "the 3x3 goal 'last' (1 2 3/4 5 6/7 8 0)"

  // The usual goals, other than this one, that give the position the opposite verdict.
  std::vector<std::string> dissenting(const Arrangement& position, bool solvable);

 private:
  std::string name_;
  std::optional<Arrangement> given_;
  std::map<std::string, Arrangement> made_;  // by name and size
};

class PositionInput {
 public:
  // If there is one position and it is bad, that is an Error.
  explicit PositionInput(const Arguments& arguments);
  // For a puzzle whose goal the caller knows.
  PositionInput(const Arguments& arguments, const ExpectedPosition& expected);

  std::vector<ReadPosition>& positions() { return positions_; }
  bool several() const { return positions_.size() > 1; }
  bool json() const { return json_; }
  Goals& goals() { return *goals_; }

  // Reports the position's note or its fault. Returns whether it is to be answered.
  bool admit(const ReadPosition& position);
  void reject(const ReadPosition& position, const std::string& fault);
  void warn_about(const ReadPosition& position, const std::string& message) const;
  void count_unsolvable() { unsolvable_ = true; }
  ExitCode exit_code() const;

  // What leads a position's answer: its line, and its index if it has one.
  JsonLine json_head(const ReadPosition& position) const;
  std::string text_head(const ReadPosition& position) const;

 private:
  void read(const ExpectedPosition& expected);

  PositionText source_;
  bool json_;
  std::optional<Goals> goals_;
  std::vector<ReadPosition> positions_;
  bool rejected_ = false;
  bool unsolvable_ = false;
};

}  // namespace antipode::cli
