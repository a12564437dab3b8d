// Guarded moves: a rule tests some places, and then sets some and copies others. Sliding blocks,
// PSVN's rules and bandaged puzzles are all translated into these.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <utility>

#include "puzzle/action.hpp"

namespace antipode {

constexpr std::size_t kMaxValues = 256;  // that a place can hold
constexpr std::size_t kMaxRules = 65'536;
constexpr std::size_t kMaxGuardedPlaces = 1'024;
constexpr std::size_t kMaxRuleEntries = 4'000'000;  // rules times places

// A set of the values below kMaxValues.
class Values {
 public:
  static Values only(std::size_t value) { return Values().add(value); }
  static Values below(std::size_t end);

  bool has(std::size_t value) const { return (words_[value / 64] >> value % 64 & 1) != 0; }
  Values& add(std::size_t value) {
    words_[value / 64] |= std::uint64_t{1} << value % 64;
    return *this;
  }
  Values operator&(Values other) const {
    for (std::size_t i = 0; i < words_.size(); ++i) other.words_[i] &= words_[i];
    return other;
  }
  Values operator~() const;
  Sequence list() const;  // rising
  std::size_t size() const;
  auto operator<=>(const Values&) const = default;

 private:
  std::array<std::uint64_t, kMaxValues / 64> words_{};
};

struct Guard {
  std::vector<std::pair<Place, Values>> tests;  // the place holds one of the values
  std::vector<std::pair<Place, Place>> equal;   // the two hold the same value

  bool passes(const Sequence& tokens) const;
  auto operator<=>(const Guard&) const = default;
};

struct Rule {
  Guard guard;
  std::vector<std::pair<Place, Token>> sets;
  std::vector<std::pair<Place, Place>> copies;  // to the first, from the second as it was before
  // Sorted. For each of the puzzle's bonds, these places must hold all of its values or none.
  std::vector<Place> turned;

  auto operator<=>(const Rule&) const = default;
};

// Throws an Error (kBadInput) past the limits above.
void check_rule_count(std::size_t rules, std::size_t places);

class GuardedMoves final : public Action {
 public:
  struct Parts {
    std::vector<Values> domains;  // by place: what it can hold
    std::vector<Rule> rules;
    std::vector<std::uint32_t> names;  // by rule
    std::vector<Values> bonds;
    std::vector<Guard> goals;  // a state that passes any is a goal
  };

  // Puts each rule into its normal form, and drops those that no state passes.
  explicit GuardedMoves(Parts parts);

  const Parts& parts() const { return parts_; }
  // The same for all ways to write one rule. Nothing if no state passes it.
  std::optional<Rule> normal_form(const Rule& rule) const;

  Outcome make(std::size_t move, const Sequence& from, Sequence& to) const override;
  bool is_goal(const Sequence& tokens) const override;
  bool encode(std::span<const std::uint32_t> position, Sequence& tokens) const override;
  void decode(std::span<const Token> tokens, std::span<std::uint32_t> position) const override;

 private:
  std::shared_ptr<const Action> make_reversed() const override;

  Parts parts_;
};

}  // namespace antipode
