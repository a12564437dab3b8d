#include "support/plain_spaces.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include "base/hash.hpp"

namespace antipode::test {
namespace {

using Entries = PlainSpace::Entries;
using Steps = PlainSpace::Steps;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : draws_(mix(seed + 1)) {}
  int below(std::size_t limit) { return static_cast<int>(mix(++draws_) % limit); }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }

 private:
  std::uint64_t draws_;
};

struct Ring {
  // Of the multiples by a unit, a projective matrix is the least.
  Entries reduced(Entries matrix) const {
    if (modulus == 0) return matrix;
    for (std::int64_t& entry : matrix) entry = (entry % modulus + modulus) % modulus;
    Entries least = matrix;
    for (int unit = 2; projective && unit < modulus; ++unit) {
      Entries multiple = matrix;
      for (std::int64_t& entry : multiple) entry = entry * unit % modulus;
      if (std::gcd(unit, modulus) == 1) least = std::min(least, multiple);
    }
    return least;
  }

  Entries product(const Entries& left, const Entries& right) const {
    Entries result(left.size());
    for (int i = 0; i < rows * rows; ++i) {
      for (int k = 0; k < rows; ++k)
        result[i] += left[i - i % rows + k] * right[k * rows + i % rows];
    }
    return reduced(result);
  }

  Entries identity() const {
    Entries matrix(static_cast<std::size_t>(rows) * rows);
    for (int i = 0; i < rows; ++i) matrix[i * rows + i] = 1;
    return matrix;
  }

  int rows = 0;
  int modulus = 0;
  bool projective = false;
};

// A board of blocks has a letter in each cell.
struct Grid {
  std::vector<int> cells_of(const Entries& board, std::int64_t letter) const {
    std::vector<int> cells;
    for (int cell = 0; cell < columns * rows; ++cell) {
      if (board[cell] == letter) cells.push_back(cell);
    }
    return cells;
  }

  // Empty if the piece cannot go there.
  Entries shifted(const Entries& board, std::int64_t letter, std::pair<int, int> step) const {
    Entries next = board;
    std::ranges::replace(next, letter, '.');
    for (const int cell : cells_of(board, letter)) {
      const int row = cell / columns + step.first;
      const int column = cell % columns + step.second;
      if (row < 0 || row >= rows || column < 0 || column >= columns) return {};
      if (next[row * columns + column] != '.') return {};
      next[row * columns + column] = letter;
    }
    return next;
  }

  std::set<Entries> moved(const Entries& board, std::int64_t letter) const {
    const std::vector<int> cells = cells_of(board, letter);
    const bool lies_in_row = cells.front() / columns == cells.back() / columns;
    std::set<Entries> found{board};
    for (std::vector<Entries> open{board}; !open.empty();) {
      const Entries from = open.back();
      open.pop_back();
      for (const std::pair<int, int>& step : {std::pair{0, 1}, {0, -1}, {1, 0}, {-1, 0}}) {
        if (lengthwise && lies_in_row != (step.first == 0)) continue;
        for (Entries next = shifted(from, letter, step); !next.empty();
             next = shifted(next, letter, step)) {
          if (found.insert(next).second && metric == "path") open.push_back(next);
          if (metric == "step") break;
        }
      }
    }
    found.erase(board);
    return found;
  }

  // Pieces take new letters in reading order, but for the one that the goal names.
  Entries renamed(Entries board) const {
    std::map<std::int64_t, std::int64_t> letters;
    for (std::int64_t& cell : board) {
      if (cell != '.' && cell != '#' && cell != named)
        cell = letters.emplace(cell, 'a' + letters.size()).first->second;
    }
    return board;
  }

  std::string cell_name(int cell) const {
    return static_cast<char>('a' + cell % columns) + std::to_string(cell / columns + 1);
  }

  Steps steps(const Entries& board) const {
    Steps all;
    for (const std::int64_t letter : std::set(board.begin(), board.end())) {
      if (letter == '.' || letter == '#') continue;
      for (const Entries& next : moved(board, letter)) {
        all.emplace_back(
            cell_name(cells_of(board, letter)[0]) + '-' + cell_name(cells_of(next, letter)[0]),
            renamed(next));
      }
    }
    return all;
  }

  std::string text(const Entries& board) const {
    std::string all;
    for (int cell = 0; cell < columns * rows; ++cell) {
      if (cell > 0 && cell % columns == 0) all += '/';
      all += static_cast<char>(board[cell]);
    }
    return all;
  }

  int columns = 0;
  int rows = 0;
  std::string metric;
  bool lengthwise = false;
  std::int64_t named = 0;
};

Entries random_board(const Grid& grid, Dice& dice) {
  const int cells = grid.columns * grid.rows;
  Entries board(cells, '.');
  if (dice.below(3) == 0) board[cells - 1 - dice.below(grid.columns)] = '#';
  const std::vector<std::vector<std::pair<int, int>>> shapes{
      {{0, 1}}, {{1, 0}}, {{0, 1}, {0, 2}}, {}, {}, {{0, 1}, {1, 0}}, {{1, 0}, {1, -1}}};
  const int empty = 3 + dice.below(3);
  std::int64_t letter = 'A';
  for (int tries = 0; letter == 'A' || tries < 40; ++tries) {
    const int first = dice.below(cells);
    auto shape = shapes[dice.below(grid.lengthwise ? 3 : shapes.size())];
    shape.emplace_back(0, 0);
    Entries next = board;
    for (const auto& [down, right] : shape) {
      const int row = first / grid.columns + down;
      const int column = first % grid.columns + right;
      if (row < grid.rows && column >= 0 && column < grid.columns &&
          board[row * grid.columns + column] == '.')
        next[row * grid.columns + column] = letter;
    }
    if (grid.cells_of(next, letter).size() < shape.size() || std::ranges::count(next, '.') < empty)
      continue;
    board = next;
    ++letter;
  }
  return board;
}

using Terms = std::vector<std::string>;

// Whether the state matches. Each name is then bound to its value.
bool matches(const Terms& terms, const Entries& state, std::map<std::string, std::int64_t>& bound) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const bool holds = terms[i] == "-" ? true
                       : terms[i] >= "A"
                           ? bound.emplace(terms[i], state[i]).first->second == state[i]
                           : terms[i].find(std::to_string(state[i])) != std::string::npos;
    if (!holds) return false;
  }
  return true;
}

Terms turned(Terms terms) {
  std::rotate(terms.begin(), terms.begin() + 1, terms.end());
  return terms;
}

}  // namespace

// A generator is a product of transvections and signs, and so has an inverse in every ring.
PlainSpace random_matrices(std::uint64_t seed) {
  Dice dice(seed);
  Ring ring{.rows = 2 + dice.below(2)};
  ring.modulus = ring.rows == 2 ? dice.one_of(std::array{0, 3, 4, 5, 6, 7, 8, 70001})
                                : dice.one_of(std::array{0, 2, 2});
  ring.projective = ring.modulus < 100 && ring.modulus > 0 && dice.below(3) == 0;
  std::vector<std::pair<std::string, Entries>> generators;
  std::string config =
      fmt::format("[matrices]\nmodulus = {}\nprojective = {}\n", ring.modulus, ring.projective);
  const Ring integers{.rows = ring.rows};
  const bool with_inverses = dice.below(2) == 0;
  for (int count = 2 + dice.below(2); count > 0; --count) {
    Entries matrix = ring.identity();
    Entries inverse = matrix;
    for (int factors = 1 + dice.below(3); factors > 0; --factors) {
      Entries factor = ring.identity();
      const int place = dice.below(factor.size());
      factor[place] = factor[place] == 1 ? -1 : 1;
      matrix = integers.product(matrix, factor);
      factor[place] = -1;
      inverse = integers.product(factor, inverse);
    }
    generators.emplace_back(fmt::format("g{}", count), matrix);
    if (with_inverses) generators.emplace_back(fmt::format("h{}", count), inverse);
  }
  config += "[matrices.generators]\n";
  for (const auto& [name, matrix] : generators) {
    std::vector<Entries> rows;
    for (auto row = matrix.begin(); row != matrix.end(); row += ring.rows)
      rows.emplace_back(row, row + ring.rows);
    config += fmt::format("{} = {}\n", name, rows);
  }
  PlainSpace space{config, ring.identity(), [=](const Entries& state) {
                     Steps steps;
                     for (const auto& [name, matrix] : generators)
                       steps.emplace_back(name, ring.product(state, matrix));
                     return steps;
                   }};
  space.read = [ring, read = space.read](const Definition& definition, const Position& position) {
    return ring.reduced(read(definition, position));
  };
  if (ring.modulus == 0 || ring.modulus > 100) space.max_depth = 5;
  return space;
}

PlainSpace random_blocks(std::uint64_t seed) {
  Dice dice(seed);
  Grid grid{.columns = 3 + dice.below(2),
            .rows = 3,
            .metric = dice.one_of(std::array{"step", "slide", "path"}),
            .lengthwise = dice.below(4) == 0};
  const Entries board = random_board(grid, dice);
  PlainSpace space;
  space.config = fmt::format("[blocks]\nstart = \"{}\"\nmetric = \"{}\"\nlengthwise = {}\n",
                             grid.text(board), grid.metric, grid.lengthwise);
  if (dice.below(4) > 0) {  // the goal is where A could go if it were alone
    grid.named = 'A';
    Entries goal = board;
    std::ranges::replace_if(goal, [](std::int64_t cell) { return cell > 'A'; }, '.');
    for (int steps = 0; steps < 6; ++steps) {
      const std::set<Entries> next = grid.moved(goal, 'A');
      if (!next.empty()) goal = dice.one_of(std::vector(next.begin(), next.end()));
    }
    space.config += fmt::format("goal = \"{}\"\n", grid.text(goal));
    space.is_goal = [=](const Entries& state) {
      return grid.cells_of(state, 'A') == grid.cells_of(goal, 'A');
    };
  }
  space.start = grid.renamed(board);
  space.steps = [=](const Entries& state) { return grid.steps(state); };
  space.read = [=](const Definition& definition, const Position& position) {
    std::string shown = definition.rules->show(position);
    std::erase(shown, '/');
    return grid.renamed(Entries(shown.begin(), shown.end()));
  };
  return space;
}

// Half of them have each rule in every rotation of the variables, and so have symmetries.
PlainSpace random_rules(std::uint64_t seed) {
  Dice dice(seed);
  const int count = 3 + dice.below(3);
  const int values = 2 + dice.below(3);
  const int rotations = dice.below(2) == 0 ? count : 1;
  const auto value = [&] { return std::to_string(dice.below(values)); };
  const auto left_side = [&] {
    Terms terms;
    while (std::ssize(terms) < count)
      terms.push_back(dice.one_of(Terms{"-", "-", "-", "-", "X", "Y", "Z", value(), "0|1"}));
    return terms;
  };
  std::vector<std::pair<Terms, Terms>> rules;
  for (int more = rotations == 1 ? 10 : 3; more > 0; --more) {
    Terms left = left_side();
    Terms right;
    while (right.size() < left.size()) {
      const std::string other = dice.one_of(left);
      right.push_back(dice.one_of(Terms{"-", "-", value(), other >= "A" ? other : "-"}));
    }
    for (int i = 0; i < rotations; ++i, left = turned(left), right = turned(right))
      rules.emplace_back(left, right);
  }
  Terms goal = left_side();
  goal[0] = goal[1] = value();
  PlainSpace space;
  space.start.resize(count);
  for (std::int64_t& entry : space.start) entry = rotations == 1 ? dice.below(values) : 0;
  space.config = fmt::format("[rules]\nstart = {}\npsvn = '''\n{}\n{}\n", space.start, count,
                             fmt::join(std::vector(count, values), " "));
  for (std::size_t i = 0; i < rules.size(); ++i) {
    space.config += fmt::format("{} => {} LABEL r{}\n", fmt::join(rules[i].first, " "),
                                fmt::join(rules[i].second, " "), i);
  }
  space.config += fmt::format("GOAL {}\n'''\n", fmt::join(goal, " "));
  space.is_goal = [=](const Entries& state) {
    std::map<std::string, std::int64_t> bound;
    return matches(goal, state, bound);
  };
  space.steps = [=](const Entries& state) {
    Steps steps;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      std::map<std::string, std::int64_t> bound;
      if (!matches(rules[i].first, state, bound)) continue;
      Entries next = state;
      for (int place = 0; place < count; ++place) {
        const std::string& term = rules[i].second[place];
        if (term != "-") next[place] = term >= "A" ? bound.at(term) : std::stoi(term);
      }
      steps.emplace_back(fmt::format("r{}", i), next);
    }
    return steps;
  };
  return space;
}

PlainSpace random_bandages(std::uint64_t seed) {
  Dice dice(seed);
  const int places = 6 + dice.below(2);
  PlainSpace space;
  space.start.resize(places);
  std::iota(space.start.begin(), space.start.end(), 0);
  const Entries block{0, 1 + dice.below(places - 1)};
  const Entries illegal{places - 1, dice.below(places - 1)};
  space.config = fmt::format("[permutation]\nblocks = [{}]\nillegal = [{}]\n", block, illegal);
  space.config += "[permutation.generators]\n";
  std::vector<std::pair<std::string, Entries>> moves;
  for (int count = 0; count < 6; ++count) {
    Entries move = space.start;
    for (int swaps = 1 + dice.below(3); swaps > 0; --swaps) {
      const int first = dice.below(places);
      std::swap(move[first], move[(first + 1 + dice.below(places - 1)) % places]);
    }
    moves.emplace_back(fmt::format("m{}", count), move);
    space.config += fmt::format("m{} = {}\n", count, move);
  }
  space.steps = [=](const Entries& state) {
    Steps steps;
    for (const auto& [name, move] : moves) {
      Entries next = state;
      std::int64_t bonded = 0;
      for (int place = 0; place < places; ++place) {
        next[place] = state[move[place]];
        if (move[place] != place) bonded += std::ranges::count(block, state[place]);
      }
      if (bonded != 1 && next[illegal[0]] != illegal[1]) steps.emplace_back(name, next);
    }
    return steps;
  };
  return space;
}

}  // namespace antipode::test
