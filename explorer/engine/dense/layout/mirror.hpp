// A symmetry of order two that takes the symmetric layout's strips to strips, such as the mirror of
// a square board. Only one strip of each pair is then stored.
//
// Method: the mirror renames tokens. A, B and the majors are chosen as unions of its pairs and its
// fixed tokens, so it takes blocks to blocks. Within A and B it exchanges tokens 0 and 1, and 2 and
// 3, which orders.hpp makes one more shuffle of the usual form.
//
// The first few majors decide which strip is stored: the one in which they lie on the lower sites.
// Few moves change that, so most neighbours of a stored strip are stored too, and near it. If they
// lie alike in both, as in 1.4% of the strips of 4x4, both are stored.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/dense/layout/layout.hpp"
#include "engine/dense/layout/orders.hpp"

namespace antipode::dense {

class Mirror {
 public:
  // The same sizes of groups, with the mirror that has most pairs among those that they can take.
  // Nothing if there is none.
  static std::optional<LayoutChoice> choice_with(const Model& model, const LayoutChoice& usual,
                                                 const SymmetryGroup& symmetries);
  // Whether the choice's mirror is a symmetry of the model, and its tokens are in such an order.
  static bool suits(const Model& model, const LayoutChoice& choice);

  Mirror(const Model& model, const LayoutChoice& choice);

  Control image(Control control) const { return symmetry_.controls[raw(control)]; }
  // Where it takes the token from each place.
  const Permutation& places(Control control) const { return places_[raw(control)]; }
  bool is_odd(Control control) const;
  std::size_t partner(std::size_t major) const { return partners_[major]; }
  Order renaming_of_a() const { return renaming_of(0, choice_.a); }
  Order renaming_of_b() const { return renaming_of(choice_.a, choice_.b); }

  // Layout::copies, from the places of the first majors. Nothing if it takes more of them to tell.
  std::optional<unsigned> copies(Control control, std::span<const std::uint8_t> majors) const;

 private:
  Order renaming_of(std::size_t first, std::size_t count) const;

  const Model& model_;
  const LayoutChoice& choice_;
  const Symmetry& symmetry_;
  std::vector<Permutation> places_;    // by control value
  std::vector<std::size_t> partners_;  // by major
  std::size_t deciders_ = 0;           // the first so many majors
};

}  // namespace antipode::dense
