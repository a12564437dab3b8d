#pragma once

namespace antipode {

// Whether an MPI launcher started this very process, as a rank other than the first. A program that
// a rank's own script runs is not a rank. Does not start MPI.
bool launched_as_later_rank();

}  // namespace antipode
