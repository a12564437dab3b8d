#include "puzzle/kinds/variables.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

// Whether one state may pass both. Equalities are not looked at.
bool may_both_pass(const Guard& one, const Guard& other) {
  auto theirs = other.tests.begin();
  for (const auto& [place, values] : one.tests) {
    while (theirs != other.tests.end() && theirs->first < place) ++theirs;
    if (theirs != other.tests.end() && theirs->first == place &&
        (theirs->second & values) == Values())
      return false;
  }
  return true;
}

bool is_starred(const std::string& term) { return term.size() > 1 && term.starts_with('*'); }
std::string without_star(const std::string& term) { return term.substr(is_starred(term) ? 1 : 0); }

}  // namespace

void Variables::add_domain(const std::string& name, const Terms& values) {
  if (parse_count(name.substr(0, name.size() - (lower_case(name).ends_with('n') ? 1 : 0))))
    throw bad_input("{} is the name of a domain of numbers, and cannot be defined",
                    printable(name));
  if (std::ranges::count(domains_, lower_case(name), &Domain::name) > 0)
    throw bad_input("two domains are named {}", printable(name));
  check_name(name);
  keep_domain(name, values);
  domain_lines_.push_back(
      fmt::format("DOMAIN {} {} {}", name, values.size(), fmt::join(values, " ")));
}

void Variables::keep_domain(const std::string& name, const Terms& values) {
  if (values.size() - 1 >= kMaxValues) {
    throw bad_input("domain {} has {}; the limit is from 1 to {}", printable(name),
                    counted(values.size(), "value"), kMaxValues);
  }
  Domain made{lower_case(name)};
  const auto add = [&](const std::string& value, std::size_t number) {
    check_name(value);
    if (value == "-" || is_starred(value) ||
        value.find_first_of(",/;|[](){}\"'") != std::string::npos)
      throw bad_input("'{}' cannot be a value, as a state with it could not be read",
                      printable(value));
    if (!made.numbers.emplace(lower_case(value), number).second)
      throw bad_input("domain {} has the value {} twice", printable(name), printable(value));
    made.values.add(number);
    made.names[number] = value;
  };
  Terms others;
  for (const std::string& value : values) {
    const std::uint64_t number = parse_count(value).value_or(kMaxValues);
    number < kMaxValues&& value == std::to_string(number) ? add(value, number)
                                                          : others.push_back(value);
  }
  for (const std::string& value : others) add(value, (~made.values).list().front());
  domains_.push_back(std::move(made));
}

void Variables::add_variable(const std::string& domain) {
  check_rule_count(0, places() + 1);
  const std::string name = lower_case(domain);
  const std::size_t number = std::ranges::find(domains_, name, &Domain::name) - domains_.begin();
  if (number == domains_.size()) {
    const std::size_t first = name.ends_with('n') ? 1 : 0;
    const std::optional<std::uint64_t> size = parse_count(name.substr(0, name.size() - first));
    if (!size) throw bad_input("there is no domain {}", printable(domain, 40));
    if (*size > kMaxValues)
      throw bad_input("domain {} is past the limit of {} values", domain, kMaxValues);
    Terms values;
    while (values.size() < *size) values.push_back(std::to_string(first + values.size()));
    keep_domain(name, values);
  }
  domain_of_.push_back(number);
}

std::optional<Token> Variables::value_of(std::size_t place, const std::string& term) const {
  const auto found = domain(place).numbers.find(lower_case(term));
  if (found != domain(place).numbers.end()) return found->second;
  if (parse_count(term)) {
    throw bad_input("{} is not a value of variable {}, whose domain is {}", printable(term, 40),
                    place + 1, printable(domain(place).name));
  }
  return std::nullopt;
}

Place Variables::bound_place(std::size_t place, const std::string& term,
                             const Bindings& bindings) const {
  const auto bound = bindings.find(lower_case(term));
  if (bound == bindings.end()) {
    throw bad_input(
        "{} is unbound: it is no value of variable {}, and is not on the left side of its rule",
        printable(term, 40), place + 1);
  }
  if (domain(bound->second).names != domain(place).names) {
    throw bad_input("{} stands for variables {} and {}, whose domains differ", printable(term, 40),
                    bound->second + 1, place + 1);
  }
  return bound->second;
}

Guard Variables::guard_of(const Terms& terms, Bindings& bindings) const {
  Guard guard;
  for (std::size_t place = 0; place < places(); ++place) {
    const std::string term = without_star(terms.at(place));
    if (term == "-") continue;
    check_name(term);
    if (const std::optional<Token> value = value_of(place, term)) {
      guard.tests.emplace_back(place, Values::only(*value));
    } else if (term.find('|') != std::string::npos) {
      Values& values = guard.tests.emplace_back(place, Values()).second;
      for (std::size_t first = 0; first <= term.size();) {
        const std::string one = term.substr(first, term.find('|', first) - first);
        const std::optional<Token> choice = value_of(place, one);
        if (!choice)
          throw bad_input("'{}' is not a value of variable {}", printable(one, 40), place + 1);
        values.add(*choice);
        first += one.size() + 1;
      }
    } else if (!bindings.emplace(lower_case(term), place).second) {
      guard.equal.emplace_back(place, bound_place(place, term, bindings));
    }
  }
  return guard;
}

void Variables::add_rule(const Terms& left, const Terms& right, const std::string& label) {
  check_rule_count(rules_.size() + goals_.size() + 1, places());
  check_name(label);
  Bindings bindings;
  Terms tested = left;
  std::ranges::replace_if(tested, is_starred, "-");
  Rule rule{guard_of(tested, bindings)};
  for (std::size_t place = 0; place < places(); ++place) {
    if (!is_starred(left[place])) continue;
    check_name(left[place]);
    const std::string term = without_star(left[place]);
    if (!value_of(place, term)) bindings.emplace(lower_case(term), place);
  }
  for (std::size_t place = 0; place < places(); ++place) {
    const std::string term = without_star(right.at(place));
    if (term == "-") continue;
    if (const std::optional<Token> value = value_of(place, term)) {
      rule.sets.emplace_back(place, *value);
    } else {
      rule.copies.emplace_back(place, bound_place(place, term, bindings));
    }
  }
  rules_.push_back(std::move(rule));
  labels_.push_back(label.empty() ? fmt::format("rule_{}", rules_.size()) : label);
  rule_lines_.push_back(fmt::format("{} => {} LABEL {}", fmt::join(left, " "),
                                    fmt::join(right, " "), labels_.back()));
}

void Variables::add_goal(const Terms& terms) {
  check_rule_count(rules_.size() + goals_.size() + 1, places());
  Bindings bindings;
  goals_.push_back(guard_of(terms, bindings));
  goal_lines_.push_back(fmt::format("{}", fmt::join(terms, " ")));
}

std::vector<Position> Variables::goal_states(std::size_t most) const {
  std::vector<Position> all;
  for (const Guard& goal : goals_) {
    const std::map<Place, Values> tests(goal.tests.begin(), goal.tests.end());
    const std::map<Place, Place> equal(goal.equal.begin(), goal.equal.end());
    std::vector<Position> begun(1);
    for (std::size_t place = 0; place < places(); ++place) {
      const Sequence values =
          (tests.contains(place) ? tests.at(place) : domain(place).values).list();
      for (Position& state : std::exchange(begun, {})) {
        for (std::size_t i = 1; i < values.size() && !equal.contains(place); ++i)
          begun.emplace_back(state).push_back(values[i]);
        state.push_back(equal.contains(place) ? state[equal.at(place)] : values.front());
        begun.push_back(std::move(state));
        if (all.size() + begun.size() > most) return {};
      }
    }
    all.insert(all.end(), begun.begin(), begun.end());
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

void Variables::check() const {
  if (rules_.empty()) throw bad_input("there are no rules");
  std::size_t shown = 0;
  for (const std::size_t length : row_lengths) shown += length;
  if (!row_lengths.empty() && shown != places())
    throw bad_input("the rows have {} places in all, but there are {}", shown,
                    counted(places(), "variable"));
}

void Variables::check_start(const Position& start) const {
  if (start.size() != places())
    throw bad_input("the state has {}, but there are {}", counted(start.size(), "value"),
                    counted(places(), "variable"));
  for (std::size_t place = 0; place < places(); ++place) {
    if (start[place] >= kMaxValues || !domain(place).values.has(start[place]))
      throw bad_input("{} is not a value of variable {}", start[place], place + 1);
  }
}

std::string Variables::config(const std::vector<Position>& starts) const {
  std::vector<std::string> lines = domain_lines_;
  std::string& variables = lines.emplace_back(std::to_string(places()));
  for (std::size_t place = 0; place < places(); ++place) variables += ' ' + domain(place).name;
  lines.insert(lines.end(), rule_lines_.begin(), rule_lines_.end());
  for (const std::string& goal : goal_lines_) lines.push_back("GOAL " + goal);
  std::string text = row_lengths.empty() ? "" : fmt::format("rows = {}\n", row_lengths);
  text += starts_config(starts) + "psvn = [\n";
  for (const std::string& line : lines) text += fmt::format("  {},\n", in_quotes(line));
  return text + "]\n";
}

// Rules may share a label, but a word must say which of them is meant. So where two may apply to
// one state, all with that label get their number too.
std::vector<std::string> Variables::rule_names() const {
  constexpr std::size_t kMostCompared = 1024;
  std::map<std::string, std::vector<const Guard*>> by_label;
  std::set<std::string> ambiguous;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (ambiguous.contains(labels_[i])) continue;
    std::vector<const Guard*>& earlier = by_label[labels_[i]];
    const auto overlaps = [&](const Guard* guard) {
      return may_both_pass(*guard, rules_[i].guard);
    };
    if (earlier.size() == kMostCompared || std::ranges::any_of(earlier, overlaps))
      ambiguous.insert(labels_[i]);
    earlier.push_back(&rules_[i].guard);
  }
  std::vector<std::string> names = labels_;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!ambiguous.contains(labels_[i])) continue;
    names[i] += fmt::format("_{}", i + 1);
    while (!by_label.try_emplace(names[i]).second) names[i] += '_';
  }
  return names;
}

Model::Parts Variables::moves(const std::vector<Places>& /*blank_sets*/) const {
  GuardedMoves::Parts parts{.rules = rules_, .goals = goals_};
  for (std::size_t place = 0; place < places(); ++place)
    parts.domains.push_back(domain(place).values);
  std::vector<std::string> names;
  std::map<std::string, std::uint32_t> numbers;
  for (const std::string& name : rule_names()) {
    const auto [number, is_new] = numbers.emplace(name, names.size());
    if (is_new) names.push_back(name);
    parts.names.push_back(number->second);
  }
  return Model::parts_of(std::make_shared<GuardedMoves>(std::move(parts)), std::move(names));
}

// Any state will do to ask about others. A search does not take it for a start.
Position Variables::usual_start() const {
  Position start;
  for (std::size_t place = 0; place < places(); ++place)
    start.push_back(domain(place).names.begin()->first);
  return start;
}

Position Variables::read(const std::vector<std::string>& words, bool plain_numbers) const {
  Position position;
  for (const std::string& word : words) {
    const Domain& own = domain(position.size());
    const auto named = own.numbers.find(lower_case(word));
    const std::uint64_t number = named != own.numbers.end() ? named->second
                                 : plain_numbers            ? parse_count(word).value_or(kMaxValues)
                                                            : kMaxValues;
    if (number >= kMaxValues || !own.values.has(number)) {
      Terms known;
      for (const auto& [value, name] : own.names) known.push_back(name);
      throw bad_input("'{}' is not a value of variable {}, which takes {}", printable(word, 30),
                      position.size() + 1, printable(fmt::format("{}", fmt::join(known, " ")), 80));
    }
    position.push_back(number);
  }
  return position;
}

bool Variables::has_short_values() const {
  return std::ranges::all_of(domains_, [](const Domain& each) {
    return std::ranges::all_of(each.names,
                               [](const auto& value) { return value.second.size() == 1; });
  });
}

std::string Variables::goal() const {
  if (goal_lines_.size() > 1) return fmt::format("{} or another", goal_lines_.front());
  return goal_lines_.empty() ? "" : goal_lines_.front();
}

std::string Variables::show(const Position& position) const {
  Terms words;
  for (const std::uint32_t value : position) {
    const std::map<Token, std::string>& names = domain(words.size()).names;
    words.push_back(names.contains(value) ? names.at(value) : "?");
  }
  if (row_lengths.empty()) return fmt::format("{}", fmt::join(words, " "));
  const char* gap = has_short_values() ? "" : " ";
  Terms rows;
  for (std::span<const std::string> rest = words; const std::size_t length : row_lengths) {
    rows.push_back(fmt::format("{}", fmt::join(rest.first(length), gap)));
    rest = rest.subspan(length);
  }
  return fmt::format("{}", fmt::join(rows, "/"));
}

}  // namespace antipode
