// The puzzles that have a name: sizes of boards, members of families, and ranges of either.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

// None if the text, which is in small letters, is not meant as such a name. One that is meant so
// and names no puzzle is an Error (kBadInput).
std::vector<Definition> named_puzzles(const std::string& name);

// The same for "rush-hour:BOARD", in which capitals and full stops count.
std::optional<Definition> named_board(std::string_view argument);

std::string nearest_family(std::string_view name);  // as the end of a message

}  // namespace antipode
