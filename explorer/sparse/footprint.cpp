// Estimates what a search needs, by following the engine's own rules level by level.
//
// Method: a layer is spread over the control values as a walk without a memory would spread it. A
// stored state takes its packed bits, less those that its place in a sorted run gives away.

#include <cmath>
#include <numeric>

#include "sparse/model_space.hpp"
#include "sparse/pass.hpp"
#include "sparse/sparse.hpp"
#include "sparse/stored_layer.hpp"

namespace antipode::sparse {
namespace {

constexpr double kGapBits = 3.6;    // the largest gap in a block over the mean, rounded up
constexpr double kBlockFill = 0.9;  // blocks are cut short at the ends of cells

// Sizes by control value, which sum to `size`.
std::vector<double> spread(const Space& space, const std::vector<double>& before, double size) {
  std::vector<double> sizes;
  for (const Demand& demand : demand_from_links(space, before, 1)) {
    sizes.push_back(demand.sent + demand.carried);
  }
  const double total = std::reduce(sizes.begin(), sizes.end());
  for (double& part : sizes) part *= total > 0 ? size / total : 0;
  return sizes;
}

// Over all ranks.
double layer_bytes(const ModelSpace& space, const std::vector<double>& sizes) {
  double bits = 0;
  for (const double size : sizes) {
    if (size > 0) bits += size * std::max(1.0, space.packing().bits() - std::log2(size) + kGapBits);
  }
  return bits / 8;
}

}  // namespace

Footprint footprint(const Model& model, std::span<const double> layer_sizes, int ranks,
                    const EngineSettings& settings) {
  const ModelSpace space(model);
  const Sizes sizes(space, ranks, settings);
  const auto slab = static_cast<double>(sizes.slab_bytes);
  const double index_per_state = 1.5 * sizeof(Block) / kBlockFill /
                                 static_cast<double>(sizes.block_records(space.packing().width()));

  std::vector<double> current(model.controls());
  for (const State& start : model.starts()) ++current[raw(start.control)];
  double older = 0;  // bytes of the layers that are kept, but for the newest
  double older_states = 0;
  double newest = 0;
  double most_layers = 0;  // on one rank
  double most_wanted = 0;  // with buckets as large as the engine likes
  double most_index = 0;
  Footprint result;
  for (std::size_t depth = 1; depth <= layer_sizes.size(); ++depth) {
    const bool past_end = depth == layer_sizes.size();
    if (past_end && settings.max_depth && raw(*settings.max_depth) < depth) break;
    const double size = past_end ? 0 : layer_sizes[depth];
    const double source = layer_sizes[depth - 1];
    double sent = 0;
    double largest = 0;
    for (const Demand& demand : demand_from_links(space, current, ranks)) {
      sent += demand.sent;
      largest = std::max(largest, demand.sent);
    }
    current = spread(space, current, size);
    const bool stored =
        settings.max_depth != Depth{static_cast<std::uint32_t>(depth)} ||
        !may_skip_storing(space, sizes, settings, depth > 1 ? layer_sizes[depth - 2] : 0, source);
    const double next = stored ? layer_bytes(space, current) : 0;

    // In an undirected space the oldest layer is freed one control value at a time.
    const double kept = model.undirected() ? 1.0 / static_cast<double>(model.controls()) : 1;
    const double index = index_per_state * (older_states + source + (stored ? size : 0)) / ranks;
    const double layers = (newest + std::max(older + kept * next, next + kept * older)) / ranks;
    const double buckets = std::max(largest, std::min(sent, kSharedPassBytes));
    most_index = std::max(most_index, index);
    most_layers = std::max(most_layers, layers);
    most_wanted = std::max(most_wanted, layers + index + buckets);
    result.traffic_bytes += sent * (ranks - 1) * (settings.statistics ? 2 : 1);
    const double flushed = largest / 4 > sizes.pool_bytes / 2 ? largest / 4 : 0;
    result.disk_bytes = std::max(result.disk_bytes, (layers + flushed) * ranks);

    older = newest + (model.undirected() ? 0 : older);
    older_states = source + (model.undirected() ? 0 : older_states);
    newest = next;
  }

  // With less than it wants, the engine makes smaller passes and so uses all of its budget.
  const auto budget = static_cast<double>(settings.memory_bytes);
  const double open_slabs = 2 * sizes.threads * slab;
  const double wanted = most_wanted + sizes.usual_fixed_bytes + open_slabs;
  const double least = 1.08 * (most_layers + most_index) + sizes.usual_fixed_bytes + open_slabs;
  const bool limited =
      budget > 0 && wanted > budget - (sizes.fixed_bytes - sizes.usual_fixed_bytes);
  result.memory_bytes = limited ? std::max(least, std::min(wanted, budget)) : wanted;
  result.spilled_bytes = std::min(result.memory_bytes, 4 * most_index + (8 << 20));
  return result;
}

}  // namespace antipode::sparse
