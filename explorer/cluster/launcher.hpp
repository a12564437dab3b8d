#pragma once

#include <span>
#include <string>

namespace antipode {

// Whether it is certain that mpirun gave this very command line to an earlier rank too. Ranks that
// may have work of their own, as from a script, are not copies. Does not start MPI.
bool is_copy_of_first_rank(std::span<const std::string> words);

}  // namespace antipode
