// Puzzles in the notations of other programs. docs/puzzles.md describes them.
//
// Every fault is an Error (kBadInput). A reader keeps `line` at what it is reading, so that its
// caller can say where the fault is.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "notation/json.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/kinds/variables.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode {

// The definition's name is empty unless the text gives one.
Definition read_group(std::string_view text, std::size_t& line);  // GAP, Magma, Sage, SymPy, lists
Definition read_generator_table(std::string_view text, std::size_t& line);  // CSV
Definition read_ksolve(std::string_view text, std::size_t& line);
Definition read_kpuzzle(const JsonValue& root, std::size_t& line);
bool is_matrix_script(std::string_view text);  // if not, it is for read_group
Definition read_matrix_script(std::string_view text, std::size_t& line);  // GAP, Magma, Sage
Variables read_psvn(std::string_view text, std::size_t& line);
// Rules that have no start begin at their goal, if that has few enough states.
void start_at_goal(Definition& definition);

// Names that are empty, or were used before, become a, b, and so on.
void name_the_rest(std::vector<std::string>& names);

// A generator before it is known whether places count from 0 or from 1.
struct WrittenGenerator {
  std::string name;  // empty if it has none
  std::size_t line = 0;
  // A list's entries as written. For cycles, the permutation of the points 0, 1, 2, ...
  std::vector<std::size_t> entries;
  bool in_cycles = false;
  bool has_zero = false;
  std::vector<std::size_t> tuple;  // its points, if it is one round bracket that may be a list
};

// "(1,2,3)(4,5)" or "(1 2 3)", where (1,2,3) takes the token on place 1 to place 2.
WrittenGenerator read_cycles(std::string_view text);

// Refuses generators that would all do as cycles and as lists, such as (2,3,4,1) and (2,1,3,4).
void refuse_two_readings(const std::vector<WrittenGenerator>& written);

// Places count from 1 unless some generator has a 0. Those without a name get a, b, and so on.
Generators settle_generators(const std::vector<WrittenGenerator>& written, std::size_t least_places,
                             std::size_t& line);

// A move that a file defines by others, as in "R U R'", "[x: U]" or "[R, U]2".
struct DerivedMove {
  std::string name;
  std::string sequence;
  std::size_t line = 0;
  bool alias = false;  // only another name, which adds no move
};

// Completes a puzzle whose `named` has a file's own moves: adds the derived ones, which may use
// each other in any order, and sets the aliases and rotations apart. `line` follows the work.
void add_derived_moves(Generators& generators, const std::vector<DerivedMove>& derived,
                       std::size_t& line);

}  // namespace antipode
