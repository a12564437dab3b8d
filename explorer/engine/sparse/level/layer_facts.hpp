// What a search reports of a layer besides its size: checksum, antipodes, samples, degrees and dead
// ends. The functions that take a WorkerPool are collective.
//
// Method: a state's fingerprint mixes its head with its control value. The checksum is the sum of
// the fingerprints. The antipodes are the states with the smallest fingerprints, and the samples
// those with the smallest once the seed is mixed in. Orbits are unfolded first, so none depends on
// the symmetries, the ranks or the order.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "engine/sparse/level/expansion.hpp"
#include "engine/top_k.hpp"

namespace antipode::sparse {

// An item for TopK.
struct Pick {
  Word64 priority = 0;
  Control control{};
  std::vector<Word64> record;

  auto operator<=>(const Pick&) const = default;
  void write(std::vector<Word64>& words) const;
  static Pick read(std::span<const Word64>& words);
};

std::vector<State> states_of(const Space& space, std::span<const Pick> picks);

// A TopK that threads share.
class SharedPicks {
 public:
  explicit SharedPicks(std::size_t k) : picks(k), bound_(k > 0 ? kLastHead : 0) {}

  Word64 bound() const { return bound_.load(std::memory_order_relaxed); }
  void add(Pick pick);

  TopK<Pick> picks;

 private:
  std::mutex mutex_;
  std::atomic<Word64> bound_;
};

// Until it has found the goal a search keeps all its layers, to find the way there.
inline bool seeks_goal(const Space& space, const EngineSettings& settings) {
  return space.traits().has_goal && !settings.goal_found;
}

// What this rank has seen of one layer.
class LayerDigest {
 public:
  LayerDigest(const Space& space, const EngineSettings& settings)
      : antipodes(settings.antipodes),
        samples(settings.samples),
        goal(seeks_goal(space, settings) ? 1 : 0),
        space_(space),
        seed_(settings.seed),
        by_control_(space.controls()) {}

  // Counts the states that stored records stand for, and offers them as antipodes, samples and
  // goals. Threads may call it at once, and again with the same records.
  void observe(Control control, Records records, StateCounts& counts);
  void add(const StateCounts& counts);  // once for each record
  std::uint64_t own_states() const;
  Layer total(const Cluster& cluster) const;  // collective

  SharedPicks antipodes;
  SharedPicks samples;
  SharedPicks goal;

 private:
  template <class Priority>
  Word64 offer(Control control, Records records, Priority priority_of, SharedPicks& picks) const;

  const Space& space_;
  std::uint64_t seed_;
  std::vector<std::uint64_t> by_control_;
  std::uint64_t checksum_ = 0;
};

// The winners with their arrivals from the layer before, on the root only.
std::vector<Sample> make_samples(WorkerPool& pool, const Space& space, TopK<Pick>& picks,
                                 const StoredLayer& layer_before);

// As Arcs::degree_counts. `sizes` are the layer's, by control value, over all ranks. Returns kDone
// or kStopped.
Status count_degrees(WorkerPool& pool, const Space& space, const StoredLayer& layer,
                     const std::vector<std::uint64_t>& sizes, const LevelHooks& hooks,
                     std::vector<std::uint64_t>& counts);

// Counts those of the `size` states of `layer` that have a move into `next`, by expanding `next`
// backwards. Returns kDone, kFull or kStopped.
Status count_parents(WorkerPool& pool, const Space& space, const StoredLayer& layer,
                     std::uint64_t size, const StoredLayer& next,
                     const std::vector<std::uint64_t>& next_sizes, const LevelHooks& hooks,
                     std::uint64_t& parents);

}  // namespace antipode::sparse
