// The puzzles that have a name on the command line. Every fault is an Error (kBadInput).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

const std::vector<std::string>& family_names();

// `which` is what follows the colon: "8" or "4..12", or "htm" or "qtm" for the cube.
std::vector<Definition> family_members(const std::string& family, std::string_view which);

// "4x3": columns by rows.
Board parse_board(std::string_view size);

// One size, or a range of them: "2..6x2", "3x2..5", "2x2..6x2" or "2x2..4x4".
std::vector<Definition> board_members(std::string_view sizes);

}  // namespace antipode
