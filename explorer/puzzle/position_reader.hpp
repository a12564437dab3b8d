// Reads positions as people write them. docs/positions.md lists the forms.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode {

// What a POSITION argument stands for.
struct PositionText {
  std::string name;  // of the file, ready to print; empty if the argument was the text itself
  std::string text;
};

// `argument` is "-" for standard input, the name of a file or a pipe, or the text itself.
PositionText load_position_text(const std::string& argument);

// The one or more positions in `source`, for a puzzle whose rules are known (the definition's own
// starts are not used). Tiles and blanks may repeat. The first fault is an Error (kBadInput).
std::vector<Position> read_starts(const PositionText& source, const Definition& definition);

}  // namespace antipode
