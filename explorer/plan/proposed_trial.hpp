// Chooses the short search that would narrow a plan's range of time, if run on the real nodes.
#pragma once

#include <optional>
#include <string>

#include "plan/timing.hpp"

namespace antipode {

struct ProposedTrial {
  int nodes = 1;
  int ranks = 1;
  // Either a smaller puzzle, to be searched whole, or a depth for the planned one.
  std::string relative;
  std::optional<Depth> depth;
};

// It has the plan's engine and kind of node, on two nodes at most, and is the largest that should
// fit there and take a minute or two. Nothing if the search itself is that short.
std::optional<ProposedTrial> propose_trial(const Puzzle& puzzle, const Survey& survey,
                                           const EngineDescriptor& engine, const Machine& machine,
                                           EngineSettings settings, double seconds);

}  // namespace antipode
