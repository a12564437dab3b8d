// The places of the blanks, up to a board's symmetries.
#pragma once

#include <cstddef>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

struct BlankClass {
  State state;               // a reachable one; the first class has the first start
  std::size_t controls = 0;  // the reachable control values that it stands for
};

// A board's symmetries are the reflections, rotations and, on a torus, shifts that keep its holes.
// For any other puzzle each control value is a class.
std::vector<BlankClass> blank_classes(const Puzzle& puzzle);

}  // namespace antipode
