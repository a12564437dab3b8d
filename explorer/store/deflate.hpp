// Compresses bytes that have few values and no repeats, such as distances, to a stream that any
// zlib reads. It is several times as fast as zlib at its fastest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace antipode {

std::vector<std::uint8_t> deflate_literals(std::span<const std::uint8_t> bytes);

}  // namespace antipode
