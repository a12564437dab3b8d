// antipode check: can a position be solved, and why.

#include "cli/check_puzzle.hpp"
#include "cli/position_input.hpp"
#include "cli/verdict_text.hpp"

namespace antipode::cli {
namespace {

ExitCode check(const Arguments& arguments) {
  if (arguments.has("--puzzle")) return check_in_puzzle(arguments);
  PositionInput input(arguments);
  for (const ReadPosition& position : input.positions()) {
    if (input.admit(position)) report_verdict(input, position, input.json_head(position));
  }
  return input.exit_code();
}

}  // namespace

Command check_command() {
  return {"check",
          "Say whether a position can be solved, and why",
          R"(  antipode check "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"
  antipode check 812043765 --goal spiral
  antipode check positions.txt --json
  antipode check "2 1 3 0" --puzzle ring.toml
)",
          {position_option(),
           goal_option(),
           size_option(),
           {"--puzzle", "PUZZLE",
            "Ask of this puzzle (a TOML file or a family), whose start is the default goal"},
           json_lines_option()},
          check};
}

}  // namespace antipode::cli
