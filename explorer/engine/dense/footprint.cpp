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

// Past these, more rooms save few waits and few second readings of a strip. They count strips of
// 256 KiB.
constexpr std::size_t kMostGhostRooms = 1024;
constexpr std::size_t kGhostRoomsForThread = 128;
constexpr std::size_t kOutgoingForThread = 64;
constexpr std::size_t kMostHaloStrips = 2048;
// How far a rank's own sets and ghosts may lie above their estimates.
constexpr double kMargin = 1.25;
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
  // The same, with those of one rank counted once.
  double foreign_ranks = 0;
  double remote_ranks = 0;
};

Neighbourhood sample_neighbours(const Partition& partition) {
  constexpr std::uint64_t kSamples = 2000;
  const Layout& layout = partition.layout();
  if (!layout.shape().quick_arcs) {
    const double nodes = std::ranges::max(partition.nodes()) + 1;
    const double moves = mean_moves(layout.model());
    const double ranks = partition.ranks();
    const double foreign = moves * (ranks - 1) / ranks;
    const double remote = moves * (nodes - 1) / nodes;
    return {2, foreign, remote, std::min(foreign, ranks - 1), std::min(remote, ranks - 1)};
  }
  const std::uint64_t strips = layout.shape().strips;
  const std::uint64_t tries =
      std::min({strips, kSamples, 1 + 16 * kSamples / most_arcs(layout.model())});
  std::vector<StripId> sample;
  for (std::uint64_t i = 0; i < tries || sample.empty(); ++i) {
    const StripId strip{tries == strips ? i : mix(i + 1) % strips};
    if (layout.copies(strip) > 0) sample.push_back(strip);
  }
  std::ranges::sort(sample);
  const auto count = static_cast<double>(sample.size());
  Neighbourhood found{1};
  std::vector<double> last_readers;  // as a share of the way through the level
  std::vector<StripArc> arcs;
  for (const StripId strip : sample) {
    layout.arcs(strip, Direction::kSuccessors, arcs);
    std::unordered_set<StripId> readers{strip};  // one that several moves lead to counts once
    for (const StripArc& arc : arcs) readers.insert(arc.strip);
    const auto before =
        std::ranges::lower_bound(sample, std::ranges::max(readers)) - sample.begin();
    last_readers.push_back(static_cast<double>(before) / count);
    if (partition.ranks() == 1) continue;
    const Rank owner = partition.owner(strip);
    std::unordered_set<Rank> ranks{owner};
    for (const StripId reader : readers) {
      const Rank other = partition.owner(reader);
      const double is_remote =
          partition.nodes()[raw(other)] != partition.nodes()[raw(owner)] ? 1 : 0;
      found.foreign += other != owner ? 1 : 0;
      found.remote += is_remote;
      if (!ranks.insert(other).second) continue;
      found.foreign_ranks += 1;
      found.remote_ranks += is_remote;
    }
  }
  std::ranges::sort(last_readers);
  for (std::size_t dropped = 0; dropped < sample.size(); ++dropped) {
    found.sets_at_once = std::max(found.sets_at_once,
                                  last_readers[dropped] + 1 - static_cast<double>(dropped) / count);
  }
  for (double* sum : {&found.foreign, &found.remote, &found.foreign_ranks, &found.remote_ranks})
    *sum /= count;
  return found;
}

// What strips pass through on their way to a reader.
struct Buffers {
  HaloSize halo;
  Window window;
  std::size_t outgoing = 0;   // in strips
  bool holds_levels = false;  // whether the window has room for all ghosts of two levels
};

// The strips of the commoner colour, over the mean. A board with an odd number of cells has more
// of one. The colours take turns among the first few strips as among all.
double larger_colour(const Partition& partition) {
  const Layout& layout = partition.layout();
  if (!layout.coloured() || !layout.shape().quick_arcs) return 1;
  const std::uint64_t strips = std::min<std::uint64_t>(layout.shape().strips, 5040);
  std::uint64_t odd = 0;
  for (std::uint64_t strip = 0; strip < strips; ++strip)
    odd += partition.classes().section_of(StripId{strip}).colour;
  return 2 * static_cast<double>(std::max(odd, strips - odd)) / static_cast<double>(strips);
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
        larger_colour_(larger_colour(partition)),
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
    const double rolling =
        std::min(2.0, larger_colour_ * (neighbours_.sets_at_once + neighbours_.foreign / 2));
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

  // Everything on the host but the pool and the Buffers.
  double table_bytes() const {
    const Model& model = layout_.model();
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
    return strips_ * (per_strip + spooled) + directions() * (link_bytes() + border_bytes()) +
           static_cast<double>(partition_.classes().count() * sizeof(Rank)) +
           layout_.shape().table_bytes + settings_.threads * per_thread + bytes_for_device();
  }

  // The least that work.
  Buffers least_buffers(bool may_overflow) const {
    const bool siblings_send = may_overflow || settings_.device_bytes > 0;
    const bool sends =
        partition_.ranks() > 1 && (siblings_send || std::ranges::max(partition_.nodes()) > 0);
    return {{may_overflow ? most_links_ : 0, device_copies()},
            {sends ? 2 * most_links_ : 0, siblings_send}};
  }
  // Those that save most of the waiting take under a tenth of the pool. Rooms for the ghosts of two
  // whole levels are taken only from memory that the sets are unlikely to need.
  Buffers buffers(bool may_overflow) const {
    Buffers sizes = least_buffers(may_overflow);
    const double spare =
        static_cast<double>(settings_.memory_bytes) - table_bytes() - bytes_of(sizes);
    const auto affordable =
        static_cast<std::size_t>(std::max(0.0, spare) / 32 / strip_bytes(layout_));
    const std::size_t unit = layout_.strips_per_unit();
    if (may_overflow) {
      sizes.halo.unpacked = std::max(sizes.halo.unpacked,
                                     std::min<std::size_t>({partition_.most_strips() / 8,
                                                            kMostHaloStrips * unit, affordable}));
    }
    std::size_t& rooms = sizes.window.rooms;
    if (rooms == 0) return sizes;
    const std::size_t most_rooms =
        std::max(kMostGhostRooms, kGhostRoomsForThread * settings_.threads) * unit;
    Buffers whole = sizes;
    rooms = std::max(
        rooms, std::min<std::size_t>({partition_.most_strips() / 32, most_rooms, affordable}));
    whole.window.rooms +=
        static_cast<std::size_t>(2 * kMargin * ghosts_in_a_level(sizes.window.siblings_send));
    whole.holds_levels = true;
    whole.outgoing = kOutgoingForThread * settings_.threads * unit;
    whole.outgoing = std::min(whole.outgoing, whole.window.rooms / 2);
    sizes.outgoing = std::min({whole.outgoing, rooms / 2, affordable});
    return 2 * bytes_of(whole) <= spare - kMargin * host_peak_bytes() ? whole : sizes;
  }
  // At most, or with `as_used` an estimate.
  double bytes_of(const Buffers& sizes, bool as_used = false) const {
    constexpr double kBookkeeping = 192;  // for each strip, in two batches
    auto rooms = static_cast<double>(sizes.window.rooms);
    if (as_used && sizes.holds_levels)
      rooms = std::min(rooms, kMargin * ghosts_in_a_level(sizes.window.siblings_send));
    // Messages for a node's own ranks are short, unless they may carry strips.
    const double messages =
        partition_.ranks() == 1 ? 0
        : sizes.window.rooms == 0
            ? 1
            : static_cast<double>(Pusher::inboxes(settings_.threads)) + settings_.threads + 1;
    return (static_cast<double>(sizes.halo.unpacked + sizes.outgoing) + directions() * rooms) *
               (static_cast<double>(StripRooms::bytes_each(format_)) + kBookkeeping) +
           messages * static_cast<double>(Deliveries::message_bytes(format_));
  }

  double most_bytes() const {
    return table_bytes() + bytes_of(buffers(false)) + ample_pool_bytes();
  }
  double least_bytes() const {
    return std::min(most_bytes(), table_bytes() + bytes_of(least_buffers(true)));
  }
  bool may_overflow() const { return most_bytes() > static_cast<double>(settings_.memory_bytes); }
  double pool_bytes() const {
    if (!may_overflow()) return ample_pool_bytes();
    return std::max(
        0.0, static_cast<double>(settings_.memory_bytes) - table_bytes() - bytes_of(buffers(true)));
  }

 private:
  double ghosts() const { return strips_ * neighbours_.foreign; }
  double ghosts_in_a_level(bool with_siblings) const {
    return strips_ / static_cast<double>(layout_.colours()) *
           (with_siblings ? neighbours_.foreign_ranks : neighbours_.remote_ranks);
  }
  double directions() const {
    return counts_arcs(layout_.model(), settings_) && !layout_.model().undirected() ? 2 : 1;
  }
  double border_bytes() const {
    if (partition_.ranks() == 1) return 0;
    constexpr int kMostBusyPeers = 128;
    constexpr double kWhileNumbered = 48;  // a ghost's entry in a hash table, and then its order
    return strips_ * sizeof(std::uint32_t) +
           ghosts() *
               (sizeof(Ghost) + Ghosts::kBytesEach + Deliveries::kBytesEach + kWhileNumbered) +
           1.0 * std::min(partition_.ranks() - 1, kMostBusyPeers) * Deliveries::kWorthSending;
  }
  double stock_bytes() const {
    return settings_.threads * static_cast<double>(Pool::stock_bytes(format_));
  }

  double link_bytes() const {
    const double links =
        strips_ * (mean_moves(layout_.model()) + static_cast<double>(Links::to_itself(layout_)));
    const double table =
        static_cast<double>(layout_.patterns() * sizeof(BlockLink)) + 48;  // with its key
    return strips_ * 2 * sizeof(std::uint32_t) +
           links * (sizeof(StripLink) + sizeof(std::uint32_t)) +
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
  double larger_colour_;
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

bool can_use_mirror(const EngineSettings& settings) {
  return !settings.audit && settings.samples == 0 && !settings.lists_layers();
}

std::unique_ptr<Layout> layout_for(const Model& model, const EngineSettings& settings,
                                   const SymmetryGroup& symmetries) {
  const bool coloured = can_use_colours(model, settings);
  return can_use_mirror(settings) ? choose_layout(model, coloured, symmetries)
                                  : choose_layout(model, coloured);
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
  const Buffers buffers = needs.buffers(needs.may_overflow());
  // Work ahead is to add nothing to the peak, and to leave the level under way its room.
  const double ahead =
      std::min(needs.host_peak_bytes(), (1 - 2 * Store::kSpareShare) * needs.pool_bytes());
  return {static_cast<std::size_t>(needs.pool_bytes()),
          buffers.halo,
          settings.scratch,
          settings.device.get(),
          settings.device_bytes,
          needs.watches() ? std::optional(buffers.halo.on_device) : std::nullopt,
          needs.may_overflow(),
          buffers.window,
          buffers.outgoing * partition.layout().strip_bytes(),
          static_cast<std::size_t>(ahead)};
}

Footprint footprint(const Model& model, int ranks, const EngineSettings& settings,
                    std::optional<double> visited, const SymmetryGroup& symmetries) {
  std::unique_ptr<Layout> chosen;
  try {
    chosen = layout_for(model, settings, symmetries);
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
  const Buffers buffers = needs.buffers(false);
  const double overhead = needs.table_bytes() + needs.bytes_of(buffers, true);
  const double receivers =
      buffers.holds_levels ? needs.neighbours().remote_ranks : needs.neighbours().remote;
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
  const auto strips = static_cast<double>(layout.shape().stored_strips());
  const double links = strips * mean_moves(model);
  const double head_bytes = 40.0 + static_cast<double>(layout.patterns() * sizeof(std::uint16_t));
  const double sent_bytes = strips * (strip_bytes(layout) * kSentShare + head_bytes);
  return {
      .whole_bytes = needs.host_peak_bytes() + overhead,
      .least_bytes = needs.least_bytes(),
      .spill_bytes = std::max(0.0, packed - needs.pool_bytes()) * kFileOverStrips * all_ranks,
      .checkpoint_bytes =
          needs.peak_bytes() * kPackedShare * kCompressedShare * all_ranks + strips * sizeof(Entry),
      .traffic_bytes = sent_bytes * receivers * changes_per_block(model),
      .table_bytes =
          index_states / layout.format().states * reached * table_bytes_for_block(layout),
      .largest_share = partition.largest_share(),
      .symmetries = layout.choice().mirror ? 2U : 1U,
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
