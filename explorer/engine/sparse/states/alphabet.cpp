#include "engine/sparse/states/alphabet.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "group/orbits.hpp"

namespace antipode::sparse {
namespace {

PieceSet place_by_place(const std::vector<std::vector<Place>>& pieces) {
  PieceSet orbit;
  for (const std::vector<Place>& piece : pieces) {
    for (const Place place : piece) orbit.pieces.push_back({place});
  }
  return orbit;
}

}  // namespace

Alphabet::Alphabet(const Model& model, bool by_pieces) : homes_(model.length()) {
  if (model.action() != nullptr) {
    add_sets_of_values(*model.action());
    return;
  }
  const std::vector<PieceSet> orbits =
      by_pieces ? find_pieces(model.length(), model.permutations())
                : std::vector{place_by_place({identity_permutation(model.length())})};
  for (const PieceSet& orbit : orbits) {
    SlotSet set = number_tuples(model, orbit);
    if (set.tuples.size() > kCodes) set = number_tuples(model, place_by_place(orbit.pieces));
    add_set(std::move(set));
  }
}

void Alphabet::add_set(SlotSet set) {
  set.first_slot = slots_;
  slots_ += set.pieces.size() * set.slots_per_piece();
  sets_.push_back(std::move(set));
}

void Alphabet::add_sets_of_values(const Action& action) {
  std::map<std::uint32_t, SlotSet> by_kinds;
  for (Place place = 0; const std::uint32_t kinds : action.facts().token_kinds)
    by_kinds[kinds].pieces.push_back({place++});
  for (auto& [kinds, set] : by_kinds) {
    for (std::uint32_t token = 0; token < kinds; ++token) {
      set.tuples.push_back({static_cast<Token>(token)});
      if (kinds <= kCodes) set.codes[set.tuples.back()] = token;
    }
    settle(set.pieces);
    add_set(std::move(set));
  }
}

std::vector<std::size_t> Alphabet::slots_of(std::size_t place) const {
  const SlotSet& set = sets_[homes_[place].set];
  const std::size_t first = set.first_slot + homes_[place].piece * set.slots_per_piece();
  return set.slots_per_piece() == 1 ? std::vector{first} : std::vector{first, first + 1};
}

void Alphabet::settle(const std::vector<std::vector<Place>>& pieces) {
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    Place sticker = 0;
    for (const Place place : pieces[piece]) homes_[place] = {sets_.size(), piece, sticker++};
  }
}

Alphabet::SlotSet Alphabet::number_tuples(const Model& model, const PieceSet& orbit) {
  settle(orbit.pieces);
  std::set<Permutation> turns;  // what the moves do to the stickers of a piece
  for (std::size_t m = 0; orbit.orientations > 1 && m < model.permutations().size(); ++m) {
    for (const std::vector<Place>& piece : orbit.pieces) {
      Permutation turn = permuted(model.permutations()[m], piece);
      for (Place& place : turn) place = homes_[place].sticker;
      turns.insert(std::move(turn));
    }
  }

  const std::vector each_turn(turns.begin(), turns.end());
  std::set<std::set<Sequence>> kinds;  // each is a tuple in every orientation
  std::map<Sequence, const std::set<Sequence>*> kind_of;
  bool repeats = false;
  for (const State& start : model.starts()) {
    std::set<const std::set<Sequence>*> present;
    for (const std::vector<Place>& piece : orbit.pieces) {
      const Sequence tuple = permuted(start.tokens, piece);
      if (!kind_of.contains(tuple)) {
        const std::set<Sequence>& kind = *kinds.insert(orbit_of(tuple, each_turn)).first;
        for (const Sequence& turned : kind) kind_of[turned] = &kind;
      }
      repeats |= !present.insert(kind_of[tuple]).second;
    }
  }

  SlotSet set{.pieces = orbit.pieces, .free = !repeats};
  std::size_t most_orientations = 1;
  for (const std::set<Sequence>& kind : kinds) {
    most_orientations = std::max(most_orientations, kind.size());
    set.free &= kind.size() == orbit.orientations;
  }
  const std::size_t stride = std::bit_ceil(most_orientations);
  set.distinct = !repeats && kinds.size() == orbit.pieces.size() && kinds.size() * stride <= kCodes;
  if (set.distinct) set.orientation_bits = std::countr_zero(stride);
  for (const std::set<Sequence>& kind : kinds) {
    for (const Sequence& tuple : kind) {
      set.codes[tuple] = set.tuples.size();
      set.tuples.push_back(tuple);
    }
    if (set.distinct) set.tuples.insert(set.tuples.end(), stride - kind.size(), *kind.begin());
  }
  return set;
}

bool Alphabet::free() const { return std::ranges::all_of(sets_, &SlotSet::free); }

bool Alphabet::renamable() const {
  return std::ranges::all_of(sets_, [](const SlotSet& set) { return set.slots_per_piece() == 1; });
}

void Alphabet::write(const Sequence& tokens, std::size_t lane, Chunk& chunk) const {
  std::size_t slot = 0;
  Sequence tuple;
  const auto code_of = [&](const SlotSet& set, const std::vector<Place>& piece) -> std::size_t {
    const Token first = tokens[piece.front()];
    if (piece.size() == 1 && first < set.tuples.size() && set.tuples[first].front() == first) {
      return first;  // as in most puzzles without pieces
    }
    tuple.clear();
    for (const Place place : piece) tuple.push_back(tokens[place]);
    return set.codes.at(tuple);
  };
  for (const SlotSet& set : sets_) {
    for (const std::vector<Place>& piece : set.pieces) {
      const std::size_t code = code_of(set, piece);
      for (std::size_t byte = 0; byte < set.slots_per_piece(); ++byte, ++slot) {
        if (lane == 0) chunk.own[slot].fill(kFlip);
        chunk.own[slot][lane] = static_cast<std::uint8_t>(code >> 8 * byte ^ kFlip);
        chunk.slots[slot] = &chunk.own[slot];
      }
    }
  }
  chunk.count = lane + 1;
}

void Alphabet::read(const Chunk& chunk, Sequence& appended) const {
  const std::size_t length = homes_.size();
  appended.resize(appended.size() + chunk.count * length);
  Token* const first = appended.data() + appended.size() - chunk.count * length;
  const Lanes* const* slots = chunk.slots.data();
  for (const SlotSet& set : sets_) {
    const bool two_slots = set.slots_per_piece() == 2;
    for (const std::vector<Place>& piece : set.pieces) {
      for (std::size_t lane = 0; lane < chunk.count; ++lane) {
        std::size_t code = (*slots[0])[lane] ^ kFlip;
        if (two_slots) code += kCodes * ((*slots[1])[lane] ^ kFlip);
        // Only a damaged checkpoint has a code past the last.
        const Sequence& tuple = set.tuples[std::min(code, set.tuples.size() - 1)];
        for (std::size_t i = 0; i < piece.size(); ++i) first[lane * length + piece[i]] = tuple[i];
      }
      slots += set.slots_per_piece();
    }
  }
}

Transform Alphabet::transform(const Permutation& permutation, const Sequence& renaming) {
  std::map<Sequence, const CodeMap*>& known = known_maps_[renaming];
  Transform sources;
  sources.reserve(slots_);
  Sequence key;
  for (std::size_t s = 0; s < sets_.size(); ++s) {
    for (const std::vector<Place>& piece : sets_[s].pieces) {
      const Home home = homes_[permutation[piece.front()]];
      const SlotSet& from = sets_[home.set];
      key = {static_cast<Token>(home.set), static_cast<Token>(s)};
      for (const Place place : piece) key.push_back(homes_[permutation[place]].sticker);
      const auto [map, is_new] = known.try_emplace(key);
      if (is_new) map->second = code_map(from, sets_[s], {key.begin() + 2, key.end()}, renaming);
      for (std::size_t byte = 0; byte < from.slots_per_piece(); ++byte) {
        sources.push_back(
            {from.first_slot + home.piece * from.slots_per_piece() + byte, map->second});
      }
    }
  }
  return sources;
}

const CodeMap* Alphabet::code_map(const SlotSet& from, const SlotSet& to,
                                  const Permutation& stickers, const Sequence& renaming) {
  if (from.slots_per_piece() == 2) return nullptr;
  CodeMap map{.size = from.tuples.size()};
  bool changes = false;
  for (const auto& [tuple, code] : from.codes) {
    const Sequence turned = permuted(tuple, stickers);
    const std::size_t image = to.codes.at(renaming.empty() ? turned : permuted(renaming, turned));
    map.bytes[code] = static_cast<std::uint8_t>(image ^ kFlip);
    changes |= image != code;
  }
  return changes ? &*maps_.insert(map).first : nullptr;
}

}  // namespace antipode::sparse
