// Method: the graph is stored by vertex, in compressed sparse rows. Every format is one pass over
// those, a window of rows at a time. An undirected edge is stored as two arcs and written once.
//
// The file has one arc for each pair of different states. For the multigraph, every move is made
// again: one that changes nothing is a loop, and any other has the effect of a stored arc's move.

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "export/writers.hpp"

namespace antipode {
namespace {

// Reads a data set from its first row to its last.
template <class T>
class RowStream {
 public:
  RowStream(const h5::Group& group, const std::string& name)
      : array_(group.array(name)), rows_(array_.rows()), width_(array_.width()) {}

  std::span<const T> next_row() {
    if (used_ == window_.size()) {
      const std::uint64_t most = kWindowElements / width_ + 1;
      // Past the end, one row is asked for, so that the array reports itself as too short.
      const std::uint64_t count = std::clamp<std::uint64_t>(rows_ - read_, 1, most);
      window_ = array_.read<T>(read_, count);
      read_ += count;
      used_ = 0;
    }
    used_ += width_;
    return std::span(window_).subspan(used_ - width_, width_);
  }
  T next() { return next_row().front(); }

 private:
  static constexpr std::uint64_t kWindowElements = 1 << 18;

  h5::Array array_;
  std::uint64_t rows_;
  std::uint64_t width_;
  std::uint64_t read_ = 0;
  std::vector<T> window_;
  std::size_t used_ = 0;
};

std::vector<std::string> escaped(std::vector<std::string> names,
                                 std::string (*escape)(std::string_view)) {
  for (std::string& name : names) name = escape(name);
  return names;
}

struct StoredArc {
  std::uint64_t target = 0;
  std::uint64_t move = 0;  // index into Subject::move_names
};

// All the moves of a definition, with those that a Model drops as needless.
class EveryMove {
 public:
  explicit EveryMove(const Result& result)
      : puzzle_(stored_definition(result)), moves_(puzzle_.every_move()) {
    if (puzzle_.definition().rules->has_blank()) return;
    // An edge stands for two arcs only if no move is listed twice.
    if (moves_.action() != nullptr) {
      paired_ = moves_.moves(Control{0}).size() == puzzle_.model().moves(Control{0}).size();
      return;
    }
    std::multiset<Permutation> listed;
    std::multiset<Permutation> inverses;
    for (const Permutation& images : moves_.permutations()) {
      listed.insert(images);
      inverses.insert(inverse(images));
    }
    paired_ = listed == inverses;
  }

  // Whether each generator is listed as often as its inverse.
  bool paired() const { return paired_; }

  std::vector<StoredArc> arcs(std::uint64_t vertex, std::span<const std::uint32_t> position,
                              const std::vector<StoredArc>& stored) const {
    const State state = puzzle_.state({position.begin(), position.end()});
    std::map<std::uint64_t, State> by_move;
    moves_.for_each_successor(state,
                              [&](std::uint32_t name, const State& next) { by_move[name] = next; });
    std::map<State, std::uint64_t> vertices{{state, vertex}};
    for (const StoredArc& arc : stored) vertices[by_move.at(arc.move)] = arc.target;
    std::vector<StoredArc> all;
    for (const auto& [move, successor] : by_move) {
      const auto found = vertices.find(successor);  // a search that stopped early lacks some
      if (found != vertices.end()) all.push_back({found->second, move});
    }
    return all;
  }

 private:
  Puzzle puzzle_;
  Moves moves_;
  bool paired_ = true;
};

class StoredGraph {
 public:
  explicit StoredGraph(const ExportInput& input)
      : result(input.results.front()), group_(input.graph.value()) {
    if (input.multigraph) every_move_.emplace(result);
  }

  bool multigraph() const { return every_move_.has_value(); }
  bool undirected() const {
    return result.subject.undirected && (!every_move_ || every_move_->paired());
  }

  // visit(vertex, distance, position)
  void for_each_vertex(const auto& visit) const {
    RowStream<std::uint32_t> positions(group_, "states");
    RowStream<std::uint64_t> distances(group_, "distances");
    for (std::uint64_t vertex = 0, end = result.states(); vertex < end; ++vertex) {
      visit(vertex, distances.next(), positions.next_row());
    }
  }

  // visit(source, arcs). If the graph is undirected, arcs to lower vertices are left out.
  void for_each_source(const auto& visit) const {
    RowStream<std::uint32_t> positions(group_, "states");
    RowStream<std::uint64_t> offsets(group_, "offsets");
    RowStream<std::uint64_t> targets(group_, "targets");
    RowStream<std::uint64_t> moves(group_, "moves");
    const std::uint64_t vertices = result.states();
    std::vector<StoredArc> arcs;
    for (std::uint64_t source = 0, next = offsets.next(); source < vertices; ++source) {
      arcs.clear();
      for (const std::uint64_t end = offsets.next(); next != end; ++next) {
        arcs.push_back({targets.next(), moves.next()});
        if (arcs.back().target >= vertices ||
            arcs.back().move >= result.subject.move_names.size()) {
          throw h5::Damaged(group_.file(), "its graph has an edge to nowhere");
        }
      }
      if (every_move_) arcs = every_move_->arcs(source, positions.next_row(), arcs);
      if (undirected()) std::erase_if(arcs, [&](const auto& arc) { return arc.target < source; });
      visit(source, arcs);
    }
  }

  // visit(source, target, move)
  void for_each_edge(const auto& visit) const {
    for_each_source([&](std::uint64_t source, const std::vector<StoredArc>& arcs) {
      for (const StoredArc& arc : arcs) visit(source, arc.target, arc.move);
    });
  }

  const Result& result;

 private:
  const h5::Group& group_;
  std::optional<EveryMove> every_move_;
};

}  // namespace

void write_vertices_csv(const ExportInput& input, ExportText& out) {
  const StoredGraph graph(input);
  const CsvEnds ends(graph.result.complete());
  out.put("vertex,distance,position", ends.heading);
  graph.for_each_vertex([&](auto vertex, auto distance, auto position) {
    out.put(vertex, ",", distance, ",", position, ends.row);
  });
}

void write_edges_csv(const ExportInput& input, ExportText& out) {
  const StoredGraph graph(input);
  const std::vector<std::string> names = escaped(graph.result.subject.move_names, csv_field);
  const CsvEnds ends(graph.result.complete());
  out.put("source,target,move", ends.heading);
  graph.for_each_edge([&](auto source, auto target, auto move) {
    out.put(source, ",", target, ",", names[move], ends.row);
  });
}

void write_edge_list(const ExportInput& input, ExportText& out) {
  const StoredGraph graph(input);
  graph.for_each_edge([&](auto source, auto target, auto) { out.put(source, " ", target, "\n"); });
}

// The format counts from 1, and keeps the lower triangle of a symmetric matrix.
void write_matrix_market(const ExportInput& input, ExportText& out) {
  const StoredGraph graph(input);
  const auto for_each_entry = [&](const auto& visit) {
    graph.for_each_source([&](std::uint64_t source, const std::vector<StoredArc>& arcs) {
      if (!graph.multigraph()) {
        for (const StoredArc& arc : arcs) visit(source, arc.target, 1);
        return;
      }
      std::map<std::uint64_t, std::uint64_t> counts;
      for (const StoredArc& arc : arcs) ++counts[arc.target];
      for (const auto& [target, count] : counts) visit(source, target, count);
    });
  };
  std::uint64_t entries = 0;
  for_each_entry([&](auto, auto, auto) { ++entries; });
  const Result& result = graph.result;
  out.put("%%MatrixMarket matrix coordinate ", graph.multigraph() ? "integer " : "pattern ",
          graph.undirected() ? "symmetric\n" : "general\n");
  if (!result.complete()) {
    out.put("% Incomplete: the search stopped at depth ", result.layers.size() - 1, ".\n");
  }
  out.put(result.states(), " ", result.states(), " ", entries, "\n");
  for_each_entry([&](std::uint64_t row, std::uint64_t column, std::uint64_t count) {
    if (graph.undirected()) std::swap(row, column);
    out.put(row + 1, " ", column + 1);
    if (graph.multigraph()) out.put(" ", count);
    out.put("\n");
  });
}

void write_graphml(const ExportInput& input, ExportText& out) {
  const StoredGraph graph(input);
  const Result& result = graph.result;
  const std::vector<std::string> names = escaped(result.subject.move_names, xml_text);
  out.put(R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="name" for="graph" attr.name="name" attr.type="string"/>
<key id="complete" for="graph" attr.name="complete" attr.type="boolean"/>
<key id="depth" for="graph" attr.name="depth" attr.type="int"/>
<key id="distance" for="node" attr.name="distance" attr.type="int"/>
<key id="position" for="node" attr.name="position" attr.type="string"/>
<key id="move" for="edge" attr.name="move" attr.type="string"/>
)");
  out.put("<graph edgedefault=\"", graph.undirected() ? "undirected" : "directed", "\">\n");
  out.put("<data key=\"name\">", xml_text(result.subject.name), "</data>\n");
  out.put("<data key=\"complete\">", result.complete() ? "true" : "false", "</data>\n");
  out.put("<data key=\"depth\">", result.layers.size() - 1, "</data>\n");
  graph.for_each_vertex([&](auto vertex, auto distance, auto position) {
    out.put("<node id=\"", vertex, R"("><data key="distance">)", distance,
            R"(</data><data key="position">)", position, "</data></node>\n");
  });
  graph.for_each_edge([&](auto source, auto target, auto move) {
    out.put("<edge source=\"", source, "\" target=\"", target, R"("><data key="move">)",
            names[move], "</data></edge>\n");
  });
  out.put("</graph>\n</graphml>\n");
}

}  // namespace antipode
