// The yardstick for the dense engine: the same bit blocks without tuning, in one array and one
// process, for 11 to 14 tokens, giving layer sizes only. Any change here changes every ratio.
//   g++ -std=c++20 -O3 -march=native -fopenmp blocks.cpp -o blocks
//   ./blocks board COLUMNS ROWS    (few columns are fastest)      ./blocks pancake N
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <vector>

using Sequence = std::vector<uint8_t>;
using Order = std::array<int, 5>;
constexpr int kWords = 120, kStatesPerBlock = 60 * kWords;
constexpr uint8_t kA = 0, kB = 1;  // pattern symbols; 2 and up are the major tokens
struct alignas(64) Block {
  uint64_t word[kWords];
};

// The state (control, s) has the predecessor (from, s'), where s'[i] = s[permutation[i]].
struct Move {
  int from;
  Sequence permutation;
};
struct Puzzle {
  int tokens;
  bool bipartite;
  int start;
  std::vector<int> colour;
  std::vector<std::vector<Move>> moves;
};

Sequence identity(int n) {
  Sequence s(n);
  std::iota(s.begin(), s.end(), 0);
  return s;
}

// Control is the blank's cell. It fixes the sequence's parity.
Puzzle board(int columns, int rows) {
  const int cells = columns * rows;
  Puzzle p{cells - 1, true, cells - 1, {}, std::vector<std::vector<Move>>(cells)};
  for (int c = 0; c < cells; ++c) {
    p.colour.push_back((c % columns + c / columns + columns + rows) % 2);
    Sequence up = identity(p.tokens), down = up;
    if (c % columns > 0) p.moves[c].push_back({c - 1, up});
    if (c % columns < columns - 1) p.moves[c].push_back({c + 1, up});
    if (c >= columns) {
      std::rotate(&up[c - columns], &up[c - columns] + 1, &up[c - 1] + 1);
      p.moves[c].push_back({c - columns, up});
    }
    if (c + columns < cells) {
      std::rotate(&down[c], &down[c + columns - 1], &down[c + columns - 1] + 1);
      p.moves[c].push_back({c + columns, down});
    }
  }
  return p;
}

// Control is the sequence's parity.
Puzzle pancake(int n) {
  Puzzle p{n, false, 0, {0, 0}, std::vector<std::vector<Move>>(2)};
  for (int parity = 0; parity < 2; ++parity)
    for (int k = 2; k <= n; ++k) {
      Sequence flip = identity(n);
      std::reverse(flip.begin(), flip.begin() + k);
      p.moves[parity].push_back({parity ^ (k / 2 % 2), flip});
    }
  return p;
}

// What reordering a group's five tokens does to a block: B moves words, A moves bits within each
// word.
struct Reorder {
  std::array<uint8_t, kWords> source_word;
  std::vector<std::pair<int, uint64_t>> rotate_and_mask;
};

int order_index(const Order& o) {
  int index = 0;
  for (int i = 0; i < 5; ++i)
    index = index * (5 - i) + static_cast<int>(std::count_if(o.begin() + i, o.end(),
                                                             [&](int x) { return x < o[i]; }));
  return index;
}

std::vector<Reorder> make_reorders() {
  std::vector<Order> orders, halves;  // halves: two tokens alike, which parity tells apart
  for (Order o{0, 1, 2, 3, 4}; orders.push_back(o), std::ranges::next_permutation(o).found;) {
  }
  for (Order o{0, 1, 2, 3, 3}; halves.push_back(o), std::ranges::next_permutation(o).found;) {
  }
  std::vector<Reorder> reorders;
  for (const Order& by : orders) {
    auto apply = [&](const Order& o) {
      return Order{o[by[0]], o[by[1]], o[by[2]], o[by[3]], o[by[4]]};
    };
    Reorder r;
    for (int w = 0; w < kWords; ++w) r.source_word[w] = order_index(apply(orders[w]));
    std::map<int, uint64_t> masks;
    for (int bit = 0; bit < 60; ++bit) {
      const auto source =
          static_cast<int>(std::ranges::find(halves, apply(halves[bit])) - halves.begin());
      masks[(source - bit) & 63] |= 1ULL << bit;
    }
    r.rotate_and_mask.assign(masks.begin(), masks.end());
    reorders.push_back(r);
  }
  return reorders;
}

// Lexicographic rank among the `count` arrangements of the same symbols.
uint32_t pattern_rank(const uint8_t* pattern, int n, uint64_t count) {
  std::array<int, 24> left{};
  for (int i = 0; i < n; ++i) ++left[pattern[i]];
  uint64_t rank = 0;
  for (int i = 0; i < n; ++i) {
    rank += count * std::accumulate(left.begin(), left.begin() + pattern[i], 0) / (n - i);
    count = count * left[pattern[i]]-- / (n - i);
  }
  return rank;
}

struct Link {
  uint32_t pattern;
  uint8_t a, b;
};  // where a permutation takes a pattern, and how it reorders A and B

Link make_link(const Sequence& pattern, const Sequence& permutation, uint64_t patterns) {
  const auto n = static_cast<int>(pattern.size());
  uint8_t place[24], moved[24];
  Order order[2];
  int seen[2] = {}, put[2] = {};
  for (int i = 0; i < n; ++i)
    if (pattern[i] <= kB) place[i] = seen[pattern[i]]++;
  for (int i = 0; i < n; ++i) {
    moved[i] = pattern[permutation[i]];
    if (moved[i] <= kB) order[moved[i]][put[moved[i]]++] = place[permutation[i]];
  }
  return {pattern_rank(moved, n, patterns), uint8_t(order_index(order[kA])),
          uint8_t(order_index(order[kB]))};
}

void pull(Block& __restrict to, const Block& __restrict from, Link link,
          const std::vector<Reorder>& reorders) {
  Block gathered;
  const uint64_t* source = from.word;
  if (link.b) {
    for (int w = 0; w < kWords; ++w) gathered.word[w] = from.word[reorders[link.b].source_word[w]];
    source = gathered.word;
  }
  for (auto [by, mask] : reorders[link.a].rotate_and_mask)
    for (int w = 0; w < kWords; ++w)
      to.word[w] |= (source[w] >> by | source[w] << (-by & 63)) & mask;
}

Block* allocate(size_t blocks) {
  void* p = mmap(nullptr, blocks * sizeof(Block), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (p == MAP_FAILED) {
    std::perror("mmap");
    std::exit(1);
  }
  madvise(p, blocks * sizeof(Block), MADV_HUGEPAGE);
  return static_cast<Block*>(p);
}

int main(int argc, char** argv) {
  const bool is_board = argc == 4 && std::string(argv[1]) == "board";
  if (!is_board && argc != 3)
    return std::fputs("usage: blocks board COLUMNS ROWS | blocks pancake N\n", stderr), 2;
  const auto began = std::chrono::steady_clock::now();
  const Puzzle puzzle =
      is_board ? board(std::stoi(argv[2]), std::stoi(argv[3])) : pancake(std::stoi(argv[2]));
  if (puzzle.tokens < 11 || puzzle.tokens > 14)
    return std::fputs("11 to 14 tokens only\n", stderr), 2;
  const auto reorders = make_reorders();

  Sequence first(puzzle.tokens);
  for (int i = 0; i < puzzle.tokens; ++i) first[i] = i < 10 ? i / 5 : i - 8;
  std::vector<Sequence> patterns;
  do patterns.push_back(first);
  while (std::ranges::next_permutation(first).found);

  std::vector<Sequence> permutations;
  std::vector<std::vector<std::pair<int, int>>> moves(
      puzzle.moves.size());  // (from, index into permutations)
  for (size_t c = 0; c < moves.size(); ++c)
    for (const Move& m : puzzle.moves[c]) {
      const auto index =
          static_cast<int>(std::ranges::find(permutations, m.permutation) - permutations.begin());
      if (index == std::ssize(permutations)) permutations.push_back(m.permutation);
      moves[c].push_back({m.from, index});
    }
  const size_t controls = moves.size(), kinds = permutations.size(),
               blocks = patterns.size() * controls;
  std::vector<Link> links(patterns.size() * kinds);
#pragma omp parallel for
  for (size_t p = 0; p < patterns.size(); ++p)
    for (size_t k = 0; k < kinds; ++k)
      links[p * kinds + k] = make_link(patterns[p], permutations[k], patterns.size());

  // A set bit means "within `depth` moves". A bipartite level reads one colour and writes the
  // other, so in place.
  Block* ball = allocate(blocks);
  Block* next = puzzle.bipartite ? ball : allocate(blocks);
  std::vector<uint16_t> filled(blocks);
  std::vector<uint8_t> frontier(blocks), changed(blocks);
  ball[puzzle.start].word[0] = next[puzzle.start].word[0] = filled[puzzle.start] =
      frontier[puzzle.start] = 1;

  uint64_t total = 0, updates = 0, pulls = 0;
  for (uint64_t depth = 0, layer = 1; layer > 0; ++depth) {
    std::printf("%lu %lu\n", depth, layer);
    total += layer, layer = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : layer, updates, pulls)
    for (size_t p = 0; p < patterns.size(); ++p)
      for (size_t c = 0; c < controls; ++c) {
        const size_t id = p * controls + c;
        changed[id] = 0;
        if (filled[id] == kStatesPerBlock ||
            (puzzle.bipartite && puzzle.colour[c] == int(depth % 2)))
          continue;
        int pulled = 0;
        for (auto [from, kind] : moves[c]) {
          const Link link = links[p * kinds + kind];
          const size_t source = link.pattern * controls + from;
          if (frontier[source]) pull(next[id], ball[source], link, reorders), ++pulled;
        }
        if (!pulled) continue;
        int count = 0;
        for (uint64_t w : next[id].word) count += std::popcount(w);
        changed[id] = count > filled[id];
        layer += count - filled[id], filled[id] = count, ++updates, pulls += pulled;
      }
    std::swap(frontier, changed);
    if (!puzzle.bipartite)
#pragma omp parallel for schedule(dynamic, 4096)
      for (size_t id = 0; id < blocks; ++id)
        if (frontier[id]) ball[id] = next[id];
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  std::printf("# %lu states in %.3f s, %.0f M states/s; %.1f updates and %.1f pulls a block\n",
              total, seconds, double(total) / seconds / 1e6, double(updates) / double(blocks),
              double(pulls) / double(blocks));
}
