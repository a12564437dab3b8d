// The grammar of positions, and the stages that read it. A container is opened first. Each of its
// values is then read as the text of an argument is.
//
//   text     = [title] (JSON | table | plain)                               reader.cpp
//   JSON     = {value | record | "[" JSON "]"}                              in_json.cpp
//   table    = a heading, and a record in each row                          in_table.cpp
//   record   = values by name, one of them the position                     columns.cpp
//   value    = plain, with one position
//   plain    = position | list | grids | pieces                             reader.cpp
//   list     = one position on each line
//   grids    = positions of several lines, with empty lines between them
//   position = cycles | KPattern | "solved"                                 permutations.cpp
//            | [size | index] rows [length]                                 margins.cpp
//   size     = "4" | "4x3" | "4 3"
//   rows     = row {("/" | bracket | line end) row}                         tiles.cpp
//   row      = tile {(space | "," | tab) tile} | a word with one character for each tile
//   tile     = number | hex digit | letter | one of the puzzle's labels | blank
//   blank    = "_" | "x" | "-" | "." | "*" | "None" | "null" | an empty cell | spaces in a grid
//
// ";" and "|" end a row in a text of one line, and a tile otherwise (fields.cpp).
#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <span>

#include "notation/positions/fields.hpp"
#include "notation/positions/reader.hpp"

namespace antipode::positions {

using LineSpan = std::span<const Line>;

// How many fields before and after the tiles are a size, an index or a length.
struct Margins {
  std::size_t before = 0;
  std::size_t after = 0;
  auto operator<=>(const Margins&) const = default;
};

// One way to read a position.
struct Reading : ReadPosition {
  Margins margins;
  std::optional<Rectangle> stated_size;
  bool each_once = false;   // it has each tile once, or the puzzle's tokens, whatever its size
  bool needs_size = false;  // nothing else is wrong

  bool valid() const { return fault.empty(); }
  // It has every tile of a board, so it is not one row of a larger one.
  bool whole() const { return (valid() || needs_size) && board.tiles.size() >= 4; }
};

// Counts the values from 1 instead of 0, or the reverse, if that gives them those of the start.
// Returns whether they then have those.
template <class Values>
bool count_as(Values start, Values& values) {
  if (values.empty() || values.size() != start.size()) return false;
  std::ranges::sort(start);
  const auto least = std::ranges::min(values);
  Values shifted = values;
  if (least + start.front() == 1) {
    for (auto& value : shifted) value = value - least + start.front();
  }
  Values sorted = shifted;
  std::ranges::sort(sorted);
  if (sorted == start) values = std::move(shifted);
  return sorted == start;
}

// tiles.cpp

// Removes the empty fields that are no blank: those of trailing commas and of indentation.
void drop_padding(std::vector<Field>& fields, const ExpectedPosition& expected);
// Whether a field can only be tiles written without spaces, or one of them.
bool is_bare_digits(std::string_view field);
// Reads one or more fields that are all tiles. Places that make no rectangle come back as one row.
Reading read_tiles(std::span<const Field> fields, const ExpectedPosition& expected,
                   std::optional<Rectangle> stated_size = std::nullopt);

// margins.cpp

// For a flat list whose size is two bare numbers.
void refuse_either_order(Reading& reading);
// Reads the fields of one position. In a list with an index or a length, `margins` says so.
Reading read_with_margins(std::span<const Field> fields, const ExpectedPosition& expected,
                          std::optional<Margins> margins = std::nullopt);

// permutations.cpp. These return nothing for text that is not of their form.

std::optional<Reading> read_signed_or_facelets(std::span<const Field> fields,
                                               const ExpectedPosition& expected);
std::optional<Reading> read_cycles_or_pattern(LineSpan lines, const ExpectedPosition& expected);
bool begins_pieces(std::string_view line, const ExpectedPosition& expected);
std::vector<Reading> read_pieces(LineSpan lines, const ExpectedPosition& expected);

// entries.cpp, which takes the place of all the above for a puzzle whose moves change tokens.

std::vector<Reading> read_entries(std::string_view text, const ExpectedPosition& expected);
// A cell may also hold a position as it is stored, in numbers with spaces between them.
std::vector<Reading> read_cell_entries(std::string_view text, const ExpectedPosition& expected);

// reader.cpp

// Reads a value of JSON or a cell of a table, which must be one position.
Reading read_value(std::string_view text, const ExpectedPosition& expected);
// How many of the first lines are a title or a heading.
std::size_t count_titles(LineSpan lines, const ExpectedPosition& expected);
// As opposed to a part of a position, or something else that only has the right length.
bool is_position(const Reading& reading, const ExpectedPosition& expected);
// Whether a word is a tile, several tiles without spaces, or a slip for either.
bool looks_like_tile(std::string_view word, const ExpectedPosition& expected);

// columns.cpp

enum class Role : std::uint8_t {
  kUnknown,
  kPosition,
  kIndex,
  kGoal,
  kGoalName,
  kSize,
  kWidth,
  kHeight,
  kWildcards,
  kNote
};

Role role_of(std::string_view name);  // of a column or a key
constexpr bool is_goal(Role role) { return role == Role::kGoal || role == Role::kGoalName; }
constexpr bool is_goal_or_size(Role role) { return role >= Role::kGoal && role <= Role::kHeight; }

// in_json.cpp and in_table.cpp. These return nothing if the text is not of their form.

// The lines are part of `text`.
std::vector<Reading> read_json(std::string_view text, LineSpan lines,
                               const ExpectedPosition& expected);
// `text` is as the user wrote it, and `plain` is in plain punctuation.
std::vector<Reading> read_table(std::string_view text, std::string_view plain,
                                const ExpectedPosition& expected);
// For a puzzle whose moves change tokens. The first line must name the position's column.
std::vector<Reading> read_table_of_entries(std::string_view text, const ExpectedPosition& expected);

}  // namespace antipode::positions
