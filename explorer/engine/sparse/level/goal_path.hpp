// Finds a shortest way from a start to a state, through the layers that the search has kept.
#pragma once

#include <map>
#include <vector>

#include "engine/sparse/level/layer_facts.hpp"

namespace antipode::sparse {

// Collective. The states from a start to `goal`, which has that depth. The way does not depend on
// the ranks or the symmetries.
std::vector<State> path_to(WorkerPool& pool, const Space& space,
                           const std::map<Depth, StoredLayer>& layers, State goal, Depth depth);

}  // namespace antipode::sparse
