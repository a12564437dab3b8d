// The set that a level makes, as far as it has come, and what it still needs of the sets before.
//
// Method: a strip of the last set is dropped as soon as its last reader is done, so the two sets
// together take little more room than one. A strip's new states are its count less that of its
// version before, which with two colours is two levels old. The bits of that version stay only for
// an observer.
//
// The antipodes are the new bits of the last level, and any level may turn out to be the last. But
// if the search fills its layout, the last level fills every strip that was not yet full. So the
// first antipodes are in the first such strips, and only those need stay.
//
// A rank that waits for others may make strips of the set after this one, "ahead". They are only
// kept: nothing is counted or dropped for them until their own level begins. So a checkpoint can
// leave them out.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "engine/dense/level/observer.hpp"
#include "engine/dense/level/sweep.hpp"

namespace antipode::dense {

class NewSet {
 public:
  static constexpr std::size_t kBytesForSlot = 9;

  // With `keeps_last`, all of the last set stays until the level after this one begins.
  NewSet(Store& store, LayerObserver observer, bool keeps_last, int threads);

  const LayerObserver& observer() const { return observer_; }
  Depth depth() const { return depth_; }
  SlotRange slots() const { return store_.local_strips().slots_at(depth_); }
  Version before(Slot slot) const { return {slot, store_.before(depth_)}; }

  // Begins to make the set for this depth, of which nothing is done.
  void begin(Depth depth);
  // Chooses the strips of a set that outlast their readers, so that new bits can be told from old.
  void choose_staying(Depth set);
  bool stays(Version version) const { return raw(version.slot) < staying(version.set).end; }
  // Drops what the finished set no longer needs.
  void end();

  bool is_done(Slot slot) const { return stages_[raw(slot)] == Stage::kDone; }
  std::size_t strips_done() const;
  bool was_full(Slot slot) const {
    return store_.holding(before(slot)).states == store_.format().states;
  }
  // Whether the strip has starts that the OR of its neighbours may lack.
  bool lacks_starts(Slot slot) const { return !starts_.empty() && starts_.contains(slot); }

  // Any thread may call these. `strip` is the OR of its neighbours, which `sweep` has at hand.
  void add(Slot slot, StripView strip, const Sweep* sweep, int thread);
  void add_on_device(Slot slot, std::uint32_t states);
  void mark_done(Slot slot) { stages_[raw(slot)] = Stage::kDone; }  // by an earlier run
  // One of the strip's `readers` is done with its version in the last set.
  void on_read(Slot slot, std::uint32_t readers, int thread);
  // For a finished set with two colours, and an observer that does not watch. Returns whether there
  // was room.
  bool add_ahead(Slot slot, StripView strip, int thread);

  void seed();  // makes the set for depth 0
  // For an observer that does not watch, once the set has every state.
  void pick_antipodes();
  LayerCounts& found();  // in the strips that are done

 private:
  enum class Stage : std::uint8_t { kToDo, kDone, kAhead };

  struct alignas(kLineBytes) ThreadWork {
    LayerCounts counts;
    std::vector<Neighbour> neighbours;
    std::vector<Pull> pulls;
  };

  SlotRange staying(Depth set) const { return staying_[raw(set) % staying_.size()]; }
  StripView with_starts(Slot slot, StripView strip, int thread) const;
  void observe(Slot slot, StripView strip, const Sweep* sweep, int thread);
  void count(Slot slot, std::uint32_t states, int thread);

  Store& store_;
  const Layout& layout_;
  LayerObserver observer_;
  bool keeps_last_;
  Depth depth_{};
  LayerCounts found_;
  std::map<Slot, std::vector<Location>> starts_;
  std::vector<ThreadWork> threads_;
  std::array<SlotRange, 4> staying_;  // by depth, in turn: the first strips of a set, or all
  StripRooms rooms_;                  // three for each thread

  // By slot.
  std::vector<std::uint32_t> bins_;
  std::vector<Stage> stages_;
  std::vector<std::uint32_t> readers_done_;
};

}  // namespace antipode::dense
