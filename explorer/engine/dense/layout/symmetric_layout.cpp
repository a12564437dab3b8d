#include "engine/dense/layout/symmetric_layout.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "base/hash.hpp"
#include "engine/dense/layout/orders.hpp"

namespace antipode::dense {
namespace {

using PlaceSet = std::uint32_t;

constexpr std::uint64_t kMirroredKey = std::uint64_t{1} << 63;

// Lists the sets of `size` among `places` in rising order, and returns the index of each by set.
std::vector<std::uint32_t> list_sets(std::size_t places, std::size_t size,
                                     std::vector<PlaceSet>& sets) {
  std::vector<std::uint32_t> index(std::size_t{1} << places);
  for (PlaceSet set = 0; set < index.size(); ++set) {
    if (static_cast<std::size_t>(std::popcount(set)) != size) continue;
    index[set] = sets.size();
    sets.push_back(set);
  }
  return index;
}

std::size_t count_below(PlaceSet set, std::size_t place) {
  return std::popcount(set & ((PlaceSet{1} << place) - 1));
}

std::size_t nth_member(PlaceSet set, std::size_t n) {
  for (; n > 0; --n) set &= set - 1;
  return std::countr_zero(set);
}

// The fewest moves from the first start that come before one which changes the place.
std::size_t first_move_of(const Model& model, std::size_t place) {
  std::vector<std::pair<Control, std::size_t>> queue{{model.starts().front().control, 0}};
  std::vector<bool> seen(model.controls());
  for (std::size_t done = 0; done < queue.size(); ++done) {
    const auto [control, depth] = queue[done];
    for (const Move& move : model.moves(control)) {
      if (model.permutations()[move.permutation][place] != place) return depth;
      if (!seen[raw(move.to)]) queue.emplace_back(move.to, depth + 1);
      seen[raw(move.to)] = true;
    }
  }
  return queue.size();
}

// What a move does to the places without a major, four bits to a place.
std::uint64_t minor_permutation(PlaceSet spread, std::span<const Place> places) {
  PlaceSet minors_there = 0;
  for (std::size_t i = 0; i < places.size(); ++i) minors_there |= (~spread >> i & 1) << places[i];
  std::uint64_t permutation = 0;
  for (std::size_t i = 0, k = 0; i < places.size(); ++i) {
    if ((spread >> i & 1) != 0) continue;
    const std::uint64_t there = std::popcount(minors_there & ((PlaceSet{1} << places[i]) - 1));
    permutation |= there << (4 * k++);
  }
  return permutation;
}

// `members` are a group's places here, and `there` its places in the neighbour.
std::uint8_t group_reorder(PlaceSet members, PlaceSet there, std::uint64_t permutation) {
  Order x = kFirstOrder;
  for (std::uint8_t k = 0; members != 0; members &= members - 1, ++k) {
    const std::size_t place = permutation >> (4 * std::countr_zero(members)) & 15;
    x[std::popcount(there & ((PlaceSet{1} << place) - 1))] = k;
  }
  return lexicographic_rank(x);
}

}  // namespace

bool SymmetricLayout::suits(const Model& model) {
  if (!model.distinct_tokens() || model.length() > kMaxSymmetricTokens) return false;
  auto states = static_cast<double>(model.controls());
  for (std::size_t k = 2; k <= model.length(); ++k) states *= static_cast<double>(k);
  return states <= 0x1p63;
}

LayoutChoice SymmetricLayout::usual_choice(const Model& model, bool coloured) {
  // Small puzzles keep a major or two that they could do without, so that ranks can share them.
  const std::size_t tokens = model.length();
  const std::size_t least_majors = tokens < 5 ? 0 : tokens < 9 ? 2 : 1;
  const std::size_t minors = std::min(2 * kGroupTokens, tokens - least_majors);
  const std::size_t b = std::max(minors / 2, std::min<std::size_t>(minors, 2));
  // Blocks fill in fewer levels when the majors are the tokens that start to move last.
  Sequence order = model.starts().front().tokens;
  if (tokens > 0 && first_move_of(model, 0) > first_move_of(model, tokens - 1)) {
    std::rotate(order.begin(), order.end() - static_cast<std::ptrdiff_t>(minors), order.end());
  }
  return {coloured, minors - b, b, order};
}

SymmetricLayout::SymmetricLayout(const Model& model, LayoutChoice choice)
    : Layout(model, std::move(choice)) {
  for (const Permutation& permutation : model.permutations())
    odd_moves_.push_back(is_odd(permutation));
  for (std::size_t k = 2; k <= majors(); ++k) rankings_ *= k;
  spread_index_ = list_sets(model.length(), majors(), spreads_);
  pattern_index_ = list_sets(minors(), choice_.a, patterns_);
  if (choice_.mirror) mirror_.emplace(model, choice_);
  find_fibres();
  make_block_format();
  take_fingerprint();
  shape_ = {.strips = rankings_ * spreads_.size() * fibres_.size(),
            .patterns = patterns_.size(),
            .stored_patterns = kMaxPatterns,
            .table_bytes = static_cast<double>(spread_index_.size() * sizeof(std::uint32_t))};
  MajorSets anywhere;
  anywhere.fill((PlaceSet{1} << model.length()) - 1);
  std::vector<std::uint8_t> order(majors());
  std::iota(order.begin(), order.end(), 0);
  shape_.mirrored = shape_.strips;
  for (std::uint32_t fibre = 0; fibre < fibres_.size(); ++fibre)
    shape_.mirrored -= count_stored(fibre, anywhere, order);
}

void SymmetricLayout::find_fibres() {
  fibre_index_.resize(2 * model_.controls());
  const auto index_of = [&](const Fibre& fibre) -> std::optional<std::uint32_t>& {
    return fibre_index_[2 * std::size_t{raw(fibre.control)} + (fibre.odd ? 1 : 0)];
  };
  const auto reach = [&](const Fibre& fibre) {
    if (!std::exchange(index_of(fibre), 0)) fibres_.push_back(fibre);
  };
  for (const State& start : model_.starts()) reach({start.control, is_odd(start.tokens), 0});
  for (std::size_t done = 0; done < fibres_.size(); ++done) {  // NOLINT(modernize-loop-convert)
    const Fibre from = fibres_[done];
    for (const Move& move : model_.moves(from.control)) {
      reach({move.to, from.odd != odd_moves_[move.permutation],
             static_cast<std::uint8_t>((from.colour + 1) % colours())});
    }
  }
  std::ranges::sort(fibres_, {},
                    [](const Fibre& f) { return std::tuple(f.colour, f.control, f.odd); });
  for (std::size_t i = 0; i < fibres_.size(); ++i) index_of(fibres_[i]) = i;
  for (const Fibre& fibre : fibres_)
    bins_.push_back(
        {fibre.control, static_cast<std::uint32_t>(model_.moves(fibre.control).size())});
  for (const Fibre& fibre : fibres_) {
    mirror_fibres_.push_back(mirror_ ? fibre_of(mirror_->image(fibre.control),
                                                fibre.odd != mirror_->is_odd(fibre.control))
                                           .value()
                                     : mirror_fibres_.size());
  }
}

void SymmetricLayout::make_block_format() {
  const Orders& orders = Orders::get();
  format_ = orders.format;
  if (mirror_) orders.add_tables(mirror_->renaming_of_a(), mirror_->renaming_of_b(), format_);
  const std::vector<Order> of_a = all_orders<kGroupTokens>(choice_.a);
  for (const Order& b : all_orders<kGroupTokens>(choice_.b)) {
    for (const Order& a : of_a) format_.full.set(orders.lane_of(b) * kLaneBits + orders.bit_of(a));
  }
  format_.full.for_each([&](std::size_t) { ++format_.states; });
}

void SymmetricLayout::take_fingerprint() {
  // Sums, so that the order of moves and of starts does not matter.
  std::uint64_t sum = checksum(choice_.tokens, choice_.a << 8 | choice_.b);
  for (const State& start : model_.starts())
    sum += checksum(start.tokens, ~std::uint64_t{raw(start.control)});
  for (std::uint32_t control = 0; control < model_.controls(); ++control) {
    for (const Move& move : model_.moves(Control{control})) {
      sum += mix(checksum(model_.permutations()[move.permutation],
                          std::uint64_t{control} << 32 | raw(move.to)));
    }
  }
  if (mirror_) {
    sum = checksum(choice_.mirror->renaming, sum);
    for (const Permutation& places : choice_.mirror->places) sum = checksum(places, sum);
  }
  fingerprint_ = sum;
}

// The first majors are tried in every place, until they tell whether the strips are stored. The
// others are placed from the smallest set to the largest, and then the number of places that are
// left for each does not depend on the choices.
std::uint64_t SymmetricLayout::count_stored(std::uint32_t fibre, const MajorSets& sets,
                                            std::span<const std::uint8_t> order) const {
  MajorPlaces places{};
  const auto count_from = [&](auto& recur, std::size_t first, PlaceSet taken) -> std::uint64_t {
    if (const std::optional<unsigned> known = copies(fibre, {places.data(), first})) {
      std::uint64_t placings = *known > 0 ? 1 : 0;
      for (std::size_t i = 0; i < order.size() && placings > 0; ++i) {
        if (order[i] < first) continue;
        int free = std::popcount(sets[order[i]] & ~taken);
        for (const std::size_t earlier : order.first(i))
          free -= earlier >= first && (sets[earlier] & sets[order[i]]) != 0 ? 1 : 0;
        placings *= std::max(free, 0);
      }
      return placings;
    }
    std::uint64_t sum = 0;
    for (PlaceSet rest = sets[first] & ~taken; rest != 0; rest &= rest - 1) {
      places[first] = std::countr_zero(rest);
      sum += recur(recur, first + 1, taken | PlaceSet{1} << places[first]);
    }
    return sum;
  };
  return count_from(count_from, 0, 0);
}

unsigned SymmetricLayout::copies(StripId strip) const {
  return mirror_ ? copies(parts(strip).fibre, major_places(strip)).value() : 1;
}

// Counts over a spaced sample of spreads, and scales the count up if it still grows.
double SymmetricLayout::count_link_tables() const {
  constexpr std::size_t kMostTried = 200'000;
  const auto& permutations = model_.permutations();
  const std::size_t pairs = permutations.size() * spreads_.size();
  const std::size_t stride = pairs / kMostTried + 1;
  std::unordered_set<std::uint64_t> seen;
  for (std::size_t pair = 0; pair < pairs; pair += stride) {
    seen.insert(
        minor_permutation(spreads_[pair % spreads_.size()], permutations[pair / spreads_.size()]));
  }
  // A key with the mirror also depends on the control value. About one arc in ten has it.
  const double mirrored =
      !mirror_
          ? 0
          : mean_moves(model_) * std::min(static_cast<double>(spreads_.size() * fibres_.size()) / 2,
                                          static_cast<double>(shape_.stored_strips()) / 10);
  return static_cast<double>(seen.size() * (seen.size() > kMostTried / 10 ? stride : 1)) + mirrored;
}

StripId SymmetricLayout::strip(const StripParts& parts) const {
  return StripId{(parts.ranking * spreads_.size() + parts.spread) * fibres_.size() + parts.fibre};
}

SymmetricLayout::StripParts SymmetricLayout::parts(StripId strip) const {
  const std::uint64_t placing = raw(strip) / fibres_.size();
  return {placing / spreads_.size(), static_cast<std::uint32_t>(placing % spreads_.size()),
          static_cast<std::uint32_t>(raw(strip) % fibres_.size())};
}

// A ranking is the Lehmer code of the majors' places.
SymmetricLayout::MajorPlaces SymmetricLayout::major_places(StripId strip) const {
  const StripParts of = parts(strip);
  MajorPlaces places{};
  PlaceSet free = spreads_[of.spread];
  std::uint64_t weight = rankings_;
  for (std::size_t major = 0; major < majors(); ++major) {
    const std::size_t choices = majors() - major;
    weight /= choices;
    places[major] = nth_member(free, of.ranking / weight % choices);
    free ^= PlaceSet{1} << places[major];
  }
  return places;
}

StripId SymmetricLayout::strip(const MajorPlaces& places, std::uint32_t fibre) const {
  const std::span major_places(places.data(), majors());
  PlaceSet free = 0;
  for (const std::uint8_t place : major_places) free |= PlaceSet{1} << place;
  StripParts of{0, spread_index_[free], fibre};
  for (const std::uint8_t place : major_places) {
    of.ranking = of.ranking * std::popcount(free) + count_below(free, place);
    free ^= PlaceSet{1} << place;
  }
  return strip(of);
}

std::optional<Location> SymmetricLayout::locate(const State& state) const {
  // A table looks up random states, so this loop has no branch to mispredict.
  std::array<std::uint8_t, kMaxSymmetricTokens> place_of;  // by role
  PlaceSet seen = 0;
  PlaceSet inversions = 0;  // their parity is that of these bits
  for (std::size_t place = 0; place < state.tokens.size(); ++place) {
    const Token token = state.tokens[place];
    place_of[roles_[token]] = place;
    inversions ^= seen >> token;
    seen |= PlaceSet{1} << token;
  }
  const auto fibre = fibre_of(state.control, __builtin_parity(inversions) != 0);
  if (!fibre) return std::nullopt;
  MajorPlaces places{};
  std::copy_n(place_of.begin() + minors(), majors(), places.begin());
  // How many tokens of the roles from `first` on, of which there are `count`, lie before a place.
  const auto lying_before = [&](std::size_t place, std::size_t first, std::size_t count) {
    std::size_t before = 0;
    for (std::size_t role = first; role < first + count; ++role)
      before += place_of[role] < place ? 1 : 0;
    return before;
  };
  Order a = kFirstOrder;
  Order b = kFirstOrder;
  PlaceSet a_places = 0;
  for (std::size_t token = 0; token < choice_.a; ++token) {
    const std::size_t in_a = lying_before(place_of[token], 0, choice_.a);
    a[in_a] = token;
    a_places |= PlaceSet{1} << (in_a + lying_before(place_of[token], choice_.a, choice_.b));
  }
  for (std::size_t token = 0; token < choice_.b; ++token)
    b[lying_before(place_of[choice_.a + token], choice_.a, choice_.b)] = token;
  const Orders& orders = Orders::get();
  return Location{strip(places, *fibre), static_cast<std::uint16_t>(pattern_index_[a_places]),
                  static_cast<std::uint16_t>(orders.lane_of(b) * kLaneBits + orders.bit_of(a))};
}

void SymmetricLayout::arcs(StripId strip, Direction direction, std::vector<StripArc>& arcs) const {
  const StripParts of = parts(strip);
  const Fibre& fibre = fibres_[of.fibre];
  const MajorPlaces here = major_places(strip);
  arcs.clear();
  const auto add = [&](std::uint32_t move, Control control, std::uint32_t permutation,
                       const Permutation& places) {
    const auto there = fibre_of(control, fibre.odd != odd_moves_[permutation]);
    if (!there) return;
    MajorPlaces moved{};
    for (std::size_t major = 0; major < majors(); ++major) moved[major] = places[here[major]];
    if (copies(*there, moved) != 0U) {
      arcs.push_back(
          {this->strip(moved, *there), minor_permutation(spreads_[of.spread], places), move});
      return;
    }
    const Permutation& across = mirror_->places(control);
    std::array<Place, kMaxSymmetricTokens> both{};
    for (std::size_t place = 0; place < places.size(); ++place) both[place] = across[places[place]];
    for (std::size_t major = 0; major < majors(); ++major)
      moved[mirror_->partner(major)] = both[here[major]];
    const std::uint64_t key = minor_permutation(spreads_[of.spread], {both.data(), places.size()});
    arcs.push_back({this->strip(moved, mirror_fibres_[*there]), key | kMirroredKey, move});
  };
  for_each_move(fibre.control, direction, add);
}

void SymmetricLayout::link_blocks(std::uint64_t key, std::span<BlockLink> by_pattern) const {
  const PlaceSet all = (PlaceSet{1} << minors()) - 1;
  const std::size_t first = (key & kMirroredKey) != 0 ? kOrders : 0;  // of the format's tables
  for (std::size_t pattern = 0; pattern < patterns_.size(); ++pattern) {
    const PlaceSet here = patterns_[pattern];
    PlaceSet there = 0;
    for (std::size_t k = 0; k < minors(); ++k) there |= (here >> k & 1) << (key >> (4 * k) & 15);
    by_pattern[pattern] = {
        .row = static_cast<std::uint16_t>(first + group_reorder(all ^ here, all ^ there, key)),
        .common = static_cast<std::uint8_t>(first + group_reorder(here, there, key)),
        .pattern = static_cast<std::uint8_t>(pattern_index_[there])};
  }
}

void SymmetricLayout::append_states(StripId strip, std::size_t pattern, const Block& bits,
                                    StateBatch& batch) const {
  if (model_.length() <= 16) return spell_states<16>(strip, pattern, bits, batch);
  static_assert(kMaxSymmetricTokens <= 24);
  spell_states<24>(strip, pattern, bits, batch);
}

template <std::size_t kRoom>
void SymmetricLayout::spell_states(StripId strip, std::size_t pattern, const Block& bits,
                                   StateBatch& batch) const {
  // Start from the sequence that has both groups in their first order.
  const StripParts of = parts(strip);
  const std::size_t length = model_.length();
  const Token* a_tokens = choice_.tokens.data();
  const Token* b_tokens = a_tokens + choice_.a;
  std::array<Token, kMaxSymmetricTokens> first{};
  const MajorPlaces places = major_places(strip);
  for (std::size_t i = 0; i < majors(); ++i) first[places[i]] = a_tokens[minors() + i];
  Order a_places{};
  Order b_places{};
  std::size_t a = 0;
  std::size_t b = 0;
  for (std::size_t place = 0; place < length; ++place) {
    if ((spreads_[of.spread] >> place & 1) != 0) continue;
    const bool is_a = (patterns_[pattern] >> (a + b) & 1) != 0;
    first[place] = is_a ? a_tokens[a] : b_tokens[b];
    (is_a ? a_places[a++] : b_places[b++]) = place;
  }
  const Fibre& fibre = fibres_[of.fibre];
  const bool groups_are_odd = is_odd(std::span(first.data(), length)) != fibre.odd;

  // B's tokens for a lane's even order, and for its odd one.
  std::array<Order, 2> b_names{};
  std::copy_n(b_tokens, std::min(b, kGroupTokens), b_names[0].begin());
  b_names[1] = b_names[0];
  std::swap(b_names[1][0], b_names[1][1]);

  // A state is the OR of two spellings: the majors with A in a bit's order, and B in a lane's.
  using Spelling = std::array<Token, kRoom>;
  Spelling with_majors{};
  std::copy_n(first.begin(), length, with_majors.begin());
  for (std::size_t i = 0; i < b; ++i) with_majors[b_places[i]] = 0;
  std::size_t count = 0;
  Bits<kLaneBits / 64> in_any_lane{};
  for (std::size_t w = 0; w < kBlockBytes / 8; ++w) {
    count += bits.words[w] == 0 ? 0 : std::popcount(bits.words[w]);
    in_any_lane.words[w % in_any_lane.words.size()] |= bits.words[w];
  }
  const Orders& orders = Orders::get();
  std::array<Spelling, kLaneBits> with_a;
  in_any_lane.for_each([&](std::size_t bit) {
    with_a[bit] = with_majors;
    for (std::size_t i = 0; i < a; ++i) with_a[bit][a_places[i]] = a_tokens[orders.at_bit(bit)[i]];
  });
  std::array<std::array<Spelling, 2>, kLanes> only_b;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if ((bits.words[2 * lane] | bits.words[2 * lane + 1]) == 0) continue;
    only_b[lane] = {};
    for (std::size_t i = 0; i < b; ++i) {
      only_b[lane][0][b_places[i]] = b_names[groups_are_odd ? 1 : 0][orders.at_lane(lane)[i]];
      only_b[lane][1][b_places[i]] = b_names[groups_are_odd ? 0 : 1][orders.at_lane(lane)[i]];
    }
  }

  const std::size_t before = batch.tokens.size();
  batch.controls.insert(batch.controls.end(), count, fibre.control);
  batch.tokens.resize(before + count * length + kRoom);  // for a copy of fixed size
  Token* out = batch.tokens.data() + before;
  bits.for_each([&](std::size_t bit) {
    Spelling state = with_a[bit % kLaneBits];
    const Spelling& rest = only_b[bit / kLaneBits][Orders::bit_is_odd(bit) ? 1 : 0];
    for (std::size_t i = 0; i < state.size(); ++i) state[i] |= rest[i];
    std::memcpy(out, state.data(), sizeof state);
    out += length;
  });
  batch.tokens.resize(before + count * length);
}

}  // namespace antipode::dense
