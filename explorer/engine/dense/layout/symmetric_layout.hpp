// The layout for distinct tokens whose every order, or every order of one parity, can be reached.
//
// The tokens are split into group A, group B and the majors. From coarse to fine, a state has:
//   a ranking     the order of the majors among themselves
//   a spread      the set of places that hold a major
//   a fibre       the control value and the sequence's parity, among the pairs that a start reaches
//   a pattern     which of the other places hold an A
//   a lane        B's order, but for that of its first two tokens, which the parity gives
//   a bit         A's order; the lane's last byte is unused
// The first three, in mixed radix, are its StripId. orders.hpp numbers the last two.
//
// A move and the majors' places fix the neighbouring strip, and a permutation of the other places.
// That permutation alone says which block lies opposite which, and how A and B are reordered, so it
// is the arc's key. A move into a strip that is not stored is followed by the mirror.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/dense/layout/mirror.hpp"

namespace antipode::dense {

constexpr std::size_t kMaxSymmetricTokens = 20;

class SymmetricLayout final : public Layout {
 public:
  static bool suits(const Model& model);
  static LayoutChoice usual_choice(const Model& model, bool coloured);
  SymmetricLayout(const Model& model, LayoutChoice choice);

  unsigned copies(StripId strip) const override;
  std::size_t mirror_bin(std::size_t bin) const override { return mirror_fibres_[bin]; }
  void arcs(StripId strip, Direction direction, std::vector<StripArc>& arcs) const override;
  void link_blocks(std::uint64_t key, std::span<BlockLink> by_pattern) const override;
  const std::vector<Bin>& bins() const override { return bins_; }
  std::size_t bin_of(StripId strip) const override { return raw(strip) % fibres_.size(); }
  std::unique_ptr<Classes> classes(ClassChoice choice) const override;
  std::optional<Location> locate(const State& state) const override;
  void append_states(StripId strip, std::size_t pattern, const Block& bits,
                     StateBatch& batch) const override;

 private:
  class ByZones;
  class ByCounts;
  using PlaceSet = std::uint32_t;  // bit i stands for place i
  using MajorPlaces = std::array<std::uint8_t, kMaxSymmetricTokens>;

  using MajorSets = std::array<PlaceSet, kMaxSymmetricTokens>;

  struct Fibre {
    Control control{};
    bool odd = false;
    std::uint8_t colour = 0;
  };

  struct StripParts {
    std::uint64_t ranking = 0;
    std::uint32_t spread = 0;
    std::uint32_t fibre = 0;
  };

  std::size_t minors() const { return choice_.a + choice_.b; }
  std::size_t majors() const { return model_.length() - minors(); }
  void find_fibres();
  void make_block_format();
  void take_fingerprint();
  // The stored strips of a fibre with each major in its set of places. Two sets must be apart, or
  // the one that is earlier in `order` must lie within the other.
  std::uint64_t count_stored(std::uint32_t fibre, const MajorSets& sets,
                             std::span<const std::uint8_t> order) const;
  // The same as copies(), from the places of the first majors. Nothing if it takes more to tell.
  std::optional<unsigned> copies(std::uint32_t fibre, std::span<const std::uint8_t> places) const {
    return mirror_ ? mirror_->copies(fibres_[fibre].control, places) : 1;
  }
  double count_link_tables() const override;
  template <std::size_t kRoom>  // for the tokens of a state, as whole vectors
  void spell_states(StripId strip, std::size_t pattern, const Block& bits, StateBatch& batch) const;

  std::optional<std::uint32_t> fibre_of(Control control, bool odd) const {
    return fibre_index_[2 * std::size_t{raw(control)} + (odd ? 1 : 0)];
  }
  StripId strip(const StripParts& parts) const;
  StripParts parts(StripId strip) const;
  MajorPlaces major_places(StripId strip) const;
  StripId strip(const MajorPlaces& places, std::uint32_t fibre) const;

  Permutation roles_ = inverse(choice_.tokens);  // by token, its place among those of the choice
  std::uint64_t rankings_ = 1;
  std::vector<PlaceSet> spreads_;
  std::vector<std::uint32_t> spread_index_;                // by PlaceSet
  std::vector<PlaceSet> patterns_;                         // among the places without a major
  std::vector<std::uint32_t> pattern_index_;               // by PlaceSet
  std::vector<Fibre> fibres_;                              // by colour
  std::vector<std::optional<std::uint32_t>> fibre_index_;  // by 2 * control + parity
  std::vector<Bin> bins_;                                  // by fibre
  std::vector<bool> odd_moves_;                            // by the Model's permutations
  std::optional<Mirror> mirror_;
  std::vector<std::uint32_t> mirror_fibres_;  // by fibre
};

}  // namespace antipode::dense
