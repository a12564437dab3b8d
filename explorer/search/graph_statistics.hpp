// What is known of a state graph beyond its layer sizes. docs/json.md defines each number,
// and statistics/ works them out.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/big_count.hpp"

namespace antipode {

struct Invariants {
  std::optional<BigCount> vertices;
  std::optional<BigCount> edges;
  std::map<std::size_t, BigCount> degree_counts;  // empty if they are not known
  std::optional<bool> bipartite;
  std::optional<std::uint32_t> girth;
};

// A value that does not apply, or could not be worked out, is absent.
struct Statistics {
  using ByDepth = std::vector<std::optional<std::uint64_t>>;  // a layer that was cut off has none

  bool directed = false;
  Invariants states;
  std::optional<Invariants> board;  // of the graph of its cells
  std::optional<std::uint32_t> directed_girth;
  std::optional<BigCount> components;
  std::optional<BigCount> group_order;  // nothing if the group is too large to analyse
  std::optional<std::string> group_name;

  std::optional<ByDepth> dead_ends;
  std::optional<ByDepth> edges_between_layers;
  std::optional<ByDepth> edges_within_layers;
  std::optional<ByDepth> arcs_to_earlier_layers;
  std::optional<std::vector<double>> branching_factors;

  std::optional<double> mean_distance;
  std::optional<double> median_distance;
  std::optional<std::uint64_t> mode_distance;
  std::optional<double> distance_variance;

  std::map<std::string, std::string> omitted;  // why, by the name of each value that is absent
};

// The distances between all pairs of states.
struct AllStarts {
  std::map<std::size_t, std::uint64_t> eccentricity_counts;  // never empty
  std::vector<BigCount> pair_counts;                         // by distance
  std::optional<BigCount> wiener_index;                      // of an undirected graph
  std::optional<double> mean_distance;
  std::uint64_t searches = 0;

  std::size_t diameter() const { return eccentricity_counts.rbegin()->first; }
  std::size_t radius() const { return eccentricity_counts.begin()->first; }
};

}  // namespace antipode
