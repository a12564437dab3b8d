// A position's verdict with its reason, as check gives it, and as solve does for an unsolvable one.
#pragma once

#include "cli/position_input.hpp"

namespace antipode::cli {

// Prints it in full, or on one line if there are several positions, or as more keys of `json`.
void report_verdict(PositionInput& input, const ReadPosition& position, JsonLine json);

}  // namespace antipode::cli
