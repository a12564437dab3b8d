// Sequences of tokens, and the permutations that act on them: new[i] = old[p[i]].
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace antipode {

using Token = std::uint16_t;
using Place = std::uint16_t;
using Sequence = std::vector<Token>;
using Permutation = std::vector<Place>;

constexpr std::size_t kMaxTokens = 255;

// For permutations, and for sequences of distinct tokens.
Permutation identity_permutation(std::size_t length);
Permutation inverse(const Permutation& permutation);
Sequence permuted(const Sequence& sequence, const Permutation& permutation);
bool is_odd(std::span<const Place> permutation);

// A sequence or a permutation as bytes, for keys and hashes: one for each entry, or two if it has
// more than 256 entries or one above 255. Stored files depend on it.
std::string as_bytes(const Sequence& sequence);
std::uint64_t checksum(const Sequence& sequence, std::uint64_t seed);

}  // namespace antipode
