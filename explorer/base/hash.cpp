#include "base/hash.hpp"

#include <xxhash.h>

// Where the library has it, this gives the same sums with the processor's widest vectors.
extern "C" [[gnu::weak]] XXH64_hash_t XXH3_64bits_withSeed_dispatch(const void*, std::size_t,
                                                                    XXH64_hash_t);

namespace antipode {

std::uint64_t checksum(const void* data, std::size_t bytes, std::uint64_t seed) {
  if (&XXH3_64bits_withSeed_dispatch != nullptr)
    return XXH3_64bits_withSeed_dispatch(data, bytes, seed);
  return XXH3_64bits_withSeed(data, bytes, seed);
}

}  // namespace antipode
