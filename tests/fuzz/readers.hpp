// Feeds arbitrary bytes to the readers of users' text.
#pragma once

#include <string_view>

namespace antipode::test {

// The first byte picks the reader: 'p' positions, 's' starts, 'm' moves, 'n' a puzzle's name, 'c' a
// config. Returns whether the rest was accepted. Throws if a reader fails in any way but an Error
// (kBadInput), or if what it accepts does not read back the same.
bool feed_reader(std::string_view bytes);

}  // namespace antipode::test
