// The host's memory for blocks, handed out in runs. It becomes resident as it is first used.
//
// Method: each thread has a stock of runs, and takes back first what it gave last. That is mostly
// a strip that it has just read, so the new blocks are written to memory that is in its cache.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "engine/dense/storage/strip.hpp"

namespace antipode::dense {

constexpr int kAnyThread = -1;  // for a caller that does not know its number

class Pool {
 public:
  // The most that lies idle in the stock of one thread.
  static std::size_t stock_bytes(const StripFormat& format);

  Pool(const StripFormat& format, Pages pages, int threads);

  const Pages& pages() const { return pages_; }
  std::size_t touched_bytes() const { return untouched_ * run_bytes_; }     // while no thread takes
  std::size_t taken_bytes() const { return (runs_ - free_) * run_bytes_; }  // with the stocks
  double share_free() const { return static_cast<double>(free_) / static_cast<double>(runs_ + 1); }

  // Fills in all of `runs`, or returns false and takes none.
  bool take(std::span<Run> runs, int thread);
  void give(std::span<const Run> runs, int thread);

 private:
  struct alignas(kLineBytes) Stock {
    std::vector<Run> runs;
  };
  void restock(std::vector<Run>& stock);
  void give_to_all(std::span<const Run> runs);

  Pages pages_;
  std::size_t run_bytes_;
  std::size_t runs_;
  std::size_t lot_;            // the runs that a stock gains or loses at once
  std::vector<Stock> stocks_;  // by thread

  std::mutex mutex_;
  std::vector<Run> spare_;
  Run untouched_ = 0;              // this run and all later ones
  std::atomic<std::size_t> free_;  // those of both kinds
};

}  // namespace antipode::dense
