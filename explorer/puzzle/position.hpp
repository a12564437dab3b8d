// One position of a plain rectangular board, which may be far larger than any that is searched.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace antipode {

constexpr std::size_t kMaxPositionCells = 4'000'000;

struct Rectangle {
  std::size_t columns = 0;
  std::size_t rows = 0;

  std::size_t cells() const { return columns * rows; }
  std::size_t row(std::size_t cell) const { return cell / columns; }
  std::size_t column(std::size_t cell) const { return cell % columns; }
  std::size_t steps(std::size_t from, std::size_t to) const;  // along rows and columns
  bool is_line() const { return columns == 1 || rows == 1; }
  std::string name() const;  // "4x3"
  // Such as "b1": a letter for the column, and the row from the top.
  std::string cell_name(std::size_t cell) const;
  bool operator==(const Rectangle&) const = default;
};

// "WxH" with 1 to kMaxPositionCells cells.
std::optional<Rectangle> parse_rectangle(std::string_view text);

// One of the eight ways to lay a board down: mirrored in either direction, then perhaps transposed.
struct BoardSymmetry {
  bool flip_rows = false;
  bool flip_columns = false;
  bool transpose = false;

  Rectangle image(Rectangle size) const;
  std::size_t image(Rectangle size, std::size_t cell) const;  // a cell of image(size)
};
constexpr BoardSymmetry kTransposition{.transpose = true};

// Those that keep the board's shape: eight for a square, and otherwise four.
std::vector<BoardSymmetry> symmetries_of(Rectangle size);
// The one that makes the board no wider than tall, with `cell` as early in reading order as it can.
BoardSymmetry standard_orientation(Rectangle size, std::size_t cell);

// Each of the tiles 1, 2, ... and the blank, once.
struct Arrangement {
  Rectangle size;
  Position tiles;

  std::size_t blank() const;  // its cell
  Position cells_by_tile() const;
  bool operator==(const Arrangement&) const = default;
};

// The usual goals: the tiles in order with the blank last, or first, or along a clockwise spiral.
constexpr std::array<std::string_view, 3> kGoalNames{"last", "first", "spiral"};
// Nothing if `name` is not among kGoalNames.
std::optional<Arrangement> named_goal(std::string_view name, Rectangle size);

// One line that the reader reads back: "1 2 3/4 5 0".
std::string one_line(const Arrangement& arrangement);

}  // namespace antipode
