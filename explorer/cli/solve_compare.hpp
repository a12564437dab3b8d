#pragma once

#include "cli/command.hpp"

namespace antipode::cli {

// `antipode solve --compare`.
ExitCode compare_methods(const Arguments& arguments);

}  // namespace antipode::cli
