#include "cli/command.hpp"

namespace antipode::cli {

// Each is defined in the file named after it.
Command explore_command();
Command plan_command();

std::vector<Command> all_commands() { return {explore_command(), plan_command()}; }

}  // namespace antipode::cli
