// The loops run over the lanes of a chunk, and the compiler vectorises them for each target.

#include "engine/sparse/states/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/sparse/states/packing.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace antipode::sparse::HWY_NAMESPACE {

using ByteLanes = std::array<Lanes, sizeof(Word64)>;
using WordLanes = std::array<Word64, kLanes>;

// The loops over bytes name their vectors, which keeps their sums in registers. A comparison
// that holds gives -1.
constexpr std::size_t kVectorBytes = HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE ? 32 : 16;
using Signed [[gnu::vector_size(kVectorBytes), gnu::may_alias]] = std::int8_t;
using Unsigned [[gnu::vector_size(kVectorBytes), gnu::may_alias]] = std::uint8_t;
using Pairs [[gnu::vector_size(kVectorBytes)]] = std::uint16_t;  // x86 cannot shift single bytes
constexpr std::size_t kVectors = kLanes / kVectorBytes;

HWY_INLINE const Signed* vectors(const Lanes& lanes) {
  return reinterpret_cast<const Signed*>(lanes.data());
}

// Each step undoes the removal of one earlier piece, and raises the value if it is no smaller.
HWY_INLINE void ranks_to_kinds(Lanes* slots, std::size_t count) {
  for (std::size_t slot = count; slot-- > 1;) {
    auto* const kind = reinterpret_cast<Unsigned*>(slots[slot].data());
    Unsigned above[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) above[v] = kind[v] + 1;
    for (std::size_t earlier = slot; earlier-- > 0;) {
      const Signed* rank = vectors(slots[earlier]);
      for (std::size_t v = 0; v < kVectors; ++v) above[v] -= Unsigned(Signed(above[v]) > rank[v]);
    }
    for (std::size_t v = 0; v < kVectors; ++v) kind[v] = above[v] - 1;
  }
}

HWY_INLINE Unsigned move_bits(Unsigned bytes, unsigned from, std::uint8_t mask, unsigned to) {
  return Unsigned(Pairs(Unsigned(Pairs(bytes) >> from) & mask) << to);
}

HWY_INLINE void read_digit(const Lanes* const* slots, const Packing::Field& field,
                           Unsigned* digit) {
  const Signed* code = vectors(*slots[field.slot]);
  if (field.kind != Packing::Kind::kRank) {
    for (std::size_t v = 0; v < kVectors; ++v) digit[v] = Unsigned(code[v]) ^ kFlip;
    return;
  }
  for (std::size_t v = 0; v < kVectors; ++v) digit[v] = Unsigned{};
  for (std::size_t later = field.slot + 1; later < field.set_end; ++later) {
    const Signed* other = vectors(*slots[later]);
    for (std::size_t v = 0; v < kVectors; ++v) digit[v] -= Unsigned(code[v] > other[v]);
  }
}

// Orientations go to a second array for each slot, until the ranks have become kinds.
HWY_INLINE void split_word(const WordLanes& word, const Packing::WordLayout& layout, Lanes* slots,
                           Lanes* orientations) {
  ByteLanes bytes;
  const auto* const in = reinterpret_cast<const std::uint8_t*>(word.data());
  for (std::size_t i = 0; i < kLanes; ++i) {
    for (std::size_t b = 0; b < sizeof(Word64); ++b) bytes[b][i] = in[i * sizeof(Word64) + b];
  }
  for (std::size_t b = sizeof(Word64); b-- > 0;) {
    const Signed* byte = vectors(bytes[b]);
    for (const Packing::Field field : layout[b]) {
      Lanes& lanes = (field.kind == Packing::Kind::kOrientation ? orientations : slots)[field.slot];
      auto* const out = reinterpret_cast<Unsigned*>(lanes.data());
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Unsigned bits =
            move_bits(Unsigned(byte[v]), field.in_byte, field.mask, field.in_digit);
        out[v] = field.continues ? bits ^ out[v] : bits ^ kFlip;
      }
    }
  }
}

HWY_INLINE void join_word(const Lanes* const* slots, const Packing::WordLayout& layout,
                          WordLanes& word) {
  ByteLanes bytes;
  Unsigned digit[kVectors] = {};
  for (std::size_t b = sizeof(Word64); b-- > 0;) {
    Unsigned byte[kVectors] = {};
    for (const Packing::Field& field : layout[b]) {
      if (!field.continues) read_digit(slots, field, digit);
      for (std::size_t v = 0; v < kVectors; ++v)
        byte[v] |= move_bits(digit[v], field.in_digit, field.mask, field.in_byte);
    }
    for (std::size_t v = 0; v < kVectors; ++v)
      reinterpret_cast<Unsigned*>(bytes[b].data())[v] = byte[v];
  }
  auto* const out = reinterpret_cast<std::uint8_t*>(word.data());
  for (std::size_t i = 0; i < kLanes; ++i) {
    for (std::size_t b = 0; b < sizeof(Word64); ++b) out[i * sizeof(Word64) + b] = bytes[b][i];
  }
}

// The hash of no words.
alignas(64) constexpr WordLanes kNoHash{};

void unpack(const Packing::Layout& layout, Records records, Chunk& chunk, Lanes& tags) {
  const Scrambler scrambler = layout.scrambler;
  const Word64 tag_mask = layout.tags.mask;
  const unsigned tag_shift = layout.tags.shift;
  Lanes* const slots = chunk.own.data();
  Lanes* const orientations = slots + chunk.slots.size();
  alignas(64) WordLanes word;
  alignas(64) WordLanes hashed;
  const Word64* hash = kNoHash.data();
  std::fill(word.begin() + static_cast<std::ptrdiff_t>(records.count), word.end(), 0);
  for (std::size_t step = 1; step <= records.width; ++step) {
    const std::size_t w = step % records.width;  // the head is last: it needs the others' hash
    with_width(records.width, [&](auto width) {
      for (std::size_t i = 0; i < records.count; ++i) word[i] = records.words[i * width + w];
    });
    if (w + 1 == records.width && tag_mask != 0) {
      Lanes found;
      for (std::size_t i = 0; i < kLanes; ++i)
        found[i] = static_cast<std::uint8_t>((word[i] & tag_mask) >> tag_shift);
      for (std::size_t i = 0; i < kLanes; ++i) word[i] &= ~tag_mask;
      tags = found;
    }
    if (w == layout.words.size()) continue;
    if (w == 0) {
      for (std::size_t i = 0; i < kLanes; ++i) word[i] = scrambler.unscramble(word[i], hash[i]);
    } else {
      for (std::size_t i = 0; i < kLanes; ++i) hashed[i] = Scrambler::absorb(hash[i], word[i]);
      hash = hashed.data();
    }
    split_word(word, layout.words[w], slots, orientations);
  }
  for (const auto [first, end, orientation_bits] : layout.ranked) {
    ranks_to_kinds(slots + first, end - first);
    const auto stride = static_cast<std::uint8_t>(1U << orientation_bits);
    for (std::size_t slot = first; orientation_bits > 0 && slot < end; ++slot) {
      const Lanes turned = orientations[slot];  // its flipped bit stays, and the kind's drops out
      for (std::size_t i = 0; i < kLanes; ++i) slots[slot][i] = slots[slot][i] * stride + turned[i];
    }
  }
}

std::size_t pack(const Packing::Layout& layout, const Chunk& chunk, const Lanes* tags,
                 const Lanes* skipped, Word64* records) {
  const std::size_t count = chunk.count;
  const std::size_t width = layout.width;
  const Scrambler scrambler = layout.scrambler;
  const unsigned tag_shift = layout.tags.shift;
  std::size_t kept = 0;
  alignas(64) WordLanes word;
  alignas(64) WordLanes hashed;
  const Word64* hash = kNoHash.data();
  for (std::size_t step = 1; step <= width; ++step) {
    const std::size_t w = step % width;
    if (w == layout.words.size()) {
      word = {};
    } else {
      join_word(chunk.slots.data(), layout.words[w], word);
      if (w == 0) {
        for (std::size_t i = 0; i < kLanes; ++i) word[i] = scrambler.scramble(word[i], hash[i]);
      } else {
        for (std::size_t i = 0; i < kLanes; ++i) hashed[i] = Scrambler::absorb(hash[i], word[i]);
        hash = hashed.data();
      }
    }
    if (w + 1 == width && tags != nullptr) {
      for (std::size_t i = 0; i < kLanes; ++i) word[i] |= Word64{(*tags)[i]} << tag_shift;
    }
    Word64* const column = records + w;
    if (skipped == nullptr) {
      with_width(width, [&](auto stride) {
        for (std::size_t i = 0; i < count; ++i) column[i * stride] = word[i];
      });
      kept = count;
      continue;
    }
    Lanes keep;
    for (std::size_t i = 0; i < kLanes; ++i) keep[i] = (*skipped)[i] == 0 ? 1 : 0;
    kept = with_width(width, [&](auto stride) {
      std::size_t written = 0;
      for (std::size_t i = 0; i < count; written += keep[i++]) column[written * stride] = word[i];
      return written;
    });
  }
  return kept;
}

}  // namespace antipode::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::sparse {

HWY_EXPORT(unpack);
HWY_EXPORT(pack);

Packing::Packing(const Alphabet& alphabet, unsigned tag_bits) : digits_(alphabet.slots()) {
  for (const Alphabet::SlotSet& set : alphabet.sets()) {
    const std::size_t first = set.first_slot;
    const std::size_t end = first + set.pieces.size() * set.slots_per_piece();
    for (std::size_t slot = end; slot-- > first;) {
      const std::size_t byte = (slot - first) % set.slots_per_piece();
      const std::size_t greatest = std::min((set.tuples.size() - 1) >> 8 * byte, kCodes - 1);
      add_digit({set.distinct ? Kind::kRank : Kind::kCode, slot, end},
                std::bit_width(set.distinct ? end - 1 - slot : greatest));
    }
    for (std::size_t slot = end; set.orientation_bits > 0 && slot-- > first;) {
      add_digit({Kind::kOrientation, slot, end}, set.orientation_bits);
    }
    if (set.distinct) layout_.ranked.push_back({first, end, set.orientation_bits});
  }
  const bool tag_fits = tag_bits <= free_bits_;
  layout_.width = layout_.words.size() + (tag_fits ? 0 : 1);
  if (tag_bits == 0) return;
  layout_.tags.shift = tag_fits ? free_bits_ - tag_bits : 0;
  layout_.tags.mask = ((Word64{1} << tag_bits) - 1) << layout_.tags.shift;
  if (layout_.width == 1) layout_.tags.head_mask = ~layout_.tags.mask;
}

void Packing::add_digit(Field field, unsigned bits) {
  if (bits > free_bits_) {
    layout_.words.emplace_back();
    free_bits_ = kWordBits;
  }
  bits_ += bits;
  digits_[field.slot] = {static_cast<std::uint32_t>(words() - 1), (free_bits_ - bits) % kWordBits,
                         (Word64{1} << bits) - 1};
  do {
    const unsigned taken = std::min(bits, (free_bits_ + 7) % 8 + 1);
    bits -= taken;
    free_bits_ -= taken;
    field.in_digit = static_cast<std::uint8_t>(bits);
    field.in_byte = free_bits_ % 8;
    field.mask = static_cast<std::uint8_t>((1U << taken) - 1);
    layout_.words.back()[std::min<std::size_t>(free_bits_ / 8, sizeof(Word64) - 1)].push_back(
        field);
    field.continues = true;
  } while (bits > 0);
  if (layout_.words.size() == 1) layout_.scrambler = Scrambler(kWordBits - free_bits_);
}

void Packing::unpack(Records records, Chunk& chunk, Lanes& tags) const {
  chunk.count = records.count;
  chunk.own.resize(2 * chunk.slots.size());
  for (std::size_t slot = 0; slot < chunk.slots.size(); ++slot)
    chunk.slots[slot] = &chunk.own[slot];
  HWY_DYNAMIC_DISPATCH(unpack)(layout_, records, chunk, tags);
}

Records Packing::pack(const Chunk& chunk, const Lanes* tags, const Lanes* skipped,
                      Word64* words) const {
  return {words, HWY_DYNAMIC_DISPATCH(pack)(layout_, chunk, tags, skipped, words), width()};
}

}  // namespace antipode::sparse
#endif
