// The geometry of boards and graphs: the lines along which tiles slide, and the moves they give.
#pragma once

#include <cstddef>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

// The places in the order in which a state's sequence lists them. A board is read along its short
// side, so that a move carries a token past as few others as it can.
std::vector<std::size_t> sequence_order(const Rules& rules);

// For each cell of a board in reading order, its place in a Position, or kHole.
constexpr std::size_t kHole = ~std::size_t{0};
std::vector<std::size_t> places_of_cells(const Board& board);

// The board's or graph's own graph: for each place, those one step away, sorted.
std::vector<std::vector<std::size_t>> neighbours(const Rules& rules);

// The moves of a board or graph, without the starts. `blank_sets` is sorted, and gives the control
// values.
Model::Parts sliding_moves(const Rules& rules,
                           const std::vector<std::vector<std::size_t>>& blank_sets);

}  // namespace antipode
