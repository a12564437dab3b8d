#include "support/plain_search.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <stdexcept>
#include <utility>

#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/kinds/graph.hpp"
#include "puzzle/kinds/matrices.hpp"

namespace antipode::test {
namespace {

constexpr std::int64_t kWall = -1;

void add_board_moves(const Board& board, const Position& position, std::set<Position>& found) {
  const auto width = static_cast<int>(board.columns);
  const auto height = static_cast<int>(board.rows);
  std::vector<std::int64_t> grid(board.columns * board.rows);
  for (const std::size_t hole : board.holes) grid[hole] = kWall;
  std::size_t taken = 0;
  for (std::int64_t& cell : grid) {
    if (cell != kWall) cell = position[taken++];
  }
  for (int blank = 0; blank < width * height; ++blank) {
    if (grid[blank] != 0) continue;
    for (const auto& [dx, dy] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      const int most = board.metric == Metric::kSingleTile ? 1 : (dx != 0 ? width : height) - 1;
      std::vector<std::int64_t> moved = grid;
      int at = blank;
      for (int step = 0; step < most; ++step) {
        const int x = at % width + dx;
        const int y = at / width + dy;
        if (!board.wrap && (x < 0 || x == width || y < 0 || y == height)) break;
        const int to = (y + height) % height * width + (x + width) % width;
        if (moved[to] <= 0) break;
        std::swap(moved[at], moved[to]);
        at = to;
        Position next;
        for (const std::int64_t cell : moved) {
          if (cell != kWall) next.push_back(static_cast<std::uint32_t>(cell));
        }
        found.insert(next);
      }
    }
  }
}

Position product(const Position& left, const Matrix& right, std::int64_t modulus) {
  Position entries;
  for (std::size_t row = 0; row < right.rows; ++row) {
    for (std::size_t column = 0; column < right.rows; ++column) {
      std::int64_t sum = 0;
      for (std::size_t k = 0; k < right.rows; ++k)
        sum += left[row * right.rows + k] * right.entries[k * right.rows + column];
      entries.push_back(static_cast<std::uint32_t>(sum % modulus));
    }
  }
  return entries;
}

Position default_start(const Definition& definition) {
  Position start(definition.rules->places());
  if (const auto* group = definition.rules.as<Matrices>()) {
    for (std::size_t i = 0; i < start.size(); i += group->rows() + 1) start[i] = 1;
    return start;
  }
  std::iota(start.begin(), start.end(), 0U);
  if (!definition.rules.as<Generators>()) {
    std::rotate(start.begin(), start.begin() + 1, start.end());
  }
  return start;
}

// The standard's distributions and shuffle differ between libraries; its generator does not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : generator_(seed) {}
  std::size_t between(std::size_t low, std::size_t high) {
    return low + generator_() % (high - low + 1);
  }
  bool one_in(std::size_t n) { return between(1, n) == 1; }
  template <class Value>
  std::vector<Value> shuffled(std::vector<Value> values) {
    for (std::size_t i = values.size(); i > 1; --i) {
      std::swap(values[i - 1], values[between(0, i - 1)]);
    }
    return values;
  }

 private:
  std::mt19937_64 generator_;
};

Board random_board(Dice& dice, std::size_t size) {
  Board board(0, 0);
  board.rows = dice.between(dice.one_in(6) ? 1 : 2, 3);
  board.columns = (size + board.rows - 1) / board.rows;
  if (dice.one_in(2)) std::swap(board.rows, board.columns);
  std::vector<std::size_t> cells(board.rows * board.columns);
  std::iota(cells.begin(), cells.end(), std::size_t{0});
  board.holes = dice.shuffled(cells);
  board.holes.resize(cells.size() - size);
  board.wrap = dice.one_in(3);
  board.metric = dice.one_in(3) ? Metric::kMultiTile : Metric::kSingleTile;
  return board;
}

Graph random_graph(Dice& dice, std::size_t size) {
  Graph graph{size, {}};
  const bool ring = dice.one_in(2);
  for (std::size_t vertex = 1; vertex < size; ++vertex) {
    if (!dice.one_in(20)) {
      graph.edges.emplace_back(vertex, ring ? vertex - 1 : dice.between(0, vertex - 1));
    }
  }
  if (ring) graph.edges.emplace_back(0, size - 1);
  for (std::size_t extra = dice.between(0, 3); extra > 0; --extra) {
    const std::size_t from = dice.between(0, size - 1);
    graph.edges.emplace_back(from, (from + dice.between(1, size - 1)) % size);
  }
  return graph;
}

Generators random_generators(Dice& dice, std::size_t size) {
  Generators generators;
  const bool with_inverses = dice.one_in(2);
  for (std::size_t count = dice.between(dice.one_in(8) ? 1 : 2, 3); count > 0; --count) {
    Permutation permutation(size);
    std::iota(permutation.begin(), permutation.end(), Place{0});
    if (dice.one_in(3)) {
      const std::size_t a = dice.between(0, size - 1);
      std::swap(permutation[a], permutation[dice.between(0, size - 1)]);
    } else {
      permutation = dice.shuffled(permutation);
    }
    generators.named.emplace_back('g' + std::to_string(count), permutation);
    if (!with_inverses) continue;
    Permutation back(size);
    for (std::size_t i = 0; i < size; ++i) back[permutation[i]] = static_cast<Place>(i);
    generators.named.emplace_back('h' + std::to_string(count), back);
  }
  return generators;
}

}  // namespace

std::vector<Position> plain_successors(const Definition& definition, const Position& position) {
  std::set<Position> found;
  if (const auto* board = definition.rules.as<Board>()) {
    add_board_moves(*board, position, found);
  } else if (const auto* graph = definition.rules.as<Graph>()) {
    for (const auto& [a, b] : graph->edges) {
      if (position[a] != 0 && position[b] != 0) continue;
      Position next = position;
      std::swap(next[a], next[b]);
      found.insert(next);
    }
  } else if (const auto* generators = definition.rules.as<Generators>()) {
    for (const auto& [name, permutation] : generators->named) {
      Position next;
      for (const Place from : permutation) next.push_back(position[from]);
      found.insert(next);
    }
  } else if (const auto* group = definition.rules.as<Matrices>();
             group != nullptr && group->ring.modulus() != 0 && !group->ring.projective()) {
    for (const auto& [name, matrix] : group->named)
      found.insert(product(position, matrix, group->ring.modulus()));
  } else {
    throw std::invalid_argument(definition.name + " needs a PlainSpace");
  }
  found.erase(position);
  return {found.begin(), found.end()};
}

std::vector<std::uint64_t> PlainSearch::layer_sizes() const {
  std::vector<std::uint64_t> sizes;
  sizes.reserve(layers.size());
  for (const std::vector<Position>& layer : layers) sizes.push_back(layer.size());
  return sizes;
}

PlainSearch plain_search(const Definition& definition, std::uint32_t max_depth) {
  PlainSearch search;
  std::vector<Position> next;
  for (const Position& start : definition.starts.empty()
                                   ? std::vector<Position>{default_start(definition)}
                                   : definition.starts) {
    if (search.distance.emplace(start, 0).second) next.push_back(start);
  }
  for (std::uint32_t depth = 0; !next.empty(); ++depth) {
    std::sort(next.begin(), next.end());
    search.layers.push_back(std::exchange(next, {}));
    if (depth == max_depth) break;
    Arcs& arcs = search.arcs.emplace_back();
    for (const Position& position : search.layers.back()) {
      const std::vector<Position> successors = plain_successors(definition, position);
      const std::uint64_t forward_before = arcs.forward;
      for (const Position& successor : successors) {
        const auto [entry, added] = search.distance.emplace(successor, depth + 1);
        if (added) next.push_back(successor);
        ++(entry->second > depth ? arcs.forward
                                 : (entry->second == depth ? arcs.within : arcs.backward));
      }
      if (arcs.forward == forward_before) ++arcs.dead_ends;
      arcs.degree_counts.resize(std::max(arcs.degree_counts.size(), successors.size() + 1));
      ++arcs.degree_counts[successors.size()];
    }
  }
  return search;
}

Definition board_definition(std::size_t columns, std::size_t rows, Metric metric) {
  return {std::to_string(columns) + 'x' + std::to_string(rows),
          Board{columns, rows, false, {}, metric},
          {}};
}

Definition random_definition(std::uint64_t seed, const RandomKinds& kinds) {
  Dice dice(seed);
  const std::size_t smallest = dice.one_in(5) ? 3 : std::max<std::size_t>(kinds.max_places, 5) - 2;
  const std::size_t size = dice.between(smallest, kinds.max_places);
  Definition definition;
  definition.name = "random-" + std::to_string(seed);
  const std::size_t kind = dice.between(0, 2);
  if (kind == 0) definition.rules = random_board(dice, size);
  if (kind == 1) definition.rules = random_graph(dice, size);
  if (kind == 2) definition.rules = random_generators(dice, size);

  Position tiles(size);
  std::iota(tiles.begin(), tiles.end(), 0U);
  if (!kinds.distinct_tokens && dice.one_in(3)) {
    for (std::size_t i = 1; i < size; ++i) {
      tiles[i] = static_cast<std::uint32_t>(3 * dice.between(1, size - 2));
    }
  }
  if (kind != 2 && dice.one_in(4)) tiles[1] = 0;
  if (kind != 2 && dice.one_in(10)) tiles[2] = 0;
  for (std::size_t starts = dice.one_in(3) ? dice.between(2, 3) : 1; starts > 0; --starts) {
    definition.starts.push_back(dice.shuffled(tiles));
  }
  return definition;
}

}  // namespace antipode::test
