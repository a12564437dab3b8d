// What can be learnt of a Puzzle in a moment, without an engine. It is the same on every rank.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "puzzle/puzzle.hpp"
#include "search/search.hpp"

namespace antipode {

struct Survey {
  Subject subject;
  Expectations expected;
  std::optional<double> total;  // Subject::space_size
  std::vector<double> layers;   // a rough forecast, up to the greatest depth asked for
  std::uint64_t encoding = 0;   // as in Method
};

Subject subject_of(const Puzzle& puzzle);  // all but its space_size
Survey survey_puzzle(const Puzzle& puzzle, std::optional<Depth> max_depth);

}  // namespace antipode
