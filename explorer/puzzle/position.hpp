// One position of a plain rectangular board, which may be far larger than any that is searched.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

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
  bool operator==(const Rectangle&) const = default;
};

// "WxH" with 1 to kMaxPositionCells cells.
std::optional<Rectangle> parse_rectangle(std::string_view text);

// Each of the tiles 1, 2, ... and the blank, once.
struct Arrangement {
  Rectangle size;
  Position tiles;

  std::size_t blank() const;  // its cell
  Position cells_by_tile() const;
  bool operator==(const Arrangement&) const = default;
};

// One line that the reader reads back: "1 2 3/4 5 0".
std::string one_line(const Arrangement& arrangement);

}  // namespace antipode
