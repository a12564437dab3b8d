#include "engine/dense/footprint.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/quantities.hpp"
#include "device/device.hpp"
#include "engine/dense/dense.hpp"
#include "engine/dense/storage/stored_section.hpp"

namespace antipode::dense {
namespace {

// Past these, a larger halo saves few round trips and few second readings of a strip. They count
// strips of 256 KiB.
constexpr std::size_t kMostRemoteStrips = 512;
constexpr std::size_t kRemoteStripsForThread = 32;
constexpr std::size_t kMostHaloStrips = 2048;
// A remote strip also travels packed: the next batch's as they arrive, and a share of those sent.
constexpr double kPackedCopies = 1.7;
// The share of a board's blocks that are partly filled at the peak. In other puzzles nearly all
// are.
constexpr double kPartialShareOfABoard = 0.9;
// Packed size over plain size at that peak: from 0.55 on large boards to 0.8 on pancakes.
constexpr double kPackedShare = 0.7;
// The same for the blocks that are sent, many of which are nearly empty or full.
constexpr double kSentShare = 0.41;
// What a driver and its compiler take of the host's memory, and the buffers for copies.
constexpr double kDriverBytes = 480 << 20;

double strip_bytes(const Layout& layout) { return static_cast<double>(layout.strip_bytes()); }

// The levels in which a block changes: about 14 on a board, and 7 for pancakes.
double changes_per_block(const Model& model) {
  return 22 / std::sqrt(std::max(mean_moves(model), 2.0));
}

// Its bit planes, without the words that have no states; a count for each depth; and a head.
double table_bytes_for_block(const Layout& layout) {
  const auto words =
      std::ranges::count_if(layout.format().full.words, [](Word64 word) { return word != 0; });
  const double depths = changes_per_block(layout.model());
  return 8 * static_cast<double>(words) * std::max(2.0, std::log2(depths) + 0.5) + 8 * depths + 24;
}

// What a sample of the strips says about their neighbours.
struct Neighbourhood {
  // The last set and the new one together at their most, in sets, on one rank.
  double sets_at_once = 2;
  double foreign = 0;  // a strip's neighbours that other ranks own, on average
  double remote = 0;   // and those on other nodes
};

Neighbourhood sample_neighbours(const Partition& partition) {
  constexpr std::uint64_t kSamples = 2000;
  const Layout& layout = partition.layout();
  if (!layout.shape().quick_arcs) {
    const double nodes = std::ranges::max(partition.nodes()) + 1;
    const double moves = mean_moves(layout.model());
    return {2, moves * (partition.ranks() - 1) / partition.ranks(), moves * (nodes - 1) / nodes};
  }
  const std::uint64_t strips = layout.shape().strips;
  const std::uint64_t samples =
      std::min({strips, kSamples, 1 + 16 * kSamples / most_arcs(layout.model())});
  Neighbourhood found{1};
  std::vector<double> last_readers;  // as a share of the way through the level
  std::vector<StripArc> arcs;
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    const StripId strip{samples == strips ? sample : mix(sample + 1) % strips};
    layout.arcs(strip, Direction::kSuccessors, arcs);
    std::unordered_set<StripId> readers{strip};  // one that several moves lead to counts once
    for (const StripArc& arc : arcs) readers.insert(arc.strip);
    last_readers.push_back(static_cast<double>(raw(std::ranges::max(readers))) /
                           static_cast<double>(strips));
    if (partition.ranks() == 1) continue;
    const Rank owner = partition.owner(strip);
    for (const StripId reader : readers) {
      const Rank other = partition.owner(reader);
      found.foreign += other != owner ? 1 : 0;
      found.remote += partition.nodes()[raw(other)] != partition.nodes()[raw(owner)] ? 1 : 0;
    }
  }
  const auto count = static_cast<double>(samples);
  std::ranges::sort(last_readers);
  for (std::size_t dropped = 0; dropped < samples; ++dropped) {
    found.sets_at_once = std::max(found.sets_at_once,
                                  last_readers[dropped] + 1 - static_cast<double>(dropped) / count);
  }
  found.foreign /= count;
  found.remote /= count;
  return found;
}

// The memory of the rank with the most strips, part by part.
class Needs {
 public:
  // `reached` is the share of the blocks that the search gets to.
  Needs(const Partition& partition, const EngineSettings& settings, double reached = 1)
      : partition_(partition),
        layout_(partition.layout()),
        format_(layout_),
        settings_(settings),
        reached_(reached),
        neighbours_(sample_neighbours(partition)),
        watches_(observer_for(layout_, settings).watches),
        strips_(static_cast<double>(partition.most_strips())),
        most_links_(
            std::min<std::uint64_t>(most_arcs(layout_.model()) + 1, 2 * layout_.shape().strips)) {}

  const Neighbourhood& neighbours() const { return neighbours_; }
  bool watches() const { return watches_; }

  // One set, if every block took room.
  double set_bytes() const {
    return std::ceil(strips_ / static_cast<double>(layout_.colours())) *
           static_cast<double>(format_.most_runs() * format_.run_bytes());
  }

  // An estimate of the sets at their peak, in all tiers together.
  double peak_bytes() const {
    // Ranks are not in step, so a strip that another reads waits about half a level for it.
    const double rolling = std::min(2.0, neighbours_.sets_at_once + neighbours_.foreign / 2);
    const bool keeps_both = keeps_layer(layout_, settings_) || (watches_ && layout_.coloured());
    const double partial =
        layout_.coloured() && layout_.model().controls() > 1 ? kPartialShareOfABoard : 1;
    return set_bytes() * reached_ * partial * (keeps_both ? 2 : rolling);
  }
  double host_peak_bytes() const {
    const double on_device =
        watches_ ? 0 : static_cast<double>(settings_.device_bytes) - device_table_bytes();
    return std::max(0.0, peak_bytes() - std::max(0.0, on_device)) + stock_bytes();
  }
  // A pool of this size never packs a strip. Each slot has two versions at most, and with two
  // colours only a few have both: those that stay for the antipodes, and those in hand.
  double ample_pool_bytes() const {
    const double few =
        layout_.coloured()
            ? std::min(strips_, 2.0 * static_cast<double>(settings_.antipodes) + settings_.threads)
            : 0;
    const double most =
        2 * set_bytes() + few * static_cast<double>(format_.most_runs() * format_.run_bytes());
    return (most + 2 * stock_bytes()) / (1 - Store::kSpareShare);
  }

  double device_table_bytes() const {
    const DevicePool::Size size{static_cast<std::size_t>(2 * (strips_ + ghosts()))};
    return static_cast<double>(size.bytes_beside_pool(format_)) + link_bytes() +
           static_cast<double>(working_strips(device_copies()) + device_copies()) *
               strip_bytes(layout_);
  }

  // Everything on the host but the pool and the halo.
  double table_bytes() const {
    const Model& model = layout_.model();
    const double directions = counts_arcs(model, settings_) && !model.undirected() ? 2 : 1;
    const double portions =
        settings_.keep_layer ? std::ceil(1.0 * format_.states / Engine::kMaxPortionStates) : 0;
    const double per_strip = static_cast<double>(sizeof(StripId) + Store::bytes_for_slot(format_) +
                                                 NewSet::kBytesForSlot) +
                             8 * portions;
    // A spool's entries, in a list that doubles as it grows.
    const double spooled =
        settings_.spool ? 4 * changes_per_block(model) * static_cast<double>(sizeof(Spool::Entry))
                        : 0;
    const double per_thread = (settings_.checkpoints ? 1.0 * SectionWriter::kBufferBytes : 0) +
                              7 * strip_bytes(layout_) +
                              static_cast<double>(layout_.patterns() * most_links_ * sizeof(Pull) +
                                                  256 * settings_.samples + 16 * model.controls());
    return strips_ * (per_strip + spooled) +
           directions * (link_bytes() + ghosts() * (sizeof(Ghost) + 48)) +
           static_cast<double>(partition_.classes().count() * sizeof(Rank)) +
           layout_.shape().table_bytes + settings_.threads * per_thread + bytes_for_device();
  }

  // The least that works. If the pool never overflows, only what other nodes and devices hold
  // passes through it.
  HaloSize least_halo(bool may_overflow) const {
    const bool asks = partition_.ranks() > 1 && (may_overflow || settings_.device_bytes > 0 ||
                                                 std::ranges::max(partition_.nodes()) > 0);
    const std::size_t remote = asks ? most_links_ : 0;
    return {may_overflow ? most_links_ : remote, remote, device_copies()};
  }
  // A sixty-fourth of the rank's own strips keeps the remote ones under a tenth of its pool.
  HaloSize halo(bool may_overflow) const {
    HaloSize size = least_halo(may_overflow);
    const double spare =
        static_cast<double>(settings_.memory_bytes) - table_bytes() - halo_bytes(size);
    const auto affordable =
        static_cast<std::size_t>(std::max(0.0, spare) / 32 / strip_bytes(layout_));
    const std::size_t unit = layout_.strips_per_unit();
    const std::size_t most_remote =
        std::max(kMostRemoteStrips, kRemoteStripsForThread * settings_.threads) * unit;
    if (size.remote > 0) {
      size.remote =
          std::max(size.remote,
                   std::min<std::size_t>({partition_.most_strips() / 64, most_remote, affordable}));
    }
    const std::size_t own = may_overflow
                                ? std::min<std::size_t>({partition_.most_strips() / 8,
                                                         kMostHaloStrips * unit, affordable})
                                : 0;
    size.total = std::max({size.total, size.remote, own});
    return size;
  }
  double halo_bytes(HaloSize size) const {
    constexpr double kBookkeeping = 192;  // for each strip, in two batches
    return (static_cast<double>(size.total) + kPackedCopies * static_cast<double>(size.remote)) *
           (static_cast<double>(StripRooms::bytes_each(format_)) + kBookkeeping);
  }

  double most_bytes() const { return table_bytes() + halo_bytes(halo(false)) + ample_pool_bytes(); }
  double least_bytes() const {
    return std::min(most_bytes(), table_bytes() + halo_bytes(least_halo(true)));
  }
  bool may_overflow() const { return most_bytes() > static_cast<double>(settings_.memory_bytes); }
  double pool_bytes() const {
    if (!may_overflow()) return ample_pool_bytes();
    return std::max(
        0.0, static_cast<double>(settings_.memory_bytes) - table_bytes() - halo_bytes(halo(true)));
  }

 private:
  double ghosts() const { return strips_ * neighbours_.foreign; }
  double stock_bytes() const {
    return settings_.threads * static_cast<double>(Pool::stock_bytes(format_));
  }

  double link_bytes() const {
    const double links =
        strips_ * (mean_moves(layout_.model()) + static_cast<double>(Links::to_itself(layout_)));
    const double table =
        static_cast<double>(layout_.patterns() * sizeof(BlockLink)) + 48;  // with its key
    return strips_ * sizeof(std::uint32_t) + links * (sizeof(StripLink) + sizeof(std::uint32_t)) +
           std::min(links, layout_.link_tables()) * table;
  }

  // What a device takes of the host's memory.
  double bytes_for_device() const {
    if (settings_.device_bytes == 0) return 0;
    if (!settings_.device || !settings_.device->info().uses_host_memory) return kDriverBytes;
    return kDriverBytes + std::min(static_cast<double>(settings_.device_bytes),
                                   device_table_bytes() + 2 * set_bytes());
  }

  std::size_t device_copies() const {
    if (settings_.device_bytes == 0) return 0;
    return std::max(most_links_,
                    std::min<std::size_t>({settings_.device_bytes / 16 / layout_.strip_bytes(),
                                           kMostHaloStrips * layout_.strips_per_unit(),
                                           partition_.most_strips()}));
  }

  const Partition& partition_;
  const Layout& layout_;
  StripFormat format_;
  const EngineSettings& settings_;
  double reached_;
  Neighbourhood neighbours_;
  bool watches_;
  double strips_;
  std::size_t most_links_;
};

// Ranks fill the nodes in order.
Nodes planned_nodes(int ranks, int count) {
  const int each = count == 0 ? 1 : (ranks + count - 1) / count;
  Nodes nodes(ranks);
  for (int rank = 0; rank < ranks; ++rank) nodes[rank] = rank / each;
  return nodes;
}

}  // namespace

bool counts_arcs(const Model& model, const EngineSettings& settings) {
  return settings.statistics || (settings.audit && model.undirected());
}

bool can_use_colours(const Model& model, const EngineSettings& settings) {
  return model.alternating() && !settings.keep_layer &&
         (model.undirected() || !settings.statistics);
}

bool keeps_layer(const Layout& layout, const EngineSettings& settings) {
  return settings.keep_layer || (counts_arcs(layout.model(), settings) && !layout.coloured());
}

LayerObserver observer_for(const Layout& layout, const EngineSettings& settings) {
  LayerObserver observer{settings.antipodes, settings.samples, settings.seed, settings.audit,
                         counts_arcs(layout.model(), settings)};
  observer.spool = settings.spool.get();
  const bool fills_layout =
      !settings.max_depth && settings.space_size == layout.shape().strips * layout.strip_states();
  observer.watches = observer.needs_every_strip() || settings.keep_layer ||
                     (settings.antipodes > 0 && !fills_layout);
  observer.sample_chance = settings.sample_chance;
  return observer;
}

MemoryPlan plan_memory(const Partition& partition, const EngineSettings& settings) {
  const Needs needs(partition, settings);
  const auto memory = static_cast<double>(settings.memory_bytes);
  if (needs.least_bytes() > memory) {
    throw no_resources("the dense engine needs at least {} of memory on a rank, and has {}",
                       format_size(needs.least_bytes()), format_size(memory))
        .hint("", "more ranks")
        .hint("memory", "a larger {}");
  }
  return {static_cast<std::size_t>(needs.pool_bytes()),
          needs.halo(needs.may_overflow()),
          settings.scratch,
          settings.device.get(),
          settings.device_bytes,
          needs.watches() ? std::optional(needs.halo(false).on_device) : std::nullopt,
          needs.may_overflow()};
}

Footprint footprint(const Model& model, int ranks, const EngineSettings& settings,
                    std::optional<double> visited) {
  std::unique_ptr<Layout> chosen;
  try {
    chosen = choose_layout(model, can_use_colours(model, settings));
  } catch (const Error& error) {
    return {error.what()};
  }
  const Layout& layout = *chosen;
  const Partition partition = Partition::usual(layout, planned_nodes(ranks, settings.nodes));
  // One state in a hundred is already in nearly every block.
  const double index_states = static_cast<double>(layout.shape().strips) * layout.strip_states();
  const double reached =
      std::min(1.0, std::sqrt(100 * visited.value_or(index_states) / index_states));
  const Needs needs(partition, settings, reached);
  const double overhead = needs.table_bytes() + needs.halo_bytes(needs.halo(false));
  const double packed = needs.host_peak_bytes() * kPackedShare;
  const double all_ranks = ranks / partition.largest_share();
  // A file keeps some of the room of strips that were dropped, and zstd takes off a quarter.
  constexpr double kFileOverStrips = 1.2;
  constexpr double kCompressedShare = 0.75;
  // As measured on one core: finding a link, looking at it in a level, following it, and ORing a
  // byte.
  constexpr double kFindLinkSeconds = 400e-9;
  constexpr double kIdleLinkSeconds = 2e-9;
  constexpr double kLinkSeconds = 60e-9;
  constexpr double kByteSeconds = 0.08e-9;
  constexpr double kUncachedShare = 0.6;  // of a strip's neighbours
  const auto strips = static_cast<double>(layout.shape().strips);
  const double links = strips * mean_moves(model);
  const double head_bytes = 40.0 + static_cast<double>(layout.patterns() * sizeof(std::uint16_t));
  const double sent_bytes = strips * (strip_bytes(layout) * kSentShare + head_bytes);
  return {
      .whole_bytes = needs.host_peak_bytes() + overhead,
      .least_bytes = needs.least_bytes(),
      .spill_bytes = std::max(0.0, packed - needs.pool_bytes()) * kFileOverStrips * all_ranks,
      .checkpoint_bytes =
          needs.peak_bytes() * kPackedShare * kCompressedShare * all_ranks + strips * sizeof(Entry),
      .traffic_bytes = sent_bytes * needs.neighbours().remote * changes_per_block(model),
      .table_bytes =
          strips * static_cast<double>(layout.patterns()) * reached * table_bytes_for_block(layout),
      .largest_share = partition.largest_share(),
      .index_states = index_states,
      .pool_bytes = needs.host_peak_bytes(),
      .most_bytes = needs.most_bytes(),
      .packed_bytes = std::min(needs.most_bytes(), needs.least_bytes() + packed),
      .device_bytes = needs.device_table_bytes() + needs.peak_bytes(),
      .least_device_bytes = needs.device_table_bytes(),
      .observes = needs.watches(),
      .total_bytes = strips * (strip_bytes(layout) + head_bytes) * (layout.coloured() ? 1 : 2) +
                     links * 24 + layout.shape().table_bytes,
      .set_up_seconds = links * kFindLinkSeconds,
      .level_seconds = links * kIdleLinkSeconds,
      .search_seconds =
          links * changes_per_block(model) * (kLinkSeconds + strip_bytes(layout) * kByteSeconds),
      .moved_bytes = strips * changes_per_block(model) * strip_bytes(layout) *
                     (2 + kUncachedShare * mean_moves(model)),
  };
}

}  // namespace antipode::dense
