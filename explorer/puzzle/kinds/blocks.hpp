// Sliding blocks, such as Klotski and Rush Hour. They are written as rows of letters, one letter
// for each piece, with '.' for an empty cell and '#' for a wall.
//
// Encoding: pieces that are alike have one sort. The sorts are in order of their shapes, and their
// cells are numbered from 1, sort after sort and each in reading order. A Position has that number
// for each cell of the board, and 0 for an empty cell or a wall.
#pragma once

#include <map>

#include "puzzle/guarded.hpp"
#include "puzzle/kind.hpp"

namespace antipode {

// A move takes a piece one cell on, any distance in a line, or along any path.
enum class BlockMetric : std::uint8_t { kStep, kSlide, kPath };
inline constexpr std::array kBlockMetricNames{"step", "slide", "path"};

// The letters of a board, from rows that '/' or line ends part. Throws an Error (kBadInput).
struct LetterGrid {
  explicit LetterGrid(std::string_view text);

  Rectangle size;
  std::string cells;
};

class Blocks final : public Kind {
 public:
  // These two throw an Error (kBadInput). The goal has some of the start's pieces, and any other
  // cell may hold anything. If pieces move only `lengthwise`, none is like another.
  Blocks(const LetterGrid& start, BlockMetric metric, bool lengthwise);
  void set_goal(const LetterGrid& goal);

  // Each piece's letter on its cells. Pieces that are alike take their letters in reading order.
  std::string letters(const Position& position) const;

  const char* name() const override { return "blocks"; }
  std::size_t places() const override { return size_.cells(); }
  void check() const override {}
  void check_start(const Position& start) const override;
  std::string config(const std::vector<Position>& starts) const override;
  Model::Parts moves(const std::vector<Places>& blank_sets) const override;
  Position usual_start() const override { return position_of(start_); }
  bool arranges_tokens() const override { return false; }
  Position read(const std::vector<std::string>& words, bool plain_numbers) const override;
  std::string goal() const override { return goal_.empty() ? "" : in_rows(goal_); }
  std::optional<Rectangle> rectangle() const override { return size_; }
  std::string show(const Position& position) const override { return in_rows(letters(position)); }
  std::string draw(const Position& position) const override;

 private:
  // The rows and the columns of a piece's cells, counted from its first.
  using Shape = std::vector<std::pair<int, int>>;
  struct Sort {
    Shape shape;
    std::string letters;  // sorted
    bool named = false;   // it is one piece, which goes by its letter
    Token first = 0;      // the number of its first cell
  };
  class RuleMaker;

  void sort_pieces();
  std::map<char, Places> pieces_in(const std::string& cells) const;
  Shape shape_of(const Places& cells) const;
  Places cells_of(const Shape& shape, std::size_t first) const;  // none if it does not fit there
  Position position_of(const std::string& cells) const;
  std::string in_rows(const std::string& cells) const;

  Rectangle size_;
  std::string start_;
  std::string goal_;
  BlockMetric metric_;
  bool lengthwise_;
  std::vector<Sort> sorts_;
};

}  // namespace antipode
