// Method: where renaming tiles takes any state to any other with its blanks in the same places, the
// distances from a state depend only on those places, up to the board's symmetries. One search for
// each class, weighted by its states, then covers all pairs. Otherwise every state is a start.
#include "statistics/all_starts.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/big_count.hpp"
#include "base/error.hpp"
#include "group/reachability.hpp"
#include "statistics/blank_classes.hpp"
#include "statistics/small_graph.hpp"

namespace antipode {
namespace {

using LayerSizes = std::vector<std::uint64_t>;

// States times arcs, for a search from every state.
constexpr std::uint64_t kMaxSteps = 5'000'000'000;

class PairCounts {
 public:
  // For `weight` states that all have these layers around them.
  void add(const LayerSizes& layers, std::uint64_t weight) {
    ordered_.resize(std::max(ordered_.size(), layers.size()));
    for (std::size_t depth = 1; depth < layers.size(); ++depth) {
      ordered_[depth] += BigCount(layers[depth]) * weight;
    }
    eccentricities_[layers.size() - 1] += weight;
    ++searches_;
  }

  AllStarts totals(bool undirected) const {
    AllStarts all{.eccentricity_counts = eccentricities_, .searches = searches_};
    BigCount pairs;
    BigCount sum;
    for (std::size_t distance = 0; distance < ordered_.size(); ++distance) {
      all.pair_counts.push_back(ordered_[distance] / (undirected ? 2 : 1));
      pairs += all.pair_counts.back();
      sum += all.pair_counts.back() * distance;
    }
    if (undirected) all.wiener_index = sum;
    if (pairs != 0) all.mean_distance = sum.over(pairs);
    return all;
  }

 private:
  std::vector<BigCount> ordered_;  // by distance
  std::map<std::size_t, std::uint64_t> eccentricities_;
  std::size_t searches_ = 0;
};

Error apart() {
  return bad_input(
             "the distances between all pairs need a connected graph, but the starts lie in "
             "different components")
      .hint("start", "a single {}");
}

// Permutations can always be undone in the end, but guarded moves may lead where none leads back.
void require_way_back(const std::vector<std::vector<SmallGraph::Vertex>>& lists) {
  std::vector<bool> returns(lists.size());
  returns[0] = true;
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t from = lists.size(); from-- > 0;) {
      if (returns[from]) continue;
      returns[from] =
          std::ranges::any_of(lists[from], [&](auto to) -> bool { return returns[to]; });
      grew = grew || returns[from];
    }
  }
  if (std::ranges::count(returns, false) == 0) return;
  throw bad_input(
      "the distances between all pairs need a way from every state to every other, and some have "
      "none back to the start")
      .hint("all-starts", "leaving out {}");
}

// The whole graph, if it is small enough to be searched from every state.
std::vector<std::vector<SmallGraph::Vertex>> whole_graph(const Model& model) {
  SmallGraph graph(model, {model.starts().front()}, Directions::kFollowed);
  std::vector<std::vector<SmallGraph::Vertex>> lists;
  std::uint64_t arcs = 0;
  for (SmallGraph::Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    arcs += lists.emplace_back(graph.neighbours(vertex)).size();
    if (graph.full() || arcs * graph.size() > kMaxSteps) {
      throw bad_input(
          "the states are not all alike, so the distances between all pairs would take a search "
          "from every state, "
          "and this space is too large for that (states times arcs may be at most 5e9)")
          .hint("all-starts", "leaving out {}");
    }
  }
  for (const State& start : model.starts()) {
    if (graph.number(start) >= lists.size()) throw apart();
  }
  if (model.is_guarded() && !model.undirected()) require_way_back(lists);
  return lists;
}

PairCounts from_every_state(const Model& model) {
  const std::vector<std::vector<SmallGraph::Vertex>> lists = whole_graph(model);
  PairCounts counts;
  std::vector<SmallGraph::Vertex> queue(lists.size() + 1);
  std::vector<std::size_t> seen_from(lists.size(), lists.size());
  for (SmallGraph::Vertex start = 0; start < lists.size(); ++start) {
    LayerSizes layers;
    queue[0] = start;
    seen_from[start] = start;
    for (std::size_t next = 0, end = 1; next < end;) {
      layers.push_back(end - next);
      for (const std::size_t layer_end = end; next < layer_end; ++next) {
        for (const SmallGraph::Vertex to : lists[queue[next]]) {
          queue[end] = to;
          end += seen_from[to] == start ? 0 : 1;
          seen_from[to] = start;
        }
      }
    }
    counts.add(layers, 1);
  }
  return counts;
}

PairCounts from_each_class(const Puzzle& puzzle, const Result& result, const SearchFrom& search) {
  const std::vector<BlankClass> classes = blank_classes(puzzle);
  std::uint64_t controls = 0;
  for (const BlankClass& each : classes) controls += each.controls;
  const std::size_t known = puzzle.model().starts().size() == 1 ? 1 : 0;
  PairCounts counts;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    LayerSizes layers;
    if (i < known) {
      layers = result.layer_sizes();
    } else {
      Definition definition = puzzle.definition();
      definition.starts = {puzzle.position(classes[i].state)};
      layers = search(Puzzle(definition), i + 1 - known, classes.size() - known);
    }
    const std::uint64_t states = std::accumulate(layers.begin(), layers.end(), std::uint64_t{0});
    if (states != result.states()) {
      throw failed_check("the search from one start found {} states, and that from another {}",
                         result.states(), states);
    }
    counts.add(layers, states / controls * classes[i].controls);
  }
  return counts;
}

}  // namespace

void check_all_starts(const Puzzle& puzzle) {
  const Model& model = puzzle.model();
  const Reachability theory(model);
  if (!theory.states_alike()) {
    whole_graph(model);
    return;
  }
  for (const State& start : model.starts()) {
    if (start != model.starts().front() && theory.connected(model.starts().front(), start) != true)
      throw apart();
  }
}

AllStarts all_pair_distances(const Puzzle& puzzle, const Result& result, const SearchFrom& search) {
  const Model& model = puzzle.model();
  const PairCounts counts = Reachability(model).states_alike()
                                ? from_each_class(puzzle, result, search)
                                : from_every_state(model);
  return counts.totals(model.undirected());
}

}  // namespace antipode
