// The strips of this rank that others read, and the messages that take them there.
//
// Method: a strip goes as soon as it is made, while it is still in the cache, if its reader has
// room for it that early and the way is free. Otherwise it is "due" once its reader's position
// opens it. A rank of the same node is only told where the strip lies, if that is in the pool.
//
// The owner keeps a strip until its readers are past it, so a checkpoint needs no ghosts.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <queue>
#include <string>
#include <vector>

#include "engine/dense/level/messages.hpp"
#include "engine/dense/storage/store.hpp"
#include "mpi/pusher.hpp"

namespace antipode::dense {

class Deliveries {
 public:
  // Parcels wait for others to the same rank until they are so many bytes, unless they are due.
  static constexpr std::size_t kWorthSending = std::size_t{32} << 10;
  static constexpr std::size_t kBytesEach = 48;
  static std::size_t message_bytes(const StripFormat& format);

  Deliveries(const Store& store, Pusher& pusher) : store_(store), pusher_(pusher) {}

  // Once, before all else. `orders` are by reader. This rank also tells its position to those that
  // it has `ordered` from.
  void take_orders(const std::vector<std::string>& orders, const std::vector<Rank>& ordered);
  bool has_orders() const { return !firsts_.empty(); }

  std::uint32_t readers(Slot slot) const { return firsts_[raw(slot) + 1] - firsts_[raw(slot)]; }

  // Begins a sweep that reads a set. `on_read` is called when a reader is done with a strip.
  void begin(Depth set, bool keeps_early, std::function<void(Slot)> on_read);
  void reach(SweepPosition own) { position_ = own; }
  double take_seconds() { return seconds_.exchange(0); }  // of all threads, since the last call

  // The rest is for any thread.
  bool is_wanted_early(Slot slot) const;
  // Sends a strip of the next set to those that have room. `at_hand` spares reading it.
  void offer(Slot slot, const StripView* at_hand);
  void hear(Rank from, SweepPosition position);
  bool can_send_due() const { return due_count_ > 0 && pusher_.has_room(); }
  bool send_due();       // a message's worth; returns whether there was any
  void tell(Rank rank);  // this rank's position, at once
  void flush(bool only_if_due);

 private:
  struct Peer;
  struct Delivery {
    Peer* peer = nullptr;
    Slot slot{};
    std::uint32_t ghost = 0;
    std::uint32_t turn = 0;
    SweepPosition opens = 0;
    SweepPosition closes = 0;
    bool is_early = false;
    bool went_early = false;
  };
  struct Peer {
    Rank rank{};
    bool is_sibling = false;
    // By the colour of the strips.
    std::array<std::vector<Delivery>, 2> by_opening;
    std::array<std::vector<std::uint32_t>, 2> by_closing;  // indices into those

    std::mutex mutex;
    std::size_t opened = 0;
    std::size_t closed = 0;
    std::string parcels;  // that wait for more
    bool has_due = false;
  };
  struct NeededLater {
    bool operator()(const Delivery* a, const Delivery* b) const { return a->turn > b->turn; }
  };

  void hear(Peer& peer, SweepPosition position);
  Parcel parcel_for(const Delivery& delivery, Depth set) const;
  void send(Peer& peer, Parcel parcel, std::string_view packed, bool is_due);
  void flush(Peer& peer, std::unique_lock<std::mutex> lock, std::string_view packed = {});

  const Store& store_;
  Pusher& pusher_;
  std::map<Rank, Peer> peers_;
  std::vector<std::uint32_t> firsts_;  // by slot, into the next
  std::vector<Delivery*> by_slot_;

  Depth set_{};
  std::function<void(Slot)> on_read_;
  std::atomic<SweepPosition> position_ = 0;
  std::atomic<double> seconds_ = 0;
  std::atomic<bool> any_due_waits_ = false;  // in a peer's parcels

  std::mutex mutex_;
  std::priority_queue<const Delivery*, std::vector<const Delivery*>, NeededLater> due_;
  std::atomic<std::size_t> due_count_ = 0;
};

}  // namespace antipode::dense
