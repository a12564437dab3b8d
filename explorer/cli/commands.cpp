#include "cli/command.hpp"

namespace antipode::cli {

// Each is defined in the file named after it.

std::vector<Command> all_commands() { return {}; }

}  // namespace antipode::cli
