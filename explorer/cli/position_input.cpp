#include "cli/position_input.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <random>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "solve/goal.hpp"
#include "solve/solvability.hpp"

namespace antipode::cli {
namespace {

constexpr std::size_t kMostCellsSpelt = 25;

bool is_goal_name(const std::string& word) {
  return std::ranges::count(solve::kGoalNames, word) > 0;
}

std::string goal_word(const Arguments& arguments) {
  return arguments.text("--goal").value_or("last");
}

PositionText load_positions(const Arguments& arguments) {
  const std::string argument = *arguments.text("POSITION");
  if (argument == "-" && (goal_word(arguments) == "-" || arguments.text("MOVES") == "-")) {
    throw bad_input("only one argument can be '-', standard input");
  }
  return load_position_text(argument);
}

// The size of the first good position, if the text tells it.
std::optional<Rectangle> first_size(const PositionText& source) {
  for (const ReadPosition& position : read_positions(source)) {
    if (position.fault.empty()) return position.board.size;
  }
  return std::nullopt;
}

}  // namespace

Option position_option(bool required) {
  return {"POSITION", "TEXT", "The tiles, a file of one or more positions, or - for stdin",
          required};
}

Option goal_option() {
  return {"--goal", "GOAL", "last (the blank last; the default), first, spiral, or a position"};
}

Option size_option() { return {"--size", "WxH", "Columns by rows, where the text does not tell"}; }

Option metric_option() {
  return {"--metric", "stm|mtm", "A move slides one tile (the default), or any part of a line"};
}

Option notation_option() {
  return {"--notation", "tile|blank", "Whose direction a letter gives; the tile's by default"};
}

Option json_lines_option() { return {"--json", "", "Print a line of JSON for each position"}; }

std::optional<Rectangle> read_board_size(const Arguments& arguments, const std::string& name) {
  const std::optional<std::string> text = arguments.text(name);
  if (!text) return std::nullopt;
  if (const std::optional<Rectangle> size = parse_rectangle(*text)) return size;
  throw bad_input("{}: '{}' is not a size such as 4x3 (columns by rows) of 1 to {} cells", name,
                  printable(*text), format_count(kMaxPositionCells));
}

Metric read_metric(const Arguments& arguments) {
  return arguments.choice("--metric", {"stm", "mtm"}) == "mtm" ? Metric::kMultiTile
                                                               : Metric::kSingleTile;
}

solve::Notation read_notation(const Arguments& arguments) {
  return arguments.choice("--notation", {"tile", "blank"}) == "blank" ? solve::Notation::kBlank
                                                                      : solve::Notation::kTile;
}

std::uint64_t read_seed(const Arguments& arguments) {
  if (const std::optional<std::uint64_t> seed = arguments.count("--seed")) return *seed;
  std::random_device device;
  const std::uint64_t seed = std::uint64_t{device()} << 20 ^ device();
  warn(fmt::format("drawing with --seed {}", seed));
  return seed;
}

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  if (std::ferror(stdout) != 0) throw no_resources("cannot write to standard output");
}

void warn(const std::string& message) {
  std::fflush(stdout);
  const char* erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fprintf(stderr, "%santipode: %s\n", erase_progress, message.c_str());
}

Goals::Goals(const Arguments& arguments, std::optional<Rectangle> size)
    : name_(goal_word(arguments)) {
  if (is_goal_name(name_)) return;
  std::error_code ignored;
  if (name_.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos &&
      !std::filesystem::exists(name_, ignored)) {
    throw bad_input("--goal: '{}' is not last, first, spiral, a position or a file",
                    printable(name_));
  }
  const PositionText source = load_position_text(std::exchange(name_, "given"));
  std::vector<ReadPosition> found = read_positions(source, {.size = size});
  if (found.size() > 1) throw bad_input("--goal: there are {} positions; give one", found.size());
  if (!found[0].fault.empty()) {
    throw bad_input("--goal: {}{}", source.place(found[0].line), found[0].fault);
  }
  if (!found[0].note.empty()) warn("--goal: " + found[0].note);
  given_ = std::move(found[0].board);
}

std::optional<Rectangle> Goals::size() const {
  return given_ ? std::optional(given_->size) : std::nullopt;
}

const Arrangement& Goals::of(Rectangle size) { return given_ ? *given_ : named(name_, size); }

const Arrangement& Goals::named(const std::string& name, Rectangle size) {
  Arrangement& goal = made_[name + size.name()];
  if (goal.tiles.empty()) goal = *solve::named_goal(name, size);
  return goal;
}

std::string Goals::describe(Rectangle size) {
  const std::string tiles = size.cells() <= kMostCellsSpelt ? " (" + one_line(of(size)) + ')' : "";
  return given_ ? fmt::format("the given {} goal{}", size.name(), tiles)
                : fmt::format("the {} goal '{}'{}", size.name(), name_, tiles);
}

std::vector<std::string> Goals::dissenting(const Arrangement& position, bool solvable) {
  std::vector<std::string> names;
  for (const std::string_view name : solve::kGoalNames) {
    if (name == name_) continue;
    if (solve::is_solvable(position, named(std::string(name), position.size)) != solvable) {
      names.emplace_back(name);
    }
  }
  return names;
}

PositionInput::PositionInput(const Arguments& arguments)
    : source_(load_positions(arguments)), json_(arguments.flag("--json")) {
  std::optional<Rectangle> size = read_board_size(arguments, "--size");
  if (!size && !is_goal_name(goal_word(arguments))) size = first_size(source_);
  goals_.emplace(arguments, size);
  read({.size = size ? size : goals_->size()});
}

PositionInput::PositionInput(const Arguments& arguments, const ExpectedPosition& expected)
    : source_(load_positions(arguments)), json_(arguments.flag("--json")) {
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
