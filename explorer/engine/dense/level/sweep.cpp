#include "engine/dense/level/sweep.hpp"

#include <algorithm>
#include <set>

#include "base/parallel.hpp"

namespace antipode::dense {
namespace {

// Strips next to each other share most neighbours, so a thread takes several at a time. This counts
// strips of 256 KiB. Smaller ones go together in larger numbers.
constexpr std::size_t kStripsInATurn = 32;
// Other ranks learn at the end of a batch what they can drop, so a sweep has at least so many.
constexpr std::size_t kLeastBatches = 32;

std::vector<Rank> owners_of(std::span<const Ghost> ghosts) {
  std::set<Rank> owners;
  for (const Ghost& ghost : ghosts) owners.insert(ghost.owner);
  return {owners.begin(), owners.end()};
}

}  // namespace

Sweep::Sweep(Store& store, Halo& halo, const Cluster& cluster, int threads, SweepTask task)
    : store_(store),
      halo_(halo),
      cluster_(cluster),
      threads_(threads),
      task_(std::move(task)),
      border_(task_.border),
      unit_(store.local_strips().layout().strips_per_unit()),
      is_all_at_hand_(is_all_at_hand()) {}

bool Sweep::run(const std::function<void(SlotRange)>& visit, const std::function<void()>& meanwhile,
                Costs& costs) {
  if (border_ != nullptr) join_round();
  // A rank that fails stays in the round, so that all can report the error once and end in order.
  bool succeeded = false;
  std::exception_ptr failure;
  try {
    const bool finished = visit_all(visit);
    if (finished && border_ != nullptr) {
      border_->deliveries.flush(false);
      border_->pusher.arrive();
      exchange(0);
      meanwhile();
      wait_until([&] { return border_->pusher.all_arrived(); });
    }
    succeeded = finished && !stopped_;
  } catch (...) {
    failure = std::current_exception();
  }
  if (border_ != nullptr) succeeded = leave_round(succeeded, failure, costs);
  if (succeeded) return true;
  cluster_.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
  return false;
}

bool Sweep::visit_all(const std::function<void(SlotRange)>& visit) {
  for (batch_ = plan(task_.slots.first); batch_.slots.size() > 0;) {
    fill_halo();
    if (stopped_) return false;
    Batch following = plan(batch_.slots.end);
    visit(batch_.slots);
    if (stopped_) return false;
    if (border_ != nullptr) {
      border_->deliveries.reach(batch_.slots.end);
      border_->ghosts.pass(batch_.slots.end, [&](Rank owner) {
        if (following.slots.size() > 0) border_->deliveries.tell(owner);
      });
    }
    batch_ = std::move(following);
  }
  return true;
}

std::optional<StripView> Sweep::in_place(Slot slot, Depth set) const {
  return task_.links.is_ghost(slot) ? border_->ghosts.find(slot, set)
                                    : store_.in_place({slot, set});
}

// An empty strip needs no copy: sets only grow, so its cell on the device is still empty too.
Sweep::Need Sweep::need_of(Slot slot) const {
  if (task_.links.is_ghost(slot)) return task_.on_device ? Need::kCopyToDevice : Need::kNothing;
  if (task_.on_device && store_.holding({slot, task_.set}).tier == Tier::kDevice)
    return Need::kNothing;
  const std::optional<StripView> found = store_.in_place({slot, task_.set});
  if (!found) return Need::kUnpack;
  return task_.on_device && found->states > 0 ? Need::kCopyToDevice : Need::kNothing;
}

bool Sweep::is_all_at_hand() const {
  const SlotRange read = store_.local_strips().slots_at(task_.set);
  for (std::uint32_t slot = read.first; slot < read.end; ++slot) {
    if (need_of(Slot{slot}) != Need::kNothing) return false;
  }
  return !task_.on_device || task_.links.ghosts().empty();
}

std::uint32_t Sweep::batch_end(std::uint32_t first) const {
  if (border_ == nullptr) return task_.slots.end;
  const std::size_t most =
      std::max(task_.slots.size() / kLeastBatches, kStripsInATurn * unit_ * threads_);
  return std::min<std::size_t>({task_.slots.end, first + most, border_->ghosts.batch_end(first)});
}

// As many strips as the halo and the ghosts' rooms can serve.
Sweep::Batch Sweep::plan(std::uint32_t first) {
  const std::uint32_t end = batch_end(first);
  if (is_all_at_hand_) return {{first, end}};
  Batch batch{{first, first}};
  for (; batch.slots.end < end; ++batch.slots.end) {
    if (!task_.wants(Slot{batch.slots.end})) continue;
    const std::span<const StripLink> links = task_.links.of(Slot{batch.slots.end});
    if (!has_room(batch, links)) break;
    for (const StripLink& link : links) {
      const Need need = need_of(link.slot);
      if (need == Need::kNothing || !batch.places.emplace(link.slot, batch.to_unpack.size()).second)
        continue;
      if (need == Need::kUnpack) batch.to_unpack.push_back(link.slot);
      if (task_.on_device) batch.off_device.push_back(link.slot);
    }
  }
  std::ranges::sort(batch.to_unpack);  // about the order of the files
  for (const Slot slot : batch.to_unpack) store_.read_ahead({slot, task_.set});
  return batch;
}

bool Sweep::has_room(const Batch& batch, std::span<const StripLink> links) const {
  if (batch.places.empty()) return true;
  HaloSize taken{batch.to_unpack.size(), batch.off_device.size()};
  for (const StripLink& link : links) {
    const Need need = need_of(link.slot);
    if (need == Need::kNothing || batch.places.contains(link.slot)) continue;
    taken.unpacked += need == Need::kUnpack ? 1 : 0;
    taken.on_device += task_.on_device ? 1 : 0;
  }
  return taken.unpacked <= halo_.size.unpacked && taken.on_device <= halo_.size.on_device;
}

void Sweep::fill_halo() {
  if (batch_.to_unpack.size() > halo_.size.unpacked) throw missing_strip(task_.set);
  in_parallel(batch_.to_unpack.size(), [&](std::size_t item, int) {
    const Slot slot = batch_.to_unpack[item];
    const std::size_t place = batch_.places.at(slot);
    halo_.strips[place] = store_.read({slot, task_.set}, halo_.rooms[place]);
  });
  if (border_ != nullptr)
    wait_until([&] { return border_->ghosts.all_here_before(batch_.slots.end); });
  if (!stopped_)
    std::erase_if(batch_.off_device, [&](Slot slot) { return strip(slot).states == 0; });
}

StripView Sweep::strip(Slot neighbour) const {
  if (const std::optional<StripView> found = in_place(neighbour, task_.set)) return *found;
  if (task_.links.is_ghost(neighbour)) throw missing_strip(task_.set);
  return halo_.strips[batch_.places.at(neighbour)];
}

void Sweep::find_neighbours(Slot slot, std::vector<Neighbour>& neighbours) const {
  neighbours.clear();
  for (const StripLink& link : task_.links.of(slot)) {
    neighbours.push_back({strip(link.slot), task_.links.blocks(link), task_.links.move(link)});
  }
}

void Sweep::done_reading(Slot reader, int thread) {
  for (const StripLink& link : task_.links.of(reader)) {
    if (!task_.links.is_ghost(link.slot)) task_.on_read(link.slot, thread);
  }
}

bool Sweep::is_wanted_early(Slot slot) const {
  return border_ != nullptr && task_.pushes_early && border_->deliveries.is_wanted_early(slot);
}

void Sweep::offer(Slot slot, const StripView* at_hand) {
  if (border_ != nullptr && task_.pushes_early) border_->deliveries.offer(slot, at_hand);
}

void Sweep::join_round() {
  if (!border_->deliveries.has_orders()) {
    store_.meet_siblings(cluster_);
    const std::vector<std::string> orders = cluster_.all_to_all(border_->ghosts.orders());
    cluster_.together(
        [&] { border_->deliveries.take_orders(orders, owners_of(task_.links.ghosts())); });
  }
  const bool keeps_early = std::exchange(border_->early_set, std::nullopt) == task_.set;
  border_->ghosts.begin(task_.set, task_.slots, keeps_early);
  border_->deliveries.begin(task_.set, keeps_early,
                            [this](Slot slot) { task_.on_read(slot, kAnyThread); });
  border_->pusher.begin(std::bind_front(&Sweep::take, this));
}

void Sweep::take(Rank from, std::string_view message) {
  border_->deliveries.hear(from, take_value<SweepPosition>(message));
  while (!message.empty()) {
    const auto parcel = take_value<Parcel>(message);
    border_->ghosts.take(
        from, parcel,
        take_bytes(message, parcel.form == Parcel::Form::kPacked ? parcel.number : 0));
  }
}

bool Sweep::leave_round(bool succeeded, std::exception_ptr& failure, Costs& costs) {
  const Pusher::Outcome outcome = border_->pusher.finish(succeeded);
  if (!failure) failure = outcome.failure;
  costs.bytes_sent += outcome.bytes_sent;
  costs.exchange_seconds +=
      outcome.exchange_seconds + border_->deliveries.take_seconds() / threads_;
  costs.wait_seconds += outcome.wait_seconds;
  if (outcome.all_succeeded && task_.pushes_early) border_->early_set = next(task_.set);
  store_.discount_siblings();
  return outcome.all_succeeded;
}

// Takes what has come, and sends what is due.
void Sweep::exchange(int thread) {
  if (border_ == nullptr) return;
  Pusher& pusher = border_->pusher;
  Deliveries& deliveries = border_->deliveries;
  for (bool busy = true; busy && !stopped_;) {
    if (thread == 0) {
      if (!deliveries.can_send_due()) deliveries.flush(true);
      pusher.poll();
    }
    busy = pusher.take_message();
    busy = deliveries.send_due() || busy;
    if (pusher.stopped()) stopped_ = true;
  }
}

void Sweep::wait_until(const std::function<bool()>& done) {
  Pusher& pusher = border_->pusher;
  while (!stopped_ && !done()) {
    if (pusher.has_message() || border_->deliveries.can_send_due()) {
      parallel_for(threads_, threads_, [&](std::size_t, int thread) { exchange(thread); });
    } else {
      border_->deliveries.flush(true);
      pusher.wait();
    }
    if (pusher.stopped()) stopped_ = true;
    heed_stop_while_idle();
  }
}

// This may be the only rank that is asked, and the others may have long to go.
void Sweep::heed_stop_while_idle() {
  constexpr double kSeconds = 0.1;
  if (since_heeded_.seconds() < kSeconds) return;
  since_heeded_ = {};
  if (task_.hooks.stop_requested()) stopped_ = true;
}

void Sweep::in_parallel(std::size_t items, const std::function<void(std::size_t, int)>& work) {
  parallel_for(threads_, items, [&](std::size_t item, int thread) {
    if (stopped_) return;
    work(item, thread);
    if (thread == 0 && task_.hooks.stop_requested()) stopped_ = true;
    exchange(thread);
  });
}

void Sweep::for_each(SlotRange slots, const std::function<void(Slot, int)>& work) {
  // A thread must come back often enough to notice a stop, and to attend to other ranks.
  const std::size_t most_pulls = border_ != nullptr ? 1 << 15 : 1 << 17;
  const std::size_t pulls =
      store_.format().patterns * task_.links.all().size() / store_.local_strips().slots() + 1;
  const std::size_t even = threads_ == 1 ? task_.slots.size() / 16 : slots.size() / 16 / threads_;
  const std::size_t turn =
      std::max<std::size_t>(1, std::min({even, most_pulls / pulls, kStripsInATurn * unit_}));
  in_parallel((slots.size() + turn - 1) / turn, [&](std::size_t item, int thread) {
    const std::uint32_t first = slots.first + item * turn;
    const std::uint32_t end = std::min<std::size_t>(slots.end, first + turn);
    for (std::uint32_t slot = first; slot < end; ++slot) work(Slot{slot}, thread);
    if (thread == 0) task_.hooks.progress(1.0 * (end - task_.slots.first) / task_.slots.size());
  });
}

bool Sweep::goes_on(std::uint32_t slot) {
  task_.hooks.progress(1.0 * (slot - task_.slots.first) / task_.slots.size());
  in_parallel(border_ != nullptr ? threads_ : 1, [](std::size_t, int) {});
  return !stopped_;
}

bool Sweep::find_next_neighbours(Slot slot, std::vector<Neighbour>& neighbours) const {
  neighbours.clear();
  for (const StripLink& link : task_.links.of(slot)) {
    const std::optional<StripView> found = in_place(link.slot, next(task_.set));
    if (!found) return false;
    neighbours.push_back({*found, task_.links.blocks(link), task_.links.move(link)});
  }
  return true;
}

void Sweep::work_ahead(SlotRange slots, const std::function<Ahead(Slot, int)>& work) {
  std::atomic<bool> has_no_room = false;
  std::atomic<std::size_t> next_turn = slots.first;
  const auto is_over = [&] { return stopped_ || has_no_room || border_->pusher.all_arrived(); };
  const std::size_t turn = kStripsInATurn * unit_;
  parallel_for(threads_, threads_, [&](std::size_t, int thread) {
    // All ranks wait for this one to notice the end, so it looks up after each unit of work.
    std::size_t worked = 0;
    for (std::size_t first = 0; !is_over() && (first = next_turn.fetch_add(turn)) < slots.end;) {
      const std::size_t end = std::min<std::size_t>(slots.end, first + turn);
      for (auto slot = static_cast<std::uint32_t>(first); slot < end && !is_over(); ++slot) {
        const Ahead outcome = work(Slot{slot}, thread);
        if (outcome == Ahead::kNoRoom) has_no_room = true;
        if (outcome == Ahead::kWorked && ++worked % (2 * unit_) == 0) exchange(thread);
      }
      exchange(thread);
      if (thread == 0) heed_stop_while_idle();
    }
  });
}

}  // namespace antipode::dense
