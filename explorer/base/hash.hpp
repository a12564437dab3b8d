// Hashes that are the same on every machine and in every release: stored files depend on them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace antipode {

// A bijection that spreads every input bit over the output (the SplitMix64 finaliser).
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// XXH3, 64 bits.
std::uint64_t checksum(const void* data, std::size_t bytes, std::uint64_t seed = 0);

}  // namespace antipode
