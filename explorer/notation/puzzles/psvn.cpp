// Reads PSVN, the notation of the University of Alberta's search group. Line ends count as spaces,
// and a word that begins with '#' or ';' starts a comment.
//
//   text = {"DOMAIN" NAME SIZE value...} COUNT domain... {rule | "GOAL" term...}
//   rule = term... "=>" term... ["LABEL" NAME] ["COST" NUMBER]

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/puzzles/formats.hpp"
#include "puzzle/kinds/variables.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

class PsvnReader {
 public:
  PsvnReader(std::string_view text, std::size_t& line) : rest_(text), line_(line) { line_ = 1; }

  Variables read() {
    while (take("domain")) {
      const std::string name = word("a domain's name");
      const std::size_t size = number("the number of its values", kMaxValues);
      variables_.add_domain(name, terms(size, "values of the domain"));
    }
    const std::size_t count = number("the number of variables", kMaxGuardedPlaces);
    if (count == 0) throw bad_input("there must be a variable");
    while (variables_.places() < count) variables_.add_variable(word("a variable's domain"));
    while (!peek().empty()) {
      const bool is_goal = take("goal");
      const std::size_t first_line = line_;
      const Variables::Terms left =
          terms(count, is_goal ? "terms in the goal" : "terms on the left");
      Variables::Terms right;
      std::string label;
      if (!is_goal) {
        if (!take("=>"))
          throw bad_input("the rule has more than {} on the left, or lacks =>",
                          counted(count, "term"));
        right = terms(count, "terms on the right");
        label = take("label") ? word("a label") : "";
        note_cost(take("cost") ? number("a cost", UINT32_MAX) : 1, first_line);
      }
      const std::size_t reached = std::exchange(line_, first_line);
      is_goal ? variables_.add_goal(left) : variables_.add_rule(left, right, label);
      line_ = reached;
    }
    return std::move(variables_);
  }

 private:
  // The next word, or nothing at the end.
  std::string_view peek() {
    while (!rest_.empty() && is_among(rest_.front(), " \t\n#;")) {
      line_ += rest_.front() == '\n' ? 1 : 0;
      rest_.remove_prefix(is_among(rest_.front(), "#;") ? std::min(rest_.find('\n'), rest_.size())
                                                        : 1);
    }
    return first_word(rest_, " \t\n");
  }

  bool take(std::string_view keyword) {
    if (lower_case(peek()) != keyword) return false;
    rest_.remove_prefix(keyword.size());
    return true;
  }

  std::string word(const char* wanted) {
    const std::string_view found = peek();
    if (found.empty()) throw bad_input("the text is cut short: {} should follow", wanted);
    rest_.remove_prefix(found.size());
    return std::string(found);
  }

  std::size_t number(const char* wanted, std::size_t most) {
    const std::string found = word(wanted);
    const std::optional<std::uint64_t> value = parse_count(found);
    if (!value) throw bad_input("expected {}, but found '{}'", wanted, printable(found, 30));
    if (*value > most)
      throw bad_input("{} is {}, and the limit is {}", wanted, *value, format_count(most));
    return *value;
  }

  Variables::Terms terms(std::size_t count, const char* what) {
    Variables::Terms all;
    for (std::size_t last_line = line_; all.size() < count; last_line = line_) {
      if (peek().empty() || is_listed(lower_case(peek()), "=> label cost goal domain")) {
        line_ = last_line;
        throw bad_input("there must be {} {}, and there are {}", count, what, all.size());
      }
      all.push_back(word(what));
    }
    return all;
  }

  void note_cost(std::size_t cost, std::size_t line) {
    if (!first_cost_) first_cost_ = cost;
    if (cost != first_cost_ && variables_.unequal_costs.empty())
      variables_.unequal_costs = fmt::format("the rule on line {} costs {}, and the first costs {}",
                                             line, cost, *first_cost_);
  }

  std::string_view rest_;
  std::size_t& line_;
  Variables variables_;
  std::optional<std::size_t> first_cost_;
};

}  // namespace

Variables read_psvn(std::string_view text, std::size_t& line) {
  return PsvnReader(text, line).read();
}

void start_at_goal(Definition& definition) {
  const auto* variables = definition.rules.as<Variables>();
  if (variables == nullptr || !definition.starts.empty()) return;
  definition.starts =
      variables->goal_states(std::min(kMaxStarts, kMaxStartEntries / variables->places()));
}

}  // namespace antipode
