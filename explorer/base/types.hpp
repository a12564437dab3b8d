// Quantities with a type of their own, so that swapped arguments fail to compile.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

namespace antipode {

enum class Control : std::uint32_t {};  // the small part of a state, such as the blank's cell
enum class Depth : std::uint32_t {};    // moves from the nearest start
enum class Rank : int {};               // an MPI process

template <class Enum>
constexpr std::underlying_type_t<Enum> raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

constexpr Depth next(Depth depth) { return Depth{raw(depth) + 1}; }

// A state as users write it: the tile on each cell in reading order with 0 for a blank, or the
// entries of a permutation puzzle.
using Position = std::vector<std::uint32_t>;

}  // namespace antipode
