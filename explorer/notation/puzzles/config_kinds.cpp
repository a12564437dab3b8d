// Reads the table of each kind of puzzle in a config, all but its starts. Each check runs where its
// value is read, so that a fault gets its line.

#include <algorithm>
#include <iterator>

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/puzzles/config_values.hpp"
#include "notation/puzzles/formats.hpp"
#include "notation/source.hpp"
#include "notation/state.hpp"
#include "puzzle/kinds/blocks.hpp"
#include "puzzle/kinds/graph.hpp"
#include "puzzle/kinds/matrices.hpp"
#include "puzzle/kinds/variables.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

class KindReader : ConfigValues {
 public:
  explicit KindReader(const ConfigValues& values) : ConfigValues(values) {}

  Board board(const toml::table& keys) const {
    check_keys(keys, "board", {"size", "wrap", "holes", "metric", "start", "starts", "name"});
    Board result(0, 0);
    const toml::node& size = required(keys, "size", "\"4x3\"");
    const std::string size_text = text(size, "size");
    at(size, [&] { result = parse_board(size_text); });
    result.wrap = flag(keys, "wrap");
    if (const toml::node* holes = keys.get("holes")) {
      result.holes = numbers(*holes, "holes");
      at(*holes, [&] { result.check(); });
    }
    result.metric = static_cast<Metric>(choice(keys, "metric", kMetricNames));
    return result;
  }

  // The number of vertices is given, or is the first start's length, or follows from the edges.
  Graph graph(const toml::table& keys) const {
    check_keys(keys, "graph", {"edges", "vertices", "start", "starts", "name"});
    const toml::array& edges = list(required(keys, "edges", "[[0, 1], [1, 2], [2, 0]]"), "edges");
    Graph result;
    std::vector<std::size_t> ends;
    for (const toml::node& edge : edges) {
      const std::vector<std::size_t> pair = numbers(edge, "an edge");
      if (pair.size() != 2) fail(edge, "an edge must be two vertices, as in [0, 1]");
      result.edges.emplace_back(pair[0], pair[1]);
      ends.insert(ends.end(), pair.begin(), pair.end());
    }
    const std::vector<const toml::node*> starts = start_nodes(keys);
    const toml::node* counted = keys.get("vertices");
    if (counted) {
      result.vertices = whole(*counted, "vertices");
    } else if (!starts.empty() && starts.front()->is_homogeneous(toml::node_type::integer) &&
               starts.front()->is_array()) {
      counted = starts.front();
      result.vertices = counted->as_array()->size();
    } else {
      counted = &edges;
      std::sort(ends.begin(), ends.end());
      for (const std::size_t end : ends) {
        if (end > result.vertices) {
          fail(edges, fmt::format("an edge leads to vertex {}, but none to vertex {}. Vertices "
                                  "count from 0; if one has no edge, give their number as vertices",
                                  end, result.vertices));
        }
        result.vertices = end + 1;
      }
    }
    at(*counted, [&] { check_vertex_count(result.vertices); });
    for (std::size_t i = 0; i < edges.size(); ++i) {
      at(edges[i],
         [&] { check_edge(result.edges[i].first, result.edges[i].second, result.vertices); });
    }
    return result;
  }

  WrittenGenerator generator(const std::string& name, const toml::node& node) const {
    WrittenGenerator written;
    if (node.is_string()) {
      at(node, [&] { written = read_cycles(plain_punctuation(text(node, name))); });
    } else {
      written.entries =
          numbers(node, name.empty() ? "a generator" : "generator " + printable(name));
      written.has_zero = std::ranges::count(written.entries, 0U) > 0;
    }
    written.name = name;
    written.line = node.source().begin.line;
    return written;
  }

  std::vector<WrittenGenerator> generator_list(const toml::node& all) const {
    std::vector<WrittenGenerator> written;
    std::size_t longest = 0;
    for (const auto& [name, node] : generator_entries(all)) {
      const std::size_t length = written.emplace_back(generator(name, *node)).entries.size();
      longest = std::max(longest, length - (length > 0 ? 1 : 0));  // cycles also have a point 0
      at(all, [&] { check_generator_count(written.size(), longest); });
    }
    return written;
  }

  std::vector<PieceOrbit> orbits(const toml::node& all) const {
    std::vector<PieceOrbit> result;
    for (const toml::node& node : list(all, "orbits")) {
      const toml::table& keys = table(node, "an orbit");
      check_keys(keys, "permutation.orbits", {"name", "pieces", "orientations", "first"});
      const auto number = [&](const char* key) {
        return keys.contains(key) ? whole(*keys.get(key), key) : 1;
      };
      result.push_back({text(required(keys, "name", "\"CORNERS\""), "name"),
                        whole(required(keys, "pieces", "8"), "pieces"), number("orientations"),
                        number("first")});
      at(node, [&] { check_piece_orbit(result); });
    }
    return result;
  }

  Generators generators(const toml::table& keys) const {
    check_keys(keys, "permutation",
               {"generators", "closure", "rotations", "orbits", "first_point", "blocks", "turns",
                "illegal", "start", "starts", "name"});
    Generators result({}, static_cast<Closure>(choice(keys, "closure", kClosureNames)));
    if (const toml::node* node = keys.get("orbits")) result.orbits = orbits(*node);
    // Cycles do not name the places that stay, so those come from the pieces or the start.
    std::size_t least_places = count_stickers(result.orbits);
    if (const auto starts = start_nodes(keys); least_places == 0 && !starts.empty()) {
      least_places = starts[0]->is_string() ? count_entries(text(*starts[0], "start"))
                                            : list(*starts[0], "a start").size();
    }
    const toml::node& all = required(keys, "generators", "{ L = [1, 2, 0], X = [1, 0, 2] }");
    std::vector<WrittenGenerator> written = generator_list(all);
    const auto moves = std::ssize(written);
    if (const toml::node* rotations = keys.get("rotations"); rotations != nullptr && moves > 0) {
      std::ranges::move(generator_list(*rotations), std::back_inserter(written));
    }
    const toml::node* first_point = keys.get("first_point");
    if (first_point && whole(*first_point, "first_point") == 0) {
      for (WrittenGenerator& each : written) each.has_zero = each.has_zero || each.in_cycles;
    }
    std::size_t line = all.source().begin.line;
    try {
      const Generators settled = settle_generators(written, least_places, line);
      const NamedPermutations& both = settled.named;
      result.first_point = first_point ? whole(*first_point, "first_point") : settled.first_point;
      if (result.first_point > settled.first_point)
        throw bad_input("first_point must be 0, or 1 if no cycle counts from 0");
      for (std::size_t i = 0; i < both.size(); ++i) {
        line = written[i].line;
        check_keeps_pieces(both[i].first, both[i].second, result.orbits);
      }
      result.named.assign(both.begin(), both.begin() + moves);
      result.rotations.assign(both.begin() + moves, both.end());
      line = all.source().begin.line;
      check_definition({"", result, {}});
    } catch (const Error& error) {
      throw error.at(fmt::format("{}:{}", file(), line));
    }
    result.bandages = bandages(keys, result.places());
    for (const auto& [name, turned] : result.bandages.turns) {
      if (std::ranges::count(result.named, name, &NamedPermutations::value_type::first) == 0)
        fail(*keys.get("turns"), fmt::format("there is no move {}", printable(name, 40)));
    }
    return result;
  }

  Bandages bandages(const toml::table& keys, std::size_t places) const {
    Bandages result;
    const auto read_each = [&](const char* key, const auto& read) {
      const toml::node* node = keys.get(key);
      if (node == nullptr) return;
      read(*node);
      at(*node, [&] { result.check(places); });
    };
    read_each("blocks", [&](const toml::node& node) {
      for (const toml::node& block : list(node, "blocks"))
        result.blocks.push_back(numbers(block, "a block"));
    });
    read_each("illegal", [&](const toml::node& node) {
      for (const toml::node& entry : list(node, "illegal")) {
        const std::vector<std::size_t> pair = numbers(entry, "an entry of illegal");
        if (pair.size() != 2)
          fail(entry, "an entry of illegal is a place and a token, as in [0, 2]");
        result.illegal.emplace_back(pair[0], pair[1]);
      }
    });
    read_each("turns", [&](const toml::node& node) {
      for (const auto& [name, turned] : in_file_order(table(node, "turns")))
        result.turns[name] = numbers(*turned, "the places that a move turns");
    });
    return result;
  }

  Matrices matrices(const toml::table& keys) const {
    check_keys(keys, "matrices",
               {"generators", "modulus", "projective", "closure", "start", "starts", "name"});
    const bool projective = flag(keys, "projective");
    Matrices result(MatrixRing(0, projective),
                    static_cast<Closure>(choice(keys, "closure", kClosureNames)));
    if (const toml::node* node = keys.get("modulus")) {
      const std::int64_t modulus = integer(*node, "modulus");
      at(*node, [&] { result.ring = checked_ring(modulus, projective); });
    }
    const toml::node& all = required(keys, "generators", "[[[1, 1], [0, 1]], [[1, 0], [1, 1]]]");
    const std::vector<Entry> entries = generator_entries(all);
    at(all, [&] { check_generator_count(entries.size(), 1); });
    std::vector<std::string> names(entries.size());
    std::ranges::transform(entries, names.begin(), &Entry::first);
    name_the_rest(names);
    for (const Entry& entry : entries) {
      std::vector<std::vector<std::int64_t>> rows;
      for (const toml::node& row : list(*entry.second, "a matrix")) {
        if (!row.is_array())
          fail(row, "generators is a list of matrices, and each is a list of its rows");
        rows.emplace_back();
        for (const toml::node& number : *row.as_array())
          rows.back().push_back(integer(number, "each entry of a matrix"));
      }
      at(*entry.second, [&] { result.add(names[result.named.size()], rows); });
    }
    return result;
  }

  // The first start says what the pieces are.
  Blocks blocks(const toml::table& keys) const {
    check_keys(keys, "blocks", {"start", "starts", "goal", "metric", "lengthwise", "name"});
    const std::vector<const toml::node*> starts = start_nodes(keys);
    const toml::node& start = starts.empty() ? required(keys, "start", "\"AB/A.\"") : *starts[0];
    const auto metric = static_cast<BlockMetric>(choice(keys, "metric", kBlockMetricNames));
    const bool lengthwise = flag(keys, "lengthwise");
    std::optional<Blocks> result;
    const std::string board = lines(start, "start");
    at(start, [&] { result.emplace(LetterGrid(plain_punctuation(board)), metric, lengthwise); });
    if (const toml::node* node = keys.get("goal")) {
      const std::string goal = lines(*node, "goal");
      at(*node, [&] { result->set_goal(LetterGrid(plain_punctuation(goal))); });
    }
    return std::move(*result);
  }

  Variables rules(const toml::table& keys) const {
    check_keys(keys, "rules", {"psvn", "rows", "start", "starts", "name"});
    const toml::node& node = required(keys, "psvn", "\"2 3 3  X Y => Y X\"");
    const std::string psvn = lines(node, "psvn");
    std::size_t line = 0;
    Variables result;
    try {
      result = read_psvn(psvn, line);
    } catch (const Error& error) {
      throw error.at(fmt::format("{}: line {} of psvn", origin(node), line));
    }
    if (const toml::node* rows = keys.get("rows")) result.row_lengths = numbers(*rows, "rows");
    at(keys, [&] { result.check(); });
    return result;
  }
};

template <auto kRead>
Rules read_kind(const ConfigValues& values, const toml::table& keys) {
  return (KindReader(values).*kRead)(keys);
}

}  // namespace

const std::vector<std::pair<std::string, ReadKind>>& config_kinds() {
  static const std::vector<std::pair<std::string, ReadKind>> kKinds{
      {"board", read_kind<&KindReader::board>},
      {"graph", read_kind<&KindReader::graph>},
      {"permutation", read_kind<&KindReader::generators>},
      {"matrices", read_kind<&KindReader::matrices>},
      {"blocks", read_kind<&KindReader::blocks>},
      {"rules", read_kind<&KindReader::rules>}};
  return kKinds;
}

}  // namespace antipode
