#include "engine/dense/level/visited_set.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "base/quantities.hpp"

namespace antipode::dense {

VisitedSet::VisitedSet(Partition partition, const Cluster& cluster, int threads,
                       const MemoryPlan& memory, LayerObserver observer, bool keeps_layer)
    : cluster_(cluster),
      threads_(threads),
      may_overflow_(memory.may_overflow),
      ahead_bytes_(memory.ahead_bytes),
      partition_(std::move(partition)),
      local_(partition_, cluster.rank()),
      format_(layout()),
      predecessors_(local_, Direction::kPredecessors, memory.window, threads),
      device_pool_(make_device_pool(memory)),
      store_(local_, format_, holders_for(cluster), memory.pool_bytes, memory.scratch,
             device_pool_.get(), threads),
      halo_(format_, memory.halo),
      new_set_(store_, observer, keeps_layer, threads),
      expander_(device_pool_
                    ? make_device_expander(store_, *device_pool_, predecessors_,
                                           halo_.size.on_device, new_set_.observer().watches)
                    : make_processor_expander(store_, threads)) {
  if (new_set_.observer().arcs && !layout().model().undirected())
    successors_.emplace(local_, Direction::kSuccessors, memory.window, threads);
  if (cluster.size() == 1) return;
  pusher_ =
      Pusher::make(cluster, threads, {Deliveries::message_bytes(format_), memory.outgoing_bytes});
  const auto border_for = [&](const Links& links) {
    return std::make_unique<Border>(store_, links, memory.window.rooms, *pusher_);
  };
  of_predecessors_ = border_for(predecessors_);
  if (successors_) of_successors_ = border_for(*successors_);
}

std::unique_ptr<DevicePool> VisitedSet::make_device_pool(const MemoryPlan& memory) const {
  if (memory.device == nullptr) return nullptr;
  Device& device = *memory.device;
  device.open();
  const std::size_t working = working_strips(memory.halo.on_device);
  const std::uint64_t strip_bytes = format_.most_runs() * format_.run_bytes();
  const std::size_t kept =
      memory.most_kept_on_device.value_or(2 * local_.slots() / layout().colours() + working);
  constexpr std::size_t kMostStaged = 256;
  DevicePool::Size size{2 * (local_.slots() + predecessors_.ghosts().size()),
                        std::min(memory.halo.on_device, kMostStaged * layout().strips_per_unit()),
                        (kept + working) * strip_bytes};
  // The driver needs some of what is free, for the kernels and for rounding.
  const std::uint64_t allowed = std::min(memory.device_bytes, device.free_bytes() / 50 * 49);
  size.pool_bytes = std::min(size.pool_bytes, allowed);
  const std::uint64_t beside =
      size.bytes_beside_pool(format_) + predecessors_.firsts().size_bytes() +
      predecessors_.all().size_bytes() + predecessors_.tables().size_bytes() +
      format_.block.lane_links.size() * sizeof(LaneLink);
  if (const std::uint64_t least = beside + working * strip_bytes; least > allowed) {
    throw device
        .failure(fmt::format("the search needs at least {} of its memory, and has {}",
                             format_size(static_cast<double>(least)),
                             format_size(static_cast<double>(allowed))))
        .hint("device-memory", "a larger {}");
  }
  size.pool_bytes = std::min(size.pool_bytes, allowed - beside);
  auto pool = std::make_unique<DevicePool>(device, format_, size, threads_);
  if (pool->free_runs() < working * format_.most_runs())
    throw device.failure("its buffers are too small");
  return pool;
}

Depth VisitedSet::last_set_of(std::size_t colour) const {
  return Depth{raw(depth_) - (layout().colour_at(depth_) == colour ? 0 : 1)};
}

std::uint64_t VisitedSet::states(bool with_new) const {
  std::uint64_t sum = 0;
  for (std::size_t colour = 0; colour < layout().colours(); ++colour) {
    const Depth last = last_set_of(colour);
    const SlotRange slots = local_.slots_at(last);
    for (std::uint32_t slot = slots.first; slot < slots.end; ++slot) {
      const Depth set = with_new && is_done(Slot{slot}) ? new_depth() : last;
      sum += std::uint64_t{local_.copies(Slot{slot})} * store_.holding({Slot{slot}, set}).states;
    }
  }
  return sum;
}

bool VisitedSet::expand(const LevelHooks& hooks, Costs& costs, bool is_last) {
  if (new_depth() == depth_) new_set_.begin(next(depth_));
  const double done =
      static_cast<double>(new_set_.strips_done()) / std::max(1U, new_set_.slots().size());
  hooks.progress(done);
  const LevelHooks onward{[&](double fraction) { hooks.progress(std::max(done, fraction)); },
                          hooks.stop_requested};
  Border* const border = of_predecessors_.get();
  const auto on_read = [&](Slot slot, int thread) {
    const std::uint32_t others = border != nullptr ? border->deliveries.readers(slot) : 0;
    new_set_.on_read(slot, predecessors_.readers(slot) + others, thread);
  };
  // The arcs of a level with one colour take a sweep that reads the new set, even after the last.
  Sweep sweep(store_, halo_, cluster_, threads_,
              {.links = predecessors_,
               .border = border,
               .set = depth_,
               .slots = new_set_.slots(),
               .on_device = device_pool_ != nullptr,
               .pushes_early = !is_last || (observer().arcs && !layout().coloured()),
               .wants = [&](Slot slot) { return !is_done(slot) && !new_set_.was_full(slot); },
               .on_read = on_read,
               .hooks = onward});
  // With one colour the next set would take the place of the last, which others may still read.
  const auto work_ahead = [&] {
    if (!is_last && layout().coloured() && !observer().watches)
      expander_->work_ahead(sweep, new_set_, ahead_bytes_);
  };
  return sweep.run([&](SlotRange batch) { expander_->expand(sweep, batch, new_set_); }, work_ahead,
                   costs);
}

void VisitedSet::finish_level() {
  if (new_depth() != Depth{0}) new_set_.end();
  depth_ = new_depth();
}

bool VisitedSet::has_gained(Slot slot) const {
  return store_.holding({slot, new_depth()}).states > store_.holding(new_set_.before(slot)).states;
}

std::optional<Overlap> VisitedSet::overlap_with_layer(Direction direction, const LevelHooks& hooks,
                                                      Costs& costs) {
  const StripRooms rooms(format_, threads_);
  std::array<std::atomic<std::uint64_t>, 2> sums{};
  const LevelHooks silent{.stop_requested = hooks.stop_requested};
  const bool is_forward = direction == Direction::kSuccessors;
  Sweep sweep(store_, halo_, cluster_, threads_,
              {.links = is_forward ? successors_.value() : predecessors_,
               .border = (is_forward ? of_successors_ : of_predecessors_).get(),
               .set = new_depth(),
               .slots = new_set_.slots(),
               .wants = [&](Slot slot) { return has_gained(slot); },
               .hooks = silent});
  const auto compare = [&](Slot slot, int thread) {
    if (!has_gained(slot)) return;
    thread_local std::vector<Neighbour> neighbours;
    thread_local std::vector<Pull> pulls;
    sweep.find_neighbours(slot, neighbours);
    Overlap sum;
    for_new_bits(neighbours.front().strip, store_.read(new_set_.before(slot), rooms[thread]), 0,
                 kMaxPatterns, [&](std::size_t pattern, const Block& bits, std::size_t) {
                   pulls.clear();
                   for (const Neighbour& other : std::span(neighbours).subspan(1))
                     pulls.push_back(other.pull(pattern));
                   const Overlap common = overlap(format_.block, bits.data(), pulls);
                   sum = {sum.each + common.each, sum.all + common.all};
                 });
    sums[0] += local_.copies(slot) * sum.each;
    sums[1] += local_.copies(slot) * sum.all;
  };
  if (!sweep.run([&](SlotRange batch) { sweep.for_each(batch, compare); }, [] {}, costs))
    return std::nullopt;
  return Overlap{cluster_.sum(sums[0]), cluster_.sum(sums[1])};
}

std::vector<Portion> VisitedSet::portions() const {
  std::vector<Portion> all;
  for (std::uint32_t slot = 0; slot < local_.slots(); ++slot) {
    if (!has_gained(Slot{slot})) continue;
    for (std::uint32_t first = 0; first < format_.patterns; first += blocks_in_a_portion())
      all.push_back({Slot{slot}, first});
  }
  return all;
}

void VisitedSet::read_portion(Portion portion, StateBatch& batch) const {
  const std::array versions{Version{portion.slot, new_depth()}, new_set_.before(portion.slot)};
  // Mapping rooms for each portion would stall the other threads, and few strips need them.
  const StripRooms rooms(format_,
                         store_.in_place(versions[0]) && store_.in_place(versions[1]) ? 0 : 2);
  const auto read = [&](std::size_t i) {
    const std::optional<StripView> strip = store_.in_place(versions[i]);
    return strip ? *strip : store_.read(versions[i], rooms[i]);
  };
  for_new_bits(read(0), read(1), portion.first_pattern,
               portion.first_pattern + blocks_in_a_portion(),
               [&](std::size_t pattern, const Block& bits, std::size_t) {
                 layout().append_states(local_.strip(portion.slot), pattern, bits, batch);
               });
}

void VisitedSet::resume_at(Depth depth) {
  depth_ = depth;
  new_set_.begin(next(depth));
}

void VisitedSet::restore_count(Version version, std::uint32_t states) {
  store_.keep_count(version, states);
  if (version.set == new_depth()) new_set_.mark_done(version.slot);
}

void VisitedSet::finish_counts() {
  for (std::size_t colour = 0; colour < layout().colours(); ++colour)
    new_set_.choose_staying(last_set_of(colour));
}

bool VisitedSet::needs_bits(Version version) const {
  return version.set == new_depth() || version.set == depth_ || new_set_.stays(version);
}

// The run that saved the strips may have had most of them packed. If the first were kept plain
// here, they could leave no room for the last.
void VisitedSet::restore_bits(Version version, StripView strip, int thread) {
  if (expander_->take_up(version, strip)) return;
  if (may_overflow_ && format_.is_partial(strip.states)) {
    store_.keep_packed(version, strip, thread);
  } else {
    store_.keep(version, strip, thread);
  }
}

}  // namespace antipode::dense
