#include "cli/command.hpp"

namespace antipode::cli {

// Each is defined in the file named after it.
Command explore_command();
Command plan_command();
Command show_command();
Command verify_command();
Command export_command();
Command check_command();
Command solve_command();
Command apply_command();
Command scramble_command();

std::vector<Command> all_commands() {
  return {
      explore_command(), plan_command(),  show_command(),  verify_command(),   export_command(),
      check_command(),   solve_command(), apply_command(), scramble_command(),
  };
}

}  // namespace antipode::cli
