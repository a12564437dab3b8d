// Other programs' notations. Random puzzles are written out in each, and what is read back is
// compared with a search that works on the notation's own terms.
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <regex>
#include <set>

#include "notation/config.hpp"
#include "notation/mutations.hpp"
#include "notation/refusal.hpp"
#include "notation/state.hpp"
#include "puzzle/closure.hpp"
#include "support/plain_search.hpp"
#include "support/program.hpp"

namespace antipode::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Counts = std::vector<std::uint64_t>;
using Numbers = std::vector<int>;

Definition read_whole(const std::string& text, const std::string& file) {
  return Puzzle(parse_config(text, file).members.at(0)).definition();
}

std::vector<std::string> move_names(const Definition& definition) {
  return Puzzle(definition).model().move_names();
}

template <class State>
Counts layers_of(const State& start, const auto& successors) {
  std::set<State> seen{start};
  Counts sizes;
  for (std::vector<State> layer{start}; !layer.empty();) {
    sizes.push_back(layer.size());
    for (const State& state : std::exchange(layer, {})) {
      for (const State& next : successors(state)) {
        if (seen.insert(next).second) layer.push_back(next);
      }
    }
  }
  return sizes;
}

Numbers shuffled(int size, std::mt19937& random) {
  Numbers numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  return numbers;
}

std::string joined(Numbers numbers, int offset, const char* separator) {
  for (int& number : numbers) number += offset;
  return fmt::format("{}", fmt::join(numbers, separator));
}

// The token on place i goes to place goes_to[i].
std::string in_cycles(const Numbers& goes_to, int first, const char* separator) {
  std::string text;
  std::set<int> done;
  for (int start = 0; start < std::ssize(goes_to); ++start) {
    Numbers cycle;
    for (int i = start; done.insert(i).second; i = goes_to[i]) cycle.push_back(i);
    if (!cycle.empty()) text += '(' + joined(cycle, first, separator) + ')';
  }
  return text;
}

std::vector<Permutation> permutations_in(const PuzzleSource& source) {
  std::vector<Permutation> all;
  for (const auto& [name, move] : source.members.at(0).rules.as<Generators>()->named)
    all.push_back(move);
  return all;
}

TEST(Notations, OfPermutationsAllGiveTheSameMoves) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int size = 2 + trial % 6;
    const Numbers a = shuffled(size, random);
    const Numbers b = shuffled(size, random);
    const auto comes_from = [](const Numbers& goes_to) {
      Numbers from(goes_to.size());
      for (int i = 0; i < std::ssize(goes_to); ++i) from[goes_to[i]] = i;
      return from;
    };
    const auto both = [&](const std::string& form, const auto& write) {
      return fmt::format(fmt::runtime(form), write(a), write(b));
    };
    const auto list0 = [&](const Numbers& p) { return joined(comes_from(p), 0, ","); };
    const auto list1 = [&](const Numbers& p) { return joined(comes_from(p), 1, ", "); };
    const auto images = [&](const Numbers& p) { return joined(p, 1, ","); };
    const auto gap = [&](const Numbers& p) { return in_cycles(p, 1, ","); };
    const auto magma = [&](const Numbers& p) { return in_cycles(p, 1, ", "); };
    const auto from0 = [&](const Numbers& p) { return in_cycles(p, 0, " "); };
    const auto images0 = [&](const Numbers& p) { return joined(p, 0, ", "); };
    const auto sympy = [&](const Numbers& p) { return in_cycles(p, 0, ", "); };
    const auto tuples = [&](const Numbers& p) {
      return std::regex_replace(gap(p), std::regex("\\)"), ",),");
    };
    const std::string heading =
        fmt::format("Permutation group G acting on a set of cardinality {}\n", size);
    for (const std::string& text : {
             both("[permutation]\ngenerators = {{ a = [{}], b = [{}] }}", list0),
             both("[permutation]\ngenerators = [[{}], [{}]]", list1),
             both("[permutation]\ngenerators = ['{}', '{}']", gap),
             both("[permutation.generators]\na = '{}'\nb = '{}'", from0),
             both("Group([ {},\n {} ])", gap),
             both("['{}', '{}']", gap),
             both("[[{}], [{}]]", list0),
             both("# two\na := {};;\nb := {};\nG := Group(a, b);", gap),
             both("gens := [PermList([{}]), PermList([{}])];", images),
             both("x := {}; y := {}; gens := [x * y * y^-1, Inverse(y^-1)^(x^0)];", gap),
             both(fmt::format("G<a,b> := PermutationGroup< {} | {{}}, {{}} >;", size), magma),
             both(fmt::format("S := Sym({}); G := sub<S | S!{{}}, S!{{}}>;", size), magma),
             both(fmt::format("PermutationGroup<{} | [{{}}], \\[{{}}]>", size), images),
             both("gap> a := {};;\ngap> G := Group(a,\n> {});\n<a group>\ngap> Size(G);\n6", gap),
             both("sage: G = PermutationGroup(['{}', '{}'])\nsage: G.order()\n6", gap),
             both("PermutationGroup([[{}], [{}]])", images),
             both("PermutationGroup([[{}], [{}]])", tuples),
             both("PermutationGroup(Permutation([{}]), Permutation([{}]))", images0),
             both("a = Permutation{}\nb = Permutation{}\nG = PermutationGroup([a, ~b**-1])", sympy),
             both("PermutationGroup([\n    {},\n    {}])", from0),
             both("{}\n{}\n", list0),
             both("\"{}\"\n\"{}\"\n", list1),
             both(R"({{"generators": {{"a": [{}], "b": [{}]}}}})", list0),
             both(R"({{"generators": ["{}", "{}"]}})", gap),
             both(heading + "Order = 6 = 2 * 3\n    {}\n    {}\n", magma),
         }) {
      const Definition read = parse_config(text, "-").members.at(0);
      const NamedPermutations& moves = read.rules.as<Generators>()->named;
      ASSERT_EQ(moves.size(), 2U) << text;
      EXPECT_THAT(moves[0].second, testing::ElementsAreArray(comes_from(a))) << text;
      EXPECT_THAT(moves[1].second, testing::ElementsAreArray(comes_from(b))) << text;
      EXPECT_EQ(permutations_in(load_puzzle(text)), permutations_in({{read}})) << text;
      EXPECT_EQ(load_puzzle(text).members[0].rules.as<Generators>()->closure,
                read.rules.as<Generators>()->closure);
    }
  }
}

TEST(Notations, ReadASlipInAGeneratorDifferentlyOrRefuseIt) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 40; ++trial) {
    // One cycle through all places, so that no point can be left out.
    const Numbers order = shuffled(4 + trial % 4, random);
    const std::string cycle = '(' + joined(order, 1, ",") + ')';
    const std::string list = joined(order, 1, ",");
    const std::string degree = std::to_string(order.size());
    for (const auto& parts : std::vector<std::array<std::string, 3>>{
             {"[(1,2), ", cycle, "]"},
             {"G := Group((1,2), ", cycle, ");"},
             {"G := Group((1,2), PermList([", list, "]));"},
             {"PermutationGroup<" + degree + " | (1,2), [", list, "]>"},
             {"PermutationGroup([[(1,2)], [", cycle, "]])"},
             {"PermutationGroup(Permutation(0,1), Permutation", cycle, ")"},
             {"(1,2)\n", cycle, "\n"},
             {list + '\n', list, "\n"},
             {R"x({"generators": ["(1,2)", ")x", cycle, "\"]}"},
             {"[permutation]\ngenerators = [[", list, "]]"}}) {
      const auto read = [&](const std::string& text) {
        return permutations_in(parse_config(fmt::format("{}{}{}", parts[0], text, parts[2]), "-"));
      };
      const std::vector<Permutation> right = read(parts[1]);
      for (const std::string& slip : mutations(parts[1], random)) {
        std::vector<Permutation> found;
        refusal([&] { found = read(slip); });
        EXPECT_NE(found, right) << parts[0] << slip << parts[2];
      }
    }
  }
}

// One orbit. As a move, slot i gets the piece from slot pieces[i], and twists[i] is added.
struct Pieces {
  Numbers pieces;
  Numbers twists;
  auto operator<=>(const Pieces&) const = default;
};

TEST(Notations, OfPiecesMatchASearchOfPieces) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const int size = 2 + trial % 3;
    const int sides = 1 + static_cast<int>(random() % 3);
    const auto draw = [&] {
      Pieces drawn{shuffled(size, random)};
      for (int i = 0; i < size; ++i) drawn.twists.push_back(static_cast<int>(random() % sides));
      return drawn;
    };
    const std::vector<Pieces> moves{draw(), draw()};
    Pieces start = draw();
    if (trial % 2 == 1) std::ranges::replace(start.pieces, 1, 0);  // identical pieces
    const int ignored = trial % 4 >= 2 ? 0 : -1;                   // whose orientation is ignored
    Numbers moduli;
    std::string row;
    for (int i = 0; i < size; ++i) {
      if (start.pieces[i] == ignored) start.twists[i] = 0;
      moduli.push_back(start.pieces[i] == ignored ? 1 : 0);
      row += start.pieces[i] == ignored ? "? " : std::to_string(start.twists[i]) + ' ';
    }
    const auto after = [&](const Pieces& state, const Pieces& move) {
      Pieces next;
      for (int i = 0; i < size; ++i) {
        next.pieces.push_back(state.pieces[move.pieces[i]]);
        const int twist = (state.twists[move.pieces[i]] + move.twists[i]) % sides;
        next.twists.push_back(next.pieces.back() == ignored ? 0 : twist);
      }
      return next;
    };
    const Counts expected = layers_of(start, [&](const Pieces& state) {
      std::vector<Pieces> all;
      for (const Pieces& move : moves) {
        for (Pieces next = after(state, move); next != state; next = after(next, move))
          all.push_back(next);
      }
      return all;
    });

    const std::string set = fmt::format("Name N\nSet P {} {}\n", size, sides);
    std::string ksolve =
        set + fmt::format("Solved\nP\n{}\n{}\nEnd\n", joined(start.pieces, 1, " "), row);
    std::string twsearch =
        set + fmt::format("StartState\nP\n{}\n{}\nEnd\n", joined(start.pieces, 0, " "), row);
    std::string kpuzzle = fmt::format(
        R"({{"orbits": [{{"orbitName": "P", "numPieces": {}, "numOrientations": {}}}], "defaultPattern":
           {{"P": {{"pieces": [{}], "orientation": [{}], "orientationMod": [{}]}}}}, "moves": {{)",
        size, sides, joined(start.pieces, 0, ","), joined(start.twists, 0, ","),
        joined(moduli, 0, ","));
    for (const char name : {'A', 'B'}) {
      const Pieces& move = moves[name - 'A'];
      Numbers by_piece(size);
      for (int i = 0; i < size; ++i) by_piece[move.pieces[i]] = move.twists[i];
      ksolve += fmt::format("Move {}\nP\n{}\n{}\nEnd\n", name, joined(move.pieces, 1, " "),
                            joined(by_piece, 0, " "));
      twsearch += fmt::format("MoveTransformation {}\nP\n{}\n{}\nEnd\n", name,
                              joined(move.pieces, 0, " "), joined(move.twists, 0, " "));
      kpuzzle += fmt::format(
          R"("{}": {{"P": {{"permutation": [{}], "orientationDelta": [{}]}}}}{})", name,
          joined(move.pieces, 0, ","), joined(move.twists, 0, ","), name == 'A' ? "," : "}}");
    }
    for (const std::string& text : {ksolve, twsearch, kpuzzle}) {
      SCOPED_TRACE(text);
      const Definition read = read_whole(text, "-");
      const PlainSearch found = plain_search(read);
      EXPECT_EQ(found.layer_sizes(), expected);
      EXPECT_EQ(to_toml(read_whole(to_toml(read), "a.toml")), to_toml(read));
      const Position& last = found.layers.back().front();
      EXPECT_THAT(show_state(read, last), testing::StartsWith("P "));
      EXPECT_EQ(read_states({"", show_state(read, last)}, read).at(0).board.tiles, last);
      const Pieces moved = after(start, moves[0]);
      const std::string written =
          fmt::format("P {} / {}", joined(moved.pieces, 1, " "), joined(moved.twists, 0, " "));
      Position by_stickers;
      for (const Place from : read.rules.as<Generators>()->named[0].second)
        by_stickers.push_back(read.starts[0][from]);
      EXPECT_EQ(read_states({"", written}, read).at(0).board.tiles, by_stickers);
    }
  }
}

const std::string kSquare =
    "Set P 4 1\nSolved\nEnd\nMove A\nP\n2 1 3 4\nEnd\nMove y\nP\n2 3 4 1\nEnd\n";

TEST(Notations, DeriveMovesAndSetRotationsApart) {
  const Definition ksolve = read_whole(
      kSquare + "MoveSequence C y B y'\nMoveSequence B y A y'\nMoveAlias Z A y\n", "a.tws");

  const Definition kpuzzle = read_whole(
      R"({"orbits": [{"orbitName": "P", "numPieces": 4, "numOrientations": 1}],
          "defaultPattern": {"P": {"pieces": [0,1,2,3]}},
          "moves": {"A": {"P": {"permutation": [1,0,2,3]}}, "y": {"P": {"permutation": [1,2,3,0]}}},
          "derivedMoves": {"B": "[y: A]", "C": "(y)2 A y2'", "Uv": "[A, A] y"}})",
      "a.json");
  const NamedPermutations expected{{"A", {1, 0, 2, 3}}, {"B", {0, 2, 1, 3}}, {"C", {0, 1, 3, 2}}};
  EXPECT_EQ(ksolve.rules.as<Generators>()->named, expected);
  EXPECT_EQ(kpuzzle.rules.as<Generators>()->named, expected);
  EXPECT_THAT(kpuzzle.rules.as<Generators>()->rotations,
              ElementsAre(std::pair<std::string, Permutation>{"y", {1, 2, 3, 0}},
                          std::pair<std::string, Permutation>{"Uv", {1, 2, 3, 0}}));
}

TEST(Notations, HaveTheirOwnClosures) {
  const std::string list = "[(1,2,3,4), (1,2)]";
  const auto layers = [](const Definition& definition) {
    return plain_search(Puzzle(definition).definition()).layer_sizes();
  };
  Definition bare = load_puzzle(list).members.at(0);
  EXPECT_THAT(layers(bare), ElementsAre(1, 2, 3, 5, 5, 5, 3));
  EXPECT_THAT(layers(read_whole("Gen := " + list + ";", "a.gap")),
              ElementsAre(1, 3, 5, 6, 5, 3, 1));
  EXPECT_THAT(layers(load_puzzle("Group(" + list + ")").members.at(0)),
              ElementsAre(1, 3, 5, 6, 5, 3, 1));
  EXPECT_EQ(layers(read_whole(list, "a.gap")), layers(bare));
  EXPECT_THAT(layers(read_whole("Gen := " + list + "; ip := [[1,2],[3,4]];", "a.g")),
              ElementsAre(1, 2, 3));
  choose_moves(bare, {}, Closure::kPowers);
  EXPECT_THAT(move_names(bare), ElementsAre("a", "a2", "a'", "b"));
  choose_moves(bare, {"b", "a2"}, Closure::kInverses);
  EXPECT_THAT(move_names(bare), ElementsAre("b", "a2"));
  EXPECT_THAT(refusal([&] { choose_moves(bare, {"c"}, {}); }), HasSubstr("no move 'c'"));

  Definition square = parse_config(kSquare, "square.def").members.at(0);
  choose_moves(square, {"y"}, {});
  EXPECT_THAT(move_names(square), ElementsAre("y", "y2", "y'"));
  EXPECT_EQ(square.name, "square <y>");
}

TEST(Notations, TakeLongOrbitsAndManyGenerators) {
  const auto ring = [](int first, int size) {
    Numbers points(size);
    std::iota(points.begin(), points.end(), first);
    return '(' + joined(points, 0, ",") + ')';
  };
  EXPECT_EQ(plain_search(load_puzzle(ring(1, 300) + ring(301, 300)).members[0]).layers.size(),
            300U);
  std::string many = "[";
  for (int i = 0; i < 10'000; ++i) many += "(1,2),";
  EXPECT_EQ(load_puzzle(many + "]").members[0].rules.as<Generators>()->named.size(), 10'000U);
  EXPECT_THAT(refusal([&] { load_puzzle(many + "(1,2)]"); }), HasSubstr("10,000 generators"));
}

TEST(Notations, NameTheFileTheLineAndTheCause) {
  const std::string head = "Set P 2 2\nSet Q 2 1\nSolved\nEnd\n";
  const std::string json = R"({"orbits": [{"orbitName": "P", "numPieces": 2, "numOrientations": 2}],
      "defaultPattern": {"P": {"pieces": [0, 1]}},)"
                           "\n";
  const std::string swap = R"("moves": {"A": {"P": {"permutation": [1, 0]}}})";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a := (1,2);\nb := (1,2,1);", "a.gap:2: the cycles of one permutation repeat point 1"},
      {"a := (1,2)(3,", "a.gap:1: the text is cut short"},
      {"a := (1,2);\nb := (2,3)", "a.gap:2: the text is cut short"},
      {"a := (1,2);", "a.gap:1: the text ends without a list"},
      {"Gen := [(1,2)];\nExec(\"ls\");", "a.gap:2: 'Exec' is not"},
      {"Gen := [(1,2), c];", "a.gap:1: 'c' is not a name"},
      {"a := [(1,2)];\nb := [(2,3)];", "a.gap:2: this is a second list"},
      {"[(123)]", "a.gap:1: (123) may be one point or several"},
      {std::string(1000, '['), "a.gap:1: brackets are limited"},
      {head + "Move A\nP\n2 1\n", "a.tws:7: the text is cut short: Move A has no End"},
      {head + "Move A\nP\n2 3\nEnd", "a.tws:7: the move takes piece 3 into P"},
      {head + "Move A\nP\n2 2\nEnd", "a.tws:7: the move is not a permutation"},
      {head + "Move A\nP\n2 1\n0 2\nEnd", "a.tws:7: P has the orientations 0 to 1, not 2"},
      {head + "Move A\nP\n2 1 3\nEnd", "a.tws:7: P has 2 pieces, but this row has 3"},
      {head + "Move A\nR\n2 1\nEnd", "a.tws:6: the puzzle has no orbit 'R'"},
      {head + "Move A\nEnd\nMoveSequence B A B", "a.tws:7: move 2, 'B', is defined by itself"},
      {head + "MoveLimits\nEnd", "a.tws:5: MoveLimits is not supported"},
      {head, "a.tws:4: the text ends without a move"},
      {"Set P 2 256", "a.tws:1: orbit P has"},
      {json + swap, "a.json:3: this is not valid JSON"},
      {json + swap + "}\n{}", "a.json:4: there is more text"},
      {json + swap + ",\n\"bandages\": 1}", "a.json:4: the key \"bandages\" is not supported"},
      {json + swap + ",\n" + swap + '}', "a.json:4: the key \"moves\" is given twice"},
      {json + R"("moves": {"A": {"P": {"permutation": [1, 2]}}}})",
       "a.json:3: the move takes piece 2"},
      {json + swap + R"(, "derivedMoves": {"B": "[A: A"}})",
       "a.json:3: a sequence of moves lacks ']'"},
      {"[permutation.generators]\na = '(1,2)'\nb = '(1,2)(2,3)'", "a.toml:3: the cycles of one"},
      {"[permutation]\ngenerators = [[2, 1],\n'(1,3)']", "a.toml:3: generator b has point 3"},
      {"[permutation]\norbits = [{name = 'P', pieces = 1}, {name = 'Q', pieces = 1}]\n"
       "generators = ['(1,2)']",
       "a.toml:3: generator a mixes orbit P with another"},
  };
  for (const auto& each : cases) {
    const std::string file = each.second.substr(0, each.second.find(':'));
    EXPECT_THAT(refusal([&] { parse_config(each.first, file); }), HasSubstr(each.second));
  }
}

TEST(Notations, OpenTheSamplesOfPiecesAndLabels) {
  for (const char* name : {"config-1-pieces.toml", "config-1-labels.toml"}) {
    const Path path = source_path("tests/samples") / name;
    EXPECT_EQ(to_toml(load_puzzle(path).members.front()), read_file(path));
  }
}

}  // namespace
}  // namespace antipode::test
