// A permutation puzzle: each move is a permutation of the places.
#pragma once

#include <span>

#include "puzzle/kind.hpp"
#include "puzzle/kinds/bandages.hpp"

namespace antipode {

// Which moves are added to the generators.
enum class Closure : std::uint8_t { kNone, kInverses, kPowers };
inline constexpr std::array kClosureNames{"none", "inverses", "powers"};

// Pieces of one kind, such as a cube's corners. They are searched as stickers, one for each
// orientation of each piece, on consecutive places; the orbits follow each other in the same way.
struct PieceOrbit {
  std::string name;
  std::size_t pieces = 0;
  std::size_t orientations = 1;
  std::size_t first_piece = 1;  // the number from which the user counts the pieces
};

std::size_t count_stickers(std::span<const PieceOrbit> orbits);

struct Generators final : Kind {
  explicit Generators(NamedPermutations given = {}, Closure added = Closure::kNone)
      : named(std::move(given)), closure(added) {}

  const char* name() const override { return "permutation"; }
  std::size_t places() const override { return named.empty() ? 0 : named.front().second.size(); }
  void check() const override;
  void check_start(const Position& start) const override;
  std::string config(const std::vector<Position>& starts) const override;
  Model::Parts moves(const std::vector<Places>& blank_sets) const override;
  void complete() override;
  bool moves_depend_on_tokens() const override { return bandages.any(); }
  std::vector<Places> likely_symmetries() const override;
  std::string show(const Position& position) const override;
  std::string token_name(std::uint32_t token) const override;
  std::string graph_key(const Position& start) const override;

  NamedPermutations named;
  Closure closure;                  // still to be applied; a Puzzle's definition has none
  NamedPermutations rotations;      // of the whole puzzle: not moves, but likely symmetries
  std::vector<PieceOrbit> orbits;   // if the puzzle was given as pieces
  std::vector<std::string> labels;  // if tokens were given as words: sorted, token t is labels[t]
  NamedPermutations aliases;        // further names that a word may use; they are not stored
  Bandages bandages;
  std::size_t first_point = 1;  // the number of the first place, in cycles
  // Of a built-in twisty puzzle: the closure that keeps its metric when only some moves are chosen.
  Closure metric = Closure::kNone;
};

// The parts of check(), for a reader that adds the line at fault.
void check_generator_count(std::size_t generators, std::size_t places);
// `length` is that of the puzzle's first generator, and the entries count from `first`.
void check_generator(const std::string& name, std::span<const std::size_t> entries,
                     std::size_t length, std::size_t first = 0);
// Checks the last of the orbits.
void check_piece_orbit(std::span<const PieceOrbit> orbits);
// That a move takes whole pieces to whole pieces of the same orbit.
void check_keeps_pieces(const std::string& name, const Permutation& move,
                        std::span<const PieceOrbit> orbits);

}  // namespace antipode
