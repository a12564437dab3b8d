#include "notation/pieces.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

std::size_t entry_or_zero(const std::vector<std::size_t>& list, std::size_t slot) {
  return list.empty() ? 0 : list[slot];
}

void check_values(const OrbitValues& values, const PieceOrbit& orbit) {
  for (const auto* list : {&values.pieces, &values.orientations, &values.moduli}) {
    if (list->size() == orbit.pieces || (list->empty() && list != &values.pieces)) continue;
    throw bad_input("{} has {}, but its list has {}", printable(orbit.name),
                    counted(orbit.pieces, "piece"), list->size());
  }
  for (const std::size_t orientation : values.orientations) {
    if (orientation < orbit.orientations) continue;
    throw bad_input("{} has the orientations 0 to {}, not {}", printable(orbit.name),
                    orbit.orientations - 1, orientation);
  }
}

}  // namespace

std::size_t find_orbit(std::span<const PieceOrbit> orbits, std::string_view name) {
  const auto found = std::ranges::find(orbits, name, &PieceOrbit::name);
  if (found == orbits.end()) throw bad_input("the puzzle has no orbit '{}'", printable(name, 40));
  return found - orbits.begin();
}

void add_ksolve_entry(std::string_view entry, const PieceOrbit& orbit, OrbitValues& values) {
  const bool piece = values.pieces.size() < orbit.pieces;
  const std::optional<std::uint64_t> number = parse_count(entry);
  if (!number && (piece || entry != "?")) {
    throw bad_input("'{}' is not {}", printable(entry, 30),
                    piece ? "a piece's number; pieces that do not matter can be given the same one"
                          : "an orientation or '?'");
  }
  (piece ? values.pieces : values.orientations).push_back(number.value_or(0));
  if (!piece) values.moduli.push_back(number ? 0 : 1);
}

OrbitValues kpuzzle_values(const JsonValue& member, std::span<const PieceOrbit> orbits, bool move) {
  OrbitValues values{find_orbit(orbits, member.key)};
  const char* pieces = move ? "permutation" : "pieces";
  if (member.find(pieces) == nullptr)
    throw bad_input("{} lacks \"{}\"", printable(member.key), pieces);
  std::set<const void*> seen;
  for (const JsonValue& list : member.items) {
    // Moves had "orientation" in the format's first years.
    const bool twists = list.key == "orientation" || (move && list.key == "orientationDelta");
    auto& numbers = list.key == pieces ? values.pieces
                    : twists           ? values.orientations
                                       : values.moduli;
    if ((&numbers == &values.moduli && (move || list.key != "orientationMod")) ||
        !seen.insert(&numbers).second) {
      throw bad_input("the key \"{}\" is not supported here", printable(list.key, 40));
    }
    std::string_view rest = list.source.substr(list.source.empty() ? 0 : 1);
    do {
      const std::string_view entry = rest.substr(0, rest.find_first_of(",]"));
      const auto number = parse_count(trimmed(entry, " \t\n"));
      if (!number) throw bad_input("\"{}\" must be a list of whole numbers", list.key);
      numbers.push_back(*number);
      rest.remove_prefix(entry.size() + 1);
    } while (!rest.empty());
  }
  return values;
}

void set_stickers(const OrbitValues& values, std::span<const PieceOrbit> orbits,
                  Position& position) {
  const PieceOrbit& orbit = orbits[values.orbit];
  check_values(values, orbit);
  const std::size_t first = count_stickers(orbits.first(values.orbit));
  const std::size_t sides = orbit.orientations;
  for (std::size_t slot = 0; slot < orbit.pieces; ++slot) {
    const std::size_t piece = values.pieces[slot] - orbit.first_piece;
    if (piece >= kMaxPlaces) {
      throw bad_input("{} has a piece {}, but pieces count from {} to at most {}",
                      printable(orbit.name), values.pieces[slot], orbit.first_piece,
                      orbit.first_piece + kMaxPlaces - 1);
    }
    const std::size_t modulus =
        entry_or_zero(values.moduli, slot) == 0 ? sides : values.moduli[slot];
    if (sides % modulus != 0) {
      throw bad_input("{} has {}, which cannot be taken modulo {}", printable(orbit.name),
                      counted(sides, "orientation"), modulus);
    }
    for (std::size_t k = 0; k < sides; ++k) {
      const std::size_t side = (k + entry_or_zero(values.orientations, slot)) % modulus;
      position[first + slot * sides + k] = static_cast<std::uint32_t>(first + piece * sides + side);
    }
  }
}

void set_move(const OrbitValues& values, std::size_t first_slot, std::span<const PieceOrbit> orbits,
              Permutation& move) {
  const PieceOrbit& orbit = orbits[values.orbit];
  check_values(values, orbit);
  if (std::ranges::count(values.moduli, 1U) > 0) throw bad_input("a move cannot have '?'");
  const std::size_t first = count_stickers(orbits.first(values.orbit));
  const std::size_t sides = orbit.orientations;
  std::vector<bool> seen(orbit.pieces);
  for (std::size_t slot = 0; slot < orbit.pieces; ++slot) {
    const std::size_t from = values.pieces[slot] - first_slot;
    if (from >= orbit.pieces) {
      throw bad_input(
          "the move takes piece {} into {}, whose pieces are {} to {}; a move cannot mix orbits",
          values.pieces[slot], printable(orbit.name), first_slot, first_slot + orbit.pieces - 1);
    }
    if (seen[from]) {
      throw bad_input("the move is not a permutation: it has piece {} of {} twice",
                      values.pieces[slot], printable(orbit.name));
    }
    seen[from] = true;
    for (std::size_t k = 0; k < sides; ++k) {
      const std::size_t side = (k + entry_or_zero(values.orientations, slot)) % sides;
      move[first + slot * sides + k] = static_cast<Place>(first + from * sides + side);
    }
  }
}

OrbitValues get_pieces(const Position& position, std::span<const PieceOrbit> orbits,
                       std::size_t orbit) {
  const std::size_t first = count_stickers(orbits.first(orbit));
  const std::size_t sides = orbits[orbit].orientations;
  OrbitValues values{orbit};
  for (std::size_t slot = 0; slot < orbits[orbit].pieces; ++slot) {
    const auto stickers = std::span(position).subspan(first + slot * sides, sides);
    const auto modulus =
        sides / static_cast<std::size_t>(std::ranges::count(stickers, stickers[0]));
    values.pieces.push_back((stickers[0] - first) / sides + orbits[orbit].first_piece);
    values.orientations.push_back((stickers[0] - first) % sides);
    values.moduli.push_back(modulus == sides ? 0 : modulus);
  }
  return values;
}

}  // namespace antipode
