// A part of a state graph, held vertex by vertex and grown as it is looked at. It has no loops and
// no parallel arcs. Vertices are numbered as they are met, so that visiting 0, 1, 2, ... until
// size() stops growing walks all that the roots reach.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

enum class Directions : std::uint8_t { kFollowed, kIgnored };

class SmallGraph {
 public:
  using Vertex = std::uint32_t;

  static constexpr std::size_t kMaxBytes = std::size_t{96} << 20;

  SmallGraph(const Model& model, const std::vector<State>& roots, Directions directions,
             std::size_t max_bytes = kMaxBytes);

  std::size_t size() const { return states_.size(); }
  Vertex number(const State& state);  // adds it if it is new
  Control control(Vertex vertex) const;
  const std::vector<Vertex>& neighbours(Vertex vertex);  // stays valid

  std::size_t bytes() const { return bytes_; }  // roughly
  // Whether it has outgrown the memory that is allowed to statistics, or lacks a neighbour that
  // cannot be worked out. Callers then give up.
  bool full() const { return bytes_ > max_bytes_; }
  // Whether it is only a part that will grow no more. Its cycles are true, but may not be all.
  bool cut_short() const { return cut_short_; }

 private:
  void list_both_ways();

  const Model& model_;
  bool add_predecessors_;
  std::size_t max_bytes_;
  std::unordered_map<std::string, Vertex> numbers_;  // by control value and tokens, as bytes
  std::vector<const std::string*> states_;
  std::deque<std::vector<Vertex>> neighbours_;
  std::vector<bool> expanded_;
  std::size_t bytes_ = 0;
  bool cut_short_ = false;
};

// A reachable state for each control value that has one.
std::vector<State> one_state_for_each_control(const Model& model);

}  // namespace antipode
