// Makes an Error of each kind from a format string: `throw bad_input("no tile {}", tile)`.
#pragma once

#include <fmt/core.h>

#include <utility>

#include "antipode/error.hpp"

namespace antipode {

template <class... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitCode::kBadInput, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error no_resources(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitCode::kNoResources, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error failed_check(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitCode::kNo, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace antipode
