// The classes of the symmetric layout. A class gives each major a zone (zones.hpp), so a move
// leaves it only when it carries a major across a cut.
//
// Method: start from one class, in which every major may be anywhere. Split a class that has more
// than its part of the strips, by cutting the zone of the major for which that is cheapest. The
// splits form a decision tree, whose leaves are the classes.

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "engine/dense/layout/symmetric_layout.hpp"
#include "engine/dense/layout/zones.hpp"

namespace antipode::dense {

class SymmetricLayout::ByZones final : public Classes {
 public:
  ByZones(const SymmetricLayout& layout, std::size_t parts)
      : layout_(layout), model_(layout.model()), zones_(model_), places_(zones_.size()) {
    for (std::size_t zone = 0; zone < zones_.size(); ++zone) {
      for (const Fibre& fibre : layout.fibres_) {
        PlaceSet& places = places_[zone].emplace_back();
        for (std::size_t place = 0; place < model_.length(); ++place) {
          if (zones_[zone].has[model_.site(fibre.control, place)]) places |= PlaceSet{1} << place;
        }
      }
    }
    find_mean_distances();
    tree_.push_back({.weight = layout.shape().stored_strips()});
    grow(0, tree_[0].weight / parts);
  }

  std::uint64_t count() const override { return leaves_.size(); }
  std::uint64_t weight(ClassId of) const override { return leaf(of).weight; }

  SectionId section_of(StripId strip) const override {
    const std::uint32_t fibre = layout_.parts(strip).fibre;
    const MajorPlaces places = layout_.major_places(strip);
    const Node* node = tree_.data();
    while (node->children != 0) {
      const PlaceSet first = places_[tree_[node->children].zones[node->major]][fibre];
      node = &tree_[node->children + (~first >> places[node->major] & 1)];
    }
    return {node->first_class, layout_.fibres_[fibre].colour};
  }

  std::vector<StripId> strips(SectionId section) const override {
    std::vector<StripId> found;
    MajorPlaces places{};
    for (std::uint32_t fibre = 0; fibre < layout_.fibres_.size(); ++fibre) {
      if (layout_.fibres_[fibre].colour != section.colour) continue;
      const auto place_from = [&](auto& recur, std::size_t major, PlaceSet taken) -> void {
        if (layout_.copies(fibre, {places.data(), major}) == 0U) return;
        if (major == layout_.majors()) return found.push_back(layout_.strip(places, fibre));
        const PlaceSet free = places_[leaf(section.of).zones[major]][fibre] & ~taken;
        for (PlaceSet rest = free; rest != 0; rest &= rest - 1) {
          places[major] = std::countr_zero(rest);
          recur(recur, major + 1, taken | PlaceSet{1} << places[major]);
        }
      };
      place_from(place_from, 0, 0);
    }
    std::ranges::sort(found);
    return found;
  }

  ClassId bundle(ClassId of, std::size_t parts) const override {
    const Node* node = &leaf(of);
    while (node != tree_.data() && tree_[node->parent].weight <= tree_[0].weight / parts) {
      node = &tree_[node->parent];
    }
    return node->first_class;
  }

  // How far the majors are from where they started.
  double lateness(ClassId of) const override {
    double sum = 0;
    for (std::size_t major = 0; major < layout_.majors(); ++major) {
      sum += mean_distances_[major][leaf(of).zones[major]];
    }
    return sum;
  }

 private:
  using MajorZones = std::array<std::uint16_t, kMaxSymmetricTokens - 2 * kGroupTokens>;

  struct Node {
    MajorZones zones{};
    std::uint64_t weight = 0;
    std::uint32_t parent = 0;
    std::uint32_t children = 0;  // the first of the two, or 0 for a leaf
    std::size_t major = 0;       // whose zone they divide
    ClassId first_class{};
  };

  const Node& leaf(ClassId of) const { return tree_[leaves_[raw(of)]]; }

  void find_mean_distances() {
    const State& start = model_.starts().front();
    const Permutation place_of = inverse(start.tokens);
    for (std::size_t major = 0; major < layout_.majors(); ++major) {
      const Token token = layout_.choice().tokens[layout_.minors() + major];
      const auto distances = zones_.distances_from(model_.site(start.control, place_of[token]));
      std::vector<double>& means = mean_distances_.emplace_back(zones_.size());
      for (std::size_t zone = 0; zone < zones_.size(); ++zone) {
        for (std::size_t site = 0; site < distances.size(); ++site) {
          if (zones_[zone].has[site]) means[zone] += distances[site];
        }
        means[zone] /= static_cast<double>(zones_[zone].size);
      }
    }
  }

  // Two zones are apart, or one holds the other, and a part has a higher number than its whole.
  std::uint64_t count_strips(const MajorZones& zones) const {
    MajorPlaces all_majors{};
    const std::span order(all_majors.data(), layout_.majors());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t major) { return zones[major]; });
    std::uint64_t strips = 0;
    MajorSets sets{};
    for (std::uint32_t fibre = 0; fibre < layout_.fibres_.size(); ++fibre) {
      for (const std::size_t major : order) sets[major] = places_[zones[major]][fibre];
      strips += layout_.count_stored(fibre, sets, order);
    }
    return strips;
  }

  void grow(std::uint32_t index, std::uint64_t most_strips) {
    tree_[index].first_class = ClassId{leaves_.size()};
    const Node node = tree_[index];
    if (node.weight == 0) return;
    const std::span zones(node.zones.data(), layout_.majors());
    const auto cheapest = std::ranges::min_element(zones, {}, [&](std::size_t zone) {
      return std::tuple(zones_[zone].size == 1, zones_[zone].cost, zone);
    });
    if (node.weight <= most_strips || cheapest == zones.end() || zones_[*cheapest].size == 1) {
      return leaves_.push_back(index);
    }
    const auto children = static_cast<std::uint32_t>(tree_.size());
    tree_[index].children = children;
    const std::size_t major = tree_[index].major = cheapest - zones.begin();
    for (const std::uint32_t part : zones_[*cheapest].parts) {
      MajorZones narrowed = node.zones;
      narrowed[major] = part;
      tree_.push_back({narrowed, count_strips(narrowed), index});
    }
    grow(children, most_strips);
    grow(children + 1, most_strips);
  }

  const SymmetricLayout& layout_;
  const Model& model_;
  Zones zones_;
  std::vector<std::vector<PlaceSet>> places_;        // by zone and fibre
  std::vector<std::vector<double>> mean_distances_;  // by major and zone
  std::vector<Node> tree_;
  std::vector<std::uint32_t> leaves_;  // by class
};

// For checkpoints of version 1. Cuts the sequence into equal parts. A class is one order of the
// majors, and one count of majors in each part.
class SymmetricLayout::ByCounts final : public Classes {
 public:
  ByCounts(const SymmetricLayout& layout, std::size_t parts)
      : layout_(layout), counts_of_(layout.spreads_.size()) {
    const std::size_t length = layout.model().length();
    std::map<std::vector<std::uint8_t>, std::vector<std::uint32_t>> by_counts;
    for (std::uint32_t spread = 0; spread < layout.spreads_.size(); ++spread) {
      std::vector<std::uint8_t> counts(std::clamp<std::size_t>(length, 1, parts));
      for (std::size_t place = 0; place < length; ++place) {
        counts[place * counts.size() / length] += layout.spreads_[spread] >> place & 1;
      }
      by_counts[counts].push_back(spread);
    }
    for (auto& [counts, spreads] : by_counts) {
      for (const std::uint32_t spread : spreads) counts_of_[spread] = members_.size();
      members_.push_back(std::move(spreads));
    }
  }

  std::uint64_t count() const override { return layout_.rankings_ * members_.size(); }
  std::uint64_t weight(ClassId of) const override {
    return members_[raw(of) % members_.size()].size() * layout_.fibres_.size();
  }

  SectionId section_of(StripId strip) const override {
    const StripParts of = layout_.parts(strip);
    return {ClassId{of.ranking * members_.size() + counts_of_[of.spread]},
            layout_.fibres_[of.fibre].colour};
  }

  std::vector<StripId> strips(SectionId section) const override {
    std::vector<StripId> found;
    for (const std::uint32_t spread : members_[raw(section.of) % members_.size()]) {
      for (std::uint32_t fibre = 0; fibre < layout_.fibres_.size(); ++fibre) {
        if (layout_.fibres_[fibre].colour != section.colour) continue;
        found.push_back(
            layout_.strip(StripParts{raw(section.of) / members_.size(), spread, fibre}));
      }
    }
    return found;
  }

 private:
  const SymmetricLayout& layout_;
  std::vector<std::vector<std::uint32_t>> members_;  // the spreads, for each way to count majors
  std::vector<std::uint32_t> counts_of_;             // by spread: its index in members_
};

std::unique_ptr<Classes> SymmetricLayout::classes(ClassChoice choice) const {
  if (choice.version_1) return std::make_unique<ByCounts>(*this, choice.parts);
  return std::make_unique<ByZones>(*this, choice.parts);
}

}  // namespace antipode::dense
