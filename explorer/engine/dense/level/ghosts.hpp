// The strips of other ranks that this one reads, as they arrive.
//
// Method: each sweep gets each of its ghosts once. A ghost that is sent is unpacked into a room,
// which it keeps until its last reader is done. If the rooms are too few for a whole sweep, a ghost
// "opens" when the one a window before it has left. Rooms that a sweep cannot need are for the
// ghosts of the next, which then come as soon as they are made.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/dense/level/links.hpp"
#include "engine/dense/level/messages.hpp"

namespace antipode::dense {

class Ghosts {
 public:
  static constexpr std::size_t kBytesEach = 2 * 12 + 12;

  Ghosts(const Store& store, const Links& links, std::size_t rooms);

  std::vector<std::string> orders() const;  // by owner

  // Begins a sweep over the readers of a set. It may have the ghosts that came in the sweep before.
  void begin(Depth set, SlotRange readers, bool keeps_early);
  // Where a batch that begins at this slot must end, so that its ghosts have room.
  std::uint32_t batch_end(std::uint32_t first) const;
  bool all_here_before(std::uint32_t end);  // those of the readers before that slot
  // Lets go of the ghosts whose readers are all before the position. Calls `tell` for each owner
  // that now has more to send, or enough to drop.
  void pass(SweepPosition position, const std::function<void(Rank)>& tell);

  // For any thread. `set` is this sweep's or the next one's.
  void take(Rank from, const Parcel& parcel, std::string_view packed);
  std::optional<StripView> find(Slot slot, Depth set) const;  // nothing if it is not here

 private:
  struct Arrived {
    std::uint32_t states = 0;
    std::uint32_t where = 0;  // its room, or its slot if it is lent
    std::uint8_t blocks = 0;
    std::uint8_t form = 0;
    std::atomic<bool> is_here = false;
  };
  // The ghosts that the strips of one colour read, by their numbers.
  struct OfColour {
    std::uint32_t first = 0;
    std::vector<std::uint32_t> by_closing;
    std::vector<std::uint32_t> sent;   // those that may take a room, in turn
    std::vector<SweepPosition> opens;  // by the same
  };

  std::size_t index_of(std::size_t ghost, Depth set) const {
    return 2 * ghost + (side_ ^ (set == set_ ? 0 : 1));
  }
  void let_go(Arrived& arrived);

  const Store& store_;
  const Links& links_;
  std::span<const Ghost> ghosts_;
  std::size_t window_;
  std::array<OfColour, 2> by_colour_;
  std::vector<Arrived> arrived_;  // two for each ghost, which sweeps use by turns
  StripRooms rooms_;
  std::mutex mutex_;
  std::vector<std::uint32_t> free_rooms_;  // the last is taken first

  // Of the sweep under way.
  Depth set_{};
  const OfColour* own_ = by_colour_.data();
  unsigned side_ = 0;
  std::size_t here_ = 0;  // all so many first ghosts have come
  std::size_t closed_ = 0;
  std::size_t opened_ = 0;
  std::vector<std::size_t> untold_;  // by owner: the strips that it could drop
};

}  // namespace antipode::dense
