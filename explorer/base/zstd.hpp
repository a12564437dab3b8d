// Zstandard at a fast level. Any thread may call these.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace antipode {

// Appends one frame to `out`.
void compress(std::string_view plain, std::string& out);

// Replaces `out` with the contents of one frame. Throws an Error if the frame is damaged or holds
// more than `most_bytes`.
void decompress(std::string_view frame, std::size_t most_bytes, std::string& out);

}  // namespace antipode
