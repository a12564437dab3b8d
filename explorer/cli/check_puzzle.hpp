#pragma once

#include "cli/command.hpp"

namespace antipode::cli {

// `antipode check --puzzle`.
ExitCode check_in_puzzle(const Arguments& arguments);

}  // namespace antipode::cli
