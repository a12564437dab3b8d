#include "base/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

namespace antipode {

void parallel_for(int threads, std::size_t items,
                  const std::function<void(std::size_t item, int thread)>& work) {
  std::atomic<std::size_t> next_item = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads) if (items > 1)
  try {
    const int thread = omp_get_thread_num();
    for (std::size_t item = next_item++; item < items && !failed; item = next_item++) {
      work(item, thread);
    }
  } catch (...) {
    if (!failed.exchange(true)) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace antipode
