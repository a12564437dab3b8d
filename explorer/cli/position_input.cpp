#include "cli/position_input.hpp"

#include "base/error.hpp"

namespace antipode::cli {
namespace {

// The size of the first good position, if the text tells it.
std::optional<Rectangle> first_size(const PositionText& source) {
  for (const ReadPosition& position : read_positions(source)) {
    if (position.fault.empty()) return position.board.size;
  }
  return std::nullopt;
}

}  // namespace

PositionInput::PositionInput(const Arguments& arguments)
    : source_(load_position_text(*arguments.text("POSITION"))), json_(arguments.flag("--json")) {
  std::optional<Rectangle> size = read_board_size(arguments, "--size");
  if (!size && !Goals::is_named(arguments)) size = first_size(source_);
  goals_.emplace(arguments, size);
  read({.size = size ? size : goals_->size()});
}

PositionInput::PositionInput(const Arguments& arguments, const ExpectedPosition& expected)
    : source_(load_position_text(*arguments.text("POSITION"))), json_(arguments.flag("--json")) {
  read(expected);
}

void PositionInput::read(const ExpectedPosition& expected) {
  positions_ = read_positions(source_, expected);
  if (!several() && !positions_[0].fault.empty()) reject(positions_[0], positions_[0].fault);
}

bool PositionInput::admit(const ReadPosition& position) {
  if (!position.note.empty()) warn_about(position, position.note);
  if (!position.fault.empty()) reject(position, position.fault);
  return position.fault.empty();
}

void PositionInput::reject(const ReadPosition& position, const std::string& fault) {
  if (!several()) throw bad_input("{}{}", source_.place(position.line), fault);
  rejected_ = true;
  warn_about(position, fault);
  if (json_) json_head(position).text("error", fault).print();
}

void PositionInput::warn_about(const ReadPosition& position, const std::string& message) const {
  warn(source_.place(position.line) + message);
}

ExitCode PositionInput::exit_code() const {
  return rejected_ ? ExitCode::kBadInput : unsolvable_ ? ExitCode::kNo : ExitCode::kDone;
}

JsonLine PositionInput::json_head(const ReadPosition& position) const {
  JsonLine json;
  json.count("line", position.line);
  if (position.index) json.count("index", position.index);
  return json;
}

std::string PositionInput::text_head(const ReadPosition& position) const {
  if (!several()) return {};
  return position.index ? fmt::format("line {} (index {}): ", position.line, *position.index)
                        : fmt::format("line {}: ", position.line);
}

}  // namespace antipode::cli
