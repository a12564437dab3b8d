// Encoding: a zlib stream (RFC 1950) of one deflate block (RFC 1951, 3.2.7) that has a Huffman code
// of its own and nothing but literals.
#include "store/deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <queue>
#include <utility>

namespace antipode {
namespace {

constexpr std::size_t kEndOfBlock = 256;
constexpr std::size_t kSymbols = 257;
constexpr unsigned kLongestCode = 15;

struct Code {
  std::uint16_t bits = 0;  // the first in the lowest place
  std::uint16_t length = 0;
};

std::uint16_t reversed(unsigned bits, unsigned length) {
  unsigned result = 0;
  for (; length > 0; --length, bits >>= 1) result = (result << 1) | (bits & 1);
  return static_cast<std::uint16_t>(result);
}

// A code of length n needs a total weight of the (n + 2)th Fibonacci number times the least weight.
// Raising rare symbols to 1/1024 of the count keeps that ratio below 1,597, and so n below 15.
std::array<Code, kSymbols> huffman_codes(std::span<const std::uint8_t> bytes) {
  std::array<std::size_t, kSymbols> counts{};
  for (const std::uint8_t byte : bytes) ++counts[byte];
  counts[kEndOfBlock] = 1;
  counts[0] += bytes.empty() ? 1 : 0;  // a code has at least two symbols

  using Node = std::pair<std::size_t, std::size_t>;  // weight and number
  std::priority_queue<Node, std::vector<Node>, std::greater<>> lightest;
  for (std::size_t symbol = 0; symbol < kSymbols; ++symbol) {
    if (counts[symbol] == 0) continue;
    lightest.emplace(std::max(counts[symbol], bytes.size() / 1024 + 1), symbol);
  }
  std::vector<std::size_t> parents(kSymbols);  // 0 for none
  while (lightest.size() > 1) {
    std::size_t weight = 0;
    for (int child = 0; child < 2; ++child, lightest.pop()) {
      weight += lightest.top().first;
      parents[lightest.top().second] = parents.size();
    }
    lightest.emplace(weight, parents.size());
    parents.push_back(0);
  }

  std::array<Code, kSymbols> codes{};
  for (std::size_t symbol = 0; symbol < kSymbols; ++symbol) {
    for (std::size_t node = parents[symbol]; node != 0; node = parents[node])
      ++codes[symbol].length;
  }
  unsigned next = 0;
  for (unsigned length = 1; length <= kLongestCode; ++length, next <<= 1) {
    for (Code& code : codes) {
      if (code.length == length) code.bits = reversed(next++, length);
    }
  }
  return codes;
}

// Needs 8 bytes of room past the end.
class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  void put(std::uint64_t bits, unsigned length) {
    static_assert(std::endian::native == std::endian::little);
    pending_ |= bits << count_;
    count_ += length;
    std::memcpy(out_, &pending_, sizeof pending_);
    out_ += count_ / 8;
    pending_ >>= count_ / 8 * 8;
    count_ %= 8;
  }
  void fill_byte() { put(0, (8 - count_) % 8); }
  const std::uint8_t* end() const { return out_; }

 private:
  std::uint8_t* out_;
  std::uint64_t pending_ = 0;
  unsigned count_ = 0;
};

std::uint32_t adler32(std::span<const std::uint8_t> bytes) {
  constexpr std::uint64_t kModulus = 65521;
  constexpr std::size_t kRun = std::size_t{1} << 20;  // too few to overflow
  std::uint64_t low = 1;
  std::uint64_t high = 0;
  for (std::size_t first = 0; first < bytes.size(); first += kRun) {
    for (const std::uint8_t byte : bytes.subspan(first, std::min(kRun, bytes.size() - first))) {
      high += low += byte;
    }
    low %= kModulus;
    high %= kModulus;
  }
  return static_cast<std::uint32_t>(high << 16 | low);
}

}  // namespace

std::vector<std::uint8_t> deflate_literals(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kRoomForFraming = 256;
  const std::array<Code, kSymbols> codes = huffman_codes(bytes);
  std::vector<std::uint8_t> stream(2 * bytes.size() + kRoomForFraming);
  BitWriter out(stream.data());
  out.put(0x0178, 16);  // zlib's header
  out.put(0b101, 3);    // the last block, with codes of its own
  out.put(0, 10);       // 257 literal codes and 1 distance code
  out.put(15, 4);       // 19 codes for their lengths: none for repeats, then 4 bits for 0 to 15
  for (int symbol = 0; symbol < 19; ++symbol) out.put(symbol < 3 ? 0 : 4, 3);
  for (const Code& code : codes) out.put(reversed(code.length, 4), 4);
  out.put(0, 4);  // the distance code is not used

  std::size_t done = 0;
  for (; done + 3 <= bytes.size(); done += 3) {
    const Code a = codes[bytes[done]];
    const Code b = codes[bytes[done + 1]];
    const Code c = codes[bytes[done + 2]];
    out.put((std::uint64_t{c.bits} << b.length | b.bits) << a.length | a.bits,
            a.length + b.length + c.length);
  }
  for (const std::uint8_t byte : bytes.subspan(done)) out.put(codes[byte].bits, codes[byte].length);
  out.put(codes[kEndOfBlock].bits, codes[kEndOfBlock].length);
  out.fill_byte();
  out.put(__builtin_bswap32(adler32(bytes)), 32);
  return {std::as_const(stream).data(), out.end()};
}

}  // namespace antipode
