// Method: a pull is one pass over the block. Reordering B gathers whole lanes; reordering A is the
// same byte shuffle and bit swaps in every lane (orders.hpp). Each pass prefetches a block that a
// later pass will read, a cache line at a time, so that memory stays busy during the arithmetic.

#include "dense/kernel.hpp"

#include <cstring>

#include "base/types.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dense/kernel.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace antipode::dense::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kLine = 64;

#if HWY_TARGET == HWY_SCALAR

// One lane of one byte has no shuffles, so this target gets plain loops.
void or_pull(Block& out, const Block& base, const Pull& pull, const Block& /*ahead*/,
             const Orders& orders) {
  const BitShuffle& shuffle = orders.shuffles[raw(pull.a)];
  for (std::size_t at = 0; at < kBlockBytes; ++at) {
    const std::size_t byte = at % kLaneBytes;
    const std::uint8_t* lane =
        pull.from->bytes() + orders.lane_sources[raw(pull.b)][at / kLaneBytes];
    unsigned bits = lane[shuffle.source_byte[byte]];
    if (shuffle.swap_ones[byte] != 0) bits = (bits & 0x55) << 1 | (bits >> 1 & 0x55);
    if (shuffle.swap_twos[byte] != 0) bits = (bits & 0x33) << 2 | (bits >> 2 & 0x33);
    if (shuffle.odd) bits = orders.odd_low[bits & 15] | orders.odd_high[bits >> 4];
    out.bytes()[at] = base.bytes()[at] | bits;
  }
}

#else

#if HWY_HAVE_SCALABLE
using Bytes = hn::FixedTag<std::uint8_t, kLaneBytes>;
#else
using Bytes = hn::CappedTag<std::uint8_t, kLine>;
#endif
using Vector = hn::Vec<Bytes>;
constexpr std::size_t kVectorBytes = hn::MaxLanes(Bytes());

template <class Tag>
HWY_INLINE hn::Vec<Tag> gather(Tag tag, const std::uint8_t* block, const std::uint16_t* offsets) {
  if constexpr (hn::MaxLanes(Tag()) == kLaneBytes) {
    return hn::Load(tag, block + offsets[0]);
  } else {
    constexpr hn::Half<Tag> kHalf;
    return hn::Combine(tag, gather(kHalf, block, offsets + hn::MaxLanes(kHalf) / kLaneBytes),
                       gather(kHalf, block, offsets));
  }
}

// Exchanges each bit under the mask with the one kBy places above it.
template <int kBy>
HWY_INLINE Vector swap_bits(Vector bytes, Vector mask) {
  const hn::Repartition<std::uint16_t, Bytes> wide;  // x86 cannot shift single bytes
  const auto v = hn::BitCast(wide, bytes);
  const auto differ = hn::And(hn::Xor(v, hn::ShiftRight<kBy>(v)), hn::BitCast(wide, mask));
  return hn::BitCast(Bytes(), hn::Xor(hn::Xor(v, differ), hn::ShiftLeft<kBy>(differ)));
}

enum class Shuffle : std::uint8_t { kNone, kEven, kOdd };

template <bool kGather, Shuffle kShuffle>
HWY_INLINE void or_pass(Block& out, const Block& base, const Pull& pull, const Block& ahead,
                        const Orders& orders) {
  const Bytes d;
  const std::uint8_t* from = pull.from->bytes();
  const std::uint16_t* lanes = orders.lane_sources[raw(pull.b)].data();
  const BitShuffle& shuffle = orders.shuffles[raw(pull.a)];
  const Vector source_byte = hn::LoadDup128(d, shuffle.source_byte.data());
  const Vector ones = hn::LoadDup128(d, shuffle.swap_ones.data());
  const Vector twos = hn::LoadDup128(d, shuffle.swap_twos.data());
  const Vector low = hn::LoadDup128(d, orders.odd_low.data());
  const Vector high = hn::LoadDup128(d, orders.odd_high.data());
  for (std::size_t line = 0; line < kBlockBytes; line += kLine) {
    hwy::Prefetch(ahead.bytes() + line);
    for (std::size_t step = 0; step < kLine; step += kVectorBytes) {
      const std::size_t at = line + step;
      Vector v = kGather ? gather(d, from, lanes + at / kLaneBytes) : hn::Load(d, from + at);
      if constexpr (kShuffle != Shuffle::kNone) {
        v = swap_bits<2>(swap_bits<1>(hn::TableLookupBytes(v, source_byte), ones), twos);
      }
      if constexpr (kShuffle == Shuffle::kOdd) {
        v = hn::Or(hn::TableLookupBytes(low, hn::And(v, hn::Set(d, 15))),
                   hn::TableLookupBytes(high, hn::ShiftRight<4>(v)));
      }
      hn::Store(hn::Or(v, hn::Load(d, base.bytes() + at)), d, out.bytes() + at);
    }
  }
}

template <Shuffle kShuffle>
HWY_INLINE void or_shuffled(Block& out, const Block& base, const Pull& pull, const Block& ahead,
                            const Orders& orders) {
  if (pull.b == Reorder::kNone) {
    or_pass<false, kShuffle>(out, base, pull, ahead, orders);
  } else {
    or_pass<true, kShuffle>(out, base, pull, ahead, orders);
  }
}

// out = base | pull.
HWY_NOINLINE void or_pull(Block& out, const Block& base, const Pull& pull, const Block& ahead,
                          const Orders& orders) {
  if (pull.a == Reorder::kNone) {
    or_shuffled<Shuffle::kNone>(out, base, pull, ahead, orders);
  } else if (orders.shuffles[raw(pull.a)].odd) {
    or_shuffled<Shuffle::kOdd>(out, base, pull, ahead, orders);
  } else {
    or_shuffled<Shuffle::kEven>(out, base, pull, ahead, orders);
  }
}

#endif

// The bits that two blocks have in common.
HWY_INLINE std::uint64_t count_common(const Block& a, const Block& b, const Block& ahead) {
  const hn::CappedTag<std::uint64_t, kLine / 8> d;
  auto total = hn::Zero(d);
  for (std::size_t line = 0; line < a.words.size(); line += kLine / 8) {
    hwy::Prefetch(&ahead.words[line]);
    for (std::size_t step = 0; step < kLine / 8; step += hn::Lanes(d)) {
      const auto both =
          hn::And(hn::Load(d, &a.words[line + step]), hn::Load(d, &b.words[line + step]));
      total = hn::Add(total, hn::PopulationCount(both));
    }
  }
  return hn::GetLane(hn::SumOfLanes(d, total));
}

void run_updates(Update* updates, std::size_t count, const Pull* pulls) {
  constexpr std::size_t kPullsAhead = 4;
  constexpr std::size_t kUpdatesAhead = 2;
  const Orders& orders = Orders::get();
  Block alike;  // the OR of pulls that reorder A in the same way, before that reordering
  for (Update* update = updates; update != updates + count; ++update) {
    Block& out = *update->out;
    const Block* base = update->old;
    const Pull* end = pulls + update->first_pull + update->pulls;
    for (const Pull* pull = pulls + update->first_pull; pull != end; base = &out) {
      const Reorder a = pull->a;
      if (a == Reorder::kNone || pull + 1 == end || pull[1].a != a) {
        or_pull(out, *base, *pull, *pull[kPullsAhead].from, orders);
        ++pull;
        continue;
      }
      for (const Block* so_far = &kEmptyBlock; pull != end && pull->a == a; ++pull) {
        or_pull(alike, *so_far, {pull->from, Reorder::kNone, pull->b}, *pull[kPullsAhead].from,
                orders);
        so_far = &alike;
      }
      or_pull(out, *base, {&alike, a, Reorder::kNone}, out, orders);
    }
    update->count = count_common(out, out, *update[kUpdatesAhead].old);
  }
}

void subtract(const Block& a, const Block& b, Block& out) {
  const hn::CappedTag<std::uint64_t, kLine / 8> d;
  for (std::size_t w = 0; w < a.words.size(); w += hn::Lanes(d)) {
    hn::Store(hn::AndNot(hn::Load(d, &b.words[w]), hn::Load(d, &a.words[w])), d, &out.words[w]);
  }
}

Overlap overlap(const Block& block, std::span<const Pull> pulls) {
  const hn::CappedTag<std::uint64_t, kLine / 8> d;
  const Orders& orders = Orders::get();
  Overlap result;
  Block lined_up;
  Block in_all;
  const Block* so_far = &block;
  for (const Pull& pull : pulls) {
    const Block* bits = pull.from;
    if (pull.a != Reorder::kNone || pull.b != Reorder::kNone) {
      or_pull(lined_up, kEmptyBlock, pull, block, orders);
      bits = &lined_up;
    }
    result.each += count_common(block, *bits, block);
    for (std::size_t w = 0; w < block.words.size(); w += hn::Lanes(d)) {
      hn::Store(hn::And(hn::Load(d, &so_far->words[w]), hn::Load(d, &bits->words[w])), d,
                &in_all.words[w]);
    }
    so_far = &in_all;
  }
  result.all = count_common(*so_far, *so_far, block);
  return result;
}

}  // namespace antipode::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::dense {

HWY_EXPORT(run_updates);
HWY_EXPORT(subtract);
HWY_EXPORT(overlap);

void run_updates(Update* updates, std::size_t count, const Pull* pulls) {
  HWY_DYNAMIC_DISPATCH(run_updates)(updates, count, pulls);
}

void subtract(const Block& a, const Block& b, Block& out) {
  HWY_DYNAMIC_DISPATCH(subtract)(a, b, out);
}

Overlap overlap(const Block& block, std::span<const Pull> pulls) {
  return HWY_DYNAMIC_DISPATCH(overlap)(block, pulls);
}

}  // namespace antipode::dense
#endif
