// What can be learnt of a Puzzle without an engine. It is the same on every rank.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "group/effort.hpp"
#include "group/symmetry.hpp"
#include "puzzle/puzzle.hpp"
#include "search/search.hpp"

namespace antipode {

struct Survey {
  Subject subject;
  Expectations expected;
  std::optional<double> total;    // Subject::space_size
  std::vector<double> layers;     // a rough forecast, up to the greatest depth asked for
  std::uint64_t encoding = 0;     // as in Recipe
  SymmetryGroup symmetries;       // if they were looked for
  double most_states = HUGE_VAL;  // without a total: as many as the places' tokens allow

  // As forecast_layers, from the first layers. It keeps within the total or within most_states.
  std::vector<double> forecast(const std::vector<double>& known,
                               std::optional<Depth> max_depth) const;
};

// Calls its second argument with each successor of its first.
using Successors =
    std::function<void(std::string_view, const std::function<void(std::string_view)>&)>;

// A plain breadth-first search, which shares no code with the engines. It gives the sizes of the
// layers that `most_moves` moves are enough to find. A last 0 says that there are no more.
std::vector<std::uint64_t> first_layers(const Model& model, std::size_t most_moves,
                                        std::optional<Depth> max_depth);
// The same for states that are strings of bytes.
std::vector<std::uint64_t> first_layers(const std::vector<std::string>& starts,
                                        const Successors& successors, std::size_t most_moves,
                                        std::optional<Depth> max_depth);

Subject subject_of(const Puzzle& puzzle);  // all but its space_size
// The work on the puzzle's group follows the size of the search, and is told to `report`.
Survey survey_puzzle(const Puzzle& puzzle, std::optional<Depth> max_depth,
                     bool with_symmetries = false, const Effort::Report& report = {});
// The effort that a search's group is worth afterwards. If the survey gave up on it, so will this.
Effort effort_after(const Model& model, const Result& result);

}  // namespace antipode
