// Turns the engine's progress through one level into the search's progress.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "search/search.hpp"

namespace antipode {

// The size of the last layer over that of the one before.
double last_growth(const std::vector<Layer>& layers);

// For LevelHooks::progress in the level after `layers`, which hold `states`. `report` must outlive
// it.
std::function<void(double)> level_progress(const std::vector<Layer>& layers, const Subject& subject,
                                           std::optional<Depth> max_depth, double states,
                                           double resumed_states,
                                           const std::function<void(const Progress&)>& report);

}  // namespace antipode
