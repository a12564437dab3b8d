#include "puzzle/kinds/generators.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "puzzle/closure.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

std::string permutation_table(const char* name, const NamedPermutations& moves) {
  std::string text = fmt::format("\n[permutation.{}]\n", name);
  for (const auto& [key, move] : moves)
    text += fmt::format("{} = [{}]\n", in_quotes(key), fmt::join(move, ", "));
  return text;
}

// Numbers the entries in the order in which they first appear.
Position renumbered(const Position& position) {
  std::map<std::uint32_t, std::uint32_t> numbers;
  Position result;
  for (const std::uint32_t entry : position) {
    result.push_back(numbers.try_emplace(entry, numbers.size()).first->second);
  }
  return result;
}

}  // namespace

std::size_t count_stickers(std::span<const PieceOrbit> orbits) {
  std::size_t stickers = 0;
  for (const PieceOrbit& orbit : orbits) stickers += orbit.pieces * orbit.orientations;
  return stickers;
}

void check_generator_count(std::size_t generators, std::size_t places) {
  if (generators == 0) throw bad_input("there are no generators");
  if (places > kMaxPlaces) {
    throw bad_input("there are more than {} places, which is the limit", format_count(kMaxPlaces));
  }
  if (generators > kMaxGenerators) {
    throw bad_input("there are more than {} generators, which is the limit",
                    format_count(kMaxGenerators));
  }
  if (generators * places > kMaxGeneratorEntries) {
    throw bad_input("the generators have more than {} entries in all, which is the limit",
                    format_count(kMaxGeneratorEntries));
  }
}

void check_generator(const std::string& name, std::span<const std::size_t> entries,
                     std::size_t length, std::size_t first) {
  if (name.empty()) throw bad_input("a generator has an empty name");
  check_name(name);
  if (entries.empty()) throw bad_input("generator {} is empty", name);
  if (entries.size() != length) {
    throw bad_input("generator {} has length {}, but the first generator has length {}", name,
                    entries.size(), length);
  }
  std::vector<bool> seen(length);
  for (const std::size_t entry : entries) {
    if (entry - first >= length) {
      throw bad_input(
          "generator {} is not a permutation: it has {}, but places count from {} to {}", name,
          entry, first, first + length - 1);
    }
    if (seen[entry - first]) {
      throw bad_input("generator {} is not a permutation: it has {} twice", name, entry);
    }
    seen[entry - first] = true;
  }
}

void check_piece_orbit(std::span<const PieceOrbit> orbits) {
  const PieceOrbit& last = orbits.back();
  check_name(last.name);
  if (last.name.find_first_of(" /;:,#") != std::string::npos ||
      last.name.find_first_not_of("0123456789?") != 0) {
    throw bad_input("an orbit's name must be one word, and '{}' is not", printable(last.name));
  }
  if (std::ranges::count(orbits, last.name, &PieceOrbit::name) > 1) {
    throw bad_input("two orbits are named {}", printable(last.name));
  }
  if (last.pieces - 1 >= kMaxPlaces || last.orientations - 1 >= kMaxOrientations) {
    throw bad_input("orbit {} has {} and {}; the limits are from 1 to {}, and from 1 to {}",
                    printable(last.name), counted(last.pieces, "piece"),
                    counted(last.orientations, "orientation"), format_count(kMaxPlaces),
                    kMaxOrientations);
  }
  if (last.first_piece > 1) throw bad_input("pieces count from 0 or from 1");
  if (orbits.size() > kMaxPieceOrbits) {
    throw bad_input("there are more than {} orbits of pieces, which is the limit",
                    format_count(kMaxPieceOrbits));
  }
  check_generator_count(1, count_stickers(orbits));
}

void check_keeps_pieces(const std::string& name, const Permutation& move,
                        std::span<const PieceOrbit> orbits) {
  if (!orbits.empty() && count_stickers(orbits) != move.size()) {
    throw bad_input("generator {} has {} entries, but the orbits have {} stickers", name,
                    move.size(), count_stickers(orbits));
  }
  std::size_t first = 0;
  for (const PieceOrbit& orbit : orbits) {
    const std::size_t sides = orbit.orientations;
    for (std::size_t i = 0; i < orbit.pieces * sides; ++i) {
      const std::size_t lead = move[first + i - i % sides] - first;  // of the piece's first sticker
      if (lead >= orbit.pieces * sides) {
        throw bad_input("generator {} mixes orbit {} with another", name, printable(orbit.name));
      }
      if (move[first + i] != first + lead - lead % sides + (lead + i) % sides) {
        throw bad_input("generator {} breaks up a piece of orbit {}", name, printable(orbit.name));
      }
    }
    first += orbit.pieces * sides;
  }
}

void Generators::check() const {
  check_generator_count(named.size(), places());
  for (std::size_t i = 1; i <= orbits.size(); ++i) {
    check_piece_orbit(std::span(orbits).first(i));
  }
  for (const NamedPermutations* list : {&named, &rotations}) {
    std::set<std::string_view> names;
    for (const auto& [key, move] : *list) {
      check_generator(key, std::vector<std::size_t>(move.begin(), move.end()), places());
      check_keeps_pieces(key, move, orbits);
      if (!names.insert(key).second) throw bad_input("two generators are named {}", key);
    }
  }
  bandages.check(places());
}

void Generators::check_start(const Position& start) const {
  if (start.size() != places()) {
    throw bad_input("the start has length {}, but the generators have length {}", start.size(),
                    places());
  }
  bandages.check_start(start);
}

std::string Generators::config(const std::vector<Position>& starts) const {
  std::string text;
  if (closure != Closure::kNone) {
    text += fmt::format("closure = \"{}\"\n", kClosureNames[raw(closure)]);
  }
  if (first_point == 0) text += "first_point = 0\n";
  if (!orbits.empty()) text += "orbits = [\n";
  for (const PieceOrbit& orbit : orbits) {
    text += fmt::format("  {{ name = {}, pieces = {}, orientations = {}, first = {} }},\n",
                        in_quotes(orbit.name), orbit.pieces, orbit.orientations, orbit.first_piece);
  }
  if (!orbits.empty()) text += "]\n";
  text += starts_config(starts, labels) + bandages.config();
  text += permutation_table("generators", named);
  return rotations.empty() ? text : text + permutation_table("rotations", rotations);
}

Model::Parts Generators::moves(const std::vector<Places>& /*blank_sets*/) const {
  if (bandages.any()) return bandages.moves(named);
  Model::Parts parts;
  std::vector<Move>& all = parts.moves.emplace_back();
  for (const auto& [key, permutation] : named) {
    const auto number = static_cast<std::uint32_t>(all.size());
    all.push_back({Control{0}, number, number});
    parts.permutations.push_back(permutation);
    parts.move_names.push_back(key);
  }
  return parts;
}

void Generators::complete() {
  apply_closure(*this);
  check();
}

std::vector<Places> Generators::likely_symmetries() const {
  std::vector<Places> found;
  found.reserve(rotations.size());
  for (const auto& [key, rotation] : rotations)
    found.emplace_back(rotation.begin(), rotation.end());
  return found;
}

std::string Generators::show(const Position& position) const {
  if (std::ranges::max(position) >= labels.size()) return Kind::show(position);
  std::string words;
  for (const std::uint32_t token : position) words += ' ' + labels[token];
  return words.substr(1);
}

std::string Generators::token_name(std::uint32_t token) const {
  return token < labels.size() ? printable(labels[token]) : Kind::token_name(token);
}

std::string Generators::graph_key(const Position& start) const {
  if (bandages.any()) return "";
  std::set<std::string> listed;
  for (const auto& [key, permutation] : named) {
    if (!std::ranges::is_sorted(permutation)) {
      listed.insert(fmt::format("{}", fmt::join(permutation, " ")));
    }
  }
  return fmt::format("{} from {}", fmt::join(listed, ", "), fmt::join(renumbered(start), " "));
}

}  // namespace antipode
