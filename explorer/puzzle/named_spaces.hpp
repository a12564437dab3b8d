// The families of matrix groups and of guarded moves. Every fault is an Error (kBadInput).
#pragma once

#include <string_view>

#include "puzzle/puzzle.hpp"

namespace antipode {

// Modulo m, or over the integers if that is 0. They have their inverses.
Definition sl_fundamental_roots(std::size_t n, std::size_t m);
Definition sl_root_and_weyl(std::size_t n, std::size_t m);
Definition heisenberg(std::size_t n, std::size_t m);
Definition cnot(std::size_t n);

Definition hanoi(std::size_t pegs, std::size_t discs);
Definition lights_out(Rectangle size);
Definition peg_solitaire();
Definition klotski();
Definition rush_hour(std::string_view board);
Definition bicube();

}  // namespace antipode
