// What a search learns about the states at one depth. Counts are over all ranks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

// The arcs that leave a layer's states, without loops, and with parallel arcs counted once. An edge
// of an undirected graph is two arcs.
struct Arcs {
  std::uint64_t forward = 0;                 // to the next layer
  std::uint64_t within = 0;                  // to this layer
  std::uint64_t backward = 0;                // to an earlier layer
  std::uint64_t dead_ends = 0;               // states with no forward arc
  std::vector<std::uint64_t> degree_counts;  // states by the number of arcs that leave them
  bool operator==(const Arcs&) const = default;
};

// Where a level's time went, as the mean over ranks, and its traffic, as the sum.
struct Costs {
  double compute_seconds = 0;
  double exchange_seconds = 0;
  double wait_seconds = 0;
  double io_seconds = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
};

struct Sample {
  State state;
  // Those of its predecessors, as the Model lists them, that are in the layer before.
  std::vector<std::uint32_t> arrivals;
};

struct Layer {
  std::uint64_t size = 0;
  std::vector<std::uint64_t> by_control;
  // Of the set of states, whatever the ranks or the order. Engine::checksum_kind names the method.
  std::optional<std::uint64_t> checksum;
  std::optional<Arcs> arcs;
  std::vector<Sample> samples;  // on the root only, in an order that the seed decides
  double seconds = 0;
  Costs costs;
  // If this is the first layer with a goal: the states from a start to that.
  std::vector<State> goal_path;
};

}  // namespace antipode
