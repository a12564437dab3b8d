#pragma once

#include <cstddef>
#include <functional>

namespace antipode {

constexpr int kMaxThreads = 1024;

// Calls work(item, thread) for each item below `items`, handing them in order to whichever of the
// OpenMP threads is free. Thread 0 is the caller's, and the only one that may use the Cluster. The
// first exception stops the handing out and is thrown again here.
void parallel_for(int threads, std::size_t items,
                  const std::function<void(std::size_t item, int thread)>& work);

}  // namespace antipode
