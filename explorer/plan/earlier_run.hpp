// Calibrates a plan from the result of a trial, which ran on the machine that is planned for.
#pragma once

#include <functional>

#include "plan/computing.hpp"

namespace antipode {

// Throws an Error (kBadInput) if the result has no times that could serve.
void require_timed(const Result& trial);

// `here` are the settings for short searches on this machine, and `calibrate_here` makes the one
// that the plan would use without a trial. Both serve only for a trial on another engine or kind of
// device. Collective.
Calibration calibrate_from(const Result& trial, const Cluster& cluster, const Puzzle& puzzle,
                           const Survey& survey, const Sizing& sizing, const Machine& machine,
                           const EngineSettings& here,
                           const std::function<Calibration()>& calibrate_here);

}  // namespace antipode
