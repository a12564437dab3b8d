// How a rank waits for MPI without holding up the others on its cores.
//
// Method: blocking calls spin, which starves the other ranks where there are more than cores. So a
// rank tests, and yields in between. But beside a process that computes, each yield costs a whole
// time slice, while a sleeper gets its core back as it wakes. So after a slow yield the rank sleeps
// instead, for some time.
#pragma once

#include "base/stopwatch.hpp"

namespace antipode {

// One wait. Only the main thread may have any.
class Backoff {
 public:
  void pause();  // between two tests

 private:
  Stopwatch waited_;
};

// Keeps Open MPI from yielding in the tests made meanwhile, as it does on a host with more ranks
// than cores. Its blocking calls, which HDF5 makes, still have to.
class NoYield {
 public:
  NoYield();
  NoYield(const NoYield&) = delete;
  NoYield& operator=(const NoYield&) = delete;
  ~NoYield();

 private:
  bool yielded_;
};

}  // namespace antipode
