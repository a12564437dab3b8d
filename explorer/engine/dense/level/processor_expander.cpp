// A level on the processor. Each thread takes a strip, lists the work on its blocks, and hands the
// lists to the kernel.

#include <algorithm>

#include "engine/dense/level/expander.hpp"

namespace antipode::dense {
namespace {

// One thread's lists.
class alignas(kLineBytes) StripMaker {
 public:
  std::vector<Neighbour>& neighbours() { return neighbours_; }

  StripView make(Store& store, int thread) {
    const StripFormat& format = store.format();
    std::erase_if(neighbours_,
                  [](const Neighbour& neighbour) { return neighbour.strip.states == 0; });
    for (const Neighbour& neighbour : neighbours_) {
      if (neighbour.strip.states == format.states) return uniform_strip(format, format.states);
    }
    if (neighbours_.empty()) return uniform_strip(format, 0);

    Strip strip = store.room(thread);
    const std::size_t count = neighbours_.size();
    const std::span updates(updates_.data(), count == 2   ? list_updates<2>(strip)
                                             : count == 3 ? list_updates<3>(strip)
                                             : count == 4 ? list_updates<4>(strip)
                                                          : list_updates<0>(strip));
    strip.list_blocks(outs_.data(), updates.size());
    run_updates(format.block, updates, pulls_.data(), outs_.data());
    BlockPlace blocks = 0;
    std::uint32_t states = strip.states;
    for (const Update& update : updates) {
      const bool is_full = update.count == format.block.states;
      strip.places[update.pattern] = is_full ? kFullPlace : blocks;
      blocks += is_full ? 0 : 1;
      states += update.count;
    }
    strip.blocks = blocks;
    strip.states = states;
    return strip.view();
  }

 private:
  // Gives the blocks that need no update their places, and counts them. Whether a block is pulled
  // is as good as random, so there is no branch on that: an entry is always written, and kept by
  // stepping past it.
  template <std::size_t kCount>  // of the neighbours, or 0 for any number
  std::size_t list_updates(Strip& strip) {
    const StripFormat& format = *strip.format;
    const std::size_t patterns = format.patterns;
    const std::size_t count = kCount != 0 ? kCount : neighbours_.size();
    pulls_.resize(std::max(pulls_.size(), patterns * count + kLookAhead));
    blocks_.resize(std::max(blocks_.size(), count));
    for (std::size_t i = 0; i < count; ++i)
      neighbours_[i].strip.list_blocks(blocks_[i].data(), neighbours_[i].strip.blocks);

    Pull* const pulls = pulls_.data();
    // A copy of a few stays in registers, which the compiler cannot see for the vector.
    std::array<Neighbour, kCount> few;
    std::copy_n(neighbours_.begin(), kCount, few.begin());
    const Neighbour* const neighbours = kCount != 0 ? few.data() : neighbours_.data();
    const auto* const blocks = blocks_.data();
    std::uint32_t pull_count = 0;
    std::size_t update_count = 0;
    std::uint32_t full_blocks = 0;
    std::array<BlockPlace, kMaxPatterns> places;
    for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
      const std::uint32_t first = pull_count;
      bool is_full = false;
      for (std::size_t i = 0; i < count; ++i) {
        const BlockLink link = neighbours[i].blocks[pattern];
        const unsigned place = neighbours[i].strip.places[link.pattern];
        pulls[pull_count].from = blocks[i][place];
        pulls[pull_count].link = link;
        pull_count += place < kFullPlace ? 1 : 0;
        is_full |= place == kFullPlace;
      }
      pull_count = is_full ? first : pull_count;
      places[pattern] = is_full ? kFullPlace : kEmptyPlace;
      full_blocks += is_full ? 1 : 0;
      updates_[update_count] = {first, static_cast<std::uint16_t>(pull_count - first), 0,
                                static_cast<std::uint16_t>(pattern)};
      update_count += pull_count > first ? 1 : 0;
    }
    std::copy_n(places.begin(), patterns, strip.places);
    strip.states = full_blocks * format.block.states;
    return update_count;
  }

  std::vector<std::array<const Word64*, kPlaces>> blocks_;  // by neighbour and place
  std::vector<Neighbour> neighbours_;
  std::vector<Pull> pulls_;
  std::array<Update, kMaxPatterns + kLookAhead> updates_{};
  std::array<Word64*, kPlaces + kLookAhead> outs_{};
};

class ProcessorExpander final : public Expander {
 public:
  ProcessorExpander(Store& store, int threads) : store_(store), makers_(threads) {}

  void expand(Sweep& sweep, SlotRange batch, NewSet& set) override {
    sweep.for_each(batch, [&](Slot slot, int thread) {
      if (!set.is_done(slot)) {
        const bool was_full = set.was_full(slot);
        if (!was_full) sweep.find_neighbours(slot, makers_[thread].neighbours());
        set.add(slot, was_full ? full() : makers_[thread].make(store_, thread), &sweep, thread);
      }
      sweep.offer(slot, nullptr);
      sweep.done_reading(slot, thread);
    });
  }

  void work_ahead(Sweep& sweep, NewSet& set, std::size_t bytes) override {
    using Ahead = Sweep::Ahead;
    sweep.work_ahead(store_.local_strips().slots_at(next(set.depth())), [&](Slot slot, int thread) {
      if (store_.bytes_in_pool() >= bytes) return Ahead::kNoRoom;
      if (set.lacks_starts(slot) ||
          !sweep.find_next_neighbours(slot, makers_[thread].neighbours())) {
        return Ahead::kNoWork;
      }
      const StripView strip = makers_[thread].make(store_, thread);
      if (!set.add_ahead(slot, strip, thread)) return Ahead::kNoRoom;
      return store_.format().is_partial(strip.states) ? Ahead::kWorked : Ahead::kNoWork;
    });
  }

 private:
  StripView full() const { return uniform_strip(store_.format(), store_.format().states); }

  Store& store_;
  std::vector<StripMaker> makers_;
};

}  // namespace

std::unique_ptr<Expander> make_processor_expander(Store& store, int threads) {
  return std::make_unique<ProcessorExpander>(store, threads);
}

}  // namespace antipode::dense
