// The layout for any puzzle, from its own group of renamings (group/renamings.hpp).
//
// Method: write a state as its fibre and the permutation y that takes each label to its place. A
// renaming multiplies y from the right and a move from the left, so the two commute. The states of
// a fibre are one coset of the group. A strip is a coset of a subgroup, a block one of a smaller
// subgroup, and so on down to a byte (tower.hpp).
//
// Encoding: y = r t h, where r is the least element of the strip, t the least of the block within
// the strip's group, and h is in the block's group. The StripId is the rank of the strip in its
// fibre, times the number of fibres, plus the fibre. A move m gives m r = r' k, and k t = t' s. So
// k is the arc's key, t' the opposite block, and s the shuffle. Taking the least elements makes k
// and s the identity for a move that keeps the order of their tokens.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "engine/dense/layout/fibres.hpp"
#include "engine/dense/layout/tower.hpp"

namespace antipode::dense {

class CosetLayout final : public Layout {
 public:
  // Chooses the tower unless the choice has one. Throws an Error (kBadInput) if the space is too
  // large to index, or the tower does not suit it.
  CosetLayout(const Model& model, LayoutChoice choice);

  void arcs(StripId strip, Direction direction, std::vector<StripArc>& arcs) const override;
  void link_blocks(std::uint64_t key, std::span<BlockLink> by_pattern) const override;
  const std::vector<Bin>& bins() const override { return fibres().bins(); }
  std::size_t bin_of(StripId strip) const override {
    return fibres().bin_of(raw(strip) % fibre_count_);
  }
  std::unique_ptr<Classes> classes(ClassChoice choice) const override;
  std::optional<Location> locate(const State& state) const override;
  void append_states(StripId strip, std::size_t pattern, const Block& bits,
                     StateBatch& batch) const override;

 private:
  class Ranges;

  // They may be millions, and planning does not need them, so they are listed on first use.
  const Fibres& fibres() const;
  void take_fingerprint();
  double count_link_tables() const override;

  void find_places(std::span<const Token> labelled, Permutation& y) const;
  Permutation least_in(StripId strip) const;
  // Returns y's strip, and replaces y = r k by k.
  StripId split_off_strip(std::uint32_t fibre, Permutation& y) const;

  const Model& permuting_;  // the model, or the same with permutations in place of its matrices
  Renamings renamings_;
  std::uint64_t fibre_count_;
  Tower tower_;
  Permutation point_of_;  // by label: its number in the tower
  mutable std::once_flag listed_;
  mutable std::optional<Fibres> fibres_;
};

}  // namespace antipode::dense
