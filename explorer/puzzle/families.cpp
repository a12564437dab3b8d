// The families follow CayleyPy's names, parameters and generators, so that its published counts
// apply.
#include "puzzle/families.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "puzzle/family_builder.hpp"
#include "puzzle/named_spaces.hpp"
#include "puzzle/twisty.hpp"
#include "puzzle/validate.hpp"

namespace antipode {

namespace {

using Size = FamilyBuilder::Size;

// Adds every permutation of a conjugacy class, once: each cycle begins at its least place, and the
// cycles come in the order of those places. `lengths` is sorted, and includes the fixed places.
class ClassWalk {
 public:
  ClassWalk(FamilyBuilder& builder, Places lengths) : builder_(builder), used_(builder.n) {
    const Size moved = std::accumulate(lengths.begin(), lengths.end(), Size{0});
    if (moved > builder.n || std::ranges::count(lengths, 0U) > 0) return;
    lengths.resize(lengths.size() + builder.n - moved, 1);
    std::ranges::sort(lengths);
    move_ = identity_permutation(builder.n);
    begin_cycle(lengths, "c");
  }

 private:
  void begin_cycle(const Places& lengths, const std::string& name) {
    if (lengths.empty())
      return builder_.add(
          name.size() <= kMaxNameBytes ? name : fmt::format("long{}", builder_.moves().size() + 1),
          move_);
    const auto first = static_cast<Size>(std::ranges::find(used_, 0) - used_.begin());
    for (Size i = 0; i < lengths.size(); ++i) {
      if (i > 0 && lengths[i] == lengths[i - 1]) continue;
      Places others = lengths;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
      const std::string opened = fmt::format("{}{}{}", name, name == "c" ? "" : "_", first);
      extend(first, first, lengths[i] - 1, others, lengths[i] == 1 ? name : opened);
    }
  }

  void extend(Size first, Size last, Size left, const Places& others, const std::string& name) {
    used_[last] = 1;
    move_[last] = static_cast<Place>(first);
    if (left == 0) begin_cycle(others, name);
    for (Size next = first; left > 0 && next < used_.size(); ++next) {
      if (used_[next] != 0) continue;
      move_[last] = static_cast<Place>(next);
      extend(first, next, left - 1, others, fmt::format("{}-{}", name, next));
    }
    used_[last] = 0;
  }

  FamilyBuilder& builder_;
  std::vector<int> used_;
  Permutation move_;
};

void add_class(FamilyBuilder& b, Places lengths) { const ClassWalk walk(b, std::move(lengths)); }

void add_ring(FamilyBuilder& b, Permutation x) {
  b.add("L", b.cycle(b.run(0, b.n)));
  b.add("R", inverse(b.cycle(b.run(0, b.n))));
  b.add("X", std::move(x));
}

void add_block_exchanges(FamilyBuilder& b, Size firsts, bool adjacent) {
  b.pairs(b.n, [&](Size i, Size j) {
    for (Size c = j; i < firsts && c < (adjacent ? j + 1 : b.n); ++c) {
      for (Size d = c + 1; d <= b.n; ++d) b.add("b", {i, j, c, d}, b.exchange(i, j, c, d));
    }
  });
}

void add_increasing_cycles(FamilyBuilder& b, Places points) {
  if (points.size() == b.k) return b.add_cycle(points);
  points.push_back(points.empty() ? 0 : points.back() + 1);
  for (; points.back() + b.k - points.size() < b.n; ++points.back()) {
    add_increasing_cycles(b, points);
  }
}

void add_derangements(FamilyBuilder& b) {
  for (Permutation move = identity_permutation(b.n); std::ranges::next_permutation(move).found;) {
    Place place = 0;
    if (std::ranges::none_of(move, [&](Place from) { return from == place++; })) {
      b.add("d", Places(move.begin(), move.end()), move);
    }
  }
}

void add_cubic_pancake(FamilyBuilder& b) {
  const Size n = b.n;
  if (b.k < 1 || b.k > 7) return;
  const Size third = Places{2, 3, n - 2, n - 3, 2, 3, n - 3}[b.k - 1];
  if (third > n) return;
  Places flips{n, n - (b.k <= 4 ? 1 : 2)};
  if (std::ranges::count(flips, third) == 0) flips.push_back(third);
  for (const Size flip : flips) b.add("flip", {flip}, b.reversal(0, flip));
}

// Swaps of neighbours in turn, as in a brick wall, with a 4-cycle built in at place k - 1.
void add_sheveleva(FamilyBuilder& b) {
  const Size k = b.k;
  if (k < 1 || k + 3 > b.n) return;
  Permutation a = b.neighbour_swaps(k % 2, b.n);
  Permutation s = b.neighbour_swaps(1 - k % 2, b.n);
  for (Size i = 0; i < 4; ++i) s[k - 1 + i] = static_cast<Place>(k - 1 + (i + 1) % 4);
  const Size end = std::min(k + 4, b.n);
  std::iota(a.data() + k, a.data() + end, static_cast<Place>(k));
  if (end == k + 4) std::swap(a[k + 1], a[k + 3]);
  b.add("A", a);
  b.add("S", s);
}

void add_koltsov(FamilyBuilder& b) {
  const Size type = b.k;
  const Size first = b.parameters[2];
  const Size last = first + (type == 1 ? b.parameters[3] : 3);
  if (type < 1 || type > 2 || last >= b.n || last == first) return;
  b.add("I", b.neighbour_swaps(0, b.n));
  b.add("K", b.neighbour_swaps(1, b.n));
  b.add("S", type == 1 ? b.cycle({first, last}) : b.reversal(first, last + 1));
}

// The rings share place 0 and, unless both distances are 0, a second place.
void add_hungarian_rings(FamilyBuilder& b) {
  const Size left = b.n;
  const Size left_distance = b.k;
  const Size right = b.parameters[2];
  const Size right_distance = b.parameters[3];
  if (right < 2 || left_distance >= left || right_distance >= right) return;
  if ((left_distance == 0) != (right_distance == 0)) return;
  b.n = left + right - (left_distance == 0 ? 1 : 2);
  Places ring = b.run(left, b.n - left);
  ring.insert(ring.begin(), 0);
  if (left_distance > 0) {
    ring.insert(ring.end() - static_cast<std::ptrdiff_t>(right_distance - 1), left_distance);
  }
  b.add("L", b.cycle(b.run(0, left)));
  b.add("R", b.cycle(ring));
  b.add_inverses();
}

void add_globe(FamilyBuilder& b) {
  const Size rows = b.n + 1;
  const Size half = b.k;
  const Size width = 2 * half;
  b.n = rows * width;
  if (half == 0) return;
  for (Size row = 0; row < rows; ++row) b.add("r", {row}, b.cycle(b.run(row * width, width)));
  for (Size first = 0; first < width; ++first) {
    Permutation flip = identity_permutation(b.n);
    for (Size row = 0; row < rows / 2; ++row) {
      for (Size i = 0; i < half; ++i) {
        std::swap(flip[row * width + (first + i) % width],
                  flip[(rows - 1 - row) * width + (first + half - 1 - i) % width]);
      }
    }
    b.add("f", {first}, flip);
  }
  b.add_inverses();
}

void add_loopover(FamilyBuilder& b) {
  const Size width = b.n;
  const Size height = b.k;
  b.n = width * height;
  if (height == 0) return;
  for (Size y = 0; y < height; ++y) b.add("row", {y + 1}, b.cycle(b.run(y * width, width)));
  for (Size x = 0; x < width; ++x) b.add("col", {x + 1}, b.cycle(b.run(x, height, width)));
  b.add_inverses();
}

using B = FamilyBuilder&;
using enum CubeMoves;
using enum Solid;
using enum Axis;
constexpr double kRootOfAThird = 0.5773502691896258;

// clang-format off
constexpr Family kFamilies[] = {
  {"all-cycles", "N", 1, 7, "every cycle",
   [](B b) { for (Size length = 2; length <= b.n; ++length) add_class(b, {length}); }},
  {"all-transpositions", "N", 1, 141, "every exchange of two places",
   [](B b) { b.pairs(b.n, [&](Size i, Size j) { b.add_cycle({i, j}); }); }},
  {"block-interchange", "N", 1, 22, "exchanges of two blocks",
   [](B b) { add_block_exchanges(b, b.n, false); }},
  {"burnt-pancake", "N", 1, 1414, "reversals of the first entries, which also turn them over",
   [](B b) { for (Size i = 1; i <= b.n; ++i) b.add("flip", {i}, b.signed_reversal(0, i)); }},
  {"conjugacy-classes", "N,LENGTH...", 1, 255, "every permutation with cycles of these lengths",
   [](B b) { add_class(b, {b.parameters.begin() + 1, b.parameters.end()}); }},
  {"consecutive-k-cycles", "N,K", 1, 2000, "cycles of K adjacent places, for K from 1 to N",
   [](B b) { for (Size i = 0; b.k > 0 && i + b.k <= b.n; ++i) b.add_cycle(b.run(i, b.k)); }},
  {"coxeter", "N", 1, 2000, "exchanges of adjacent places",
   [](B b) { for (Size i = 0; i + 1 < b.n; ++i) b.add_cycle({i, i + 1}); }},
  {"cubic-pancake", "N,SET", 2, 65535, "three of the pancake flips, in set 1 to 7", add_cubic_pancake},
  {"cyclic-coxeter", "N", 2, 2000, "exchanges of adjacent places on a ring",
   [](B b) { for (Size i = 0; i < b.n; ++i) b.add_cycle(b.run(i, 2)); }},
  {"derangements", "N", 2, 7, "every permutation without a fixed place", add_derangements},
  {"down-cycles", "N", 1, 141, "cycles of any run of places",
   [](B b) { b.pairs(b.n, [&](Size i, Size j) { b.add_cycle(b.run(i, j - i + 1)); }); }},
  {"full-reversals", "N", 1, 141, "reversals of any run of places",
   [](B b) { b.pairs(b.n, [&](Size i, Size j) { b.add("r", {i, j}, b.reversal(i, j + 1)); }); }},
  {"generalized-stars", "N,K=1", 2, 2000, "exchanges of one of the first K places with a later one, for K below N",
   [](B b) { b.pairs(b.n, [&](Size i, Size j) { if (i < b.k && j >= b.k) b.add_cycle({i, j}); }); }},
  {"globe", "A,B", 1, 254, "turns of A + 1 rings of 2B places, and flips of half the globe", add_globe},
  {"hungarian-rings", "L,I,R,J", 2, 255,
   "turns of rings of L and R places that cross I and J steps apart, or once if both are 0",
   add_hungarian_rings},
  {"increasing-k-cycles", "N,K", 1, 255, "cycles of K places in rising order, for K from 1 to N",
   [](B b) { if (b.k > 0) add_increasing_cycles(b, {}); }},
  {"involutive-derangements", "N", 2, 10, "every pairing of all places, for even N",
   [](B b) { add_class(b, Places((b.n + 1) / 2, 2)); }},
  {"koltsov3", "N,TYPE=2,K=1,D=1", 2, 65535,
   "even and odd swaps of neighbours, and for type 1 (K K+D), or for type 2 (K K+3)(K+1 K+2)",
   add_koltsov},
  {"larx", "N", 2, 65535, "X exchanges the first two places, and L rotates all but the first",
   [](B b) { b.add("X", b.cycle({0, 1})); b.add("L", b.cycle(b.run(1, b.n - 1))); }},
  {"loopover", "WxH", 1, 255, "shifts of a row or a column of a torus, both ways", add_loopover},
  {"lrx", "N,K=1", 2, 65535, "L and R rotate, and X exchanges places 0 and K, for K below N",
   [](B b) { if (b.k > 0 && b.k < b.n) add_ring(b, b.cycle({0, b.k})); }},
  {"lsl-cycles", "N,INVERSES=1", 2, 65535, "L rotates all places, and S all but the first",
   [](B b) { if (b.k > 1) return;
             b.add("L", b.cycle(b.run(0, b.n))); b.add("S", b.cycle(b.run(1, b.n - 1)));
             if (b.k == 1) b.add_inverses(); }},
  {"lx", "N", 2, 65535, "L rotates, and X exchanges the first two places",
   [](B b) { b.add("L", b.cycle(b.run(0, b.n))); b.add("X", b.cycle({0, 1})); }},
  {"pancake", "N", 1, 2000, "reversals of the first entries",
   [](B b) { for (Size i = 2; i <= b.n; ++i) b.add("flip", {i}, b.reversal(0, i)); }},
  {"prefix-cycles", "N", 1, 2000, "cycles of the first places",
   [](B b) { for (Size i = 2; i <= b.n; ++i) b.add_cycle(b.run(0, i)); }},
  {"prefix-transpositions", "N", 1, 141, "exchanges of a first block with the next",
   [](B b) { add_block_exchanges(b, 1, true); }},
  {"rapaport-m1", "N", 1, 2000, "(0 1)(2 3)... and (1 2)(3 4)..., of every length",
   [](B b) { for (Size i = 2; i <= b.n; ++i) b.add("m", {i}, b.neighbour_swaps(i % 2, i)); }},
  {"rapaport-m2", "N", 2, 65535, "X = (0 1), E = (0 1)(2 3)... and O = (1 2)(3 4)...",
   [](B b) { b.add("X", b.cycle({0, 1}));
             b.add("E", b.neighbour_swaps(0, b.n)); b.add("O", b.neighbour_swaps(1, b.n)); }},
  {"sheveleva2", "N,K", 4, 65535, "an involution, and swaps with a 4-cycle, for K from 1 to N - 3", add_sheveleva},
  {"signed-reversals", "N", 1, 127, "reversals of any run, which also turn it over",
   [](B b) { b.pairs(b.n + 1, [&](Size i, Size j) { b.add("r", {i, j - 1}, b.signed_reversal(i, j)); }); }},
  {"stars", "N", 1, 2000, "exchanges of the first place with another",
   [](B b) { for (Size i = 1; i < b.n; ++i) b.add_cycle({0, i}); }},
  {"three-cycles", "N", 3, 32, "every cycle of three places", [](B b) { add_class(b, {3}); }},
  {"three-cycles-01i", "N,INVERSES=1", 3, 255, "the cycles (0 1 i)",
   [](B b) { for (Size i = 2; b.k <= 1 && i < b.n; ++i) b.add_cycle({0, 1, i});
             if (b.k == 1) b.add_inverses(); }},
  {"three-cycles-0ij", "N", 3, 101, "the cycles (0 i j)",
   [](B b) { b.pairs(b.n - 1, [&](Size i, Size j) { b.add_cycle({0, i + 1, j + 1}); b.add_cycle({0, j + 1, i + 1}); }); }},
  {"topspin", "N,K=4", 2, 65535, "L and R rotate, and X reverses the first K places, for K from 2 to N",
   [](B b) { if (b.k >= 2 && b.k <= b.n) add_ring(b, b.reversal(0, b.k)); }},
  {"transposons", "N", 1, 39, "exchanges of two adjacent blocks",
   [](B b) { add_block_exchanges(b, b.n, true); }},
  {"wrapped-k-cycles", "N,K", 2, 2000, "cycles of K adjacent places on a ring, for K from 2 to N",
   [](B b) { for (Size i = 0; b.k >= 2 && b.k <= b.n && i < b.n; ++i) b.add_cycle(b.run(i, b.k)); }},

  {"cnot", "N", 2, 32, "the transvections of GL(N,2), which are CNOT gates", [](B b) { b.made = cnot(b.n); }},
  {"heisenberg", "N,M", 3, 32, "I + E(1,i), I + E(i,N) and their inverses, modulo M from 2, or over the integers if it is 0",
   [](B b) { if (b.k != 1) b.made = heisenberg(b.n, b.k); }, kMaxEntry},
  {"sl-fund-roots", "N,M", 2, 32, "I + E(k,k+1), I + E(k+1,k) and their inverses, modulo M from 2, or over the integers if it is 0",
   [](B b) { if (b.k != 1) b.made = sl_fundamental_roots(b.n, b.k); }, kMaxEntry},
  {"sl-root-weyl", "N,M", 2, 32, "I + E(1,2), a shift of determinant 1 and their inverses, modulo M from 2, or over the integers if it is 0",
   [](B b) { if (b.k != 1) b.made = sl_root_and_weyl(b.n, b.k); }, kMaxEntry},

  {"bicube", "", 0, 0, "face turns of Meffert's bandaged cube", [](B b) { b.made = bicube(); }},
  {"hanoi", "PEGS,DISCS", 3, 26, "those of a top disc to an empty peg or onto a larger disc",
   [](B b) { if (b.k > 0) b.made = hanoi(b.n, b.k); }},
  {"klotski", "", 0, 0, "steps of one block", [](B b) { b.made = klotski(); }},
  {"lights-out", "WxH", 1, 26, "presses, which switch a light and its neighbours",
   [](B b) { if (b.k > 0) b.made = lights_out({b.n, b.k}); }},
  {"peg-solitaire", "", 0, 0, "jumps on the English board, from an empty centre", [](B b) { b.made = peg_solitaire(); }},
  {kRushHour, "BOARD", 0, 0, "slides of a car; the board is 36 letters, with o for an empty cell and x for a wall",
   [](B) {}},

  {"cube222:htm", "", 0, 0, "quarter and half turns of three faces of a 2x2x2 cube", [](B b) { b.made = corner_cube(true, "inv"); }},
  {"cube222:qtm", "", 0, 0, "only the quarter turns", [](B b) { b.made = corner_cube(false, "inv"); }},
  {"cube-222-fixed-qtm", "", 0, 0, "as cube222:qtm", [](B b) { b.made = corner_cube(false, "'"); }},
  {"cube-222-fixed-htm", "", 0, 0, "as cube222:htm", [](B b) { b.made = corner_cube(true, "'"); }},
  {"cube-222-qtm", "", 0, 0, "quarter turns of all six faces", [](B b) { b.made = cube(2, kQuarterTurns); }},
  {"cube-222-qstm", "", 0, 0, "as cube-222-qtm", [](B b) { b.made = cube(2, kQuarterSlices); }},
  {"cube-222-htm", "", 0, 0, "quarter and half turns of all six faces", [](B b) { b.made = cube(2, kHalfTurns); }},
  {"cube-222-atm", "", 0, 0, "quarter turns of any layers on one axis", [](B b) { b.made = cube(2, kAxial); }},
  {"cube-333-qtm", "", 0, 0, "quarter turns of the faces of Rubik's cube", [](B b) { b.made = cube(3, kQuarterTurns); }},
  {"cube-333-qstm", "", 0, 0, "quarter turns of faces and slices", [](B b) { b.made = cube(3, kQuarterSlices); }},
  {"cube-333-htm", "", 0, 0, "quarter and half turns of the faces", [](B b) { b.made = cube(3, kHalfTurns); }},
  {"cube-333-atm", "", 0, 0, "quarter turns of any layers on one axis", [](B b) { b.made = cube(3, kAxial); }},
  {"dino", "", 0, 0, "turns of a cube's corners, each with three edges",
   [](B b) { b.made = cut_solid(kCube, {{kVertex, kRootOfAThird}}); }},
  {"master-pyramorphix", "", 0, 0, "half turns of a tetrahedron's edges, cut shallow",
   [](B b) { b.made = cut_solid(kTetrahedron, {{kEdge, 1.5 * kRootOfAThird}}); }},
  {"mastermorphix", "", 0, 0, "half turns of a tetrahedron's edges, cut deep",
   [](B b) { b.made = cut_solid(kTetrahedron, {{kEdge, 0.346}}); }},
  {"megaminx", "", 0, 0, "fifth turns of a dodecahedron's faces",
   [](B b) { b.made = cut_solid(kDodecahedron, {{kFace, 0.7}}); }},
  {"mini-pyramorphix", "", 0, 0, "half turns of a 2x2x2 cube, and a tetrahedron's rotations",
   [](B b) { b.made = mini_pyramorphix(); }},
  {"pyraminx", "", 0, 0, "turns of a tetrahedron's tips and bottom layers",
   [](B b) { b.made = cut_solid(kTetrahedron, {{kVertex, 5.0 / 3}, {kFace, -1.0 / 3}}); }},
  {"pyramorphix", "", 0, 0, "half turns of half a tetrahedron",
   [](B b) { b.made = cut_solid(kTetrahedron, {{kEdge, 0}}); }},
  {"skewb", "", 0, 0, "turns of half a cube about a corner",
   [](B b) { b.made = cut_solid(kCube, {{kVertex, 0}}); }},
  {"skewb-diamond", "", 0, 0, "turns of half an octahedron about a face",
   [](B b) { b.made = cut_solid(kOctahedron, {{kFace, 0}}); }},
  {"starminx", "", 0, 0, "turns of a dodecahedron's corners",
   [](B b) { b.made = cut_solid(kDodecahedron, {{kVertex, 0.93796236956}}); }},
  {"starminx-2", "", 0, 0, "fifth turns of a dodecahedron's faces, cut deep, with a colour for each",
   [](B b) { b.made = cut_solid(kDodecahedron, {{kFace, 0.23606797749979}}, true); }},
  {"tetraminx", "", 0, 0, "turns on both sides of a tetrahedron's four cuts",
   [](B b) { b.made = cut_solid(kTetrahedron, {{kVertex, 1.0 / 3}, {kFace, -1.0 / 3}}); }},
};
// clang-format on

// For each parameter, its default if it has one.
std::vector<std::optional<Size>> defaults_of(std::string_view parameters) {
  std::vector<std::optional<Size>> defaults;
  while (!parameters.empty()) {
    const std::string_view one = parameters.substr(0, parameters.find_first_of(",x"));
    defaults.push_back(parse_count(one.substr(one.find('=') + 1)));
    parameters.remove_prefix(std::min(parameters.size(), one.size() + 1));
  }
  return defaults;
}

}  // namespace

std::span<const Family> families() { return kFamilies; }

std::optional<Definition> family_member(const Family& family, std::vector<std::size_t> parameters) {
  const auto defaults = defaults_of(family.parameters);
  const bool too_many = parameters.size() > defaults.size() && !family.parameters.ends_with("...");
  if (too_many) return std::nullopt;
  std::string name(family.name);
  if (!parameters.empty()) {
    name += fmt::format(":{}", fmt::join(parameters, family.parameters == "WxH" ? "x" : ","));
    const std::size_t greatest = std::max(family.most, family.greatest);
    if (parameters[0] > family.most || std::ranges::max(parameters) > greatest) {
      throw bad_input("{} is past the limits: {} is from {} to {}, and no parameter is above {}",
                      name, family.first_parameter(), family.least, family.most, greatest);
    }
    if (parameters[0] < family.least) return std::nullopt;
  }
  while (parameters.size() < defaults.size()) {
    const std::optional<Size> usual = defaults[parameters.size()];
    if (!usual) return std::nullopt;
    parameters.push_back(*usual);
  }
  FamilyBuilder builder{parameters};
  if (!parameters.empty()) builder.n = parameters[0];
  if (parameters.size() > 1) builder.k = parameters[1];
  try {
    family.build(builder);
    const auto has_none = [&] { return builder.made.rules->places() == 0; };
    if (has_none() && parameters == Places{1}) builder.add("identity", {0});
    if (has_none()) return std::nullopt;
    check_definition(builder.made);
  } catch (const Error& error) {
    throw error.at(name);
  }
  builder.made.name = name;
  return std::move(builder.made);
}

}  // namespace antipode
