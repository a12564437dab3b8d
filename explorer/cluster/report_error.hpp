#pragma once

#include <exception>

#include "antipode/error.hpp"

namespace antipode {

// Prints the error that ends a run, once, and returns the exit code. If other ranks may still be
// working it ends them all instead of returning.
ExitCode report_error(const std::exception_ptr& exception);

}  // namespace antipode
