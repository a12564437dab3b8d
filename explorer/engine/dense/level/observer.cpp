#include "engine/dense/level/observer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/hash.hpp"

namespace antipode::dense {
namespace {

std::uint64_t block_number(StripId strip, std::size_t pattern) { return raw(strip) << 8 | pattern; }

// The antipodes that are kept are the first in the layout's order.
void pick_antipodes(const NewBits& gained, TopK<Pick>& antipodes) {
  const std::uint64_t priority = block_number(gained.strip, gained.pattern);
  if (!antipodes.wants(priority)) return;
  std::size_t offered = 0;
  gained.bits.for_each([&](std::size_t bit) {
    if (++offered > antipodes.k()) return;
    antipodes.add({priority, {gained.strip, gained.pattern, static_cast<std::uint16_t>(bit)}, {}});
  });
}

std::vector<std::uint32_t> arrivals_at(std::size_t bit, const NewBits& gained) {
  std::vector<std::uint32_t> moves;
  for (const Pull& pull : gained.pulls) {
    const std::size_t source = gained.format.source_of(bit, pull.link);
    if ((pull.from[source / 64] >> source % 64 & 1) != 0) moves.push_back(pull.move);
  }
  return moves;
}

// The caller keeps each state with the given chance. So a sample is drawn only if twice that chance
// would draw it, or if it is among the 400 best. The odds that those are too few are below 10^-18.
bool may_be_kept(double priority, double chance, std::priority_queue<double>& least) {
  constexpr std::size_t kLeastSamples = 400;
  if (2 * chance >= 1) return true;
  if (least.size() == kLeastSamples && priority > least.top())
    return priority < -std::log1p(-2 * chance);
  least.push(priority);
  if (least.size() > kLeastSamples) least.pop();
  return true;
}

// Every state has an exponential variate as its priority, and the least are the sample. A block's
// variates are drawn in rising order, from a stream of its own, and given to its bits at random;
// nearly always the first is already too large. Positive doubles compare as their bit patterns do.
void pick_samples(const NewBits& gained, std::uint64_t stream, double chance, LayerCounts& counts) {
  TopK<Pick>& samples = counts.samples;
  const auto random = [&] { return mix(stream += 0x9e3779b97f4a7c15); };
  std::array<std::uint16_t, 8 * kMaxBlockBytes> bits;
  double priority = 0;
  for (std::size_t left = gained.count; left > 0; --left) {
    const double uniform = static_cast<double>(random() >> 11) * 0x1p-53;
    priority -= std::log1p(-uniform) / static_cast<double>(left);
    if (!samples.wants(std::bit_cast<std::uint64_t>(priority))) return;
    if (!may_be_kept(priority, chance, counts.least_priorities)) return;
    if (left == gained.count) {
      std::size_t listed = 0;
      gained.bits.for_each([&](std::size_t bit) { bits[listed++] = bit; });
    }
    std::swap(bits[random() % left], bits[left - 1]);
    const std::uint16_t bit = bits[left - 1];
    samples.add({std::bit_cast<std::uint64_t>(priority),
                 {gained.strip, gained.pattern, bit},
                 arrivals_at(bit, gained)});
  }
}

}  // namespace

void Pick::write(std::vector<std::uint64_t>& words) const {
  words.insert(words.end(),
               {priority, raw(location.strip),
                arrivals.size() << 32 | std::uint64_t{location.pattern} << 16 | location.bit});
  words.insert(words.end(), arrivals.begin(), arrivals.end());
}

Pick Pick::read(std::span<const std::uint64_t>& words) {
  Pick pick{take_word(words), {StripId{take_word(words)}}, {}};
  const std::uint64_t packed = take_word(words);
  pick.location.pattern = static_cast<std::uint16_t>(packed >> 16);
  pick.location.bit = static_cast<std::uint16_t>(packed);
  for (std::uint64_t i = 0; i < packed >> 32; ++i) pick.arrivals.push_back(take_word(words));
  return pick;
}

LayerCounts LayerCounts::fresh() const {
  return {std::vector<std::uint64_t>(by_bin.size()), TopK<Pick>(antipodes.k(), antipodes.bound()),
          TopK<Pick>(samples.k(), samples.bound())};
}

void LayerCounts::reduce(const Cluster& cluster) {
  by_bin.insert(by_bin.end(), {enclosed, arriving, checksum});
  cluster.sum(by_bin);
  for (std::uint64_t* sum : {&checksum, &arriving, &enclosed}) {
    *sum = by_bin.back();
    by_bin.pop_back();
  }
  for (TopK<Pick>* picks : {&antipodes, &samples}) {
    TopK<Pick> all(picks->k());
    for (Pick& pick : picks->winners(cluster)) all.add(std::move(pick));
    *picks = std::move(all);
  }
}

void LayerCounts::merge(LayerCounts other) {
  std::ranges::transform(by_bin, other.by_bin, by_bin.begin(), std::plus());
  antipodes.merge(std::move(other.antipodes));
  samples.merge(std::move(other.samples));
  checksum += other.checksum;
  arriving += other.arriving;
  enclosed += other.enclosed;
}

std::uint64_t LayerCounts::states() const { return std::reduce(by_bin.begin(), by_bin.end()); }

std::vector<std::uint64_t> LayerCounts::words() const {
  std::vector<std::uint64_t> all = by_bin;
  for (const std::uint64_t word : {checksum, arriving, enclosed}) all.push_back(word);
  antipodes.write(all);
  samples.write(all);
  return all;
}

void LayerCounts::merge_words(std::span<const std::uint64_t> words, const Layout& layout) {
  for (std::uint64_t& count : by_bin) count += take_word(words);
  for (std::uint64_t* sum : {&checksum, &arriving, &enclosed}) *sum += take_word(words);
  for (TopK<Pick>* picks : {&antipodes, &samples}) {
    picks->read(words);
    for (const Pick& pick : picks->candidates()) {
      if (!layout.has(pick.location))
        throw no_resources("the counts stored with a checkpoint are damaged");
    }
  }
}

LayerCounts LayerObserver::no_counts(const Layout& layout) const {
  return {std::vector<std::uint64_t>(layout.bins().size()), TopK<Pick>(antipodes),
          TopK<Pick>(samples)};
}

bool LayerObserver::covers(StripId strip, const LayerCounts& counts) const {
  return needs_every_strip() || counts.antipodes.wants(block_number(strip, 0));
}

void LayerObserver::see(const NewBits& gained, Depth depth, LayerCounts& counts) const {
  const std::uint64_t number = block_number(gained.strip, gained.pattern);
  pick_antipodes(gained, counts.antipodes);
  if (samples > 0)
    pick_samples(gained, mix(mix(mix(seed) + raw(depth)) + number), sample_chance, counts);
  if (checksum)
    counts.checksum +=
        mix(antipode::checksum(gained.bits.data(), gained.format.bytes) + mix(number));
  if (arcs) {
    const Overlap common = overlap(gained.format, gained.bits.data(), gained.pulls);
    counts.arriving += gained.copies * common.each;
    if (gained.pulls.size() == gained.predecessors) counts.enclosed += gained.copies * common.all;
  }
}

}  // namespace antipode::dense
