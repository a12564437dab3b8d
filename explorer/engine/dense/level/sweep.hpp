// Visits a rank's strips in batches, each once its neighbours are at hand, wherever those are.
//
// Method: a neighbour in a pool of this node is read where it lies, and one from another node where
// it has arrived. The rank's own that are packed or on a disk are unpacked into a halo of bounded
// size, each once for a batch. All threads send and receive between their own strips.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/stopwatch.hpp"
#include "engine/dense/level/deliveries.hpp"
#include "engine/dense/level/ghosts.hpp"
#include "engine/dense/level/kernel.hpp"

namespace antipode::dense {

struct Neighbour {
  StripView strip;
  const BlockLink* blocks = nullptr;  // by pattern
  std::uint32_t move = 0;

  Pull pull(std::size_t pattern) const {
    return {strip.bits(blocks[pattern].pattern), blocks[pattern], move};
  }
};

// In strips. Each must be at least the most links that one strip has, if it is needed at all.
struct HaloSize {
  std::size_t unpacked = 0;
  std::size_t on_device = 0;  // the copies that a device has room for; 0 if there is none
};

// What all of a rank's sweeps use in turn.
struct Halo {
  Halo(const StripFormat& format, HaloSize halo_size)
      : size(halo_size), rooms(format, size.unpacked), strips(size.unpacked) {}

  HaloSize size;
  StripRooms rooms;
  std::vector<StripView> strips;  // what the rooms hold
};

// What passes between this rank and the others along one set of Links.
struct Border {
  Border(const Store& store, const Links& links, std::size_t rooms, Pusher& shared_pusher)
      : pusher(shared_pusher), ghosts(store, links, rooms), deliveries(store, pusher) {}

  Pusher& pusher;
  Ghosts ghosts;
  Deliveries deliveries;
  std::optional<Depth> early_set;  // of which the last sweep has pushed strips
};

struct SweepTask {
  const Links& links;
  Border* border = nullptr;  // one rank alone has none
  Depth set{};               // that the neighbours are taken from
  SlotRange slots;
  bool on_device = false;           // whether a device is to read the neighbours
  bool pushes_early = false;        // whether the next sweep is to read what this one makes
  std::function<bool(Slot)> wants;  // whether the strip needs its neighbours
  // Called on any thread for one of this rank's strips, whenever a reader is done with it.
  std::function<void(Slot, int thread)> on_read = [](Slot, int) {};
  const LevelHooks& hooks;
};

class Sweep {
 public:
  Sweep(Store& store, Halo& halo, const Cluster& cluster, int threads, SweepTask task);

  // Collective. Calls `visit` for each batch, and then `meanwhile` if there are other ranks to wait
  // for. Returns whether every rank got to the end. It adds this rank's traffic, and the time that
  // took, to `costs`.
  bool run(const std::function<void(SlotRange)>& visit, const std::function<void()>& meanwhile,
           Costs& costs);

  // These are for `visit`, and are about its batch.
  const SweepTask& task() const { return task_; }
  // The neighbours that are not empty and that the device lacks.
  std::span<const Slot> off_device() const { return batch_.off_device; }
  StripView strip(Slot neighbour) const;  // unless it is on the device
  void find_neighbours(Slot slot, std::vector<Neighbour>& neighbours) const;
  // Says that the strip in `reader` will not read its neighbours again.
  void done_reading(Slot reader, int thread);
  // Hands a strip of the next set to the ranks that read it. `at_hand` may be null.
  bool is_wanted_early(Slot slot) const;
  void offer(Slot slot, const StripView* at_hand);

  // Shares the strips among the threads, and leaves off if the sweep is stopped.
  void for_each(SlotRange slots, const std::function<void(Slot, int thread)>& work);
  // A visitor that does without for_each must call this several times a second. It reports progress
  // up to `slot`, attends to other ranks, and returns whether the sweep goes on.
  bool goes_on(std::uint32_t slot);

  // These are for `meanwhile`. The first shares the strips among the threads, until the last rank
  // gets to its end or `work` has no room.
  enum class Ahead : std::uint8_t { kNoWork, kWorked, kNoRoom };
  void work_ahead(SlotRange slots, const std::function<Ahead(Slot, int thread)>& work);
  // Those in the next set. Returns whether all can be read already.
  bool find_next_neighbours(Slot slot, std::vector<Neighbour>& neighbours) const;

 private:
  struct Batch {
    SlotRange slots;
    std::unordered_map<Slot, std::size_t> places;  // in the halo, of all that is unpacked or copied
    std::vector<Slot> to_unpack;
    std::vector<Slot> off_device;
  };
  // What it takes to have a neighbour at hand.
  enum class Need : std::uint8_t { kNothing, kCopyToDevice, kUnpack };

  std::optional<StripView> in_place(Slot slot, Depth set) const;
  Need need_of(Slot slot) const;
  bool is_all_at_hand() const;
  std::uint32_t batch_end(std::uint32_t first) const;
  Batch plan(std::uint32_t first);
  bool has_room(const Batch& batch, std::span<const StripLink> links) const;
  void fill_halo();
  bool visit_all(const std::function<void(SlotRange)>& visit);

  void join_round();
  void take(Rank from, std::string_view message);
  bool leave_round(bool succeeded, std::exception_ptr& failure, Costs& costs);
  void exchange(int thread);
  void wait_until(const std::function<bool()>& done);
  void heed_stop_while_idle();
  void in_parallel(std::size_t items, const std::function<void(std::size_t, int)>& work);

  Store& store_;
  Halo& halo_;
  const Cluster& cluster_;
  int threads_;
  SweepTask task_;
  Border* border_;
  std::size_t unit_;  // Layout::strips_per_unit
  bool is_all_at_hand_;
  Batch batch_;
  Stopwatch since_heeded_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace antipode::dense
