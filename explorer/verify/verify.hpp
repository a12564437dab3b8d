// What `verify` checks. docs/explore.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "puzzle/puzzle.hpp"
#include "search/result.hpp"
#include "store/hdf5/hdf5.hpp"

namespace antipode {

using Fault = std::optional<std::string>;  // what is wrong, if anything is

struct Verification {
  std::vector<Check> checks;
  std::vector<std::string> notes;  // what could not be checked, and why

  bool ok() const;
  // A check that passed, with `passed` as its detail, unless there is a `fault`.
  void add(std::string name, const Fault& fault, std::string passed);
};

// Nothing for a space that was defined in C++. A definition that cannot be read is an Error.
std::optional<Definition> definition_of(const Subject& subject);

// Each adds to the verification. The first needs nothing but the counts.
void check_counts(const Result& result, Verification& verification);
void check_against_definition(const Result& result, Verification& verification);
void check_table(const h5::Location& file, const Result& result, Verification& verification);
void compare_runs(const Result& first, const Result& second, Verification& verification);

// Where two lists of layer sizes first differ, if they do. One that is not complete only has to
// agree as far as it goes. Each name stands after a count, as in "published".
struct NamedSizes {
  std::vector<std::uint64_t> sizes;
  bool complete = false;
  std::string name;
};
Fault first_difference(const NamedSizes& first, const NamedSizes& second);

// All of the above, on one file or two. Damage is a failed check; a file that is missing, foreign
// or of a newer format is an Error.
Verification verify_files(const std::vector<h5::Location>& files);

}  // namespace antipode
