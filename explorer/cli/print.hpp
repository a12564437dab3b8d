// The commands' two ways out. A failure on stdout is an Error (kNoResources).
#pragma once

#include <string>
#include <string_view>

namespace antipode::cli {

void print(std::string_view text);
void flush_printed();

// One line on stderr.
void warn(const std::string& message);

}  // namespace antipode::cli
