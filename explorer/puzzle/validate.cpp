#include "puzzle/validate.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "base/quantities.hpp"

namespace antipode {
namespace {

void check_blanks(const Rules& rules, const Position& start) {
  const auto blanks = static_cast<std::size_t>(std::count(start.begin(), start.end(), 0U));
  if (blanks == 0) throw bad_input("the start has no blank, so nothing can move; write it as 0");
  const std::size_t cells = start.size();
  std::size_t ways = 1;
  for (std::size_t i = 0; i < std::min(blanks, cells - blanks); ++i) {
    ways = ways * (cells - i) / (i + 1);
    if (ways > kMaxControls) {
      throw bad_input("{} blanks can stand on {} cells in more than {} ways, which is the limit",
                      blanks, cells, format_count(kMaxControls));
    }
  }
  // Each edge gives a move whenever one end is blank and the other is not.
  const auto* graph = std::get_if<Graph>(&rules);
  if (graph == nullptr || cells < 2) return;
  const std::size_t pairs = cells * (cells - 1) / 2;
  if (std::min(graph->edges.size(), pairs) * ways * blanks * (cells - blanks) / pairs > kMaxMoves) {
    throw bad_input("{} blanks on this graph have more than {} moves in all, which is the limit",
                    blanks, format_count(kMaxMoves));
  }
}

void check_generators(const Generators& generators) {
  check_generator_count(generators.named.size());
  std::set<std::string_view> names;
  for (const auto& [name, permutation] : generators.named) {
    const std::vector<std::size_t> entries(permutation.begin(), permutation.end());
    check_generator(name, entries, generators.named.front().second.size());
    if (!names.insert(name).second) throw bad_input("two generators are named {}", name);
  }
}

}  // namespace

void check_name(std::string_view name) {
  if (name.size() > kMaxNameBytes) {
    throw bad_input("a name has {} bytes, and the limit is {}", name.size(), kMaxNameBytes);
  }
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<unsigned char>(name[i]);
    const bool c1_control =  // U+0080 to U+009F
        i > 0 && static_cast<unsigned char>(name[i - 1]) == 0xc2 && byte < 0xa0;
    if (byte < 0x20 || byte == 0x7f || c1_control) {
      throw bad_input("a name cannot hold a line break or other control character");
    }
  }
}

void check_board_size(std::size_t columns, std::size_t rows) {
  if (columns == 0 || rows == 0) {
    throw bad_input("a {}x{} board has no cells; the smallest is 1x1", columns, rows);
  }
  if (columns > kMaxCells || rows > kMaxCells || columns * rows > kMaxCells) {
    throw bad_input("a {}x{} board is past the limit of {} cells (16x16)", columns, rows,
                    kMaxCells);
  }
}

void check_holes(const Board& board) {
  const std::size_t cells = board.columns * board.rows;
  std::set<std::size_t> seen;
  for (const std::size_t hole : board.holes) {
    if (hole >= cells) {
      throw bad_input("hole {} is off the board, whose cells are 0 to {}", hole, cells - 1);
    }
    if (!seen.insert(hole).second) throw bad_input("hole {} is given twice", hole);
  }
  if (seen.size() == cells) throw bad_input("every cell of the board is a hole");
}

void check_vertex_count(std::size_t vertices) {
  if (vertices == 0) throw bad_input("the graph has no vertices");
  if (vertices > kMaxCells) {
    throw bad_input("the graph has {} vertices, and the limit is {}", vertices, kMaxCells);
  }
}

void check_edge(std::size_t from, std::size_t to, std::size_t vertices) {
  if (std::max(from, to) >= vertices) {
    throw bad_input("edge [{}, {}] leads to no vertex: the vertices are 0 to {}", from, to,
                    vertices - 1);
  }
  if (from == to) throw bad_input("edge [{}, {}] joins a vertex to itself", from, to);
}

void check_generator_count(std::size_t generators) {
  if (generators == 0) throw bad_input("there are no generators");
  if (generators > kMaxGenerators) {
    throw bad_input("there are {} generators, and the limit is {}", generators, kMaxGenerators);
  }
}

void check_generator(const std::string& name, std::span<const std::size_t> entries,
                     std::size_t length) {
  if (name.empty()) throw bad_input("a generator has an empty name");
  check_name(name);
  if (entries.empty()) throw bad_input("generator {} is empty", name);
  if (entries.size() > kMaxTokens) {
    throw bad_input("generator {} has {} entries, and the limit is {}", name, entries.size(),
                    kMaxTokens);
  }
  if (entries.size() != length) {
    throw bad_input("generator {} has length {}, but the first generator has length {}", name,
                    entries.size(), length);
  }
  std::vector<bool> seen(length);
  for (const std::size_t entry : entries) {
    if (entry >= length) {
      throw bad_input("generator {} is not a permutation: it has {}, but places count from 0 to {}",
                      name, entry, length - 1);
    }
    if (seen[entry]) {
      throw bad_input("generator {} is not a permutation: it has {} twice", name, entry);
    }
    seen[entry] = true;
  }
}

void check_start_count(std::size_t starts, std::size_t places) {
  const std::size_t limit = std::min(kMaxStarts, kMaxStartEntries / places);
  if (starts > limit) {
    throw bad_input("there are more than {} starts, which is the limit", format_count(limit));
  }
}

void check_start(const Rules& rules, const Position& start, const Position& first) {
  const bool sliding = !std::holds_alternative<Generators>(rules);
  if (start.size() != places(rules)) {
    if (!sliding) {
      throw bad_input("the start has length {}, but the generators have length {}", start.size(),
                      places(rules));
    }
    const auto* board = std::get_if<Board>(&rules);
    throw bad_input("the start has {} entries, but the {} has {} {}{}", start.size(),
                    board ? "board" : "graph", places(rules), board ? "cells" : "vertices",
                    board && !board->holes.empty() ? " (holes get no entry)" : "");
  }
  if (sliding) check_blanks(rules, start);
  if (!std::is_permutation(start.begin(), start.end(), first.begin(), first.end())) {
    throw bad_input("every start must be an arrangement of the same tiles as the first");
  }
}

void check_definition(const Definition& definition) {
  check_name(definition.name);
  if (const auto* board = std::get_if<Board>(&definition.rules)) {
    check_board_size(board->columns, board->rows);
    check_holes(*board);
  } else if (const auto* graph = std::get_if<Graph>(&definition.rules)) {
    check_vertex_count(graph->vertices);
    for (const auto& [from, to] : graph->edges) check_edge(from, to, graph->vertices);
  } else {
    check_generators(std::get<Generators>(definition.rules));
  }
  check_start_count(definition.starts.size(), places(definition.rules));
  for (const Position& start : definition.starts) {
    check_start(definition.rules, start, definition.starts.front());
  }
}

}  // namespace antipode
