// MPI itself: for cluster/, and for store/ to hand a communicator to HDF5.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <utility>

#include "base/error.hpp"

namespace antipode {

// A private copy of MPI_COMM_WORLD. Starts the Cluster.
MPI_Comm communicator();

// Returns when all are complete, leaving the core to other processes meanwhile.
void wait_for(MPI_Request* requests, std::size_t count);

inline int mpi_count(std::size_t count, const char* what) {
  if (!std::in_range<int>(count)) {
    throw no_resources("{}: {} elements do not fit in one MPI message", what, count);
  }
  return static_cast<int>(count);
}

}  // namespace antipode
