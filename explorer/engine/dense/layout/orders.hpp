// Numbers the orders of a group of five tokens, so that reordering a whole block is cheap.
//
// An order lists the group's tokens from the front of the sequence to the back. A move permutes
// its entries, and renaming the tokens commutes with that. So the eight orders that differ by a
// symmetry of the square on tokens 0 to 3 share a byte, and a move takes whole bytes to whole
// bytes. Inside the byte, bit 4k + j is the byte's first order with each token t below 4 renamed to
// t xor j, and then, if k is 1, with tokens 0 and 1 exchanged. A move therefore xors j with a
// constant of the byte and, if it is odd, permutes the bits of every byte in one fixed way.
//
// A group of fewer than five tokens uses the orders that leave the missing ones at the back.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/dense/layout/block.hpp"
#include "group/lexicographic.hpp"

namespace antipode::dense {

constexpr std::size_t kGroupTokens = 5;
constexpr std::size_t kOrders = 120;
constexpr std::size_t kLanes = kOrders / 2;
constexpr std::size_t kBlockBytes = kLanes * kLaneBytes;

using Order = std::array<std::uint8_t, kGroupTokens>;
constexpr Order kFirstOrder{0, 1, 2, 3, 4};

class Orders {
 public:
  static const Orders& get();

  // A permutation x of a group's places, by its lexicographic rank, is a "reorder". The state whose
  // group has the order o is found in the neighbouring block under the order o[x[0]], ..., o[x[4]].
  std::size_t bit_of(const Order& a) const { return bit_of_[lexicographic_rank(a)]; }
  std::size_t lane_of(const Order& b) const { return lane_of_[lexicographic_rank(b)]; }
  const Order& at_bit(std::size_t bit) const { return at_bit_[bit]; }
  // Of the two orders in a lane, the even one.
  const Order& at_lane(std::size_t lane) const { return at_lane_[lane]; }
  static bool bit_is_odd(std::size_t bit) { return (bit & 4) != 0; }

  // Appends a LaneShuffle for each reorder of A, and a row of LaneLinks for each of B. The
  // neighbour's tokens are also renamed, by exchanges of 0 with 1 and of 2 with 3 at most.
  void add_tables(const Order& names_of_a, const Order& names_of_b, BlockFormat& to) const;

  BlockFormat format{.bytes = kBlockBytes,
                     .common_shuffles = true};  // with the tables for no renaming

 private:
  Orders();
  void number_bits(const std::vector<Order>& all);
  void number_lanes(const std::vector<Order>& all);

  std::array<std::uint8_t, kOrders> bit_of_{};
  std::array<std::uint8_t, kOrders> lane_of_{};
  std::array<Order, kOrders> at_bit_{};
  std::array<Order, kLanes> at_lane_{};
};

}  // namespace antipode::dense
