// The yardstick for the sparse engine: the textbook frontier search of the 15-puzzle, with hash
// sets, on one thread. Any change here changes every ratio.
//   g++ -std=c++20 -O3 hashset.cpp -o hashset && ./hashset DEPTH
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <unordered_set>

int main(int argc, char** argv) {
  if (argc != 2) return std::fputs("usage: hashset DEPTH\n", stderr), 2;
  const auto began = std::chrono::steady_clock::now();
  std::unordered_set<uint64_t> previous, current{0x0fedcba987654321};  // four bits a cell
  uint64_t total = 0;
  for (int depth = 0;; ++depth) {
    std::printf("%d %zu\n", depth, current.size());
    total += current.size();
    if (depth == std::stoi(argv[1])) break;
    std::unordered_set<uint64_t> next;
    for (uint64_t state : current) {
      int blank = 0;
      while (state >> 4 * blank & 15) ++blank;
      for (int cell :
           {blank % 4 > 0 ? blank - 1 : -1, blank % 4 < 3 ? blank + 1 : -1, blank - 4, blank + 4}) {
        if (cell < 0 || cell > 15) continue;
        const uint64_t tile = state >> 4 * cell & 15,
                       moved = state ^ tile << 4 * cell ^ tile << 4 * blank;
        if (!previous.contains(moved)) next.insert(moved);
      }
    }
    previous = std::move(current), current = std::move(next);
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  std::printf("# %lu states in %.3f s, %.2f M states/s\n", total, seconds,
              double(total) / seconds / 1e6);
}
