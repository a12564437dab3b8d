// The puzzles that have a name on the command line. Every fault is an Error (kBadInput).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode {

class FamilyBuilder;

struct Family {
  std::string_view name;
  std::string_view parameters;  // "N,K=1", where K is 1 unless it is given; empty for one puzzle
  std::size_t least;            // of the first parameter
  std::size_t most;
  std::string_view moves;  // what they are, with any condition on the parameters
  void (*build)(FamilyBuilder&);
  std::size_t greatest = 255;  // of the other parameters, unless `most` is more

  std::string_view first_parameter() const {
    return parameters.substr(0, parameters.find_first_of(",x"));
  }
};

constexpr std::string_view kRushHour = "rush-hour";  // its parameter is a text

std::span<const Family> families();

// Nothing if the family has no member with these parameters. One that is too large is an Error.
std::optional<Definition> family_member(const Family& family, std::vector<std::size_t> parameters);

}  // namespace antipode
