#include "statistics/small_graph.hpp"

#include <algorithm>
#include <cstring>

namespace antipode {
namespace {

void sort_out_repeats(std::vector<SmallGraph::Vertex>& vertices) {
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
}

}  // namespace

SmallGraph::SmallGraph(const Model& model, const std::vector<State>& roots, Directions directions,
                       std::size_t max_bytes)
    : model_(model),
      add_predecessors_(directions == Directions::kIgnored && !model.undirected()),
      max_bytes_(max_bytes) {
  for (const State& root : roots) number(root);
  if (add_predecessors_ && model.is_guarded()) list_both_ways();
}

// A guarded move may come from a state that the roots never reach, so the only arcs into a vertex
// that count are those that a search from the roots meets.
void SmallGraph::list_both_ways() {
  add_predecessors_ = false;
  Vertex listed = 0;
  while (listed < size() && bytes_ <= max_bytes_ / 2) neighbours(listed++);
  cut_short_ = listed < size();
  expanded_.assign(size(), true);
  std::vector<std::size_t> degrees(listed);
  for (Vertex from = 0; from < listed; ++from) degrees[from] = neighbours_[from].size();
  for (Vertex from = 0; from < listed; ++from) {
    for (const Vertex to : std::span(neighbours_[from]).first(degrees[from]))
      neighbours_[to].push_back(from);
  }
  for (std::vector<Vertex>& near : neighbours_) sort_out_repeats(near);
}

SmallGraph::Vertex SmallGraph::number(const State& state) {
  constexpr std::size_t kBytesBesideKey = 140;
  std::string key(reinterpret_cast<const char*>(&state.control), sizeof state.control);
  key += as_bytes(state.tokens);
  const auto [entry, added] = numbers_.try_emplace(std::move(key), static_cast<Vertex>(size()));
  if (added) {
    states_.push_back(&entry->first);
    neighbours_.emplace_back();
    expanded_.push_back(false);
    bytes_ += entry->first.size() + kBytesBesideKey;
  }
  return entry->second;
}

Control SmallGraph::control(Vertex vertex) const {
  Control result{};
  std::memcpy(&result, states_[vertex]->data(), sizeof result);
  return result;
}

const std::vector<SmallGraph::Vertex>& SmallGraph::neighbours(Vertex vertex) {
  constexpr std::size_t kGuardsLikeAByte = 8;
  std::vector<Vertex>& near = neighbours_[vertex];
  if (expanded_[vertex]) return near;
  expanded_[vertex] = true;
  const std::string& key = *states_[vertex];
  State state{control(vertex), Sequence(model_.length())};
  for (std::size_t i = 0; i < key.size() - sizeof(Control); ++i) {  // undoes as_bytes
    const auto byte = static_cast<std::uint8_t>(key[sizeof(Control) + i]);
    state.tokens[i % model_.length()] |= i < model_.length() ? byte : byte << 8;
  }
  const auto add = [&](std::uint32_t, const State& neighbour) {
    near.push_back(number(neighbour));
  };
  if (!model_.for_each_successor(state, add) ||
      (add_predecessors_ && !model_.for_each_predecessor(state, add)))
    bytes_ += max_bytes_;
  // Guards that fail take time as well.
  if (model_.is_guarded()) bytes_ += model_.moves(state.control).size() / kGuardsLikeAByte;
  std::erase(near, vertex);
  sort_out_repeats(near);
  bytes_ += near.capacity() * sizeof(Vertex);
  return near;
}

std::vector<State> one_state_for_each_control(const Model& model) {
  std::vector<State> states;
  std::vector<bool> seen(model.controls());
  for (const State& start : model.starts()) {
    if (!seen[raw(start.control)]) states.push_back(start);
    seen[raw(start.control)] = true;
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    for (const Move& move : model.moves(states[i].control)) {
      if (!seen[raw(move.to)]) states.push_back(model.apply(states[i], move));
      seen[raw(move.to)] = true;
    }
  }
  return states;
}

}  // namespace antipode
