#include "puzzle/sequence.hpp"

#include <algorithm>
#include <numeric>

#include "base/hash.hpp"

namespace antipode {

Permutation identity_permutation(std::size_t length) {
  Permutation identity(length);
  std::iota(identity.begin(), identity.end(), Place{0});
  return identity;
}

Permutation inverse(const Permutation& permutation) {
  Permutation result(permutation.size());
  for (std::size_t i = 0; i < permutation.size(); ++i) {
    result[permutation[i]] = static_cast<Place>(i);
  }
  return result;
}

Sequence permuted(const Sequence& sequence, const Permutation& permutation) {
  Sequence result(permutation.size());
  std::transform(permutation.begin(), permutation.end(), result.begin(),
                 [tokens = sequence.data()](Place from) { return tokens[from]; });
  return result;
}

bool is_odd(std::span<const Place> permutation) {
  std::vector<char> seen(permutation.size());
  std::size_t cycles = 0;
  for (std::size_t first = 0; first < permutation.size(); ++first) {
    if (!seen[first]) ++cycles;
    for (std::size_t i = first; !seen[i]; i = permutation[i]) seen[i] = 1;
  }
  return (permutation.size() - cycles) % 2 == 1;
}

std::string as_bytes(const Sequence& sequence) {
  std::string bytes(sequence.begin(), sequence.end());
  const auto is_wide = [](Token token) { return token > UINT8_MAX; };
  if (sequence.size() <= 256 && std::ranges::none_of(sequence, is_wide)) return bytes;
  for (const Token token : sequence) bytes += static_cast<char>(token >> 8);
  return bytes;
}

std::uint64_t checksum(const Sequence& sequence, std::uint64_t seed) {
  const std::string bytes = as_bytes(sequence);
  return checksum(bytes.data(), bytes.size(), seed);
}

}  // namespace antipode
