// Says which rank owns each strip.
//
// Method: only what passes between nodes is sent. So coarse bundles of classes are assigned to the
// nodes, and then each node's classes to its ranks.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/dense/layout/layout.hpp"

namespace antipode::dense {

using Nodes = std::vector<int>;  // the node of each rank
Nodes nodes_of(const Cluster& cluster);

class Partition {
 public:
  Partition(const Layout& layout, ClassChoice choice, Nodes nodes);
  // The coarsest classes that balance, or else the finest tried.
  static Partition usual(const Layout& layout, const Nodes& nodes);
  static std::size_t most_parts(const Layout& layout);

  const Layout& layout() const { return *layout_; }
  ClassChoice choice() const { return choice_; }
  const Classes& classes() const { return *classes_; }
  std::uint64_t sections() const { return owners_.size() * layout_->colours(); }
  std::uint64_t number(SectionId section) const {
    return raw(section.of) * layout_->colours() + section.colour;
  }

  int ranks() const { return static_cast<int>(nodes_.size()); }
  const Nodes& nodes() const { return nodes_; }
  Rank owner(ClassId of) const { return owners_[raw(of)]; }
  Rank owner(StripId strip) const { return owner(classes_->section_of(strip).of); }
  std::uint64_t most_strips() const { return most_strips_; }  // of any rank
  double largest_share() const {                              // the same, over the mean
    return static_cast<double>(most_strips_) * ranks() /
           static_cast<double>(layout_->shape().stored_strips());
  }

 private:
  const Layout* layout_;
  ClassChoice choice_;
  std::shared_ptr<const Classes> classes_;
  Nodes nodes_;
  std::vector<Rank> owners_;
  std::uint64_t most_strips_ = 0;
};

struct SlotRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - first; }
};

// The strips that one rank owns, numbered as slots: those of colour 0 and then those of colour 1,
// each in rising order. A level makes them in that order, in which neighbours are seldom far apart.
class LocalStrips {
 public:
  LocalStrips(const Partition& partition, Rank rank);

  const Partition& partition() const { return partition_; }
  const Layout& layout() const { return partition_.layout(); }
  Rank rank() const { return rank_; }
  const std::vector<SectionId>& sections() const { return sections_; }  // that are not empty

  std::size_t slots() const { return strips_.size(); }
  SlotRange slots_at(Depth depth) const { return by_colour_[layout().colour_at(depth)]; }
  StripId strip(Slot slot) const { return strips_[raw(slot)]; }
  unsigned copies(Slot slot) const { return is_doubled_[raw(slot)] ? 2 : 1; }  // as in Layout
  std::optional<Slot> find(StripId strip) const;  // nothing if another rank owns it

 private:
  const Partition& partition_;
  Rank rank_;
  std::vector<SectionId> sections_;
  std::vector<StripId> strips_;
  std::vector<bool> is_doubled_;  // by slot
  std::array<SlotRange, 2> by_colour_;
};

}  // namespace antipode::dense
