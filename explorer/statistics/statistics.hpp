// The invariants of a state graph, as the JSON object of `--statistics`. docs/statistics.md lists
// the keys. One that does not apply is null, and has its reason under "omitted".
//
// Nothing here is collective.
#pragma once

#include <string>
#include <vector>

#include "puzzle/puzzle.hpp"
#include "search/result.hpp"

namespace antipode {

// For Result::statistics_json. Uses the result's ending and layers, which should have their arcs
// (EngineSettings::statistics). It stays within the run's memory, if need be by omitting more.
std::string statistics_json(const Puzzle& puzzle, const Result& result);

// The same object without a search: what follows from the moves alone, for a puzzle of any size.
std::string statistics_json(const Puzzle& puzzle);

double mean_distance(const std::vector<Layer>& layers);

}  // namespace antipode
