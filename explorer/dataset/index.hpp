// The two indexes of docs/formats.md. Stored files depend on every function here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

// Numbers the different arrangements of some tokens in lexicographic order.
class ArrangementRanks {
 public:
  static constexpr std::uint64_t kMaxCount = std::uint64_t{1} << 48;

  // Nothing if there are more than kMaxCount. Tokens are numbered from 0 without gaps.
  static std::optional<ArrangementRanks> of(const Sequence& tokens);

  std::uint64_t count() const { return count_; }
  std::uint64_t rank(const Token* tokens) const;
  // For `ranks.size()` arrangements side by side. It is much quicker.
  void rank_each(std::span<const Token> tokens, std::span<std::uint64_t> ranks) const;

 private:
  std::size_t length_ = 0;
  std::vector<std::uint16_t> copies_;  // by token
  std::vector<double> reciprocals_;    // of 0 (unused) to length_
  std::uint64_t count_ = 1;
};

// The listed index's key of a position, from its tiles in reading order.
class PositionKey {
 public:
  void add(std::uint32_t tile) { hash_ = (hash_ + tile + 1) * 0x9e3779b97f4a7c15; }
  std::uint32_t value() const { return static_cast<std::uint32_t>(hash_ >> 32); }

 private:
  std::uint64_t hash_ = 0;
};

// For each control value, 1 if the sequences reached with it are odd and otherwise 0. Empty unless
// tokens are distinct and no control value is reached with both parities.
std::vector<std::uint32_t> only_parities(const Model& model);

// The entries of the ranked index, or nothing if they are too many or the moves change tokens.
std::optional<std::uint64_t> ranked_entries(const Model& model);

}  // namespace antipode
