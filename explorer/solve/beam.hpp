// Short solutions without proof, for when there is no time to find a shortest.
#pragma once

#include <functional>

#include "solve/table_set.hpp"

namespace antipode::solve {

// Searches with ever wider beams until `go_on` returns false or memory forbids a wider one. Each
// solution of fewer than `most_moves` is passed to `found`, and is shorter than the one before.
// The tables are of the single-tile metric.
void beam_search(const TableSet& tables, const SmallBoard& board, int most_moves,
                 const std::function<bool()>& go_on,
                 const std::function<void(const BlankPath&)>& found);

}  // namespace antipode::solve
