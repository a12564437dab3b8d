#include "engine/dense/storage/partition.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "engine/dense/storage/assignment.hpp"

namespace antipode::dense {
namespace {

// A class is busy in some levels and idle in others, so a node needs several bundles, and a rank
// several classes. More of them balance better, and send more.
constexpr std::size_t kLeastEach = 3;

// The most strips that a holder may have, over the mean. Few holders are easier to balance.
double fair_share(std::size_t holders) {
  return 1 + 0.015 * std::clamp(static_cast<double>(std::bit_width(holders)) - 1, 1.0, 4.0);
}

std::size_t a_little_more(std::size_t parts) { return parts + parts / 3 + 1; }

// Gives each node one run of classes. Classes with near numbers are near in the graph.
std::vector<int> assign_in_runs(const std::vector<Load>& loads, const std::vector<int>& sizes) {
  double due = 0;  // to one rank
  for (const Load& load : loads) due += static_cast<double>(load.weight);
  due /= std::reduce(sizes.begin(), sizes.end());
  std::vector<int> nodes;
  int node = 0;
  double room = due * sizes[0];
  for (const Load& load : loads) {
    const auto weight = static_cast<double>(load.weight);
    while (room < weight / 2 && node + 1 < std::ssize(sizes)) room += due * sizes[++node];
    room -= weight;
    nodes.push_back(node);
  }
  return nodes;
}

// The node of each class, from the coarsest bundles that balance.
std::vector<int> assign_to_nodes(const Classes& classes, const std::vector<Load>& loads,
                                 std::size_t class_parts, const std::vector<int>& sizes) {
  constexpr double kSlightLateness = 1.5;  // all classes are then busy in much the same levels
  // Dividing a node's classes among several ranks adds some unevenness of its own.
  const double fair = std::min(fair_share(sizes.size()), std::ranges::max(sizes) > 1 ? 1.04 : 2);
  if (lateness_spread(loads) < kSlightLateness) return assign_in_runs(loads, sizes);
  for (std::size_t parts = kLeastEach * sizes.size();; parts = a_little_more(parts)) {
    const bool last = parts >= class_parts;
    std::vector<Load> bundles;
    std::vector<std::size_t> bundle_of(loads.size());
    for (std::uint64_t of = 0; of < loads.size(); ++of) {
      const std::uint64_t first = last ? of : raw(classes.bundle(ClassId{of}, parts));
      bundle_of[of] = first == of ? bundles.size() : bundle_of[first];
      Load& bundle = first == of ? bundles.emplace_back() : bundles[bundle_of[of]];
      bundle.weight += loads[of].weight;
      bundle.lateness += static_cast<double>(loads[of].weight) * loads[of].lateness;
    }
    for (Load& bundle : bundles)
      bundle.lateness /= std::max(1.0, static_cast<double>(bundle.weight));
    const Assignment assigned = assign_classes(bundles, sizes);
    if (!last && assigned.largest_share > fair) continue;
    std::vector<int> nodes;
    nodes.reserve(loads.size());
    for (const std::size_t bundle : bundle_of) nodes.push_back(assigned.holders[bundle]);
    return nodes;
  }
}

}  // namespace

Nodes nodes_of(const Cluster& cluster) {
  Nodes nodes(cluster.size());
  for (int rank = 0; rank < cluster.size(); ++rank) nodes[rank] = cluster.node_of(Rank{rank});
  return nodes;
}

Partition::Partition(const Layout& layout, ClassChoice choice, Nodes nodes)
    : layout_(&layout),
      choice_(choice),
      classes_(layout.classes(choice)),
      nodes_(std::move(nodes)),
      owners_(classes_->count()) {
  std::vector<Load> loads;
  loads.reserve(owners_.size());
  for (std::uint64_t of = 0; of < owners_.size(); ++of) {
    loads.push_back({classes_->weight(ClassId{of}), classes_->lateness(ClassId{of})});
  }
  std::vector<std::vector<Rank>> ranks_on(std::ranges::max(nodes_) + 1);
  std::vector<int> sizes(ranks_on.size());
  for (int rank = 0; rank < ranks(); ++rank) {
    ranks_on[nodes_[rank]].push_back(Rank{rank});
    ++sizes[nodes_[rank]];
  }

  std::vector<std::vector<std::uint64_t>> classes_on(sizes.size());
  std::uint64_t next_class = 0;
  for (const int node : assign_to_nodes(*classes_, loads, choice.parts, sizes)) {
    classes_on[node].push_back(next_class++);
  }
  std::vector<std::uint64_t> strips(nodes_.size());
  for (std::size_t node = 0; node < sizes.size(); ++node) {
    std::vector<Load> here;
    for (const std::uint64_t of : classes_on[node]) here.push_back(loads[of]);
    const Assignment assigned = assign_classes(here, std::vector(sizes[node], 1));
    for (std::size_t i = 0; i < here.size(); ++i) {
      const Rank owner = owners_[classes_on[node][i]] = ranks_on[node][assigned.holders[i]];
      most_strips_ = std::max(most_strips_, strips[raw(owner)] += here[i].weight);
    }
  }
}

Partition Partition::usual(const Layout& layout, const Nodes& nodes) {
  // Within a node more classes send nothing more.
  const bool has_siblings = std::ranges::max(nodes) + 1 < std::ssize(nodes);
  const std::size_t each = has_siblings ? 16 : nodes.size() > 1 ? kLeastEach : 1;
  // A rank that resumes reads the whole index of each stored section that it has strips of.
  constexpr std::uint64_t kMostStripsInClass = 1 << 16;
  constexpr int kMostTries = 10;
  std::size_t parts = std::clamp<std::size_t>(layout.shape().stored_strips() / kMostStripsInClass,
                                              each * nodes.size(), 64 * nodes.size());
  for (int tries = 1;; ++tries, parts = a_little_more(parts)) {
    Partition partition(layout, {std::min(parts, most_parts(layout))}, nodes);
    if (partition.largest_share() <= fair_share(nodes.size()) || tries == kMostTries ||
        parts >= most_parts(layout)) {
      return partition;
    }
  }
}

std::size_t Partition::most_parts(const Layout& layout) {
  return std::clamp<std::uint64_t>(layout.shape().strips, kMaxTokens, 1 << 17);
}

LocalStrips::LocalStrips(const Partition& partition, Rank rank)
    : partition_(partition), rank_(rank) {
  if (!std::in_range<std::int32_t>(partition.most_strips())) {
    throw no_resources("the dense engine needs more ranks for a space of this size");
  }
  const Classes& classes = partition.classes();
  strips_.reserve(partition.most_strips());
  for (std::size_t colour = 0; colour < layout().colours(); ++colour) {
    const auto first = static_cast<std::uint32_t>(slots());
    for (std::uint64_t of = 0; of < classes.count(); ++of) {
      if (partition.owner(ClassId{of}) != rank) continue;
      const std::vector<StripId> strips = classes.strips({ClassId{of}, colour});
      if (!strips.empty()) sections_.push_back({ClassId{of}, colour});
      strips_.insert(strips_.end(), strips.begin(), strips.end());
    }
    std::sort(strips_.begin() + first, strips_.end());
    by_colour_[colour] = {first, static_cast<std::uint32_t>(slots())};
  }
  is_doubled_.reserve(slots());
  for (const StripId strip : strips_) is_doubled_.push_back(layout().copies(strip) == 2);
}

std::optional<Slot> LocalStrips::find(StripId strip) const {
  for (const SlotRange range : by_colour_) {
    const auto end = strips_.begin() + range.end;
    const auto at = std::lower_bound(strips_.begin() + range.first, end, strip);
    if (at != end && *at == strip) return static_cast<Slot>(at - strips_.begin());
  }
  return std::nullopt;
}

}  // namespace antipode::dense
