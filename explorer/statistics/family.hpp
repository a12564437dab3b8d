// Whether some puzzles are sizes of one puzzle, going by their definitions. docs/python.md gives
// the rules, by which the Python package also sorts results into families.
#pragma once

#include <cstddef>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

struct FamilySizes {
  bool is_family = false;
  std::vector<std::size_t> n;  // for each puzzle; its number of places if they are no family
};

// Each definition has its starts.
FamilySizes family_sizes(const std::vector<Definition>& puzzles);

}  // namespace antipode
