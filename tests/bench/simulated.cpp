// One rank of a search on SimGrid's simulated cluster: simulated ENGINE PUZZLE MAX_DEPTH BYTES.
// A MAX_DEPTH of 0 stands for the whole space.
//
// It drives an engine as the level loop does, and prints the layers and the simulated time as JSON.
// All ranks live in one process, so each is told its memory and has one thread.
//
// The first touch of memory is left out of the time, on any number of nodes. On a virtual machine
// its cost varies tenfold, and every rank would wait for the unluckiest.

#include <fmt/ranges.h>
#include <malloc.h>
#include <mpi.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "engine/dense/dense.hpp"
#include "engine/sparse/sparse.hpp"
#include "group/reachability.hpp"
#include "notation/source.hpp"
#include "puzzle/puzzle.hpp"

// SimGrid's, which stop and start its timing of a rank's work.
extern "C" void smpi_bench_end();
extern "C" void smpi_bench_begin();

// Takes the place of the C library's. `Pages` calls it for each new mapping.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int madvise(void* pages, std::size_t bytes, int advice) noexcept {
  smpi_bench_end();
  syscall(SYS_madvise, pages, bytes, advice);
  syscall(SYS_madvise, pages, bytes, MADV_POPULATE_WRITE);
  smpi_bench_begin();
  return 0;
}

namespace {

using namespace antipode;

// Leaves all ranks a heap whose pages have been touched, and which never shrinks.
void touch_heap(std::size_t ranks) {
  constexpr std::size_t kSharedBytes = 1 << 30;
  constexpr std::size_t kBytesARank = 16 << 20;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  const std::vector<char> heap(kSharedBytes + ranks * kBytesARank, 1);
  asm volatile("" : : "r"(heap.data()) : "memory");  // keeps the compiler from dropping it
}

void simulate(const std::vector<std::string>& arguments) {
  const Cluster& cluster = Cluster::world();
  const Puzzle puzzle(load_puzzle(arguments.at(2)).members.front());
  const Depth max_depth{static_cast<std::uint32_t>(std::stoul(arguments.at(3)))};
  EngineSettings settings{.memory_bytes = std::stoull(arguments.at(4)), .antipodes = 1};
  if (max_depth != Depth{0}) {
    settings.max_depth = max_depth;
  } else {
    settings.space_size = Reachability(puzzle.model()).space_size().value().small();
  }

  if (cluster.is_root()) touch_heap(cluster.size());
  cluster.barrier();
  const double began = MPI_Wtime();
  const auto engine = arguments[1] == "dense"
                          ? dense::make_engine(puzzle.model(), cluster, settings)
                          : sparse::make_engine(puzzle.model(), cluster, settings);
  std::vector<std::uint64_t> sizes{engine->start().size};
  std::uint64_t bytes_sent = 0;
  while (!settings.max_depth || sizes.size() <= raw(max_depth)) {
    const Layer layer = engine->advance({}).value().layer;
    bytes_sent += layer.costs.bytes_sent;
    if (layer.size == 0) break;
    sizes.push_back(layer.size);
  }
  if (!cluster.is_root()) return;
  fmt::print(R"({{"layer_sizes": {}, "seconds": {}, "bytes_sent": {}}})", sizes,
             MPI_Wtime() - began, bytes_sent);
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): ends all ranks
  MPI_Init(&count, &arguments);
  simulate({arguments, arguments + count});
  MPI_Finalize();
  return 0;
}
