#include "puzzle/named_spaces.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "puzzle/kinds/blocks.hpp"
#include "puzzle/kinds/matrices.hpp"
#include "puzzle/kinds/variables.hpp"

namespace antipode {
namespace {

using Rows = std::vector<std::vector<std::int64_t>>;
using Terms = Variables::Terms;

Matrices with_inverses(std::size_t modulus) {
  return Matrices(checked_ring(static_cast<std::int64_t>(modulus)), Closure::kInverses);
}

// The identity with a 1 off the diagonal, named as in "e1-2". Rows and columns count from 0 here.
void add_transvection(Matrices& group, std::size_t n, std::size_t row, std::size_t column) {
  Rows rows(n, std::vector<std::int64_t>(n));
  for (std::size_t i = 0; i < n; ++i) rows[i][i] = 1;
  rows[row][column] = 1;
  group.add(fmt::format("e{}-{}", row + 1, column + 1), rows);
}

Variables of_bits(std::size_t count, Places row_lengths) {
  Variables bits;
  while (bits.places() < count) bits.add_variable("2");
  bits.row_lengths = std::move(row_lengths);
  return bits;
}

// A cube whose pieces are named by their faces, clockwise.
class NamedCube {
 public:
  NamedCube() {
    for (const std::vector<std::string>& pieces : orbits_) {
      for (const std::string& piece : pieces) {
        for (const char face : piece) stickers_.emplace_back(faces_of(piece), face);
      }
    }
  }

  std::vector<PieceOrbit> orbits() const {
    return {{"CORNERS", orbits_[0].size(), 3},
            {"EDGES", orbits_[1].size(), 2},
            {"CENTRES", orbits_[2].size(), 1}};
  }
  std::size_t sticker(const std::string& piece, char face) const {
    return std::ranges::find(stickers_, std::pair(faces_of(piece), face)) - stickers_.begin();
  }

  // Each of the faces in `ring` goes to the next.
  Permutation turn(char face, std::string_view ring) const {
    const auto turned = [&](char side) {
      return ring.find(side) == ring.npos ? side : ring[(ring.find(side) + 1) % ring.size()];
    };
    Permutation move = identity_permutation(stickers_.size());
    for (std::size_t from = 0; from < move.size(); ++from) {
      auto [piece, side] = stickers_[from];
      if (piece.find(face) == std::string::npos) continue;
      std::ranges::transform(piece, piece.begin(), turned);
      move[sticker(piece, turned(side))] = static_cast<Place>(from);
    }
    return move;
  }

 private:
  static std::string faces_of(std::string piece) {
    std::ranges::sort(piece);
    return piece;
  }

  std::vector<std::vector<std::string>> orbits_{
      {"URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB"},
      {"UF", "UL", "UB", "UR", "FR", "FL", "BL", "BR", "DF", "DL", "DR"},
      {"U", "F", "R", "L"}};
  std::vector<std::pair<std::string, char>> stickers_;
};

}  // namespace

Definition sl_fundamental_roots(std::size_t n, std::size_t m) {
  Matrices group = with_inverses(m);
  for (std::size_t k = 0; k + 1 < n; ++k) {
    add_transvection(group, n, k, k + 1);
    add_transvection(group, n, k + 1, k);
  }
  return {"", group, {}};
}

Definition sl_root_and_weyl(std::size_t n, std::size_t m) {
  Matrices group = with_inverses(m);
  add_transvection(group, n, 0, 1);
  Rows shift(n, std::vector<std::int64_t>(n));
  for (std::size_t row = 0; row + 1 < n; ++row) shift[row][row + 1] = 1;
  shift[n - 1][0] = n % 2 == 1 ? 1 : -1;
  group.add("w", shift);
  return {"", group, {}};
}

Definition heisenberg(std::size_t n, std::size_t m) {
  Matrices group = with_inverses(m);
  for (std::size_t i = 1; i + 1 < n; ++i) {
    add_transvection(group, n, 0, i);
    add_transvection(group, n, i, n - 1);
  }
  return {"", group, {}};
}

Definition cnot(std::size_t n) {
  Matrices group = with_inverses(2);
  for (std::size_t i = 0; i < n * n; ++i) {
    if (i / n != i % n) add_transvection(group, n, i / n, i % n);
  }
  return {"", group, {}};
}

// A variable is the peg of one disc, from the smallest up.
Definition hanoi(std::size_t pegs, std::size_t discs) {
  Terms names;
  while (names.size() < pegs) names.emplace_back(1, static_cast<char>('A' + names.size()));
  Variables towers;
  towers.add_domain("peg", names);
  while (towers.places() < discs) towers.add_variable("peg");
  towers.row_lengths = {discs};
  for (const std::string& from : names) {
    for (const std::string& to : names) {
      Terms others = names;
      std::erase_if(others, [&](const std::string& peg) { return peg == from || peg == to; });
      Terms left(discs, "-");
      for (std::size_t disc = 0; disc < discs && from != to; ++disc) {
        Terms right(discs, "-");
        left[disc] = from;
        right[disc] = to;
        towers.add_rule(left, right, fmt::format("{}-{}", from, to));
        left[disc] = fmt::format("{}", fmt::join(others, "|"));
      }
    }
  }
  towers.add_goal(Terms(discs, names.back()));
  return {"", towers, {Position(discs, 0)}};
}

// A rule sets values, so a press takes one for each way in which its lights can be.
Definition lights_out(Rectangle size) {
  Variables lights = of_bits(size.cells(), Places(size.rows, size.columns));
  for (std::size_t pressed = 0; pressed < size.cells(); ++pressed) {
    Places near;
    for (std::size_t cell = 0; cell < size.cells(); ++cell) {
      if (size.steps(pressed, cell) <= 1) near.push_back(cell);
    }
    for (std::size_t lit = 0; lit < std::size_t{1} << near.size(); ++lit) {
      Terms left(size.cells(), "-");
      Terms right = left;
      for (std::size_t i = 0; i < near.size(); ++i) {
        left[near[i]] = std::to_string(lit >> i & 1);
        right[near[i]] = std::to_string(~lit >> i & 1);
      }
      lights.add_rule(left, right, size.cell_name(pressed));
    }
  }
  return {"", lights, {Position(size.cells(), 0)}};
}

Definition peg_solitaire() {
  constexpr int kSide = 7;
  std::map<std::pair<int, int>, std::size_t> holes;
  for (int cell = 0; cell < kSide * kSide; ++cell) {
    const auto is_central = [](int line) { return std::abs(line - kSide / 2) <= 1; };
    if (is_central(cell / kSide) || is_central(cell % kSide))
      holes.emplace(std::pair(cell / kSide, cell % kSide), holes.size());
  }
  const auto name_of = [](std::pair<int, int> square) {
    return Rectangle{kSide, kSide}.cell_name(square.first * kSide + square.second);
  };
  Variables pegs = of_bits(holes.size(), {3, 3, 7, 7, 7, 3, 3});
  for (const auto& [square, from] : holes) {
    const auto [row, column] = square;
    for (const auto& [down, right] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
      const auto to = holes.find({row + 2 * down, column + 2 * right});
      if (to == holes.end()) continue;
      const std::size_t over = holes.at({row + down, column + right});
      Terms before(holes.size(), "-");
      Terms after = before;
      before[from] = before[over] = after[to->second] = "1";
      after[from] = after[over] = before[to->second] = "0";
      pegs.add_rule(before, after, name_of(square) + '-' + name_of(to->first));
    }
  }
  const std::size_t centre = holes.size() / 2;
  Position start(holes.size(), 1);
  Terms goal(holes.size(), "0");
  start[centre] = 0;
  goal[centre] = "1";
  pegs.add_goal(goal);
  return {"", pegs, {start}};
}

Definition klotski() {
  Blocks blocks(LetterGrid("ABBC/ABBC/DEEF/DGHF/I..J"), BlockMetric::kStep, false);
  blocks.set_goal(LetterGrid("..../..../..../.BB./.BB."));
  return {"", blocks, {}};
}

Definition rush_hour(std::string_view board) {
  constexpr std::size_t kSide = 6;
  std::string cells(board);
  std::erase(cells, '/');
  if (cells.size() != kSide * kSide) {
    throw bad_input("a board of Rush Hour has {} letters, and '{}' has {}", kSide * kSide,
                    printable(board, 50), cells.size());
  }
  std::ranges::replace(cells, 'o', '.');
  std::ranges::replace(cells, 'x', '#');
  const std::size_t first = cells.find('A');
  if (first == std::string::npos) throw bad_input("the board has no car A");
  if (cells.rfind('A') / kSide != first / kSide) throw bad_input("car A does not lie in a row");
  const std::size_t length = std::ranges::count(cells, 'A');
  std::string goal(cells.size(), '.');
  goal.replace((first / kSide + 1) * kSide - length, length, length, 'A');
  for (std::size_t row = kSide - 1; row > 0; --row) {
    cells.insert(row * kSide, "/");
    goal.insert(row * kSide, "/");
  }
  Blocks cars(LetterGrid(cells), BlockMetric::kSlide, true);
  cars.set_goal(LetterGrid(goal));
  return {"", cars, {}};
}

// The back and the bottom are one block with the edge between them, and never turn.
Definition bicube() {
  const NamedCube cube;
  Generators turns({}, Closure::kPowers);
  turns.metric = Closure::kPowers;
  turns.orbits = cube.orbits();
  for (const auto& [face, ring] :
       {std::pair("U", "FLBR"), {"R", "UBDF"}, {"F", "URDL"}, {"L", "UFDB"}}) {
    turns.named.emplace_back(face, cube.turn(face[0], ring));
    turns.bandages.turns[face] = {cube.sticker(face, face[0])};
  }
  for (const auto& [one, other] : {std::pair("UF", "UFL"),
                                   {"UB", "ULB"},
                                   {"UR", "UBR"},
                                   {"FR", "DFR"},
                                   {"FL", "DLF"},
                                   {"BL", "DBL"},
                                   {"DR", "DRB"},
                                   {"U", "UL"},
                                   {"R", "BR"},
                                   {"F", "DF"},
                                   {"L", "DL"}}) {
    turns.bandages.blocks.push_back({cube.sticker(one, one[0]), cube.sticker(other, other[0])});
  }
  return {"", turns, {}};
}

}  // namespace antipode
