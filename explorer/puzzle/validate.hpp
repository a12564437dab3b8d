// The limits on a Definition, and the checks that it must pass. Each check throws an Error
// (kBadInput) with the cause. They are separate so that a reader can add the line at fault.
#pragma once

#include <cstddef>
#include <string_view>

#include "puzzle/puzzle.hpp"

namespace antipode {

constexpr std::size_t kMaxCells = 256;  // of a board, holes included, or vertices of a graph
constexpr std::size_t kMaxGenerators = 10'000;
constexpr std::size_t kMaxOrientations = 255;  // of a piece
constexpr std::size_t kMaxPieceOrbits = 1'000;
constexpr std::size_t kMaxPlaces = 65'535;  // of a permutation puzzle, in one orbit or in all
constexpr std::size_t kMaxGeneratorEntries = 4'000'000;  // in all generators together
constexpr std::size_t kMaxControls = 65'536;             // ways to place the blanks
constexpr std::size_t kMaxMoves = 4'000'000;             // summed over the ways to place the blanks
constexpr std::size_t kMaxStarts = 10'000;
constexpr std::size_t kMaxStartEntries = 500'000;  // in all starts together
constexpr std::size_t kMaxNameBytes = 200;         // of a puzzle or a generator

void check_name(std::string_view name);
void check_start_count(std::size_t starts, std::size_t places);
// `first` is the puzzle's first start, which may be the same one.
void check_start(const Rules& rules, const Position& start, const Position& first);

// That the position is an arrangement of the tiles or tokens of `start`, or else is one of a kind
// whose moves change tokens.
void check_tokens(const Rules& rules, Position position, Position start);

// All of the above.
void check_definition(const Definition& definition);

}  // namespace antipode
