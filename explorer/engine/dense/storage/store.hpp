// Keeps a rank's strips, each in the quickest tier that has room for it: a device, the pool in
// memory, the same pool packed, or the disk.
//
// A strip has two versions at most, from the last two sets that it is part of. A version is never
// edited and never moves, so any thread may read it, and so may the other ranks of the node if it
// is in memory. It stays until it is dropped, and its number of states stays even then.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/dense/storage/device_pool.hpp"
#include "engine/dense/storage/partition.hpp"
#include "engine/dense/storage/pool.hpp"
#include "engine/dense/storage/spill_files.hpp"

namespace antipode::dense {

// The ranks whose pools this rank reads directly: itself, then its "siblings" on the same node.
using Holders = std::vector<Rank>;
Holders holders_for(const Cluster& cluster);

// A strip, as it is in the set of states within a depth.
struct Version {
  Slot slot{};
  Depth set{};
};

enum class Tier : std::uint8_t {
  kNone,  // the strip is empty or full, and needs no room
  kDevice,
  kMemory,
  kPacked,
  kDisk,
  kDropped,
};

struct Holding {
  std::uint32_t states = 0;
  Tier tier = Tier::kNone;
  std::uint8_t blocks = 0;  // in kMemory
  std::uint8_t runs = 0;    // of the pool
};

Error missing_strip(Depth set);  // that a level needs

class Store {
 public:
  // Packing begins when only this share of the pool is free. The rest takes the packed strips.
  static constexpr double kSpareShare = 0.1;
  static std::size_t bytes_for_slot(const StripFormat& format);

  // Without a `scratch` directory there is no disk. `device` may be null.
  Store(const LocalStrips& local, const StripFormat& format, Holders holders,
        std::size_t pool_bytes, const Path& scratch, DevicePool* device, int threads);

  const LocalStrips& local_strips() const { return local_; }
  const StripFormat& format() const { return format_; }
  // Collective. Afterwards each rank can read its siblings' pools.
  void meet_siblings(const Cluster& cluster);
  std::size_t holder(Rank sibling) const {
    return std::lower_bound(holders_.begin() + 1, holders_.end(), sibling) - holders_.begin();
  }
  // Keeps the pages of theirs that this rank has read out of its own peak of memory.
  void discount_siblings() const;

  // The set in which a strip last was before this one. Before a strip's first set, it is empty.
  Depth before(Depth set) const { return Depth{raw(set) - colours_}; }
  // Where a device has the version. Slots past the rank's own stand for other ranks' strips.
  DeviceCell cell(Version version) const {
    return DeviceCell{2 * raw(version.slot) + side(version.set)};
  }

  Holding holding(Version version, std::size_t holder = 0) const {
    return held_[holder].holdings()[number(version)];
  }
  // Nothing unless it can be read where it lies.
  std::optional<StripView> in_place(Version version, std::size_t holder = 0) const;
  // From any tier, by way of `room` if need be.
  StripView read(Version version, Strip room) const;
  void read_ahead(Version version) const;
  std::string_view read_packed(Version version) const;  // lasts until this thread's next call

  // Where the thread is to make its next strip. Keeping a strip from there may cost no copy.
  Strip room(int thread);
  // Keeps it on the host. Throws if no tier has room, and has_overflowed() is then true.
  void keep(Version version, StripView strip, int thread);
  // The same in memory alone. Returns whether there was room.
  bool keep_in_memory(Version version, StripView strip, int thread);
  // The same for a partly filled strip, in whichever form is the smaller.
  void keep_packed(Version version, StripView strip, int thread);
  void keep_on_device(Version version, std::uint32_t states) {
    own(version) = {states, Tier::kDevice};
  }
  void keep_count(Version version, std::uint32_t states);  // as if it had been kept and dropped
  void drop(Version version, int thread);
  void drop(Depth set, SlotRange slots);

  std::size_t bytes_in_pool() const { return pool_.taken_bytes(); }
  bool has_overflowed() const { return overflowed_; }
  Costs take_io() { return files_ ? files_->take_costs() : Costs{}; }

 private:
  // One rank's part. Each version has a Holding, and an index if it is in the pool.
  struct Held {
    Pages table;
    Pages indexes;
    const Word64* pool = nullptr;
    Pages borrowed_pool;

    Holding* holdings() const { return table.as<Holding>(); }
  };

  struct alignas(kLineBytes) ThreadRoom {
    std::array<Run, kMostRuns> runs{};
    std::size_t used = kMostRuns;  // leading runs that a kept strip has taken
    std::array<BlockPlace, kMaxPatterns> places{};
  };

  std::uint32_t side(Depth set) const { return (raw(set) + colours_) >> (colours_ - 1) & 1; }
  std::size_t number(Version version) const { return raw(cell(version)); }
  Holding& own(Version version) { return held_[0].holdings()[number(version)]; }
  Run* index(Version version, std::size_t holder = 0) const {
    return held_[holder].indexes.as<Run>() + number(version) * format_.index_words();
  }
  Spilled& spilled(Version version) const { return packed_.as<Spilled>()[number(version)]; }
  char* run_at(Run run) const { return pool_.pages().as<char>() + run * format_.run_bytes(); }

  std::optional<Strip> room_in_pool(int thread);
  void keep_from_room(Version version, StripView strip, int thread);
  bool free_on_host(Version version, int thread);

  const LocalStrips& local_;
  const StripFormat& format_;
  Holders holders_;
  std::uint32_t colours_;
  DevicePool* device_;
  Pool pool_;
  mutable std::optional<SpillFiles> files_;
  std::vector<Held> held_;  // by holder
  Pages packed_;            // a Spilled for each version; in the pool, only its length counts
  std::vector<ThreadRoom> pool_rooms_;
  StripRooms other_rooms_;
  std::atomic<bool> overflowed_ = false;
  bool has_met_ = false;
};

}  // namespace antipode::dense
