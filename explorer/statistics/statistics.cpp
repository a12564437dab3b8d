// Each statistic comes from the best source that there is: the counts of a complete search, else
// the moves and their group, else a small search of its own.
#include "statistics/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "group/reachability.hpp"
#include "search/survey.hpp"
#include "statistics/cycles.hpp"

namespace antipode {
namespace {

constexpr const char* kLargeGroup = "the group is too large to analyse";

void count_from_degrees(Invariants& graph, bool undirected) {
  BigCount vertices;
  BigCount arcs;
  for (const auto& [degree, count] : graph.degree_counts) {
    vertices += count;
    arcs += count * degree;
  }
  graph.vertices = vertices;
  graph.edges = undirected ? arcs / 2 : arcs;
}

// The graph of the cells is the state graph of the same puzzle with one blank and all tiles alike.
Invariants board_graph(Rules rules) {
  rules->count_in(Metric::kSingleTile);
  Definition cells{"", rules, {}};
  Invariants graph;
  for (const std::vector<std::size_t>& near : rules->neighbours()) {
    graph.degree_counts[near.size()] += 1;
    Position start(rules->places(), 1);
    start[cells.starts.size()] = 0;
    cells.starts.push_back(start);
  }
  count_from_degrees(graph, true);
  const Puzzle puzzle(cells);
  graph.bipartite = is_bipartite(puzzle.model());
  graph.girth = shortest_cycle(puzzle.model(), {}).length;
  return graph;
}

class Statistician {
 public:
  // A small graph gets half of the free memory, since its size is only roughly known.
  Statistician(const Puzzle& puzzle, const Result& result, std::uint64_t free_bytes)
      : model_(puzzle.model()),
        theory_(model_, effort_after(model_, result)),
        alike_(theory_.states_alike()),
        graph_bytes_(std::clamp<std::uint64_t>(free_bytes / 2, 1 << 20, SmallGraph::kMaxBytes)),
        layers_(result.layers),
        complete_(result.complete() && !layers_.empty()),
        all_arcs_(complete_ && std::ranges::all_of(layers_, [](const Layer& layer) {
                    return layer.arcs.has_value();
                  })) {
    found.directed = !model_.undirected();
    add_size_and_degrees();
    add_cycles();
    add_group();
    add_layers();
    add_distances();
    if (!puzzle.definition().rules->has_blank()) {
      omit({"board"}, "no tiles slide on one");
    } else {
      found.board = board_graph(puzzle.definition().rules);
    }
  }

  Statistics found;

 private:
  void omit(std::initializer_list<const char*> names, const std::string& reason) {
    for (const char* name : names) found.omitted[name] = reason;
  }

  void add_size_and_degrees() {
    std::map<std::size_t, BigCount>& counts = found.states.degree_counts;
    if (all_arcs_) {
      for (const Layer& layer : layers_) {
        for (std::size_t degree = 0; degree < layer.arcs->degree_counts.size(); ++degree) {
          const std::uint64_t count = layer.arcs->degree_counts[degree];
          if (count > 0) counts[degree] += count;
        }
      }
    } else if (alike_) {
      const auto sizes = theory_.size_by_control().value_or(std::vector<BigCount>());
      for (std::uint32_t control = 0; control < sizes.size(); ++control) {
        if (sizes[control] != 0) counts[model_.moves(Control{control}).size()] += sizes[control];
      }
    }
    if (!counts.empty()) return count_from_degrees(found.states, model_.undirected());
    const char* reason = alike_                ? kLargeGroup
                         : model_.is_guarded() ? "with guarded moves this takes a complete search"
                                               : "with repeated tiles this takes a complete search";
    omit({"edges", "degree_counts"}, reason);
    found.states.vertices = theory_.space_size();
    if (!found.states.vertices) omit({"vertices"}, reason);
  }

  std::optional<bool> bipartite() const {
    if (const std::optional<bool> known = theory_.bipartite()) return known;
    const bool edge_within = std::ranges::any_of(
        layers_, [](const Layer& layer) { return layer.arcs && layer.arcs->within > 0; });
    if (edge_within && model_.starts().size() == 1) return false;
    const auto joins_next_layers = [&](const Layer& layer) {
      return model_.undirected() || layer.arcs->backward == 0;
    };
    if (!edge_within && all_arcs_ && std::ranges::all_of(layers_, joins_next_layers)) return true;
    return is_bipartite(model_, graph_bytes_);
  }

  std::optional<std::uint32_t> girth(const char* name, const ShortestCycle& cycle) {
    if (cycle.certain && cycle.length) return cycle.length;
    if (cycle.length) {
      omit({name}, fmt::format("it is at most {}, but there are too many states to rule out less",
                               *cycle.length));
    } else {
      omit({name}, cycle.certain ? "there is no cycle" : "no cycle is short enough to be found");
    }
    return std::nullopt;
  }

  void add_cycles() {
    std::optional<bool>& two_colours = found.states.bipartite = bipartite();
    const ShortestCycle cycle = shortest_cycle(
        model_, {Directions::kIgnored, alike_, two_colours.value_or(false), graph_bytes_});
    if (!two_colours && cycle.length.value_or(0) % 2 == 1) two_colours = false;
    if (!two_colours) {
      omit({"bipartite"}, "the graph is too large to colour, and its moves do not decide");
    }
    found.states.girth = girth("girth", cycle);
    if (model_.undirected()) {
      return omit({"directed_girth", "arcs_to_earlier_layers"}, "the graph is undirected");
    }
    found.directed_girth =
        girth("directed_girth",
              shortest_cycle(model_, {Directions::kFollowed, alike_, false, graph_bytes_}));
  }

  void add_group() {
    if (model_.is_guarded())
      return omit({"group", "components"}, "the moves depend on the state, and so form no group");
    found.components = theory_.components();
    if (model_.action() != nullptr) {
      omit({"components"}, "the states are the elements of one group");
    } else if (!found.components) {
      omit({"components"}, "tiles repeat, and there are too many arrangements to go through");
    }
    const std::optional<GroupFacts> group = theory_.group();
    if (!group) return omit({"group", "components"}, kLargeGroup);
    found.group_order = group->order;
    if (!group->name.empty()) found.group_name = group->name;
  }

  void add_layers() {
    if (layers_.empty()) {
      return omit({"dead_ends", "edges_between_layers", "edges_within_layers",
                   "arcs_to_earlier_layers", "branching_factors"},
                  "there was no search");
    }
    const auto by_depth = [&](std::uint64_t Arcs::* count, std::uint64_t divisor) {
      Statistics::ByDepth counts(layers_.size());
      for (std::size_t depth = 0; depth < counts.size(); ++depth) {
        if (layers_[depth].arcs) counts[depth] = (*layers_[depth].arcs).*count / divisor;
      }
      return counts;
    };
    found.dead_ends = by_depth(&Arcs::dead_ends, 1);
    found.edges_between_layers = by_depth(&Arcs::forward, 1);
    found.edges_within_layers = by_depth(&Arcs::within, found.directed ? 1 : 2);
    if (found.directed) found.arcs_to_earlier_layers = by_depth(&Arcs::backward, 1);
    std::vector<double>& factors = found.branching_factors.emplace();
    for (std::size_t depth = 1; depth < layers_.size(); ++depth) {
      factors.push_back(static_cast<double>(layers_[depth].size) /
                        static_cast<double>(layers_[depth - 1].size));
    }
  }

  std::size_t depth_of_state(std::uint64_t number) const {
    std::size_t depth = 0;
    for (; number >= layers_[depth].size; ++depth) number -= layers_[depth].size;
    return depth;
  }

  void add_distances() {
    if (!complete_) {
      return omit({"mean_distance", "median_distance", "mode_distance", "distance_variance"},
                  layers_.empty() ? "there was no search" : "the search is not complete");
    }
    const double mean = mean_distance(layers_);
    std::uint64_t states = 0;
    double squares = 0;
    for (std::size_t depth = 0; depth < layers_.size(); ++depth) {
      const double offset = static_cast<double>(depth) - mean;
      squares += offset * offset * static_cast<double>(layers_[depth].size);
      states += layers_[depth].size;
    }
    found.mean_distance = mean;
    found.median_distance =
        static_cast<double>(depth_of_state((states - 1) / 2) + depth_of_state(states / 2)) / 2;
    found.mode_distance = std::ranges::max_element(layers_, {}, &Layer::size) - layers_.begin();
    found.distance_variance = squares / static_cast<double>(states);
  }

  const Model& model_;
  Reachability theory_;
  bool alike_;
  std::size_t graph_bytes_;
  const std::vector<Layer>& layers_;
  bool complete_;
  bool all_arcs_;
};

}  // namespace

Statistics graph_statistics(const Puzzle& puzzle, const Result& result, std::uint64_t free_bytes) {
  return Statistician(puzzle, result, free_bytes).found;
}

double mean_distance(const std::vector<Layer>& layers) {
  long double states = 0;
  long double sum = 0;
  for (std::size_t depth = 0; depth < layers.size(); ++depth) {
    states += layers[depth].size;
    sum += static_cast<long double>(layers[depth].size) * depth;
  }
  return static_cast<double>(sum / states);
}

}  // namespace antipode
