#pragma once

#include "cluster/cluster.hpp"
#include "search/budget.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace antipode {

// How a run that begins now is made, as the root sees it, but for the engine. Collective.
Provenance describe_run(const Cluster& cluster, const SearchOptions& options, const Budget& budget);

}  // namespace antipode
