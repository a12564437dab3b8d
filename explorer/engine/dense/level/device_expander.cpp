// A level on a device.
//
// Method: the neighbours that the device lacks are copied there for the length of a batch. The
// kernel then makes as many strips at a time as the pool is sure to hold. They stay there if that
// leaves room to go on working, and else they move to the host. So a search that fits is one launch
// for each level, and a larger one streams through the device.

#include <algorithm>
#include <cstring>

#include "base/stopwatch.hpp"
#include "engine/dense/level/expander.hpp"

namespace antipode::dense {
namespace {

// A device picks four bytes at a time from eight. So each 32 bits of source_byte become four digits
// that pick from either half of the lane, and four that then choose between the halves.
std::vector<LaneShuffle> in_device_form(std::vector<LaneShuffle> shuffles) {
  for (LaneShuffle& shuffle : shuffles) {
    std::array<std::uint32_t, kLaneBytes / 4> words{};
    for (unsigned byte = 0; byte < kLaneBytes; ++byte) {
      const unsigned from = shuffle.source_byte[byte];
      const unsigned at = byte % 4;
      words[byte / 4] |= (from & 7) << 4 * at | (from < 8 ? at : at + 4) << (16 + 4 * at);
    }
    std::memcpy(shuffle.source_byte.data(), words.data(), kLaneBytes);
  }
  return shuffles;
}

class DeviceExpander final : public Expander {
 public:
  DeviceExpander(Store& store, DevicePool& pool, const Links& links, std::size_t copies,
                 bool watches)
      : store_(store), pool_(pool), format_(store.format()), copies_(copies), watches_(watches) {
    Device& device = pool.device();
    const BlockFormat& block = format_.block;
    tables_ = {device.copy_of(links.firsts()),
               device.copy_of(links.all()),
               device.copy_of(links.tables()),
               device.copy_of<LaneLink>(block.lane_links),
               device.copy_of<LaneShuffle>(in_device_form(block.lane_shuffles)),
               device.copy_of<Word64>(block.full.words),
               std::uint32_t{block.states}};
  }

  void expand(Sweep& sweep, SlotRange batch, NewSet& set) override {
    std::vector<DeviceCell> copies;
    for (const Slot slot : sweep.off_device())
      copies.push_back(store_.cell({slot, sweep.task().set}));
    const std::size_t free_before = pool_.free_runs();
    pool_.upload(copies, [&](std::size_t i) { return sweep.strip(sweep.off_device()[i]); });
    const std::size_t least_free = working_runs() - (free_before - pool_.free_runs());

    for (SlotRange step{batch.first, batch.first};
         step.end < batch.end && sweep.goes_on(step.end);) {
      const std::size_t to_keep = (pool_.free_runs() - least_free) / format_.most_runs();
      const std::size_t strips =
          std::min(most_in_step_, std::max(to_keep, working_strips(copies_) - copies_));
      step = {step.end,
              static_cast<std::uint32_t>(std::min<std::size_t>(batch.end, step.end + strips))};
      make(sweep, step, set);
      place(sweep, set, least_free);
      offer(sweep, step, set);
      // The level ends by dropping the whole last set, which is quicker if nobody needs room
      // before.
      const std::size_t runs_to_come = (sweep.task().slots.end - step.end) * format_.most_runs();
      const bool is_alone = !watches_ && sweep.task().links.ghosts().empty();
      if (runs_to_come == 0 || (is_alone && pool_.free_runs() >= least_free + runs_to_come))
        continue;
      for (std::uint32_t slot = step.first; slot < step.end; ++slot)
        sweep.done_reading(Slot{slot}, 0);
    }
    pool_.drop(copies);
  }

  bool take_up(Version version, StripView strip) override {
    if (watches_ || !pool_.write(store_.cell(version), strip, working_runs())) return false;
    store_.keep_on_device(version, strip.states);
    return true;
  }

 private:
  static Slot slot_of(DeviceCell cell) { return Slot{raw(cell) / 2}; }
  std::size_t working_runs() const { return working_strips(copies_) * format_.most_runs(); }

  void make(const Sweep& sweep, SlotRange step, const NewSet& set) {
    jobs_.clear();
    made_.clear();
    for (std::uint32_t slot = step.first; slot < step.end; ++slot) {
      if (set.is_done(Slot{slot})) continue;
      jobs_.push_back(2 * slot + (set.was_full(Slot{slot}) ? 1 : 0));
      made_.push_back(store_.cell({Slot{slot}, set.depth()}));
    }
    if (jobs_.empty()) return;
    std::vector<KernelArgument> arguments = tables_;
    for (const Depth of : {sweep.task().set, set.depth()})
      arguments.emplace_back(raw(store_.cell({Slot{0}, of})));
    const Stopwatch watch;
    pool_.make("expand", jobs_, std::move(arguments), made_);
    // A stop and other ranks wait for the step, and a desktop ends a kernel that takes seconds.
    constexpr double kStepSeconds = 0.05;
    constexpr std::size_t kMostGrowth = 4;
    const auto in_time = static_cast<std::size_t>(kStepSeconds / watch.seconds() * step.size());
    if (in_time < step.size() || step.size() == most_in_step_) {
      most_in_step_ = std::clamp<std::size_t>(in_time, kLeastInStep, kMostGrowth * most_in_step_);
    }
  }

  // Adds the strips that were made to the set. The last of them leave if the pool is too full.
  void place(const Sweep& sweep, NewSet& set, std::size_t least_free) {
    std::vector<DeviceCell> leaving;
    std::size_t free = pool_.free_runs();
    for (auto cell = made_.rbegin(); cell != made_.rend(); ++cell) {
      const Slot slot = slot_of(*cell);
      const DevicePool::Summary made = pool_.summary(*cell);
      const bool is_watched = watches_ && made.states > 0 && !set.was_full(slot);
      if (is_watched || set.lacks_starts(slot) || (free < least_free && made.blocks > 0)) {
        leaving.push_back(*cell);
        free += format_.runs_for(made.blocks);
      } else {
        set.add_on_device(slot, made.states);
      }
    }
    std::ranges::reverse(leaving);
    pool_.download(leaving, [&](std::size_t i, StripView strip, int thread) {
      set.add(slot_of(leaving[i]), strip, &sweep, thread);
    });
    pool_.drop(leaving);
  }

  // Those that stay on the device come to the host a few at a time, as the way is free for them.
  void offer(Sweep& sweep, SlotRange step, const NewSet& set) {
    constexpr std::size_t kAtOnce = 16;
    const std::size_t most = kAtOnce * store_.local_strips().layout().strips_per_unit();
    std::vector<DeviceCell> cells;
    for (std::uint32_t slot = step.first; slot < step.end; ++slot) {
      const Version version{Slot{slot}, set.depth()};
      const Holding held = store_.holding(version);
      if (held.tier != Tier::kDevice || !format_.is_partial(held.states)) {
        sweep.offer(version.slot, nullptr);
      } else if (sweep.is_wanted_early(version.slot)) {
        cells.push_back(store_.cell(version));
      }
      if (cells.size() < most && (cells.empty() || slot + 1 < step.end)) continue;
      pool_.download(cells, [&](std::size_t i, StripView strip, int) {
        sweep.offer(slot_of(cells[i]), &strip);
      });
      cells.clear();
      if (!sweep.goes_on(step.first)) return;
    }
  }

  static constexpr std::size_t kLeastInStep = 64;

  Store& store_;
  DevicePool& pool_;
  const StripFormat& format_;
  std::size_t copies_;
  bool watches_;
  std::vector<KernelArgument> tables_;
  std::size_t most_in_step_ = 16 * kLeastInStep;
  std::vector<std::uint32_t> jobs_;
  std::vector<DeviceCell> made_;
};

}  // namespace

std::unique_ptr<Expander> make_device_expander(Store& store, DevicePool& pool, const Links& links,
                                               std::size_t copies, bool watches) {
  return std::make_unique<DeviceExpander>(store, pool, links, copies, watches);
}

}  // namespace antipode::dense
