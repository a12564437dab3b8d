#include "engine/dense/level/new_set.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "engine/dense/storage/packing.hpp"

namespace antipode::dense {

NewSet::NewSet(Store& store, LayerObserver observer, bool keeps_last, int threads)
    : store_(store),
      layout_(store.local_strips().layout()),
      observer_(observer),
      keeps_last_(keeps_last),
      threads_(threads),
      rooms_(store.format(), 3 * threads_.size()),
      bins_(store.local_strips().slots()),
      stages_(bins_.size()),
      readers_done_(bins_.size()) {
  for (std::uint32_t slot = 0; slot < bins_.size(); ++slot) {
    bins_[slot] = layout_.bin_of(store.local_strips().strip(Slot{slot}));
  }
  for (const State& start : layout_.model().starts()) {
    const Location location = layout_.locate(start).value();
    if (const auto slot = store.local_strips().find(location.strip))
      starts_[*slot].push_back(location);
  }
}

void NewSet::begin(Depth depth) {
  depth_ = depth;
  found_ = observer_.no_counts(layout_);
  for (ThreadWork& work : threads_) work.counts = found_;
  for (std::uint32_t slot = 0; slot < stages_.size(); ++slot) {
    if (std::exchange(stages_[slot], Stage::kToDo) == Stage::kAhead)
      count(Slot{slot}, store_.holding({Slot{slot}, depth}).states, 0);
  }
  if (depth == Depth{0}) return;
  // A start must be added again only with two colours, and only if no neighbour may lead back.
  std::erase_if(starts_, [&](const auto& of_slot) {
    const bool has_neighbour = layout_.bins()[bins_[raw(of_slot.first)]].degree > 0;
    return !layout_.coloured() || (layout_.model().undirected() && has_neighbour);
  });
  std::ranges::fill(readers_done_, 0);
  const Depth last{raw(depth) - 1};
  store_.drop(store_.before(last), staying(store_.before(last)));
  choose_staying(last);
}

void NewSet::choose_staying(Depth set) {
  const SlotRange slots = store_.local_strips().slots_at(set);
  // With one colour a strip reads its own last version, which is at hand for the observer too.
  const bool all = keeps_last_ || (observer_.watches && layout_.coloured());
  std::uint32_t end = all ? slots.end : slots.first;
  for (std::size_t missing = 0;
       !observer_.watches && end < slots.end && missing < observer_.antipodes; ++end) {
    missing += store_.format().states - store_.holding({Slot{end}, set}).states;
  }
  staying_[raw(set) % staying_.size()] = {slots.first, end};
}

void NewSet::end() {
  const Depth last{raw(depth_) - 1};
  store_.drop(last, {staying(last).end, store_.local_strips().slots_at(last).end});
}

std::size_t NewSet::strips_done() const { return std::ranges::count(stages_, Stage::kDone); }

void NewSet::on_read(Slot slot, std::uint32_t readers, int thread) {
  const Version version{slot, Depth{raw(depth_) - 1}};
  if (stays(version) || !store_.format().is_partial(store_.holding(version).states)) return;
  if (++std::atomic_ref(readers_done_[raw(slot)]) == readers) store_.drop(version, thread);
}

void NewSet::seed() {
  begin(Depth{0});
  for (const auto& [slot, starts] : starts_)
    add(slot, uniform_strip(store_.format(), 0), nullptr, 0);
}

void NewSet::add(Slot slot, StripView strip, const Sweep* sweep, int thread) {
  if (lacks_starts(slot)) strip = with_starts(slot, strip, thread);
  store_.keep({slot, depth_}, strip, thread);
  count(slot, strip.states, thread);
  if (!observer_.watches) return;
  observe(slot, strip, sweep, thread);
  if (layout_.coloured()) store_.drop(before(slot), thread);
}

void NewSet::add_on_device(Slot slot, std::uint32_t states) {
  store_.keep_on_device({slot, depth_}, states);
  count(slot, states, 0);
}

bool NewSet::add_ahead(Slot slot, StripView strip, int thread) {
  if (!store_.keep_in_memory({slot, next(depth_)}, strip, thread)) return false;
  stages_[raw(slot)] = Stage::kAhead;
  return true;
}

void NewSet::count(Slot slot, std::uint32_t states, int thread) {
  const std::uint32_t earlier = store_.holding(before(slot)).states;
  if (states < earlier) {
    throw failed_check(
        "depth {} has lost states of the depths before: a checkpoint, the memory or a device is "
        "damaged",
        raw(depth_));
  }
  std::vector<std::uint64_t>& by_bin = threads_[thread].counts.by_bin;
  by_bin[bins_[raw(slot)]] += states - earlier;
  if (store_.local_strips().copies(slot) == 2)
    by_bin[layout_.mirror_bin(bins_[raw(slot)])] += states - earlier;
  mark_done(slot);
}

StripView NewSet::with_starts(Slot slot, StripView strip, int thread) const {
  const BlockFormat& format = layout_.format();
  Strip room = rooms_[3 * static_cast<std::size_t>(thread)];
  copy_strip(strip, room);
  for (const Location& start : starts_.at(slot)) {
    BlockPlace& place = room.places[start.pattern];
    if (place == kFullPlace) continue;
    if (place == kEmptyPlace) std::fill_n(room.at_place(place = room.blocks++), format.words(), 0);
    Word64& word = room.at_place(place)[start.bit / 64];
    room.states += ~word >> start.bit % 64 & 1;
    word |= Word64{1} << start.bit % 64;
    if (count_states(format, room.at_place(place)) == format.states) place = kFullPlace;
  }
  return room.view();
}

void NewSet::observe(Slot slot, StripView strip, const Sweep* sweep, int thread) {
  ThreadWork& work = threads_[thread];
  const StripId id = store_.local_strips().strip(slot);
  const Holding earlier = store_.holding(before(slot));
  if (strip.states == earlier.states || !observer_.covers(id, work.counts)) return;
  // A checkpoint may lack the old bits. If only antipodes are wanted, other strips supply them.
  if (earlier.tier == Tier::kDropped && !observer_.needs_every_strip()) return;

  work.neighbours.clear();
  if (sweep != nullptr && (observer_.arcs || observer_.samples > 0))
    sweep->find_neighbours(slot, work.neighbours);
  std::erase_if(work.neighbours,
                [](const Neighbour& neighbour) { return neighbour.move == Links::kNoMove; });
  const StripView old =
      sweep != nullptr && !layout_.coloured()
          ? sweep->strip(slot)
          : store_.read(before(slot), rooms_[3 * static_cast<std::size_t>(thread) + 1]);
  // No arc arrives at a start, so only one without predecessors is enclosed by them.
  const std::size_t predecessors =
      sweep != nullptr ? work.neighbours.size() : layout_.bins()[bins_[raw(slot)]].degree;
  Spool::Entry entry{raw(id), depth_, strip.states - earlier.states};
  Strip gained = rooms_[3 * static_cast<std::size_t>(thread) + 2];
  if (observer_.spool != nullptr) std::fill_n(gained.places, layout_.patterns(), kEmptyPlace);
  for_new_bits(
      strip, old, 0, kMaxPatterns, [&](std::size_t pattern, const Block& bits, std::size_t count) {
        work.pulls.clear();
        for (const Neighbour& neighbour : work.neighbours) {
          if (const Pull pull = neighbour.pull(pattern); pull.from != kNoBits)
            work.pulls.push_back(pull);
        }
        observer_.see({layout_.format(), id, static_cast<std::uint16_t>(pattern), bits, count,
                       work.pulls, predecessors, store_.local_strips().copies(slot)},
                      depth_, work.counts);
        if (observer_.spool == nullptr) return;
        entry.blocks[pattern / 64] |= Word64{1} << pattern % 64;
        gained.places[pattern] = gained.blocks;
        std::copy_n(bits.data(), layout_.format().words(), gained.at_place(gained.blocks++));
      });
  if (observer_.spool != nullptr) observer_.spool->append(entry, pack(gained.view()));
}

void NewSet::pick_antipodes() {
  for (std::uint32_t slot = slots().first; slot < slots().end; ++slot) {
    observe(Slot{slot}, uniform_strip(store_.format(), store_.format().states), nullptr, 0);
  }
}

LayerCounts& NewSet::found() {
  for (ThreadWork& work : threads_) found_.merge(std::exchange(work.counts, found_.fresh()));
  return found_;
}

}  // namespace antipode::dense
