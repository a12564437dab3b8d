// One rank's share of the states within the current depth, and the level that finds the next.
//
// Method: a level makes a new set from the last one, and never edits a block. The states within
// depth d + 1 are those within d and their neighbours. If the graph has two colours, a set holds
// only one of them: the new set is then just the neighbours of the last, and any starts.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/dense/level/expander.hpp"

namespace antipode::dense {

// How a rank spends its memory, and its device's.
struct MemoryPlan {
  std::size_t pool_bytes = 0;
  HaloSize halo;
  Path scratch;              // if the pool may overflow to the disk
  Device* device = nullptr;  // if the levels run there
  std::uint64_t device_bytes = 0;
  // The strips that the device needs room for. Two sets are the most that can be needed.
  std::optional<std::size_t> most_kept_on_device;
  bool may_overflow = false;  // the pool
  Window window;
  std::size_t outgoing_bytes = 0;  // of messages on their way
  std::size_t ahead_bytes = 0;     // up to which work ahead of other ranks may fill the pool
};

// Some blocks of one strip, from a pattern on: few enough for Engine::read_portion.
struct Portion {
  Slot slot{};
  std::uint32_t first_pattern = 0;
};

class VisitedSet {
 public:
  // With `keeps_layer`, the newest layer can be read between levels. That needs one colour.
  VisitedSet(Partition partition, const Cluster& cluster, int threads, const MemoryPlan& memory,
             LayerObserver observer, bool keeps_layer);

  const Store& store() const { return store_; }
  const LayerObserver& observer() const { return new_set_.observer(); }
  Depth depth() const { return depth_; }                // of the last finished set
  Depth new_depth() const { return new_set_.depth(); }  // one more, while a level is under way
  Depth last_set_of(std::size_t colour) const;          // the last finished one with that colour
  // On this rank. `with_new` adds those that the level under way has found.
  std::uint64_t states(bool with_new) const;
  Costs take_disk_costs() { return store_.take_io(); }

  // A level. seed() or expand() makes the new set, and finish_level() makes it the last.

  void seed() { new_set_.seed(); }
  // Collective. Begins a level, or goes on with the one under way, and returns whether every rank
  // got to its end. If not, or if it throws, the strips that are done stand. Unless it `is_last`,
  // it prepares for the next.
  bool expand(const LevelHooks& hooks, Costs& costs, bool is_last = false);
  bool is_done(Slot slot) const { return new_set_.is_done(slot); }
  LayerCounts& found() { return new_set_.found(); }
  void pick_antipodes() { new_set_.pick_antipodes(); }
  void finish_level();

  // The layer that a level has found. These need `keeps_layer`.

  // Collective. Compares its states with their visited neighbours. Nothing if a rank was stopped.
  std::optional<Overlap> overlap_with_layer(Direction direction, const LevelHooks& hooks,
                                            Costs& costs);
  std::vector<Portion> portions() const;
  void read_portion(Portion portion, StateBatch& batch) const;

  // Loading a checkpoint into an empty set, in this order. A version may be of the new set.

  void resume_at(Depth depth);
  void restore_count(Version version, std::uint32_t states);
  void finish_counts();
  bool needs_bits(Version version) const;
  void restore_bits(Version version, StripView strip, int thread);  // for any thread

 private:
  const Layout& layout() const { return partition_.layout(); }
  std::size_t blocks_in_a_portion() const {
    return Engine::kMaxPortionStates / format_.block.states;
  }
  bool has_gained(Slot slot) const;
  std::unique_ptr<DevicePool> make_device_pool(const MemoryPlan& memory) const;

  const Cluster& cluster_;
  int threads_;
  bool may_overflow_;
  std::size_t ahead_bytes_;
  Partition partition_;
  LocalStrips local_;
  StripFormat format_;
  Links predecessors_;
  std::optional<Links> successors_;  // for counting the arcs of a directed graph
  std::unique_ptr<DevicePool> device_pool_;
  Store store_;
  Halo halo_;
  std::unique_ptr<Pusher> pusher_;  // these three if there are other ranks
  std::unique_ptr<Border> of_predecessors_;
  std::unique_ptr<Border> of_successors_;
  NewSet new_set_;
  std::unique_ptr<Expander> expander_;
  Depth depth_{};
};

}  // namespace antipode::dense
