#include "engine/dense/layout/tower.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "group/orbits.hpp"

namespace antipode::dense {
namespace {

using Element = ListedGroup::Element;

constexpr std::size_t kLanesInLine = kLineBytes / kLaneBytes;
constexpr std::size_t kMostInBlock = kMaxLanes * kLaneBits;
constexpr double kNoBlock = std::numeric_limits<double>::infinity();

Error unsuitable_tower() { return bad_input("the subgroups do not suit the puzzle's group"); }

std::size_t padded(std::size_t lanes) {
  return (lanes + kLanesInLine - 1) / kLanesInLine * kLanesInLine;
}

// The work and memory for each state, where 1 is the least: 128 states a lane, and nothing else.
double cost_of(std::size_t in_block, std::size_t in_lane) {
  constexpr std::size_t kLanesOfOverhead = 3;
  if (in_block / in_lane > kMaxLanes) return kNoBlock;
  return static_cast<double>(kLaneBits * (padded(in_block / in_lane) + kLanesOfOverhead)) /
         static_cast<double>(in_block);
}

// The largest lane that Lagrange's theorem allows.
std::size_t ideal_lane(std::size_t in_block) {
  const std::size_t in_byte = std::gcd<std::size_t>(in_block, 8);
  std::size_t in_lane = in_byte * kLaneBytes;
  while (in_block % in_lane != 0) in_lane -= in_byte;
  return in_lane;
}

// A seeded search, so every rank comes to the same choice.
class TowerSearch {
 public:
  explicit TowerSearch(const StabiliserChain& group) : group_(group) {}

  // The labels' own order comes first: its blocks fill in the fewest levels.
  TowerChoice run() {
    constexpr double kGoodEnough = 1.4;
    constexpr int kRandomOrders = 12;
    const Permutation labels = identity_permutation(group_.points());
    try_order(labels);
    for (int attempt = 0; attempt < kRandomOrders && cost_ > kGoodEnough; ++attempt) {
      Permutation order = labels;
      for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[below(i)]);
      try_order(order);
    }
    return best_;
  }

 private:
  std::size_t below(std::size_t limit) { return mix(++draws_) % limit; }

  void try_order(const Permutation& order) {
    constexpr double kWorthTrying = 0.92;
    const CosetRanks ranks(group_, order);
    for (std::size_t level = 0; level <= ranks.levels(); ++level) {
      const std::uint64_t in_block = ranks.index(level, ranks.levels());
      if (in_block > kMostInBlock ||
          cost_of(in_block, ideal_lane(in_block)) >= kWorthTrying * cost_)
        continue;
      const ListedGroup block(ranks, level);
      constexpr int kAttempts = 6;
      for (int attempt = 0, in_lane = 0;
           attempt < kAttempts && std::cmp_less(in_lane, ideal_lane(in_block)); ++attempt) {
        TowerChoice choice{order, level, level, find_byte(block), {}};
        in_lane = static_cast<int>(find_lane(block, choice));
        if (cost_of(in_block, in_lane) >= cost_) continue;
        cost_ = cost_of(in_block, in_lane);
        best_ = std::move(choice);
      }
    }
  }

  // By Sylow's theorems some element doubles the subgroup, as long as the order allows.
  std::vector<Element> find_byte(const ListedGroup& block) {
    std::vector<Element> generators;
    for (std::size_t size = 1; size < std::gcd<std::size_t>(block.size(), 8); size *= 2) {
      const std::vector<Element> half = block.span(generators, size);
      const auto doubles = [&](Element element) {
        generators.back() = element;
        return std::ranges::count(half, block.product(element, element)) != 0 &&
               block.span(generators, 2 * size).size() == 2 * size;
      };
      generators.emplace_back();
      for (std::size_t at = below(block.size()); !doubles(at % block.size());) ++at;
    }
    return generators;
  }

  // Adds the best of some random elements, until none enlarges the lane. Returns its order.
  std::size_t find_lane(const ListedGroup& block, TowerChoice& choice) {
    constexpr int kDraws = 80;
    std::vector<Element> generators = choice.byte_generators;
    std::size_t size = std::size_t{1} << generators.size();
    const std::size_t most = ideal_lane(block.size());
    for (std::size_t before = 0; size > before && size < most;) {
      before = size;
      Element best = 0;
      generators.emplace_back();
      for (int draw = 0; draw < kDraws && size < most; ++draw) {
        // Squares have smaller orders, and more often fit.
        const auto element = static_cast<Element>(below(block.size()));
        generators.back() = draw % 2 == 0 ? element : block.product(element, element);
        if (const std::size_t found = block.span(generators, most).size(); found > size) {
          size = found;
          best = generators.back();
        }
      }
      generators.back() = best;
      if (size > before) choice.lane_generators.push_back(best);
    }
    return size;
  }

  const StabiliserChain& group_;
  TowerChoice best_;
  double cost_ = kNoBlock;
  std::uint64_t draws_ = 0;
};

// If the block's group has too large an index in the one before it, a point that it fixes may give
// a group in between. Putting that point earlier leaves the block's elements their numbers.
void add_level_before_block(const StabiliserChain& group, TowerChoice& choice) {
  const CosetRanks ranks(group, choice.order);
  const std::size_t level = choice.block_level;
  if (level == 0 || ranks.index(level - 1, level) <= kMaxPatterns) return;
  const StabiliserChain chain = group.rebased(choice.order);
  std::vector<Permutation> generators;
  // It is called for one level and then for the one before, and adds that one's generators.
  const auto orbits_from = [&](std::size_t first, std::size_t end) {
    for (; first < end; ++first) {
      const std::vector<Permutation>& more = chain.levels()[first].generators;
      generators.insert(generators.end(), more.begin(), more.end());
    }
    return orbits_of(group.points(), generators);
  };
  std::vector<bool> is_fixed(group.points());
  for (const std::vector<Place>& orbit : orbits_from(level, ranks.levels()))
    is_fixed[orbit.front()] = orbit.size() == 1;
  for (const std::vector<Place>& orbit : orbits_from(level - 1, level)) {
    const auto point = std::ranges::find_if(orbit, [&](Place each) { return is_fixed[each]; });
    const std::size_t patterns = ranks.index(level - 1, level) / orbit.size();
    if (point == orbit.end() || patterns < 2 || patterns > kMaxPatterns) continue;
    const auto at = std::ranges::find(choice.order, *point);
    std::rotate(choice.order.begin() + ranks.base(level - 1), at, at + 1);
    choice.strip_level = ++choice.block_level;
    return;
  }
}

std::size_t checked_block_level(const CosetRanks& ranks, const TowerChoice& choice) {
  if (choice.strip_level > choice.block_level || choice.block_level > ranks.levels() ||
      ranks.index(choice.strip_level, choice.block_level) > kMaxPatterns ||
      ranks.index(choice.block_level, ranks.levels()) > kMostInBlock) {
    throw unsuitable_tower();
  }
  return choice.block_level;
}

}  // namespace

TowerChoice TowerChoice::best(const StabiliserChain& group, std::uint64_t fibres) {
  constexpr std::uint64_t kEnoughStrips = 100;  // for ranks and threads to share
  TowerChoice choice = TowerSearch(group).run();
  add_level_before_block(group, choice);
  const CosetRanks ranks(group, choice.order);
  while (choice.strip_level > 0 &&
         ranks.index(choice.strip_level - 1, choice.block_level) <= kMaxPatterns &&
         fibres * ranks.index(0, choice.strip_level - 1) >= kEnoughStrips) {
    --choice.strip_level;
  }
  return choice;
}

std::vector<std::uint64_t> TowerChoice::words() const {
  std::vector<std::uint64_t> all{strip_level, block_level, byte_generators.size()};
  for (const auto* list : {&order, &byte_generators, &lane_generators})
    all.insert(all.end(), list->begin(), list->end());
  return all;
}

TowerChoice TowerChoice::from_words(std::span<const std::uint64_t> words, std::size_t labels) {
  if (words.size() < 3 || words[2] > 3 || words.size() < 3 + labels + words[2])
    throw unsuitable_tower();
  const auto order = words.subspan(3, labels);
  const auto byte = words.subspan(3 + labels, words[2]);
  const auto lane = words.subspan(3 + labels + words[2]);
  TowerChoice choice{{order.begin(), order.end()},
                     words[0],
                     words[1],
                     {byte.begin(), byte.end()},
                     {lane.begin(), lane.end()}};
  Permutation sorted = choice.order;
  std::ranges::sort(sorted);
  if (sorted != identity_permutation(labels)) throw unsuitable_tower();
  return choice;
}

Tower::Tower(const StabiliserChain& group, TowerChoice choice)
    : choice_(std::move(choice)),
      ranks_(group, choice_.order),
      block_(ranks_, checked_block_level(ranks_, choice_)) {
  for (std::size_t pattern = 0; pattern < ranks_.index(choice_.strip_level, choice_.block_level);
       ++pattern) {
    Permutation& first = pattern_firsts_.emplace_back(identity_permutation(ranks_.points()));
    ranks_.unrank(first, pattern, choice_.strip_level, choice_.block_level);
    pattern_backs_.push_back(inverse(first));
  }
  number_bits();
}

void Tower::number_bits() {
  std::vector<Element> generators = choice_.byte_generators;
  generators.insert(generators.end(), choice_.lane_generators.begin(),
                    choice_.lane_generators.end());
  if (std::ranges::any_of(generators, [&](Element g) { return g >= block_.size(); }))
    throw unsuitable_tower();
  std::vector<Element> byte{0};
  for (auto end = generators.begin(); const Element doubling : choice_.byte_generators) {
    for (std::size_t i = 0, half = byte.size(); i < half; ++i)
      byte.push_back(block_.product(doubling, byte[i]));
    if (block_.span({generators.begin(), ++end}, byte.size()).size() != byte.size())
      throw unsuitable_tower();
  }
  std::vector<Element> lane = block_.span(generators, byte.size() * kLaneBytes);
  if (lane.empty() || block_.size() / lane.size() > kMaxLanes) throw unsuitable_tower();
  std::ranges::sort(lane);
  bits_in_byte_ = byte.size();
  bytes_in_lane_ = lane.size() / byte.size();

  // Each lane, and each byte of the first lane, is named by its least element.
  constexpr std::uint16_t kNoBit = 0xffff;
  bit_of_.assign(block_.size(), kNoBit);
  at_bit_.assign(kMaxLanes * kLaneBits, 0);
  const auto fill_byte = [&](std::size_t first_bit, Element first) {
    for (std::size_t i = 0; i < byte.size(); ++i) {
      at_bit_[first_bit + i] = block_.product(first, byte[i]);
      bit_of_[at_bit_[first_bit + i]] = first_bit + i;
    }
  };
  for (std::size_t bytes = 0; const Element first : lane) {
    if (bit_of_[first] == kNoBit) fill_byte(8 * bytes++, first);
  }
  lanes_ = 1;
  for (std::size_t first = 0; first < block_.size(); ++first) {
    if (bit_of_[first] != kNoBit) continue;
    for (std::size_t at = 0; at < 8 * bytes_in_lane_; at += 8)
      fill_byte(lanes_ * kLaneBits + at, block_.product(first, at_bit_[at]));
    ++lanes_;
  }
}

// What multiplying from the left by the element at one of the first lane's bits does to a lane.
LaneShuffle Tower::lane_shuffle(std::size_t bit) const {
  const auto source = [&](std::size_t i) {
    return bit_of_[block_.product(at_bit_[bit], at_bit_[i])];
  };
  return LaneShuffle::reading_from(source, bytes_in_lane_, bits_in_byte_);
}

BlockFormat Tower::block_format() const {
  BlockFormat format{.bytes = padded(lanes_) * kLaneBytes,
                     .states = static_cast<std::uint16_t>(block_.size())};
  for (const std::uint16_t bit : bit_of_) format.full.set(bit);
  for (std::size_t bit = 0; bit < 8 * bytes_in_lane_; ++bit)
    format.lane_shuffles.push_back(lane_shuffle(bit));
  format.lane_links.reserve(block_.size() * format.lanes());
  for (std::size_t element = 0; element < block_.size(); ++element) {
    for (std::size_t lane = 0; lane < format.lanes(); ++lane) {
      // A lane of padding is read from itself, and so stays empty.
      const std::size_t source = lane < lanes_
                                     ? bit_of_[block_.product(element, at_bit_[lane * kLaneBits])]
                                     : lane * kLaneBits;
      format.lane_links.push_back(
          {static_cast<std::uint16_t>(source / kLaneBits * kLaneBytes),
           static_cast<std::uint16_t>(source % kLaneBits * sizeof(LaneShuffle))});
    }
  }
  return format;
}

}  // namespace antipode::dense
