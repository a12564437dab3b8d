// MPI itself: for this folder, and for store/ to hand a communicator to HDF5.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <utility>

#include "base/error.hpp"

namespace antipode {

// Whether this is SimGrid's MPI. Its clock stands still while a rank polls, so there a rank that
// has nothing to do must block.
#ifdef SMPI_H
constexpr bool kSimulated = true;
#else
constexpr bool kSimulated = false;
#endif

// An exchange uses its tag and the next by turns. A Pusher uses its own and three more.
constexpr int kExchangeTag = 1;
constexpr int kPushTag = 3;

// A private copy of MPI_COMM_WORLD. Starts the Cluster.
MPI_Comm communicator();

// Returns when all are complete, leaving the core to other processes meanwhile.
void wait_for(MPI_Request* requests, std::size_t count);

// Blocking collectives spin, which starves the other ranks where there are more than cores.
template <class Start>
void complete(Start start) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  wait_for(&request, 1);
}

inline int mpi_count(std::size_t count, const char* what) {
  if (!std::in_range<int>(count)) {
    throw no_resources("{}: {} elements do not fit in one MPI message", what, count);
  }
  return static_cast<int>(count);
}

}  // namespace antipode
