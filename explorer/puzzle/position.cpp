#include "puzzle/position.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantities.hpp"

namespace antipode {

std::size_t Rectangle::steps(std::size_t from, std::size_t to) const {
  const auto apart = [](std::size_t a, std::size_t b) { return a > b ? a - b : b - a; };
  return apart(row(from), row(to)) + apart(column(from), column(to));
}

std::string Rectangle::name() const { return fmt::format("{}x{}", columns, rows); }

std::optional<Rectangle> parse_rectangle(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return std::nullopt;
  const std::uint64_t columns = parse_count(text.substr(0, cross)).value_or(0);
  const std::uint64_t rows = parse_count(text.substr(cross + 1)).value_or(0);
  if (columns == 0 || rows == 0 || columns > kMaxPositionCells / rows) return std::nullopt;
  return Rectangle{columns, rows};
}

std::size_t Arrangement::blank() const {
  return static_cast<std::size_t>(std::ranges::find(tiles, 0U) - tiles.begin());
}

Position Arrangement::cells_by_tile() const {
  Position cells(tiles.size());
  for (std::uint32_t cell = 0; cell < tiles.size(); ++cell) cells[tiles[cell]] = cell;
  return cells;
}

std::string one_line(const Arrangement& arrangement) {
  // A single row or column looks like a flat list, so it is led by its size.
  std::string text = arrangement.size.is_line() ? arrangement.size.name() + ' ' : "";
  for (std::size_t cell = 0; cell < arrangement.tiles.size(); ++cell) {
    if (cell > 0) text += arrangement.size.column(cell) == 0 ? '/' : ' ';
    text += std::to_string(arrangement.tiles[cell]);
  }
  return text;
}

}  // namespace antipode
