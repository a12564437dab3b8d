// The memory's streaming bandwidth on all threads, in bytes a second, for the dense engine's kind
// of work: read two arrays that are far larger than the caches, and write one of them back.

#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>

int main() {
  constexpr std::size_t kWords = std::size_t{1} << 27;
  constexpr std::size_t kBytes = kWords * sizeof(std::uint64_t);
  void* memory =
      mmap(nullptr, 2 * kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return std::perror("mmap"), 1;
  madvise(memory, 2 * kBytes, MADV_HUGEPAGE);
  auto* to = static_cast<std::uint64_t*>(memory);
  std::uint64_t* from = to + kWords;
#pragma omp parallel for
  for (std::size_t i = 0; i < kWords; ++i) to[i] = from[i] = i;

  double best = 0;
  for (int round = 0; round < 5; ++round) {
    const double began = omp_get_wtime();
#pragma omp parallel for
    for (std::size_t i = 0; i < kWords; ++i) to[i] |= from[i];
    best = std::max(best, 3.0 * kBytes / (omp_get_wtime() - began));
  }
  std::printf("%.0f\n", best);
}
