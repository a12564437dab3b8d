#include "engine/dense/level/deliveries.hpp"

#include <algorithm>
#include <numeric>

#include "base/stopwatch.hpp"
#include "engine/dense/storage/packing.hpp"
#include "mpi/seal.hpp"

namespace antipode::dense {

std::size_t Deliveries::message_bytes(const StripFormat& format) {
  return sizeof(SweepPosition) + kWorthSending + sizeof(Parcel) + most_packed_bytes(format);
}

void Deliveries::take_orders(const std::vector<std::string>& orders,
                             const std::vector<Rank>& ordered) {
  const LocalStrips& local = store_.local_strips();
  firsts_.resize(local.slots() + 1);
  for (const Rank owner : ordered) peers_[owner];
  for (int reader = 0; reader < std::ssize(orders); ++reader) {
    for (std::string_view rest = orders[reader]; !rest.empty();) {
      const auto order = take_value<GhostOrder>(rest);
      const Slot slot = local.find(order.strip).value();
      Peer& peer = peers_[Rank{reader}];
      peer.by_opening[raw(slot) < local.slots_at(Depth{0}).end ? 0 : 1].push_back(
          {&peer, slot, order.ghost, order.turn, order.opens, order.closes, order.is_early != 0});
      ++firsts_[raw(slot)];
    }
  }
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  by_slot_.resize(firsts_.back());
  const Nodes& nodes = local.partition().nodes();
  for (auto& [rank, peer] : peers_) {
    peer.rank = rank;
    peer.is_sibling = nodes[raw(rank)] == nodes[raw(local.rank())];
    for (std::size_t colour = 0; colour < 2; ++colour) {
      std::vector<Delivery>& all = peer.by_opening[colour];
      all.shrink_to_fit();
      for (Delivery& delivery : all) by_slot_[--firsts_[raw(delivery.slot)]] = &delivery;
      std::vector<std::uint32_t>& closing = peer.by_closing[colour];
      closing.resize(all.size());
      std::iota(closing.begin(), closing.end(), 0);
      std::ranges::sort(closing, {}, [&](std::uint32_t i) { return all[i].closes; });
    }
  }
}

void Deliveries::begin(Depth set, bool keeps_early, std::function<void(Slot)> on_read) {
  for (std::size_t i = 0; i < by_slot_.size() && !keeps_early; ++i) by_slot_[i]->went_early = false;
  set_ = set;
  on_read_ = std::move(on_read);
  position_ = 0;
  due_ = {};
  due_count_ = 0;
  for (auto& [rank, peer] : peers_) {
    peer.opened = peer.closed = 0;
    peer.parcels.clear();
    peer.has_due = false;
    hear(peer, 0);
  }
}

void Deliveries::hear(Rank from, SweepPosition position) { hear(peers_.at(from), position); }

void Deliveries::hear(Peer& peer, SweepPosition position) {
  const std::size_t colour = store_.local_strips().layout().colour_at(set_);
  std::vector<Delivery>& all = peer.by_opening[colour];
  const std::vector<std::uint32_t>& closing = peer.by_closing[colour];
  std::unique_lock lock(peer.mutex);
  const std::size_t first_opened = peer.opened;
  const std::size_t first_closed = peer.closed;
  while (peer.opened < all.size() && all[peer.opened].opens <= position) ++peer.opened;
  while (peer.closed < all.size() && all[closing[peer.closed]].closes <= position) ++peer.closed;
  const std::span opened(all.data() + first_opened, peer.opened - first_opened);
  const std::span closed(closing.data() + first_closed, peer.closed - first_closed);
  lock.unlock();

  for (const std::uint32_t i : closed) on_read_(all[i].slot);
  if (opened.empty()) return;
  const std::lock_guard due_lock(mutex_);
  for (Delivery& delivery : opened) {
    if (!std::exchange(delivery.went_early, false)) due_.push(&delivery);
  }
  due_count_ = due_.size();
}

Parcel Deliveries::parcel_for(const Delivery& delivery, Depth set) const {
  const Holding held = store_.holding({delivery.slot, set});
  const Parcel::Form form = !store_.format().is_partial(held.states) ? Parcel::Form::kCount
                            : held.tier == Tier::kDropped            ? Parcel::Form::kGone
                            : held.tier == Tier::kMemory && delivery.peer->is_sibling
                                ? Parcel::Form::kLent
                                : Parcel::Form::kPacked;
  return {delivery.ghost, set, held.states, form, raw(delivery.slot)};
}

bool Deliveries::is_wanted_early(Slot slot) const {
  return pusher_.has_room() &&
         std::ranges::any_of(std::span(by_slot_).subspan(firsts_[raw(slot)], readers(slot)),
                             &Delivery::is_early);
}

void Deliveries::offer(Slot slot, const StripView* at_hand) {
  std::optional<Stopwatch> watch;
  std::string_view packed;
  for (Delivery* delivery : std::span(by_slot_).subspan(firsts_[raw(slot)], readers(slot))) {
    if (!delivery->is_early) continue;
    const Parcel parcel = parcel_for(*delivery, next(set_));
    const bool is_packed = parcel.form == Parcel::Form::kPacked;
    if (is_packed && !pusher_.has_room()) continue;
    if (is_packed && !watch) {
      watch.emplace();
      packed = at_hand != nullptr ? pack(*at_hand) : store_.read_packed({slot, parcel.set});
    }
    send(*delivery->peer, parcel, is_packed ? packed : "", false);
    delivery->went_early = true;
  }
  if (watch) seconds_ += watch->seconds();
}

bool Deliveries::send_due() {
  if (!can_send_due()) return false;
  const Stopwatch watch;
  for (std::size_t bytes = 0; bytes < kWorthSending;) {
    std::unique_lock lock(mutex_);
    if (due_.empty()) break;
    const Delivery& delivery = *due_.top();
    due_.pop();
    due_count_ = due_.size();
    lock.unlock();
    const Parcel parcel = parcel_for(delivery, set_);
    const std::string_view packed =
        parcel.form == Parcel::Form::kPacked ? store_.read_packed({delivery.slot, set_}) : "";
    send(*delivery.peer, parcel, packed, true);
    bytes += sizeof parcel + packed.size();
  }
  seconds_ += watch.seconds();
  return true;
}

void Deliveries::send(Peer& peer, Parcel parcel, std::string_view packed, bool is_due) {
  if (parcel.form == Parcel::Form::kPacked) parcel.number = packed.size();
  std::unique_lock lock(peer.mutex);
  append_value(peer.parcels, parcel);
  if (peer.parcels.size() + packed.size() >= kWorthSending)
    return flush(peer, std::move(lock), packed);
  peer.parcels += packed;
  if (is_due) any_due_waits_ = peer.has_due = true;
}

// The last parcel's strip is copied outside the lock.
void Deliveries::flush(Peer& peer, std::unique_lock<std::mutex> lock, std::string_view packed) {
  const std::size_t bytes = peer.parcels.size() + packed.size();
  Pusher::Message message = bytes >= kWorthSending ? pusher_.spare() : Pusher::Message();
  message.reserve(sizeof(SweepPosition) + bytes + kSealBytes);
  append_value(message, position_.load());
  message += peer.parcels;
  peer.parcels.clear();
  peer.has_due = false;
  lock.unlock();
  message += packed;
  pusher_.push(peer.rank, std::move(message));
}

void Deliveries::tell(Rank rank) {
  Peer& peer = peers_.at(rank);
  flush(peer, std::unique_lock(peer.mutex));
}

void Deliveries::flush(bool only_if_due) {
  if (!any_due_waits_.exchange(false) && only_if_due) return;
  for (auto& [rank, peer] : peers_) {
    std::unique_lock lock(peer.mutex);
    if (only_if_due ? peer.has_due : !peer.parcels.empty()) flush(peer, std::move(lock));
  }
}

}  // namespace antipode::dense
