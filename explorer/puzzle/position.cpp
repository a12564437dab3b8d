#include "puzzle/position.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/quantities.hpp"

namespace antipode {
namespace {

void fill_spiral(Arrangement& goal) {
  const std::size_t cells = goal.size.cells();
  std::size_t placed = 0;
  const auto place = [&](std::size_t row, std::size_t column) {
    if (placed == cells) return;
    goal.tiles[row * goal.size.columns + column] = static_cast<std::uint32_t>(++placed % cells);
  };
  for (std::size_t ring = 0; 2 * ring < std::min(goal.size.columns, goal.size.rows); ++ring) {
    const std::size_t right = goal.size.columns - 1 - ring;
    const std::size_t bottom = goal.size.rows - 1 - ring;
    for (std::size_t column = ring; column <= right; ++column) place(ring, column);
    for (std::size_t row = ring + 1; row <= bottom; ++row) place(row, right);
    for (std::size_t column = right; column-- > ring;) place(bottom, column);
    for (std::size_t row = bottom; row-- > ring + 1;) place(row, ring);
  }
}

}  // namespace

std::size_t Rectangle::steps(std::size_t from, std::size_t to) const {
  const auto apart = [](std::size_t a, std::size_t b) { return a > b ? a - b : b - a; };
  return apart(row(from), row(to)) + apart(column(from), column(to));
}

std::string Rectangle::name() const { return fmt::format("{}x{}", columns, rows); }

std::string Rectangle::cell_name(std::size_t cell) const {
  return static_cast<char>('a' + column(cell)) + std::to_string(row(cell) + 1);
}

std::optional<Rectangle> parse_rectangle(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return std::nullopt;
  const std::uint64_t columns = parse_count(text.substr(0, cross)).value_or(0);
  const std::uint64_t rows = parse_count(text.substr(cross + 1)).value_or(0);
  if (columns == 0 || rows == 0 || columns > kMaxPositionCells / rows) return std::nullopt;
  return Rectangle{columns, rows};
}

Rectangle BoardSymmetry::image(Rectangle size) const {
  return transpose ? Rectangle{size.rows, size.columns} : size;
}

std::size_t BoardSymmetry::image(Rectangle size, std::size_t cell) const {
  const std::size_t row = flip_rows ? size.rows - 1 - size.row(cell) : size.row(cell);
  const std::size_t column =
      flip_columns ? size.columns - 1 - size.column(cell) : size.column(cell);
  return transpose ? column * size.rows + row : row * size.columns + column;
}

std::vector<BoardSymmetry> symmetries_of(Rectangle size) {
  std::vector<BoardSymmetry> all(size.columns == size.rows ? 8 : 4);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = {(i & 1) != 0, (i & 2) != 0, (i & 4) != 0};
  return all;
}

BoardSymmetry standard_orientation(Rectangle size, std::size_t cell) {
  BoardSymmetry symmetry{2 * size.row(cell) >= size.rows, 2 * size.column(cell) >= size.columns};
  const std::size_t mirrored = symmetry.image(size, cell);
  symmetry.transpose = size.columns == size.rows ? size.row(mirrored) > size.column(mirrored)
                                                 : size.columns > size.rows;
  return symmetry;
}

std::size_t Arrangement::blank() const {
  return static_cast<std::size_t>(std::ranges::find(tiles, 0U) - tiles.begin());
}

Position Arrangement::cells_by_tile() const {
  Position cells(tiles.size());
  for (std::uint32_t cell = 0; cell < tiles.size(); ++cell) cells[tiles[cell]] = cell;
  return cells;
}

std::optional<Arrangement> named_goal(std::string_view name, Rectangle size) {
  Arrangement goal{size, Position(size.cells())};
  if (name == "last") {
    std::iota(goal.tiles.begin(), goal.tiles.end() - 1, 1U);
  } else if (name == "first") {
    std::iota(goal.tiles.begin(), goal.tiles.end(), 0U);
  } else if (name == "spiral") {
    fill_spiral(goal);
  } else {
    return std::nullopt;
  }
  return goal;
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
