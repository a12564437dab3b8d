// Method: a breadth-first search from a state, out to half the best length so far, finds the
// shortest cycle through it. That state can then be left out of later searches. Where states with
// one control value are alike, one search stands for all of them, so the space may have any size.
#include "statistics/cycles.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace antipode {
namespace {

using Vertex = SmallGraph::Vertex;
constexpr std::uint32_t kNone = ~std::uint32_t{0};

class CycleSearch {
 public:
  explicit CycleSearch(const CycleQuestion& question)
      : directed_(question.directions == Directions::kFollowed),
        least_possible_(directed_ ? 2 : (question.bipartite ? 4 : 3)) {}

  // Returns false if it gave up.
  bool through(SmallGraph& graph, Vertex root, const std::function<bool(Vertex)>& left_out) {
    const std::size_t bytes_before = graph.bytes();
    depths_.resize(std::max(depths_.size(), graph.size()), kNone);
    depths_[root] = 0;
    std::vector<std::pair<Vertex, Vertex>> queue{{root, root}};  // each with its parent
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const auto [from, parent] = queue[i];
      const std::uint32_t depth = depths_[from];
      if ((directed_ ? depth : 2 * depth) + 1 >= best_) break;
      if (work_ > kMaxWork) return false;
      const std::vector<Vertex>& near = graph.neighbours(from);
      depths_.resize(std::max(depths_.size(), graph.size()), kNone);
      if (graph.full()) return false;
      work_ += near.size();
      for (const Vertex to : near) {
        if (left_out(to)) continue;
        if (depths_[to] == kNone) {
          depths_[to] = depth + 1;
          queue.emplace_back(to, from);
        } else if (directed_ ? to == root : to != parent) {
          best_ = std::min(best_, depth + depths_[to] + 1);
        }
      }
    }
    for (const auto& entry : queue) depths_[entry.first] = kNone;
    work_ += (graph.bytes() - bytes_before) / 4;
    return true;
  }

  bool settled() const { return best_ <= least_possible_; }
  ShortestCycle answer(bool finished) const {
    return {best_ == kNone ? std::nullopt : std::optional(best_), finished || settled()};
  }

 private:
  static constexpr std::uint64_t kMaxWork = 300'000'000;  // a few seconds

  bool directed_;
  std::uint32_t least_possible_;
  std::uint32_t best_ = kNone;
  std::uint64_t work_ = 0;
  std::vector<std::uint32_t> depths_;
};

}  // namespace

ShortestCycle shortest_cycle(const Model& model, const CycleQuestion& question) {
  CycleSearch search(question);
  if (question.alike) {
    std::vector<bool> done(model.controls());
    for (const State& root : one_state_for_each_control(model)) {
      if (search.settled()) break;
      SmallGraph graph(model, {root}, question.directions, question.max_bytes);
      const auto left_out = [&](Vertex vertex) -> bool { return done[raw(graph.control(vertex))]; };
      if (!search.through(graph, 0, left_out)) return search.answer(false);
      done[raw(root.control)] = true;
    }
    return search.answer(true);
  }
  SmallGraph graph(model, model.starts(), question.directions, question.max_bytes);
  for (Vertex root = 0; root < graph.size() && !search.settled(); ++root) {
    const auto left_out = [root](Vertex vertex) { return vertex < root; };
    if (!search.through(graph, root, left_out)) return search.answer(false);
  }
  return search.answer(!graph.cut_short());
}

std::optional<bool> is_bipartite(const Model& model, std::size_t max_bytes) {
  SmallGraph graph(model, model.starts(), Directions::kIgnored, max_bytes);
  std::vector<std::uint32_t> colours(graph.size(), kNone);
  for (Vertex start = 0; start < model.starts().size(); ++start) {
    if (colours[start] != kNone) continue;
    colours[start] = 0;
    std::vector<Vertex> queue{start};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const Vertex from = queue[i];
      const std::vector<Vertex>& near = graph.neighbours(from);
      if (graph.full()) return std::nullopt;
      colours.resize(graph.size(), kNone);
      for (const Vertex to : near) {
        if (colours[to] == colours[from]) return false;
        if (colours[to] == kNone) queue.push_back(to);
        colours[to] = colours[from] ^ 1;
      }
    }
  }
  return graph.cut_short() ? std::nullopt : std::optional(true);
}

}  // namespace antipode
