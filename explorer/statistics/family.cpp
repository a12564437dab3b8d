// Method: a permutation puzzle is a smaller member of another's family if deleting places from the
// larger one's generators gives just the smaller one's, and likewise for the start.

#include "statistics/family.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "puzzle/closure.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/matrices.hpp"

namespace antipode {
namespace {

bool has_distinct_tokens(const Position& start) {
  return std::set(start.begin(), start.end()).size() == start.size();
}

bool is_usual_board(const Definition& puzzle) {
  const auto* board = puzzle.rules.as<Board>();
  const Position& start = puzzle.starts.front();
  if (board == nullptr || !board->holes.empty() || !has_distinct_tokens(start)) return false;
  const std::size_t blank = std::ranges::find(start, 0U) - start.begin();
  const auto at_end = [](std::size_t i, std::size_t count) { return i == 0 || i + 1 == count; };
  return board->wrap || (at_end(blank / board->columns, board->rows) &&
                         at_end(blank % board->columns, board->columns));
}

// The side that differs, or nothing.
std::vector<std::size_t> board_sizes(const std::vector<Definition>& puzzles) {
  if (!std::ranges::all_of(puzzles, is_usual_board)) return {};
  const auto& first = *puzzles.front().rules.as<Board>();
  constexpr std::size_t kSquare = 0;
  for (const std::size_t shared : {first.rows, first.columns, kSquare}) {
    std::vector<std::size_t> sizes;
    for (const Definition& puzzle : puzzles) {
      const auto& board = *puzzle.rules.as<Board>();
      const std::size_t side = shared == kSquare ? board.rows : shared;
      const bool fits = board.columns == side || (shared != kSquare && board.rows == side);
      if (fits && board.wrap == first.wrap && board.metric == first.metric) {
        sizes.push_back(board.columns + board.rows - side);
      }
    }
    if (sizes.size() == puzzles.size()) return sizes;
  }
  return {};
}

// What deleting places, down to `size`, can leave of a generator. The last two deletions may be of
// any place. Earlier ones only shorten a run of images that rise or fall by one, since a large
// enough permutation has every small one in it somewhere.
std::set<Permutation> patterns_of(const Permutation& generator, std::size_t size) {
  constexpr std::size_t kMostPatterns = 2000;  // a generator with more follows no rule
  std::set<Permutation> found{generator};
  for (std::size_t length = generator.size(); length > size; --length) {
    std::set<Permutation> shorter;
    for (const Permutation& images : found) {
      const auto joined = [&](std::size_t i) {
        return i + 1 < length && std::abs(images[i] - images[i + 1]) == 1;
      };
      for (std::size_t place = 0; place < length; ++place) {
        if ((place > 0 && joined(place - 1)) || (!joined(place) && length - size > 2)) continue;
        Permutation rest = images;
        std::erase(rest, images[place]);
        for (auto& image : rest) image -= image > images[place] ? 1 : 0;
        shorter.insert(std::move(rest));
      }
    }
    if (shorter.size() > kMostPatterns) return {};
    found = std::move(shorter);
  }
  return found;
}

bool start_shrinks_to(const Position& large, const Position& small) {
  if (has_distinct_tokens(large) || has_distinct_tokens(small)) {
    return has_distinct_tokens(large) && has_distinct_tokens(small);
  }
  if (std::equal(small.begin(), small.end(), large.begin())) return true;
  // Or else each run of like tokens is as long or longer.
  auto next = small.begin();
  for (std::size_t i = 0; i < large.size(); ++i) {
    if (next != small.end() && *next == large[i]) {
      ++next;
    } else if (i == 0 || large[i] != large[i - 1]) {
      return false;
    }
    const bool run_ends = i + 1 == large.size() || large[i + 1] != large[i];
    if (run_ends && next != small.end() && *next == large[i]) return false;
  }
  return next == small.end();
}

bool shrinks_to(const Definition& large, const Definition& small) {
  if (!start_shrinks_to(large.starts.front(), small.starts.front())) return false;
  std::set<Permutation> wanted;
  for (const auto& [name, images] : small.rules.as<Generators>()->named) wanted.insert(images);
  std::set<Permutation> met;
  for (const auto& [name, images] : large.rules.as<Generators>()->named) {
    std::set<Permutation> left = patterns_of(images, small.rules->places());
    std::erase_if(left, [&](const Permutation& pattern) { return !wanted.contains(pattern); });
    if (left.empty()) return false;
    met.merge(left);
  }
  return met == wanted;
}

bool is_chain(std::vector<Definition> puzzles) {
  std::ranges::sort(puzzles, {}, [](const Definition& puzzle) { return puzzle.rules->places(); });
  for (std::size_t i = 0; i < puzzles.size(); ++i) {
    if (!puzzles[i].rules.as<Generators>()) return false;
    if (i > 0 && !shrinks_to(puzzles[i], puzzles[i - 1])) return false;
  }
  return true;
}

// Each entry is taken as the integer nearest to 0 that it stands for, and then reduced.
std::set<Matrix> reduced_generators(const Matrices& group, const MatrixRing& ring) {
  const std::int64_t own = group.ring.modulus();
  std::set<Matrix> all;
  for (auto [name, matrix] : group.named) {
    for (std::int64_t& entry : matrix.entries)
      entry = ring.reduced(2 * entry > own ? entry - own : entry);
    all.insert(std::move(matrix));
  }
  return all;
}

// The moduli, if the generators of the greatest give all the others', or nothing.
std::vector<std::size_t> moduli(const std::vector<Definition>& puzzles) {
  std::vector<std::size_t> found;
  for (const Definition& puzzle : puzzles) {
    const auto* group = puzzle.rules.as<Matrices>();
    if (group == nullptr || group->ring.modulus() == 0) return {};
    found.push_back(group->ring.modulus());
  }
  const auto& largest =
      *puzzles[std::ranges::max_element(found) - found.begin()].rules.as<Matrices>();
  const auto is_member = [&](const Definition& puzzle) {
    const auto& group = *puzzle.rules.as<Matrices>();
    return group.ring.projective() == largest.ring.projective() &&
           reduced_generators(group, group.ring) == reduced_generators(largest, group.ring);
  };
  return std::ranges::all_of(puzzles, is_member) ? found : std::vector<std::size_t>{};
}

}  // namespace

FamilySizes family_sizes(const std::vector<Definition>& puzzles) {
  FamilySizes sizes;
  for (const Definition& puzzle : puzzles) sizes.n.push_back(puzzle.rules->places());
  if (std::ranges::any_of(puzzles, [](const auto& puzzle) { return puzzle.starts.size() > 1; })) {
    return sizes;
  }
  if (std::vector<std::size_t> sides = board_sizes(puzzles); !sides.empty()) return {true, sides};
  if (std::vector<std::size_t> all = moduli(puzzles); !all.empty()) return {true, all};
  sizes.is_family = is_chain(puzzles);
  const auto has_signs = [](const Definition& puzzle) {
    return is_signed(*puzzle.rules.as<Generators>());
  };
  if (sizes.is_family && std::ranges::all_of(puzzles, has_signs)) {
    for (std::size_t& n : sizes.n) n /= 2;
  }
  return sizes;
}

}  // namespace antipode
