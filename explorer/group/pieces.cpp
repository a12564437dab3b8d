#include "group/pieces.hpp"

#include <cstdint>
#include <map>
#include <utility>

#include "base/hash.hpp"
#include "group/orbits.hpp"

namespace antipode {
namespace {

constexpr std::size_t kMostEntries = 1 << 20;  // stickers of a piece, times places of their orbit

// Where `follower` is while the orbit's first place is on each of its members. Empty if that
// depends on the way there. `index` gives each place's position in its orbit.
std::vector<Place> follow(const std::vector<Place>& members, const std::vector<std::size_t>& index,
                          Place follower, const std::vector<Permutation>& moves) {
  std::vector<Place> positions{follower};
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const Permutation& move : moves) {
      const std::size_t next = index[move[members[i]]];
      const Place position = move[positions[i]];
      if (next == positions.size()) positions.push_back(position);
      if (positions[next] != position) return {};
    }
  }
  return positions;
}

}  // namespace

std::vector<PieceSet> find_pieces(std::size_t places, const std::vector<Permutation>& moves) {
  const std::vector<std::vector<Place>> orbits = orbits_of(places, moves);
  std::vector<std::size_t> index(places);
  // Stickers of one piece are in orbits of one size, and the same moves leave them alone.
  std::vector<std::pair<std::size_t, std::uint64_t>> keys(places);
  for (const std::vector<Place>& members : orbits) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      index[members[i]] = i;
      keys[members[i]].first = members.size();
    }
  }
  std::map<std::pair<std::size_t, std::uint64_t>, std::vector<Place>> alike;
  for (const Place place : identity_permutation(places)) {
    std::uint64_t& hash = keys[place].second;
    for (const Permutation& move : moves) hash = mix(hash + (move[place] == place ? 1 : 2));
    alike[keys[place]].push_back(place);
  }

  std::vector<PieceSet> found;
  std::vector<bool> taken(places);
  for (const std::vector<Place>& members : orbits) {
    if (taken[members.front()]) continue;
    std::vector<std::vector<Place>> stickers;  // each as follow() gives it
    for (const Place other : alike[keys[members.front()]]) {
      if (taken[other]) continue;
      std::vector<Place> positions = follow(members, index, other, moves);
      if (!positions.empty()) stickers.push_back(std::move(positions));
      if (stickers.size() * members.size() <= kMostEntries) continue;
      stickers.resize(1);  // as in a long cycle, which is one piece: each place is taken alone
      break;
    }
    PieceSet& orbit = found.emplace_back();
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (taken[members[i]]) continue;
      std::vector<Place>& piece = orbit.pieces.emplace_back();
      for (const std::vector<Place>& positions : stickers) {
        piece.push_back(positions[i]);
        taken[positions[i]] = true;
      }
    }
    orbit.orientations = members.size() / orbit.pieces.size();
  }
  return found;
}

}  // namespace antipode
