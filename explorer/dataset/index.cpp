#include "dataset/index.hpp"

#include <algorithm>
#include <array>

namespace antipode {

std::optional<ArrangementRanks> ArrangementRanks::of(const Sequence& tokens) {
  ArrangementRanks ranks;
  ranks.reciprocals_ = {0};
  for (const Token token : tokens) {
    ranks.copies_.resize(std::max<std::size_t>(ranks.copies_.size(), token + 1));
    ranks.count_ = ranks.count_ * ++ranks.length_ / ++ranks.copies_[token];
    if (ranks.count_ > kMaxCount) return std::nullopt;
    ranks.reciprocals_.push_back(1 / static_cast<double>(ranks.length_));
  }
  ranks.distinct_ = ranks.copies_.size() == ranks.length_;
  return ranks;
}

// Of the arrangements of what is left, the share that begins with a token is its share of the
// tokens. Those numbers are whole and at most 2^48, so rounding makes the floating point exact.
std::uint64_t ArrangementRanks::rank_repeated(const Token* tokens) const {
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
  const std::optional<ArrangementRanks> ranks = ArrangementRanks::of(model.starts().front().tokens);
  if (!ranks || ranks->count() > ArrangementRanks::kMaxCount / model.controls())
    return std::nullopt;
  return model.controls() * (only_parities(model).empty() ? ranks->count() : ranks->count() / 2);
}

}  // namespace antipode
