// Method: the puzzle is drawn as a coloured graph, with a vertex for each place, start, kind of
// tile and move, and bliss finds that graph's automorphisms. Each is only a candidate, like the
// rotations in a puzzle's file: SymmetryGroup::add proves it.

#include <algorithm>
#include <bliss/graph.hh>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "group/orbits.hpp"
#include "group/symmetry.hpp"
#include "puzzle/guarded.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode {
namespace {

// The tile on place x goes to places[x], and the first start becomes start number `start`.
struct Candidate {
  std::vector<std::size_t> places;
  std::size_t start = 0;
};

// A graph whose search for automorphisms gives up after some nodes of its search tree.
class BoundedGraph : public bliss::Graph {
 public:
  using Report = std::function<void(unsigned count, const unsigned* images)>;

  void search(double nodes, Report report) {
    nodes_left_ = nodes;
    // With this on, bliss can work for minutes between two nodes where there are many orbits.
    set_component_recursion(false);
    bliss::Stats stats;
#ifdef BLISS_VERSION_MINOR
    find_automorphisms(stats, report, [&] { return --nodes_left_ < 0; });
  }
#else
    const auto call = [](void* function, unsigned count, const unsigned* images) {
      (*static_cast<Report*>(function))(count, images);
    };
    try {
      find_automorphisms(stats, call, &report);
    } catch (const GaveUp&) {  // NOLINT(bugprone-empty-catch): what was reported stands
    }
  }

 protected:
  // bliss 0.73 cannot be asked to stop, but it calls this at each node.
  struct GaveUp {};
  bliss::Partition::Cell* find_next_cell_to_be_splitted(bliss::Partition::Cell* cell) override {
    if (--nodes_left_ < 0) throw GaveUp();
    return bliss::Graph::find_next_cell_to_be_splitted(cell);
  }
#endif

 private:
  double nodes_left_ = 0;
};

constexpr std::size_t kMostVertices = 100'000;  // some 20 MB in bliss

// The colours from kArrowTail up are all those of tails.
enum Colour : unsigned { kPlace, kStart, kTile, kBlank, kEntry, kMove, kArrowHead, kArrowTail };

unsigned add_joint(BoundedGraph& graph, unsigned colour, std::initializer_list<unsigned> ends) {
  const unsigned joint = graph.add_vertex(colour);
  for (const unsigned end : ends) graph.add_edge(joint, end);
  return joint;
}

// An arrow from each place that it moves to that place's image. The tail's colour tells the length
// of the cycle, which spares bliss much of its search.
void draw_move(BoundedGraph& graph, const Permutation& move) {
  const unsigned vertex = graph.add_vertex(kMove);
  for (const std::vector<Place>& cycle : orbits_of(move.size(), {&move, 1})) {
    if (cycle.size() < 2) continue;
    for (const unsigned place : cycle) {
      const unsigned tail = add_joint(graph, kArrowTail + cycle.size(), {vertex, place});
      add_joint(graph, kArrowHead, {tail, move[place]});
    }
  }
}

std::vector<Candidate> automorphisms(const Puzzle& puzzle, double effort) {
  const Model& model = puzzle.model();
  const Rules& rules = puzzle.definition().rules;
  const bool slides = rules->has_blank();
  const auto size = static_cast<unsigned>(rules->places());
  if (model.starts().size() * size > kMostVertices) return {};
  BoundedGraph graph;
  for (unsigned place = 0; place < size; ++place) graph.add_vertex(kPlace);
  for (std::size_t start = 0; start < model.starts().size(); ++start) graph.add_vertex(kStart);
  std::map<std::uint32_t, unsigned> tiles;
  for (unsigned start = 0; start < model.starts().size(); ++start) {
    const Position position = puzzle.position(model.starts()[start]);
    for (unsigned place = 0; place < size; ++place) {
      const auto [tile, is_new] = tiles.try_emplace(position[place]);
      if (is_new) tile->second = graph.add_vertex(slides && tile->first == 0 ? kBlank : kTile);
      add_joint(graph, kEntry, {size + start, place, tile->second});
    }
  }
  if (slides) {
    const std::vector<std::vector<std::size_t>> near = rules->neighbours();
    for (unsigned place = 0; place < size; ++place) {
      for (const std::size_t other : near[place]) {
        if (other > place) graph.add_edge(place, other);
      }
    }
  } else {
    for (const Permutation& move : model.permutations()) {
      draw_move(graph, move);
      if (graph.get_nof_vertices() > kMostVertices) return {};
    }
  }

  std::vector<Candidate> found;
  graph.search(effort / graph.get_nof_vertices(), [&](unsigned, const unsigned* images) {
    found.push_back({{images, images + size}, images[size] - size});
  });
  return found;
}

// Each value that a place can hold has a vertex, to which the starts and the rules point.
std::vector<Symmetry> automorphisms_of_rules(const Model& model, const GuardedMoves::Parts& parts,
                                             double effort) {
  enum Role : unsigned { kTests = kArrowTail, kSets, kEqual, kCopy };
  constexpr std::size_t kMostEdges = 10 * kMostVertices;
  const auto places = static_cast<unsigned>(model.length());
  const auto values = static_cast<unsigned>(model.token_kinds());
  if (std::size_t{places} * (values + model.starts().size()) > kMostVertices) return {};
  BoundedGraph graph;
  for (unsigned place = 0; place < places; ++place) graph.add_vertex(kPlace);
  for (unsigned value = 0; value < values; ++value) graph.add_vertex(kTile);
  std::vector<unsigned> entries(std::size_t{places} * values);
  for (unsigned place = 0; place < places; ++place) {
    for (const Token value : parts.domains[place].list())
      entries[place * values + value] = add_joint(graph, kEntry, {place, places + value});
  }
  for (const State& start : model.starts()) {
    const unsigned vertex = graph.add_vertex(kStart);
    for (unsigned place = 0; place < places; ++place)
      graph.add_edge(vertex, entries[place * values + start.tokens[place]]);
  }
  std::size_t edges = 0;
  for (const Move& move : model.moves(Control{0})) {
    const Rule& rule = parts.rules[move.permutation];
    const unsigned vertex = graph.add_vertex(kMove);
    const unsigned tests = add_joint(graph, kTests, {vertex});
    const unsigned sets = add_joint(graph, kSets, {vertex});
    for (const auto& [place, allowed] : rule.guard.tests) {
      for (const Token value : allowed.list())
        graph.add_edge(tests, entries[place * values + value]);
      edges += allowed.size();
    }
    for (const auto& [place, value] : rule.sets)
      graph.add_edge(sets, entries[place * values + value]);
    for (const auto& [one, other] : rule.guard.equal)
      add_joint(graph, kEqual, {vertex, one, other});
    for (const auto& [to, from] : rule.copies)
      add_joint(graph, kArrowHead, {add_joint(graph, kCopy, {vertex, from}), to});
    if (graph.get_nof_vertices() > kMostVertices || edges > kMostEdges) return {};
  }

  std::vector<Symmetry> found;
  graph.search(effort / graph.get_nof_vertices(), [&](unsigned, const unsigned* images) {
    Sequence renaming;
    for (unsigned value = 0; value < values; ++value)
      renaming.push_back(images[places + value] - places);
    found.push_back({{Control{0}}, {inverse({images, images + places})}, std::move(renaming)});
  });
  return found;
}

// The candidate in the Model's terms, if it can be put in them.
std::optional<Symmetry> as_symmetry(const Puzzle& puzzle, const Candidate& candidate) {
  const Model& model = puzzle.model();
  std::map<std::vector<std::size_t>, Control> controls;
  for (std::uint32_t c = 0; c < model.controls(); ++c)
    controls[puzzle.blanks(Control{c})] = Control{c};
  const std::vector<std::size_t> order = puzzle.definition().rules->sequence_order();

  Symmetry symmetry{.renaming = identity_permutation(model.token_kinds())};
  for (std::uint32_t c = 0; c < model.controls(); ++c) {
    std::vector<std::size_t> blanks = puzzle.blanks(Control{c});
    std::vector<std::optional<Place>> sources(order.size());  // by place, in the image
    Place source = 0;
    for (const std::size_t place : order) {
      if (!std::ranges::binary_search(blanks, place)) sources[candidate.places[place]] = source++;
    }
    for (std::size_t& blank : blanks) blank = candidate.places[blank];
    std::ranges::sort(blanks);
    symmetry.controls.push_back(controls[blanks]);
    Permutation& places = symmetry.places.emplace_back();
    for (const std::size_t place : order) {
      if (sources[place]) places.push_back(*sources[place]);
    }
    if (places.size() != model.length()) return std::nullopt;
  }
  const Sequence moved = symmetry(model.starts().front()).tokens;
  const Sequence& wanted = model.starts()[candidate.start].tokens;
  for (std::size_t i = 0; i < moved.size(); ++i) symmetry.renaming[moved[i]] = wanted[i];
  return symmetry;
}

// At most as many as there can be proofs.
std::vector<Symmetry> likely_symmetries(const Puzzle& puzzle, double effort, double proofs) {
  const Model& model = puzzle.model();
  const auto most = static_cast<std::size_t>(std::ceil(proofs));
  std::vector<Symmetry> likely;
  if (model.action() != nullptr) {
    // The way to a goal through orbits needs the predecessors of its states.
    const auto* guarded = dynamic_cast<const GuardedMoves*>(model.action());
    if (guarded != nullptr && guarded->parts().bonds.empty() && guarded->facts().reversible)
      likely = automorphisms_of_rules(model, guarded->parts(), effort);
    likely.resize(std::min(likely.size(), most));
    return likely;
  }
  std::vector<Candidate> candidates;
  for (const Places& images : puzzle.definition().rules->likely_symmetries())
    candidates.push_back({{images.begin(), images.end()}});
  if (proofs >= 4) std::ranges::move(automorphisms(puzzle, effort), std::back_inserter(candidates));
  for (std::size_t i = 0; i < std::min(candidates.size(), most); ++i) {
    if (auto symmetry = as_symmetry(puzzle, candidates[i])) likely.push_back(std::move(*symmetry));
  }
  return likely;
}

bool moves_some_state_freely(const SymmetryGroup& group, const std::vector<State>& states) {
  return std::ranges::any_of(states, [&](const State& state) {
    return std::ranges::none_of(group.others(), [&](const Symmetry& symmetry) {
      return symmetry.controls[raw(state.control)] == state.control && symmetry(state) == state;
    });
  });
}

}  // namespace

SymmetryGroup find_symmetries(const Puzzle& puzzle, double states) {
  // Effort is counted in entries of permutations and vertices of graphs, each time they are used.
  constexpr double kLeastEffort = 2e7;
  constexpr double kMostEffort = 1e8;
  constexpr double kEffortPerProof = 16;     // for each entry
  constexpr double kMostTableEntries = 2e6;  // of all elements together
  constexpr std::size_t kProbes = 16;
  constexpr std::size_t kProbeSteps = 256;

  const Model& model = puzzle.model();
  const auto controls = static_cast<double>(model.controls());
  const auto length = static_cast<double>(model.length());
  auto moves_and_starts = static_cast<double>(model.starts().size());
  for (std::uint32_t control = 0; control < model.controls(); ++control)
    moves_and_starts += static_cast<double>(model.moves(Control{control}).size());
  const double effort = std::clamp(states, kLeastEffort, kMostEffort);
  const double proofs = effort / (kEffortPerProof * moves_and_starts * (length + 1));
  const auto max_order = static_cast<std::size_t>(std::min<double>(
      SymmetryGroup::kMaxOrder, kMostTableEntries / (controls * length + moves_and_starts)));
  SymmetryGroup group;
  if (proofs < 1 || max_order < 2) return group;

  const std::vector<Symmetry> candidates = likely_symmetries(puzzle, effort, proofs);
  std::vector<State> probes;
  std::uint64_t seed = 0;
  while (!candidates.empty() && probes.size() < kProbes) {
    // Guarded moves may run out, in a state that is less typical than those on the way.
    const std::size_t steps = model.is_guarded() ? 4 * probes.size() : kProbeSteps + probes.size();
    probes.push_back(random_walk(model, steps, seed));
  }
  for (const Symmetry& symmetry : candidates) {
    if (2 * group.order() > max_order) break;
    SymmetryGroup larger = group;
    if (larger.add(model, symmetry, max_order) && moves_some_state_freely(larger, probes)) {
      group = std::move(larger);
    }
  }
  return group;
}

}  // namespace antipode
