// The options of `explore`, from a front end and from a config's [run] table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/move_options.hpp"
#include "commands/searches/explore.hpp"

namespace antipode::commands {

// What is asked for one PUZZLE.
struct Searches {
  std::vector<Definition> members;  // with the metric and the starts that were asked for
  bool range = false;               // or one of several PUZZLEs, even if of one member
  ExploreRequest request{.output = OutputRequest{}};
  bool json = false;
  bool quiet = false;
  std::vector<std::string> notes;  // for the user, on how the starts were read

  // The options from which the members are made.
  std::vector<std::string> puzzles;
  std::optional<Metric> metric;
  MoveOptions moves;
  std::optional<std::string> blank;
  std::vector<std::string> starts;
};

Options explore_options(Searches& asked);

// One for each PUZZLE, since each config has its own [run] table. Files are read on the root.
// Collective, and every fault is a SharedError.
std::vector<Searches> read_searches(const Cluster& cluster, const Arguments& arguments);

}  // namespace antipode::commands
