// Turns sliding blocks into guarded moves.
//
// Method: a rule takes one sort of piece from one place to another, and asks that the cells which
// it sweeps on the way be empty. For paths there is a rule for each set of cells that will do, but
// none for a set that holds another, or that has more cells than are empty.
//
// A move is named by where the piece's first cell is before and after, with a letter for the column
// and the row from the top: "b1-b2".

#include <algorithm>

#include "base/error.hpp"
#include "puzzle/kinds/blocks.hpp"

namespace antipode {

class Blocks::RuleMaker {
 public:
  explicit RuleMaker(const Blocks& blocks)
      : blocks_(blocks), size_(blocks.size_), empty_(std::ranges::count(blocks.start_, '.')) {}

  void add_moves(const Sort& sort, std::size_t from) {
    const Places cells = blocks_.cells_of(sort.shape, from);
    if (cells.empty()) return;
    std::vector<Way> ways{{from, with_cells({}, cells)}};
    std::map<std::size_t, std::vector<Values>> swept_by_end{{from, {ways[0].swept}}};
    for (std::size_t i = 0; i < ways.size(); ++i) {
      for (const Step& step : kSteps) {
        const std::optional<Way> way = go_on(sort, ways[i], step);
        if (!way) continue;
        std::vector<Values>& known = swept_by_end[way->end];
        const auto is_within = [&](const Values& other) { return (other & way->swept) == other; };
        if (std::ranges::any_of(known, is_within)) continue;
        known.push_back(way->swept);
        ways.push_back(*way);
        check_rule_count(parts.rules.size() + ways.size(), size_.cells());
      }
    }
    // A way with fewer steps may sweep more than one that was found after it.
    for (const auto& [end, known] : swept_by_end) {
      for (const Values& swept : known) {
        const auto is_less = [&](const Values& other) {
          return other != swept && (other & swept) == other;
        };
        if (end != from && std::ranges::none_of(known, is_less)) add_rule(sort, from, end, swept);
      }
    }
  }

  GuardedMoves::Parts parts;
  std::vector<std::string> names;

 private:
  using Step = std::pair<int, int>;
  static constexpr std::array<Step, 4> kSteps{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

  struct Way {
    std::size_t end = 0;
    Values swept;  // the cells that the piece has covered
    std::optional<Step> last;
  };

  static Values with_cells(Values set, const Places& cells) {
    for (const std::size_t cell : cells) set.add(cell);
    return set;
  }

  std::optional<Way> go_on(const Sort& sort, const Way& way, Step step) const {
    const BlockMetric metric = blocks_.metric_;
    if (way.last &&
        (metric == BlockMetric::kStep || (metric == BlockMetric::kSlide && step != way.last)))
      return std::nullopt;
    const bool lies_in_row = sort.shape.back().first == 0;
    if (blocks_.lengthwise_ && lies_in_row != (step.first == 0)) return std::nullopt;
    const Places first = blocks_.cells_of({step}, way.end);
    const Places cells = first.empty() ? first : blocks_.cells_of(sort.shape, first.front());
    const Values swept = with_cells(way.swept, cells);
    if (cells.empty() || swept.size() > sort.shape.size() + empty_) return std::nullopt;
    return Way{cells.front(), swept, step};
  }

  void add_rule(const Sort& sort, std::size_t from, std::size_t to, const Values& swept) {
    const auto number_on = [&](const Places& cells, std::size_t cell) -> Token {
      const auto found = std::ranges::find(cells, cell);
      return found == cells.end() ? 0 : sort.first + (found - cells.begin());
    };
    const Places before = blocks_.cells_of(sort.shape, from);
    const Places after = blocks_.cells_of(sort.shape, to);
    Rule& rule = parts.rules.emplace_back();
    for (const Place cell : swept.list()) {
      rule.guard.tests.emplace_back(cell, Values::only(number_on(before, cell)));
      rule.sets.emplace_back(cell, number_on(after, cell));
    }
    const auto [number, is_new] = numbers_.emplace(std::pair(from, to), names.size());
    if (is_new) names.push_back(size_.cell_name(from) + '-' + size_.cell_name(to));
    parts.names.push_back(number->second);
  }

  const Blocks& blocks_;
  Rectangle size_;
  std::size_t empty_;
  std::map<std::pair<std::size_t, std::size_t>, std::uint32_t> numbers_;  // of the names
};

Model::Parts Blocks::moves(const std::vector<Places>& /*blank_sets*/) const {
  RuleMaker maker(*this);
  const std::size_t values = sorts_.back().first + sorts_.back().shape.size();
  for (std::size_t cell = 0; cell < places(); ++cell) {
    maker.parts.domains.push_back(Values::below(start_[cell] == '#' ? 1 : values));
    try {
      for (const Sort& sort : sorts_) maker.add_moves(sort, cell);
    } catch (const Error& error) {
      throw metric_ == BlockMetric::kPath ? error.hint("", "fewer empty cells, or the metric slide")
                                          : error;
    }
  }
  if (!goal_.empty()) {
    Guard& goal = maker.parts.goals.emplace_back();
    for (const Sort& sort : sorts_) {
      const std::size_t first = sort.named ? goal_.find(sort.letters) : std::string::npos;
      if (first != std::string::npos) goal.tests.emplace_back(first, Values::only(sort.first));
    }
  }
  return Model::parts_of(std::make_shared<GuardedMoves>(std::move(maker.parts)),
                         std::move(maker.names));
}

}  // namespace antipode
