#include "dataset/index.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace antipode {
namespace {

// More than 16 distinct tokens have too many arrangements to be ranked.
constexpr std::size_t kLanes = 16;

// Ranks 16 arrangements of distinct tokens at once, reading 16 tokens from the start of each. A
// rank is a number whose i-th digit, in base length - i, counts the smaller tokens after the i-th.
// The inner loops run across the arrangements, and compilers make vector code of them as long as
// they do not unroll them first.
void rank_distinct(const Token* tokens, std::size_t length, std::uint64_t* ranks) {
  using Square = std::array<std::int8_t, kLanes * kLanes>;
  Square narrowed;
  std::copy_n(tokens, (kLanes - 1) * length + kLanes, narrowed.begin());
  Square square;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    std::memcpy(&square[lane * kLanes], &narrowed[lane * length], kLanes);
  }
  const auto riffled = [](const Square& in) {
    Square out;
    for (std::size_t i = 0; i < in.size() / 2; ++i) {
      out[2 * i] = in[i];
      out[2 * i + 1] = in[i + in.size() / 2];
    }
    return out;
  };
  const Square by_place = riffled(riffled(riffled(riffled(square))));  // its transpose

  std::fill_n(ranks, kLanes, 0);
  for (std::size_t place = 0; place + 1 < length;) {
    std::array<std::uint16_t, kLanes> part{};  // as many digits as fit
    std::uint32_t part_base = 1;
    for (; place + 1 < length && part_base * (length - place) <= 0x10000; ++place) {
      const auto base = static_cast<std::uint16_t>(length - place);
      std::array<std::uint8_t, kLanes> digits{};
      for (std::size_t later = place + 1; later < length; ++later) {
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          digits[lane] += by_place[later * kLanes + lane] < by_place[place * kLanes + lane] ? 1 : 0;
        }
      }
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        part[lane] = part[lane] * base + digits[lane];
      part_base *= base;
    }
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      ranks[lane] = ranks[lane] * part_base + part[lane];
  }
}

}  // namespace

std::optional<ArrangementRanks> ArrangementRanks::of(const Sequence& tokens) {
  ArrangementRanks ranks;
  ranks.reciprocals_ = {0};
  for (const Token token : tokens) {
    ranks.copies_.resize(std::max<std::size_t>(ranks.copies_.size(), token + 1));
    ranks.count_ = ranks.count_ * ++ranks.length_ / ++ranks.copies_[token];
    if (ranks.count_ > kMaxCount) return std::nullopt;
    ranks.reciprocals_.push_back(1 / static_cast<double>(ranks.length_));
  }
  return ranks;
}

// Of the arrangements of what is left, the share that begins with a token is its share of the
// tokens. Those numbers are whole and at most 2^48, so rounding makes the floating point exact.
std::uint64_t ArrangementRanks::rank(const Token* tokens) const {
  const auto nearest = [](double value) { return static_cast<std::int64_t>(value + 0.25); };
  std::array<std::uint16_t, kMaxTokens + 1> copies;
  std::copy(copies_.begin(), copies_.end(), copies.begin());
  std::int64_t rank = 0;
  auto arrangements = static_cast<std::int64_t>(count_);
  for (std::size_t left = length_; arrangements > 1; --left) {
    const Token token = *tokens++;
    int smaller = 0;
    for (Token below = 0; below < token; ++below) smaller += copies[below];
    const double each = static_cast<double>(arrangements) * reciprocals_[left];
    rank += nearest(each * smaller);
    arrangements = nearest(each * copies[token]--);
  }
  return static_cast<std::uint64_t>(rank);
}

void ArrangementRanks::rank_each(std::span<const Token> tokens,
                                 std::span<std::uint64_t> ranks) const {
  std::size_t done = 0;
  const bool distinct = copies_.size() == length_;
  for (; distinct && (done + kLanes) * length_ + kLanes <= tokens.size(); done += kLanes) {
    rank_distinct(&tokens[done * length_], length_, &ranks[done]);
  }
  for (; done < ranks.size(); ++done) ranks[done] = rank(tokens.data() + done * length_);
}

std::vector<std::uint32_t> only_parities(const Model& model) {
  if (!model.distinct_tokens() || model.length() < 2) return {};
  std::vector<std::uint32_t> parities(model.controls());
  std::vector<bool> seen(model.controls());
  std::vector<Control> open;
  const auto reach = [&](Control control, bool odd) {
    if (!seen[raw(control)]) {
      seen[raw(control)] = true;
      parities[raw(control)] = odd ? 1 : 0;
      open.push_back(control);
    }
    return (parities[raw(control)] == 1) == odd;
  };
  for (const State& start : model.starts()) {
    if (!reach(start.control, is_odd(start.tokens))) return {};
  }
  while (!open.empty()) {
    const Control from = open.back();
    open.pop_back();
    for (const Move& move : model.moves(from)) {
      const bool flips = is_odd(model.permutations()[move.permutation]);
      if (!reach(move.to, (parities[raw(from)] == 1) != flips)) return {};
    }
  }
  return parities;
}

std::optional<std::uint64_t> ranked_entries(const Model& model) {
  if (model.action() != nullptr) return std::nullopt;
  const std::optional<ArrangementRanks> ranks = ArrangementRanks::of(model.starts().front().tokens);
  if (!ranks || ranks->count() > ArrangementRanks::kMaxCount / model.controls())
    return std::nullopt;
  return model.controls() * (only_parities(model).empty() ? ranks->count() : ranks->count() / 2);
}

}  // namespace antipode
