// Method: the rules are indexed by what they test. A record is cut into runs of up to 8 bits, and a
// table gives, for each value of a run, a bit for each rule whose tests it passes. The AND of those
// rows leaves the rules that apply, but for equalities and bonds. What a rule sets is one mask and
// one value for each word.

#include <algorithm>
#include <bit>

#include "engine/sparse/states/steppers.hpp"
#include "puzzle/guarded.hpp"

namespace antipode::sparse {
namespace {

using Digit = Packing::Digit;

class GuardIndex {
 public:
  // `digits` are by place.
  GuardIndex(std::vector<Guard> guards, std::vector<Digit> digits)
      : guards_(std::move(guards)),
        digits_(std::move(digits)),
        row_words_((guards_.size() + kWordBits - 1) / kWordBits) {
    const std::vector<std::size_t> run_of = cut_runs();
    rows_.assign(runs_.size() * kRows * row_words_, ~Word64{0});
    for (std::size_t number = 0; number < guards_.size(); ++number) {
      for (const auto& [place, values] : guards_[number].tests) {
        const Digit digit = digits_[place];
        const std::size_t run = run_of[place];
        for (Word64 row = 0; row <= runs_[run].mask; ++row) {
          if (values.has(row >> (digit.shift - runs_[run].shift) & digit.mask)) continue;
          rows_[(run * kRows + row) * row_words_ + number / kWordBits] &=
              ~(Word64{1} << number % kWordBits);
        }
      }
    }
  }

  double bytes() const { return static_cast<double>(rows_.size() * sizeof(Word64)); }

  // Calls visit(number) for each guard that the state passes, in order.
  void for_each_passed(const Word64* state, const auto& visit) const {
    for (std::size_t word = 0; word < row_words_; ++word) {
      const std::size_t left = guards_.size() - word * kWordBits;
      Word64 passed = left < kWordBits ? (Word64{1} << left) - 1 : ~Word64{0};
      const Word64* rows = rows_.data() + word;
      for (auto run = runs_.begin(); run != runs_.end() && passed != 0; ++run) {
        passed &= rows[run->in(state)*row_words_];
        rows += kRows * row_words_;
      }
      for (; passed != 0; passed &= passed - 1) {
        const std::size_t number = word * kWordBits + std::countr_zero(passed);
        const auto holds = [&](const auto& pair) {
          return digits_[pair.first].in(state) == digits_[pair.second].in(state);
        };
        if (std::ranges::all_of(guards_[number].equal, holds)) visit(number);
      }
    }
  }

 private:
  static constexpr std::size_t kRows = 256;

  // Returns the run of each place. One that has no bits has only one value, and is never tested.
  std::vector<std::size_t> cut_runs() {
    Permutation places = identity_permutation(digits_.size());
    std::ranges::sort(places, {},
                      [&](Place at) { return std::pair(digits_[at].word, digits_[at].shift); });
    std::vector<std::size_t> run_of(places.size());
    for (const Place place : places) {
      const Digit digit = digits_[place];
      if (digit.mask == 0 && !runs_.empty()) {
        digits_[place].shift = runs_.front().shift;
        continue;
      }
      const bool fits = !runs_.empty() && runs_.back().word == digit.word &&
                        digit.mask << (digit.shift - runs_.back().shift) < kRows;
      if (!fits) runs_.push_back(digit);
      runs_.back().mask |= digit.mask << (digit.shift - runs_.back().shift);
      run_of[place] = runs_.size() - 1;
    }
    return run_of;
  }

  std::vector<Guard> guards_;
  std::vector<Digit> digits_;
  std::size_t row_words_;
  std::vector<Digit> runs_;
  std::vector<Word64> rows_;  // by run and its value
};

class GuardedStepper final : public Stepper {
 public:
  GuardedStepper(const GuardedMoves::Parts& parts, const std::vector<const Rule*>& rules,
                 const std::vector<Digit>& digits, std::size_t width)
      : rules_(rules),
        bonds_(parts.bonds),
        digits_(digits),
        width_(width),
        moves_(guards_of(rules), digits),
        goals_(parts.goals, digits),
        kept_(rules.size() * width, ~Word64{0}),
        set_(rules.size() * width) {
    for (std::size_t number = 0; number < rules.size(); ++number) {
      const auto write = [&](Digit digit, Word64 value) {
        kept_[number * width + digit.word] &= ~(digit.mask << digit.shift);
        set_[number * width + digit.word] |= value << digit.shift;
      };
      for (const auto& [place, value] : rules[number]->sets) write(digits[place], value);
      for (const auto& [place, source] : rules[number]->copies) write(digits[place], 0);
      only_sets_ = only_sets_ && rules[number]->copies.empty() && bonds_.empty();
    }
  }

  void step(Records states, Buffer<Word64>& successors,
            Buffer<std::uint8_t>& parents) const override {
    with_width(width_, [&](auto width) {
      std::size_t made = parents.size();
      for (std::size_t parent = 0; parent < states.count; ++parent) {
        const Word64* const state = states[parent];
        const std::size_t first = made;
        moves_.for_each_passed(state, [&](std::size_t number) {
          if (made == parents.size()) {
            parents.resize(2 * made + kLanes);
            successors.resize(parents.size() * width);
          }
          Word64* const next = &successors[made * width];
          for (std::size_t w = 0; w < width; ++w)
            next[w] = (state[w] & kept_[number * width + w]) | set_[number * width + w];
          if (!only_sets_ && !finish(*rules_[number], state, next)) return;
          bool is_new = !same_record(next, state, width);
          for (std::size_t other = first; other < made; ++other)
            is_new &= !same_record(next, &successors[other * width], width);
          parents[made] = static_cast<std::uint8_t>(parent);
          made += is_new ? 1 : 0;
        });
      }
      parents.resize(made);
      successors.resize(made * width);
    });
  }

  bool is_goal(const Word64* state) const override {
    bool found = false;
    goals_.for_each_passed(state, [&](std::size_t) { found = true; });
    return found;
  }

  double table_bytes() const override { return moves_.bytes() + goals_.bytes(); }

 private:
  static std::vector<Guard> guards_of(const std::vector<const Rule*>& rules) {
    std::vector<Guard> guards;
    guards.reserve(rules.size());
    for (const Rule* rule : rules) guards.push_back(rule->guard);
    return guards;
  }

  // Makes the rule's copies. Returns false if it would break a bond.
  bool finish(const Rule& rule, const Word64* state, Word64* next) const {
    Values turning;
    for (const Place place : rule.turned) turning.add(digits_[place].in(state));
    const Values staying = ~turning;
    const auto breaks = [&](const Values& bond) {
      return (bond & turning) != Values() && (bond & staying) != Values();
    };
    if (std::ranges::any_of(bonds_, breaks)) return false;
    for (const auto& [to, from] : rule.copies)
      next[digits_[to].word] |= digits_[from].in(state) << digits_[to].shift;
    return true;
  }

  std::vector<const Rule*> rules_;
  const std::vector<Values>& bonds_;
  std::vector<Digit> digits_;
  std::size_t width_;
  GuardIndex moves_;
  GuardIndex goals_;
  std::vector<Word64> kept_;  // by rule and word
  std::vector<Word64> set_;
  bool only_sets_ = true;
};

}  // namespace

std::unique_ptr<Stepper> make_guarded_stepper(const Model& model, const PlaceDigits& digits,
                                              std::size_t width) {
  const GuardedMoves::Parts& parts = dynamic_cast<const GuardedMoves&>(*model.action()).parts();
  std::vector<const Rule*> rules;
  for (const Move& move : model.moves(Control{0})) rules.push_back(&parts.rules[move.permutation]);
  std::vector<Digit> by_place;
  by_place.reserve(digits.size());
  for (const std::vector<Digit>& place : digits) by_place.push_back(place.front());
  return std::make_unique<GuardedStepper>(parts, rules, by_place, width);
}

}  // namespace antipode::sparse
