#include "engine/dense/layout/orders.hpp"

#include "puzzle/model.hpp"

namespace antipode::dense {
namespace {

constexpr std::size_t kExchangeFirstTwo = 4;

Order compose(const Order& outer, const Order& inner) {
  Order result{};
  for (std::size_t i = 0; i < kGroupTokens; ++i) result[i] = outer[inner[i]];
  return result;
}

// The renaming that a bit's place in its byte stands for.
Order renaming(std::size_t place) {
  Order names = kFirstOrder;
  for (std::size_t token = 0; token < 4; ++token) {
    names[token] = token ^ (place & 3);
    if (place >= kExchangeFirstTwo && names[token] < 2) names[token] ^= 1;
  }
  return names;
}

}  // namespace

const Orders& Orders::get() {
  static const Orders orders;
  return orders;
}

Orders::Orders() {
  const std::vector<Order> all = all_orders<kGroupTokens>();
  number_bits(all);
  number_lanes(all);
  add_tables(kFirstOrder, kFirstOrder, format);
}

void Orders::add_tables(const Order& names_of_a, const Order& names_of_b, BlockFormat& to) const {
  for (const Order& reorder : all_orders<kGroupTokens>()) {
    const auto source = [&](std::size_t bit) {
      return bit_of(compose(names_of_a, compose(at_bit(bit), reorder)));
    };
    to.lane_shuffles.push_back(LaneShuffle::reading_from(source, kOrders / 8, 8));
    for (const Order& lane : at_lane_) {
      const std::size_t from = lane_of(compose(names_of_b, compose(lane, reorder)));
      to.lane_links.push_back({static_cast<std::uint16_t>(kLaneBytes * from)});
    }
  }
}

void Orders::number_bits(const std::vector<Order>& all) {
  std::array<bool, kOrders> numbered{};
  std::size_t bit = 0;
  for (const Order& first : all) {
    if (numbered[lexicographic_rank(first)] || is_odd(Permutation(first.begin(), first.end())))
      continue;
    for (std::size_t place = 0; place < 8; ++place, ++bit) {
      at_bit_[bit] = compose(renaming(place), first);
      bit_of_[lexicographic_rank(at_bit_[bit])] = bit;
      numbered[lexicographic_rank(at_bit_[bit])] = true;
    }
  }
}

void Orders::number_lanes(const std::vector<Order>& all) {
  std::size_t lane = 0;
  for (const Order& even : all) {
    if (is_odd(Permutation(even.begin(), even.end()))) continue;
    at_lane_[lane] = even;
    lane_of_[lexicographic_rank(even)] = lane;
    lane_of_[lexicographic_rank(compose(renaming(kExchangeFirstTwo), even))] = lane;
    ++lane;
  }
}

}  // namespace antipode::dense
