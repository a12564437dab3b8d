// Looks at the bits that a block has just gained, for whatever the run wants beyond their number.
#pragma once

#include <cstdint>
#include <queue>
#include <span>
#include <vector>

#include "engine/dense/layout/layout.hpp"
#include "engine/dense/level/kernel.hpp"
#include "engine/dense/storage/strip.hpp"
#include "engine/spool.hpp"
#include "engine/top_k.hpp"

namespace antipode::dense {

// A state that may become a sample or an antipode.
struct Pick {
  std::uint64_t priority = 0;
  Location location;
  std::vector<std::uint32_t> arrivals;

  bool operator==(const Pick& other) const { return location == other.location; }
  bool operator<(const Pick& other) const {
    return priority != other.priority ? priority < other.priority : location < other.location;
  }
  void write(std::vector<std::uint64_t>& words) const;
  static Pick read(std::span<const std::uint64_t>& words);
};

// What is learnt from some of a layer's states. The counts of its parts merge into those of the
// layer, however it was divided.
struct LayerCounts {
  std::vector<std::uint64_t> by_bin;
  TopK<Pick> antipodes{0};
  TopK<Pick> samples{0};
  std::uint64_t checksum = 0;
  std::uint64_t arriving = 0;  // arcs from the layer before
  std::uint64_t enclosed = 0;  // states whose every predecessor is in the layer before
  // The least priorities that were offered to `samples` here. It is neither merged nor stored.
  std::priority_queue<double> least_priorities;

  LayerCounts fresh() const;  // empty ones, which refuse the picks that these would
  void merge(LayerCounts other);
  // Collective. Leaves the sums over all ranks on each, and the winning picks on the root.
  void reduce(const Cluster& cluster);
  std::uint64_t states() const;

  std::vector<std::uint64_t> words() const;
  // Throws unless the words could be counts in this layout.
  void merge_words(std::span<const std::uint64_t> words, const Layout& layout);
};

struct NewBits {
  const BlockFormat& format;
  StripId strip{};
  std::uint16_t pattern = 0;
  const Block& bits;
  std::size_t count = 0;
  std::span<const Pull> pulls;  // those of the predecessors that are not empty
  std::size_t predecessors = 0;
  unsigned copies = 1;  // as in Layout
};

// Calls visit(pattern, bits, count) for each block from `first` to `end` that has gained bits.
template <class Visit>
void for_new_bits(StripView now, StripView before, std::size_t first, std::size_t end,
                  Visit visit) {
  Block bits{};
  for (std::size_t pattern = first; pattern < std::min(end, now.format->patterns); ++pattern) {
    if (now.places[pattern] == kEmptyPlace || before.places[pattern] == kFullPlace) continue;
    const std::size_t count =
        subtract(now.format->block, now.bits(pattern), before.bits(pattern), bits.data());
    if (count > 0) visit(pattern, bits, count);
  }
}

struct LayerObserver {
  std::size_t antipodes = 0;
  std::size_t samples = 0;
  std::uint64_t seed = 0;
  bool checksum = false;
  bool arcs = false;
  Spool* spool = nullptr;  // gets what each strip gains, packed

  // Whether it looks at every level's new bits. If not, all that it wants is the antipodes of a
  // search that fills its layout, and a level need keep only a few strips for that.
  bool watches = true;
  double sample_chance = 1;  // as in EngineSettings

  LayerCounts no_counts(const Layout& layout) const;
  bool needs_every_strip() const { return samples > 0 || checksum || arcs || spool != nullptr; }
  // Whether `see` could learn anything from the strip.
  bool covers(StripId strip, const LayerCounts& counts) const;
  void see(const NewBits& gained, Depth depth, LayerCounts& counts) const;
};

}  // namespace antipode::dense
