// --closure, --moves and --unit-costs, for every command that takes a puzzle.
#pragma once

#include "commands/option.hpp"
#include "puzzle/closure.hpp"

namespace antipode::commands {

struct MoveOptions {
  std::optional<Closure> closure;
  std::vector<std::string> lists;
  bool unit_costs = false;

  Options table();
  void apply(const Arguments& arguments, Definition& definition) const;
};

Option metric_option(std::optional<Metric>& metric);

}  // namespace antipode::commands
