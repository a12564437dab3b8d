// Estimates what a search needs, by following the engine's own rules level by level.
//
// Method: a layer is spread over the control values as a random walk would spread it. In a sorted
// run of n heads, each takes log2(n) bits less than its own. The size of the other words is
// measured, by compressing the ends of some random walks.

#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "engine/sparse/sparse.hpp"
#include "engine/sparse/states/model_space.hpp"
#include "engine/sparse/storage/segment_codec.hpp"
#include "engine/sparse/storage/slices.hpp"
#include "engine/sparse/storage/stored_layer.hpp"

namespace antipode::sparse {
namespace {

constexpr double kGapBits = 3.6;     // the largest gap in a segment over the mean, rounded up
constexpr double kIndexSlack = 1.6;  // segments are cut short, and their lists have room to grow
constexpr double kLeastSlack = 1.1;  // over the layers, for the smallest slices that are tried
constexpr double kLeastSpilled = 8 << 20;

double sent_bytes(const std::vector<Demand>& demand) {
  double bytes = 0;
  for (const Demand& control : demand) bytes += control.sent;
  return bytes;
}

// Of all the words after the head, for a state at about this depth.
double tail_bits(const Model& model, const ModelSpace& space, std::size_t depth) {
  constexpr std::size_t kMostSteps = 48;
  const std::size_t width = space.packing().width();
  const auto tag_bits = space.traits().tags.stored ? std::popcount(space.traits().tags.mask) : 0;
  if (width == 1) return tag_bits;
  const std::size_t tried = model.action() == nullptr ? 1 : 1 + model.moves(Control{0}).size();
  const std::size_t walks = std::clamp<std::size_t>(3'000'000 / model.length() / tried, 8,
                                                    model.action() == nullptr ? 12000 : 256);
  std::uint64_t seed = 0;
  std::vector<std::vector<State>> ends(model.controls());
  const std::vector<State>* commonest = ends.data();
  for (std::size_t walk = 0; walk < walks && commonest->size() < 2048; ++walk) {
    State end = random_walk(model, std::min(depth, kMostSteps), seed);
    std::vector<State>& alike = ends[raw(end.control)];
    alike.push_back(std::move(end));
    if (alike.size() > commonest->size()) commonest = &alike;
  }
  Buffer<Word64> words;
  space.pack(*commonest, words);
  for (std::size_t at = 0; at < words.size(); at += width) words[at] = 0;
  const Records records = as_records(words, width);
  std::vector<char> segment(segment_bytes_at_most(records.count, width));
  return tag_bits + 8 * static_cast<double>(encode_segment(records, segment.data())) /
                        static_cast<double>(records.count);
}

// Of the successors that the inflows count, the share that may have another owner than its parent.
// The rest are not made, as when a move changes nothing, or have their parent's head.
double share_dealt(const Model& model, const ModelSpace& space) {
  if (model.action() != nullptr) return 1;
  struct Counter final : Sink {
    bool wants(Control) const override { return true; }
    void add(Control, Records records) override {
      for (std::size_t i = 0; i < records.count; ++i) {
        dealt += parents.contains(records.head(i) & head_mask) ? 0 : 1;
      }
    }
    Word64 head_mask = kLastHead;
    std::set<Word64> parents;
    double dealt = 0;
  } counter;
  counter.head_mask = space.traits().tags.head_mask;

  // Few walks, so that their ends are seldom neighbours, and of both parities.
  constexpr std::size_t kSteps = 200;
  std::map<Control, Buffer<Word64>> ends;
  std::uint64_t seed = 0;
  for (std::size_t walk = 0; walk < kLanes; ++walk) {
    const State end = random_walk(model, kSteps + walk % 2, seed);
    space.pack({&end, 1}, ends[space.stored_control(end.control)]);
  }
  std::vector<double> sizes(space.controls());
  for (const auto& [control, words] : ends) {
    const Records parents = as_records(words, space.width(control));
    sizes[raw(control)] = static_cast<double>(parents.count);
    counter.parents.clear();
    for (std::size_t i = 0; i < parents.count; ++i) counter.parents.insert(parents.head(i));
    space.expand(control, parents, Pruning::kNone, counter);
  }
  const double counted = sent_bytes(demand_from_inflows(space, sizes, Pruning::kNone, 1));
  const auto record_bytes = static_cast<double>(space.packing().width() * sizeof(Word64));
  return counted > 0 ? counter.dealt * record_bytes / counted : 1;
}

// Over all ranks.
double layer_bytes(const std::vector<double>& sizes, double head_bits, double other_bits) {
  double bits = 0;
  for (const double size : sizes) {
    if (size > 0)
      bits += size * (std::max(1.0, head_bits - std::log2(size) + kGapBits) + other_bits);
  }
  return bits / 8;
}

// What one rank holds at the fullest.
struct Peaks {
  double layers = 0;
  double index = 0;
  double wanted = 0;   // the two, with buckets as large as the engine likes
  double buckets = 0;  // for one whole control value
  double sent = 0;     // through the buckets, in all levels
};

// The most that a level adds to a rank's layers, with its buckets. `gain` is the layers' growth
// over the whole level, which comes one control value at a time, and is negative if they shrink.
double fullest_slice(const std::vector<Demand>& demand, double sent, double gain) {
  double fullest = 0;
  double done = 0;
  for (const Demand& control : demand) {
    const double own = control.sent / least_slices(control.sent);
    const double buckets = std::max(own, std::min(sent, kSharedSliceBytes));
    const double before = gain * done;
    done += sent > 0 ? control.sent / sent : 0;
    fullest = std::max(fullest, buckets + std::max(before, gain * done));
  }
  return fullest;
}

Peaks follow_levels(const Model& model, const ModelSpace& space, const BufferSizes& sizes,
                    std::span<const double> layer_sizes, int ranks,
                    const EngineSettings& settings) {
  const auto largest_layer = std::max_element(layer_sizes.begin(), layer_sizes.end());
  const double other_bits = tail_bits(model, space, largest_layer - layer_sizes.begin());
  const double index_per_state =
      kIndexSlack * sizeof(Segment) /
      static_cast<double>(sizes.segment_records(space.packing().width()));
  std::vector<double> spread(model.controls());
  for (const State& start : model.starts()) ++spread[raw(space.stored_control(start.control))];
  const auto symmetries = static_cast<double>(space.traits().symmetries);
  double newest = 0;  // bytes over all ranks
  double older = 0;   // of the other layers that are kept
  double older_states = 0;
  const bool drops_layers = model.undirected() && !model.has_goal();
  Peaks peaks;
  for (std::size_t depth = 1; depth <= layer_sizes.size(); ++depth) {
    if (settings.max_depth && depth > raw(*settings.max_depth)) break;
    const double full_size = depth < layer_sizes.size() ? layer_sizes[depth] : 0;
    const double size = full_size / symmetries;
    const double source = layer_sizes[depth - 1] / symmetries;
    const bool stored =
        settings.max_depth != Depth{static_cast<std::uint32_t>(depth)} ||
        !may_skip_storing(space, sizes, settings, depth > 1 ? layer_sizes[depth - 2] : 0,
                          layer_sizes[depth - 1]);
    const Pruning pruning = allowed_pruning(model.undirected(), settings.statistics, !stored);
    const std::vector<Demand> demand = demand_from_inflows(space, spread, pruning, ranks);
    const double sent = sent_bytes(demand);
    double largest = 0;
    for (std::size_t c = 0; c < demand.size(); ++c) {
      largest = std::max(largest, demand[c].sent);
      spread[c] = demand[c].sent + demand[c].carried;
    }
    const double all = std::reduce(spread.begin(), spread.end());
    for (double& part : spread) part *= all > 0 ? size / all : 0;
    if (settings.statistics) {
      peaks.sent += share_tried_for_parents(layer_sizes[depth - 1], full_size) *
                    sent_bytes(demand_from_inflows(space, spread, Pruning::kNone, ranks));
    }

    const double next = stored ? layer_bytes(spread, space.packing().head_bits(), other_bits) : 0;
    // In an undirected space the oldest layer is freed one control value at a time.
    const double overlap = drops_layers ? 1.0 / static_cast<double>(model.controls()) : 1;
    const double layers =
        (newest + std::max(older + overlap * next, next + overlap * older)) / ranks;
    const double index = index_per_state * (older_states + source + (stored ? size : 0)) / ranks;
    const double freed = (1 - overlap) * older;
    const double wanted =
        (newest + older) / ranks + index + fullest_slice(demand, sent, (next - freed) / ranks);
    peaks = {std::max(peaks.layers, layers), std::max(peaks.index, index),
             std::max(peaks.wanted, wanted), std::max(peaks.buckets, largest), peaks.sent + sent};
    older = newest + (drops_layers ? 0 : older);
    older_states = source + (drops_layers ? 0 : older_states);
    newest = next;
  }
  return peaks;
}

}  // namespace

Footprint footprint(const Model& model, std::span<const double> layer_sizes, int ranks,
                    const EngineSettings& settings, const SymmetryGroup& symmetries) {
  const std::unique_ptr<ModelSpace> best = best_space(model, symmetries, settings);
  const ModelSpace& space = *best;
  const BufferSizes sizes(space, ranks, settings);
  const Peaks peaks = follow_levels(model, space, sizes, layer_sizes, ranks, settings);
  const auto budget = static_cast<double>(settings.memory_bytes);
  const double open_slabs = sizes.threads * static_cast<double>(sizes.slab_bytes);
  const double slack = settings.scratch.empty() ? kLeastSlack : 1 / SlabStore::kLayerShare;
  const double least_pool = slack * (peaks.layers + open_slabs) + peaks.index;

  Footprint result{.symmetries = space.traits().symmetries};
  if (budget > 0 && least_pool > sizes.pool_bytes) {
    // A larger budget would have larger buffers, which take about a tenth of it.
    result.whole_bytes = std::max(least_pool + sizes.fixed_bytes, kLeastSlack * least_pool);
  } else {
    // With less than it wants, the engine makes smaller slices.
    result.whole_bytes =
        std::min(peaks.wanted + open_slabs, sizes.pool_bytes) + sizes.usual_fixed_bytes;
  }
  result.least_bytes = std::min(result.whole_bytes, 4 * peaks.index + kLeastSpilled);
  const double slice = peaks.buckets / kSlicesWorthADisk;
  const double bucket_room = (1 - SlabStore::kLayerShare) * sizes.pool_bytes;
  result.spill_bytes = (peaks.layers + (slice > bucket_room ? slice : 0)) * ranks;
  result.checkpoint_bytes = 0.75 * result.spill_bytes;  // zstd takes off the rest
  constexpr double kBytesBesideTokens = 7;  // the control value, the depth, and a share of the rest
  result.table_bytes =
      std::accumulate(layer_sizes.begin(), layer_sizes.end(), 0.0) *
      (static_cast<double>(model.length() * model.token_bytes()) + kBytesBesideTokens);
  const int nodes = settings.nodes > 0 ? settings.nodes : ranks;
  if (nodes > 1) {
    result.traffic_bytes = peaks.sent * share_dealt(model, space) * ranks * (nodes - 1) / nodes;
  }
  return result;
}

}  // namespace antipode::sparse
