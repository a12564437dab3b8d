#include "commands/move_options.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "puzzle/kinds/variables.hpp"

namespace antipode::commands {

Options MoveOptions::table() {
  return {{"--closure", value::choice(closure, kClosureNames),
           "Add these of each move; the default depends on the puzzle's format"},
          {"--moves", value::texts("A,B,...", lists, "str | Sequence[str]"),
           "Keep only these moves, before the closure"},
          {"--unit-costs", value::flag(unit_costs),
           "Count each rule of a PSVN file as one move, whatever its cost"}};
}

void MoveOptions::apply(const Arguments& arguments, Definition& definition) const {
  const auto* variables = definition.rules.as<Variables>();
  if (variables != nullptr && !variables->unequal_costs.empty() && !unit_costs) {
    throw bad_input("{}: {}, but a breadth-first search counts moves", printable(definition.name),
                    variables->unequal_costs)
        .hint("unit-costs", "{} to count each rule as one");
  }
  try {
    const std::vector<std::string> names = names_in(lists);
    choose_moves(definition, names, closure);
  } catch (const Error& error) {
    throw error.at(arguments.origin(lists.empty() ? "--closure" : "--moves"));
  }
}

Option metric_option(std::optional<Metric>& metric) {
  return {"--metric", value::choice(metric, kMetricNames),
          "A move slides one tile (the default), or any part of a line"};
}

}  // namespace antipode::commands
