#include "puzzle/kinds/blocks.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"

namespace antipode {
namespace {

constexpr std::size_t kMaxBlockColumns = 26;  // a letter names each

bool is_piece(char cell) { return std::isalnum(static_cast<unsigned char>(cell)) != 0; }

bool is_connected(const Places& cells, Rectangle size) {
  Places reached{cells.front()};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::size_t cell : cells) {
      if (size.steps(reached[i], cell) == 1 && std::ranges::count(reached, cell) == 0)
        reached.push_back(cell);
    }
  }
  return reached.size() == cells.size();
}

}  // namespace

LetterGrid::LetterGrid(std::string_view text) {
  while (!text.empty()) {
    std::string row(text.substr(0, text.find_first_of("/\n")));
    text.remove_prefix(std::min(text.size(), row.size() + 1));
    std::erase_if(row, [](char c) { return c == ' ' || c == '\t'; });
    if (row.empty()) continue;
    if (++size.rows == 1) size.columns = row.size();
    if (std::ranges::any_of(row, [](char c) { return !is_piece(c) && c != '.' && c != '#'; })) {
      throw bad_input("row {}, '{}', has a cell that is not a letter, a digit, . or #", size.rows,
                      printable(row, 30));
    }
    if (row.size() != size.columns) {
      throw bad_input("row {} has {}, but the first has {}", size.rows, counted(row.size(), "cell"),
                      size.columns);
    }
    cells += row;
    if (size.columns > kMaxBlockColumns || cells.size() >= kMaxValues) {
      throw bad_input("a board of blocks is limited to {} columns and {} cells", kMaxBlockColumns,
                      kMaxValues - 1);
    }
  }
  if (cells.empty()) throw bad_input("the board has no cells");
}

Blocks::Blocks(const LetterGrid& start, BlockMetric metric, bool lengthwise)
    : size_(start.size), start_(start.cells), metric_(metric), lengthwise_(lengthwise) {
  sort_pieces();
  if (sorts_.empty()) throw bad_input("the board has no pieces");
}

void Blocks::set_goal(const LetterGrid& goal) {
  if (goal.size != size_)
    throw bad_input("the goal is {}, but the start is {}", goal.size.name(), size_.name());
  for (std::size_t cell = 0; cell < places(); ++cell) {
    if (goal.cells[cell] != '.' && (goal.cells[cell] == '#') != (start_[cell] == '#')) {
      throw bad_input("the goal and the start differ in a wall, at row {}, column {}",
                      size_.row(cell) + 1, size_.column(cell) + 1);
    }
  }
  const std::map<char, Places> pieces = pieces_in(start_);
  const std::map<char, Places> named = pieces_in(goal.cells);
  if (named.empty()) throw bad_input("the goal names no piece");
  for (const auto& [letter, cells] : named) {
    if (!pieces.contains(letter)) throw bad_input("the goal has {}, which the start lacks", letter);
    if (shape_of(cells) != shape_of(pieces.at(letter)))
      throw bad_input("piece {} has another shape in the goal than at the start", letter);
  }
  goal_ = goal.cells;
  sort_pieces();
}

std::map<char, Places> Blocks::pieces_in(const std::string& cells) const {
  std::map<char, Places> pieces;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (is_piece(cells[cell])) pieces[cells[cell]].push_back(cell);
  }
  for (const auto& [letter, own] : pieces) {
    if (!is_connected(own, size_))
      throw bad_input("piece {} is in two parts: give each piece a letter of its own", letter);
  }
  return pieces;
}

Blocks::Shape Blocks::shape_of(const Places& cells) const {
  Shape shape;
  for (const std::size_t cell : cells) {
    shape.emplace_back(
        static_cast<int>(size_.row(cell)) - static_cast<int>(size_.row(cells[0])),
        static_cast<int>(size_.column(cell)) - static_cast<int>(size_.column(cells[0])));
  }
  return shape;
}

Places Blocks::cells_of(const Shape& shape, std::size_t first) const {
  Places cells;
  for (const auto& [down, right] : shape) {
    const std::size_t row = size_.row(first) + down;
    const std::size_t column = size_.column(first) + right;
    if (row >= size_.rows || column >= size_.columns) return {};
    if (start_[cells.emplace_back(row * size_.columns + column)] == '#') return {};
  }
  return cells;
}

// Cars never pass each other, so telling them apart changes no count, and they keep their letters.
void Blocks::sort_pieces() {
  std::map<std::pair<Shape, char>, std::string> sorts;
  for (const auto& [letter, cells] : pieces_in(start_)) {
    const bool in_row = size_.row(cells.front()) == size_.row(cells.back());
    const bool in_column = size_.row(cells.back()) - size_.row(cells.front()) + 1 == cells.size();
    if (lengthwise_ && in_row == in_column) {
      throw bad_input(
          "piece {} has no length to move along: it must be one row or one column of "
          "two cells or more",
          letter);
    }
    const bool named = lengthwise_ || goal_.find(letter) != std::string::npos;
    sorts[{shape_of(cells), named ? letter : '\0'}] += letter;
  }
  sorts_.clear();
  std::size_t first = 1;
  for (const auto& [key, letters] : sorts) {
    sorts_.push_back({key.first, letters, key.second != '\0', static_cast<Token>(first)});
    first += key.first.size();
  }
}

Position Blocks::position_of(const std::string& cells) const {
  for (std::size_t cell = 0; cell < places(); ++cell) {
    if ((cells[cell] == '#') == (start_[cell] == '#')) continue;
    throw bad_input("the position and the puzzle differ in a wall, at row {}, column {}",
                    size_.row(cell) + 1, size_.column(cell) + 1);
  }
  Position position(places());
  for (const auto& piece : pieces_in(cells)) {
    const std::string letter(1, piece.first);
    const Shape shape = shape_of(piece.second);
    auto sort = std::ranges::find_if(
        sorts_, [&](const Sort& each) { return each.named && each.letters == letter; });
    if (sort == sorts_.end())
      sort = std::ranges::find_if(
          sorts_, [&](const Sort& each) { return !each.named && each.shape == shape; });
    if (sort == sorts_.end() || sort->shape != shape)
      throw bad_input("the puzzle has no piece {} of that shape", letter);
    for (std::size_t i = 0; i < shape.size(); ++i) position[piece.second[i]] = sort->first + i;
  }
  check_start(position);
  return position;
}

std::string Blocks::letters(const Position& position) const {
  std::string cells = start_;
  std::ranges::replace_if(cells, is_piece, '.');
  for (const Sort& sort : sorts_) {
    std::size_t found = 0;
    for (std::size_t first = 0; first < places() && found < sort.letters.size(); ++first) {
      if (position[first] != sort.first) continue;
      for (const std::size_t cell : cells_of(sort.shape, first)) cells[cell] = sort.letters[found];
      ++found;
    }
  }
  return cells;
}

void Blocks::check_start(const Position& start) const {
  if (start.size() != places())
    throw bad_input("the position has {}, but the board has {}", counted(start.size(), "cell"),
                    places());
  Position whole(places());  // with the pieces whose first cells are there
  for (const Sort& sort : sorts_) {
    const auto count = static_cast<std::size_t>(std::ranges::count(start, sort.first));
    if (count != sort.letters.size()) {
      throw bad_input("the position has {} like {}, but the puzzle has {}", counted(count, "piece"),
                      sort.letters.front(), sort.letters.size());
    }
    for (std::size_t first = 0; first < places(); ++first) {
      if (start[first] != sort.first) continue;
      const Places cells = cells_of(sort.shape, first);
      for (std::size_t i = 0; i < cells.size(); ++i)
        whole[cells[i]] = whole[cells[i]] == 0 ? sort.first + i : UINT32_MAX;
    }
  }
  if (whole != start) throw bad_input("the position's numbers do not make whole pieces");
}

Position Blocks::read(const std::vector<std::string>& words, bool plain_numbers) const {
  if (plain_numbers) return Kind::read(words, true);
  std::string cells;
  for (const std::string& word : words) {
    if (word.size() != 1 || (!is_piece(word[0]) && word != "." && word != "#"))
      throw bad_input("'{}' is not a letter, a digit, . or #", printable(word, 30));
    cells += word;
  }
  return position_of(cells);
}

std::string Blocks::in_rows(const std::string& cells) const {
  std::string text = cells.substr(0, size_.columns);
  for (std::size_t row = 1; row < size_.rows; ++row)
    text += '/' + cells.substr(row * size_.columns, size_.columns);
  return text;
}

std::string Blocks::config(const std::vector<Position>& starts) const {
  std::string text =
      shown_starts_config(starts.empty() ? std::vector<Position>{usual_start()} : starts);
  if (!goal_.empty()) text += fmt::format("goal = {}\n", in_quotes(goal()));
  return text + fmt::format("metric = \"{}\"\nlengthwise = {}\n", kBlockMetricNames[raw(metric_)],
                            lengthwise_);
}

// A line runs wherever two different letters meet.
std::string Blocks::draw(const Position& position) const {
  const std::string cells = letters(position);
  const auto at = [&](std::size_t row, std::size_t column) {  // off the board, they wrap round
    return row < size_.rows && column < size_.columns ? cells[row * size_.columns + column] : '\0';
  };
  std::string text;
  for (std::size_t row = 0; row <= size_.rows; ++row) {
    std::string above;
    std::string beside;
    for (std::size_t column = 0; column <= size_.columns; ++column) {
      const char here = at(row, column);
      const bool top = here != at(row - 1, column);
      const bool left = here != at(row, column - 1);
      const bool across = top || at(row, column - 1) != at(row - 1, column - 1);
      const bool down = left || at(row - 1, column) != at(row - 1, column - 1);
      above += across && down ? '+' : across ? '-' : down ? '|' : ' ';
      beside += left ? '|' : ' ';
      if (column == size_.columns) break;
      above += top ? "---" : "   ";
      beside += {' ', here, ' '};
    }
    text += above + '\n';
    if (row < size_.rows) text += beside + '\n';
  }
  return text;
}

}  // namespace antipode
