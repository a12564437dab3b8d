#include "engine/dense/storage/store.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "engine/dense/storage/packing.hpp"
#include "machine/resources.hpp"

namespace antipode::dense {
namespace {

Pages pages_for(const Holders& holders, std::size_t bytes) {
  return holders.size() == 1 ? Pages(bytes) : Pages::shared(bytes);
}

}  // namespace

Holders holders_for(const Cluster& cluster) {
  Holders holders{cluster.rank()};
  for (int rank = 0; rank < cluster.size(); ++rank) {
    if (Rank{rank} != cluster.rank() && cluster.on_own_node(Rank{rank}))
      holders.push_back(Rank{rank});
  }
  return holders;
}

Error missing_strip(Depth set) {
  return failed_check(
      "a strip that depth {} needs is missing: a checkpoint or the memory is damaged",
      raw(next(set)));
}

std::size_t Store::bytes_for_slot(const StripFormat& format) {
  return 2 * (sizeof(Holding) + format.index_words() * sizeof(Run) + sizeof(Spilled));
}

Store::Store(const LocalStrips& local, const StripFormat& format, Holders holders,
             std::size_t pool_bytes, const Path& scratch, DevicePool* device, int threads)
    : local_(local),
      format_(format),
      holders_(std::move(holders)),
      colours_(local.layout().colours()),
      device_(device),
      pool_(format, pages_for(holders_, pool_bytes), threads),
      packed_(2 * local.slots() * sizeof(Spilled)),
      pool_rooms_(threads, {.used = format.most_runs()}),
      other_rooms_(format, threads) {
  if (!scratch.empty()) files_.emplace(scratch);
  held_.push_back({pages_for(holders_, 2 * local.slots() * sizeof(Holding)),
                   pages_for(holders_, 2 * local.slots() * format.index_words() * sizeof(Run)),
                   pool_.pages().as<Word64>()});
}

void Store::discount_siblings() const {
  if (held_.size() > 1)
    discount_borrowed(pool_.touched_bytes() + held_[0].table.bytes() + held_[0].indexes.bytes());
}

void Store::meet_siblings(const Cluster& cluster) {
  if (cluster.nodes() == cluster.size() || std::exchange(has_met_, true)) return;
  const auto keys_of = [&](const Pages& pages) {
    std::map<Rank, std::string> keys;
    for (const std::string& line :
         cluster.all_gather_on_host(fmt::format("{} {}", raw(cluster.rank()), pages.key()))) {
      keys[Rank{std::stoi(line)}] = line.substr(line.find(' ') + 1);
    }
    return keys;
  };
  const std::array keys{keys_of(held_[0].table), keys_of(held_[0].indexes), keys_of(pool_.pages())};
  cluster.together([&] {
    for (const Rank sibling : std::span(holders_).subspan(1)) {
      Pages pool = Pages::borrow(keys[2].at(sibling));
      held_.push_back({Pages::borrow(keys[0].at(sibling)), Pages::borrow(keys[1].at(sibling)),
                       pool.as<Word64>(), std::move(pool)});
    }
  });
}

std::optional<StripView> Store::in_place(Version version, std::size_t holder) const {
  const Holding held = holding(version, holder);
  if (!format_.is_partial(held.states)) return uniform_strip(format_, held.states);
  if (held.tier != Tier::kMemory) return std::nullopt;
  const Run* runs = index(version, holder);
  return StripView{&format_,    reinterpret_cast<const BlockPlace*>(runs + format_.most_runs()),
                   runs,        held_[holder].pool,
                   held.states, held.blocks};
}

StripView Store::read(Version version, Strip room) const {
  if (const auto strip = in_place(version)) return *strip;
  if (holding(version).tier != Tier::kDevice) return unpack(read_packed(version), room);
  device_->read(cell(version), [&](StripView strip) { copy_strip(strip, room); });
  return room.view();
}

void Store::read_ahead(Version version) const {
  if (holding(version).tier == Tier::kDisk) files_->read_ahead(spilled(version));
}

std::string_view Store::read_packed(Version version) const {
  thread_local std::string packed;
  if (const auto strip = in_place(version)) return pack(*strip);
  switch (holding(version).tier) {
    case Tier::kDevice: {
      thread_local std::vector<Block> room;  // so that the device is not held while it is packed
      room.resize(StripRooms::bytes_each(format_) / sizeof(Block) + 2);
      return pack(
          read(version,
               {.format = &format_, .places = as_bytes(room[0].data()), .pool = room[1].data()}));
    }
    case Tier::kPacked:
      packed.clear();
      for (const Run* run = index(version); packed.size() < spilled(version).bytes; ++run) {
        packed.append(run_at(*run),
                      std::min(format_.run_bytes(), spilled(version).bytes - packed.size()));
      }
      return packed;
    case Tier::kDisk:
      files_->read(spilled(version), packed);
      return packed;
    default:
      throw missing_strip(version.set);
  }
}

std::optional<Strip> Store::room_in_pool(int thread) {
  ThreadRoom& room = pool_rooms_[thread];
  if (pool_.share_free() < kSpareShare) {
    pool_.give({room.runs.data() + room.used, format_.most_runs() - room.used}, thread);
    room.used = format_.most_runs();
    return std::nullopt;
  }
  if (!pool_.take({room.runs.data(), room.used}, thread)) return std::nullopt;
  room.used = 0;
  return Strip{&format_, room.places.data(), room.runs.data(), pool_.pages().as<Word64>()};
}

Strip Store::room(int thread) { return room_in_pool(thread).value_or(other_rooms_[thread]); }

void Store::keep(Version version, StripView strip, int thread) {
  if (!keep_in_memory(version, strip, thread)) keep_packed(version, strip, thread);
}

bool Store::keep_in_memory(Version version, StripView strip, int thread) {
  if (!format_.is_partial(strip.states)) {
    keep_count(version, strip.states);
  } else if (strip.runs == pool_rooms_[thread].runs.data()) {
    keep_from_room(version, strip, thread);
  } else if (std::optional<Strip> room = room_in_pool(thread)) {
    copy_strip(strip, *room);
    keep_from_room(version, room->view(), thread);
  } else {
    return false;
  }
  return true;
}

void Store::keep_from_room(Version version, StripView strip, int thread) {
  const std::size_t runs = pool_rooms_[thread].used = format_.runs_for(strip.blocks);
  std::copy_n(strip.runs, runs, index(version));
  std::memcpy(index(version) + format_.most_runs(), strip.places, format_.patterns);
  own(version) = {strip.states, Tier::kMemory, static_cast<std::uint8_t>(strip.blocks),
                  static_cast<std::uint8_t>(runs)};
}

void Store::keep_packed(Version version, StripView strip, int thread) {
  const std::string_view packed = pack(strip);
  const std::size_t runs = (packed.size() + format_.run_bytes() - 1) / format_.run_bytes();
  Run* const taken = index(version);
  // A strip of few blocks, or of blocks that are about half full, is no smaller packed.
  if (const std::size_t plain = format_.runs_for(strip.blocks); plain <= runs) {
    Strip room{&format_, reinterpret_cast<BlockPlace*>(taken + format_.most_runs()), taken,
               pool_.pages().as<Word64>()};
    if (pool_.take({taken, plain}, thread)) {
      copy_strip(strip, room);
      own(version) = {strip.states, Tier::kMemory, static_cast<std::uint8_t>(strip.blocks),
                      static_cast<std::uint8_t>(plain)};
      return;
    }
  } else if (pool_.take({taken, runs}, thread)) {
    for (std::size_t i = 0; i < runs; ++i)
      packed.copy(run_at(taken[i]), format_.run_bytes(), i * format_.run_bytes());
    spilled(version).bytes = packed.size();
    own(version) = {strip.states, Tier::kPacked, 0, static_cast<std::uint8_t>(runs)};
    return;
  }
  try {
    if (!files_) {
      throw no_resources("the states within depth {} do not fit in the {} that a rank has for them",
                         raw(version.set), format_size(static_cast<double>(pool_.pages().bytes())))
          .hint("memory", "a larger {}")
          .hint("scratch", "{} to go through the disk");
    }
    spilled(version) = files_->write(version.set, packed);
  } catch (const Error&) {
    overflowed_ = true;
    throw;
  }
  own(version) = {strip.states, Tier::kDisk};
}

void Store::keep_count(Version version, std::uint32_t states) {
  own(version) = {states, format_.is_partial(states) ? Tier::kDropped : Tier::kNone};
}

// Returns whether the device must drop it too. A full strip keeps its tier: the device frees its
// runs, but still knows it to be full.
bool Store::free_on_host(Version version, int thread) {
  const Holding held = holding(version);
  if (held.runs > 0) pool_.give({index(version), held.runs}, thread);
  if (held.tier == Tier::kDisk) files_->drop(spilled(version));
  if (format_.is_partial(held.states)) own(version) = {held.states, Tier::kDropped};
  return held.tier == Tier::kDevice;
}

void Store::drop(Version version, int thread) {
  if (free_on_host(version, thread)) device_->drop(std::array{cell(version)});
}

void Store::drop(Depth set, SlotRange slots) {
  std::vector<DeviceCell> on_device;
  on_device.reserve(device_ != nullptr ? slots.size() : 0);
  for (std::uint32_t slot = slots.first; slot < slots.end; ++slot) {
    if (free_on_host({Slot{slot}, set}, kAnyThread)) on_device.push_back(cell({Slot{slot}, set}));
  }
  if (!on_device.empty()) device_->drop(on_device);
}

}  // namespace antipode::dense
