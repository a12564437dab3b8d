// Smaller puzzles whose speed on the dense engine tells of a large one's. Their layers have the
// same shape, which decides how often a block changes.
#pragma once

#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

// From the largest down, and some may be larger than the puzzle: boards in its metric, the members
// of its family, or else pancakes, plain or burnt, for its layout. Each has the name that `explore`
// takes.
std::vector<Definition> relatives_of(const Puzzle& puzzle);

}  // namespace antipode
