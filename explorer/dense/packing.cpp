#include "dense/packing.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "dense/thin_block.hpp"

namespace antipode::dense {
namespace {

static_assert(sizeof(StripHead) == 544, "the head is stored as it lies in memory");

// With at most this many bits set, or clear, the thin form is nearly always the shorter.
constexpr int kThinBits = 1800;

// The block that a partly filled one is stored against, or null if it is stored whole.
const Block* background(const Layout& layout, int filled) {
  const int clear = layout.block_states() - filled;
  if (std::min(filled, clear) > kThinBits) return nullptr;
  return filled <= clear ? &kEmptyBlock : &layout.full_block();
}

bool is_partial(const Layout& layout, int filled) {
  return filled != 0 && filled != layout.block_states();
}

}  // namespace

std::size_t most_packed_bytes(const Layout& layout) {
  return sizeof(StripHead) + layout.patterns().size() * kThinRoom;
}

void pack(const Layout& layout, StripView strip, Blocks which, std::string& out) {
  thread_local std::vector<std::uint8_t> room;
  room.resize(most_packed_bytes(layout));
  std::uint8_t* at = room.data() + sizeof(StripHead);
  StripHead head = *strip.head;
  for (std::size_t pattern = 0; pattern < layout.patterns().size(); ++pattern) {
    if (which == Blocks::kFrontier && !head.changed.test(pattern)) head.filled[pattern] = 0;
    if (!is_partial(layout, head.filled[pattern])) continue;
    if (const Block* against = background(layout, head.filled[pattern])) {
      at += pack_thin(strip.blocks[pattern], *against, at);
    } else {
      at = std::copy_n(strip.blocks[pattern].bytes(), kBlockBytes, at);
    }
  }
  std::memcpy(room.data(), &head, sizeof head);
  out.append(reinterpret_cast<const char*>(room.data()), at - room.data());
}

void unpack(const Layout& layout, std::string_view packed, Strip strip) {
  const auto* at = reinterpret_cast<const std::uint8_t*>(packed.data());
  const std::uint8_t* end = at + packed.size();
  const auto damaged = [] { return no_resources("a packed strip of the dense search is damaged"); };
  if (packed.size() < sizeof(StripHead)) throw damaged();
  std::memcpy(strip.head, at, sizeof(StripHead));
  at += sizeof(StripHead);
  std::array<std::uint8_t, kThinRoom> tail{};
  for (std::size_t pattern = 0; pattern < layout.patterns().size(); ++pattern) {
    if (!is_partial(layout, strip.head->filled[pattern])) continue;
    // Near the end, read from a copy that has room to overrun.
    const auto left = static_cast<std::size_t>(end - at);
    const std::uint8_t* from = at;
    if (left < kThinRoom) {
      std::copy(at, end, tail.begin());
      from = tail.data();
    }
    std::size_t used = kBlockBytes;
    if (const Block* against = background(layout, strip.head->filled[pattern])) {
      used = unpack_thin(from, *against, strip.blocks[pattern]);
    } else {
      std::copy_n(from, kBlockBytes, strip.blocks[pattern].bytes());
    }
    if (used > left) throw damaged();
    at += used;
  }
  if (at != end) throw damaged();
}

}  // namespace antipode::dense
