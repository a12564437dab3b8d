// Choosing and adding the moves of a permutation puzzle. Every fault is an Error (kBadInput).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "puzzle/kinds/generators.hpp"
#include "puzzle/kinds/matrices.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode {

Permutation power(Permutation permutation, std::int64_t exponent);

// The move that a word such as "U", "U'", "U2", "U2'" or "U^-2" stands for.
std::optional<Permutation> find_move(const NamedPermutations& named, std::string_view word);

// Keeps only the moves named, or all if `names` is empty, and replaces the puzzle's closure if one
// is given. If none is, a twisty puzzle keeps its metric. A name may be a rotation's, or a power as
// for find_move. The puzzle's name then says what has changed.
void choose_moves(Definition& definition, const std::vector<std::string>& names,
                  std::optional<Closure> closure);

// Puts each generator's inverse or powers after it, as U2 and U' after U, unless they are there.
void apply_closure(Generators& generators);
void apply_closure(Matrices& matrices);

// Whether places i and n + i are the two sides of one of n items, like burnt pancakes.
bool is_signed(const Generators& generators);

}  // namespace antipode
