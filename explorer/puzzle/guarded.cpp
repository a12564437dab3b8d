// Method: a rule's equalities put the places into classes, each led by its first place. In the
// normal form a class that can hold only one value has no equalities, copies come from a leader,
// and nothing is written that is there already. A rule is undone by one rule for each choice of the
// values that it overwrites and does not keep anywhere.

#include "puzzle/guarded.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"

namespace antipode {
namespace {

// What a guard says of each place.
struct Classes {
  Classes(const Guard& guard, const std::vector<Values>& domains)
      : leaders(identity_permutation(domains.size())), allowed(domains) {
    for (const auto& [one, other] : guard.equal) {
      const Place first = std::min(leaders[one], leaders[other]);
      const Place second = std::max(leaders[one], leaders[other]);
      std::ranges::replace(leaders, second, first);
      allowed[first] = allowed[first] & allowed[second];
    }
    for (const auto& [place, values] : guard.tests)
      allowed[leaders[place]] = allowed[leaders[place]] & values;
  }

  const Values& of(std::size_t place) const { return allowed[leaders[place]]; }

  std::vector<Place> leaders;   // by place
  std::vector<Values> allowed;  // by leader
};

// The rules that undo one in normal form: `common`, with any choice for each class that is lost.
struct Reversal {
  Reversal(const Rule& rule, const std::vector<Values>& domains) : before(rule.guard, domains) {
    constexpr Place kNowhere = UINT16_MAX;
    std::vector<Place> sources = before.leaders;  // the class whose value each place has afterwards
    std::vector<Place> written;
    for (const auto& [place, value] : rule.sets) {
      common.guard.tests.emplace_back(place, Values::only(value));
      sources[written.emplace_back(place)] = kNowhere;
    }
    for (const auto& [to, from] : rule.copies) sources[written.emplace_back(to)] = from;
    std::vector<Place> holders(domains.size(), kNowhere);  // by class
    for (std::size_t place = 0; place < domains.size(); ++place) {
      const Place source = sources[place];
      if (source == kNowhere) continue;
      if (before.of(source) != domains[place])
        common.guard.tests.emplace_back(place, before.of(source));
      if (holders[source] == kNowhere) holders[source] = static_cast<Place>(place);
      if (holders[source] != place) common.guard.equal.emplace_back(place, holders[source]);
    }
    for (const Place place : written) {
      const Place holder = holders[before.leaders[place]];
      holder == kNowhere ? lost.push_back(place) : common.copies.push_back({place, holder});
    }
    common.turned = rule.turned;
  }

  std::set<Place> lost_classes() const {
    std::set<Place> leaders;
    for (const Place place : lost) leaders.insert(before.leaders[place]);
    return leaders;
  }

  double count() const {
    double choices = 1;
    for (const Place leader : lost_classes())
      choices *= static_cast<double>(before.of(leader).size());
    return choices;
  }

  std::vector<Rule> rules() const {
    std::vector<Rule> all{common};
    for (const Place leader : lost_classes()) {
      for (const Rule& partial : std::exchange(all, {})) {
        for (const Token value : before.of(leader).list()) {
          Rule& rule = all.emplace_back(partial);
          for (const Place place : lost) {
            if (before.leaders[place] == leader) rule.sets.emplace_back(place, value);
          }
        }
      }
    }
    return all;
  }

  Classes before;
  Rule common;
  std::vector<Place> lost;
};

std::size_t most_rules(std::size_t places) {
  return std::min(kMaxRules, kMaxRuleEntries / std::max<std::size_t>(places, 1));
}

}  // namespace

Values Values::below(std::size_t end) {
  Values values;
  for (std::size_t value = 0; value < end; ++value) values.add(value);
  return values;
}

Values Values::operator~() const {
  Values others = *this;
  for (std::uint64_t& word : others.words_) word = ~word;
  return others;
}

Sequence Values::list() const {
  Sequence values;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    for (std::uint64_t word = words_[i]; word != 0; word &= word - 1)
      values.push_back(static_cast<Token>(64 * i + std::countr_zero(word)));
  }
  return values;
}

std::size_t Values::size() const {
  std::size_t count = 0;
  for (const std::uint64_t word : words_) count += word == 0 ? 0 : std::popcount(word);
  return count;
}

bool Guard::passes(const Sequence& tokens) const {
  for (const auto& [place, values] : tests) {
    if (!values.has(tokens[place])) return false;
  }
  return std::ranges::all_of(
      equal, [&](const auto& pair) { return tokens[pair.first] == tokens[pair.second]; });
}

void check_rule_count(std::size_t rules, std::size_t places) {
  if (places > kMaxGuardedPlaces) {
    throw bad_input("there are more than {} variables, which is the limit",
                    format_count(kMaxGuardedPlaces));
  }
  const std::size_t limit = most_rules(places);
  if (rules > limit) {
    throw bad_input("the moves take more than {} rules, which is the limit for {}",
                    format_count(limit), counted(places, "place"));
  }
}

GuardedMoves::GuardedMoves(Parts parts) : parts_(std::move(parts)) {
  for (const Values& domain : parts_.domains)
    facts_.token_kinds.push_back(domain.list().back() + 1);
  const std::vector<Rule> given = std::exchange(parts_.rules, {});
  std::set<Rule> different;
  for (std::size_t i = 0; i < given.size(); ++i) {
    std::optional<Rule> rule = normal_form(given[i]);
    if (!rule) continue;
    const bool changes = !rule->sets.empty() || !rule->copies.empty();
    facts_.needless.push_back(!changes || !different.insert(*rule).second);
    facts_.names.push_back(parts_.names[i]);
    parts_.rules.push_back(std::move(*rule));
  }
  parts_.names = facts_.names;
  facts_.has_goal = !parts_.goals.empty();
  facts_.undirected = true;
  double undoing = 0;
  for (const Rule& rule : different) {
    const Reversal reversal(rule, parts_.domains);
    undoing += reversal.count();
    facts_.undirected = facts_.undirected && reversal.count() == 1 &&
                        different.contains(normal_form(reversal.rules().front()).value());
  }
  facts_.reversible = undoing <= static_cast<double>(most_rules(parts_.domains.size()));
}

std::optional<Rule> GuardedMoves::normal_form(const Rule& rule) const {
  const Classes classes(rule.guard, parts_.domains);
  Rule normal{.turned = rule.turned};
  for (std::size_t place = 0; place < parts_.domains.size(); ++place) {
    const Values& values = classes.of(place);
    if (values == Values()) return std::nullopt;
    if (values != parts_.domains[place]) normal.guard.tests.emplace_back(place, values);
    if (classes.leaders[place] != place && values.size() > 1)
      normal.guard.equal.emplace_back(place, classes.leaders[place]);
  }
  // A guard is tried test by test, so those that most states fail come first.
  std::ranges::stable_sort(normal.guard.tests, {}, [](const auto& test) {
    return std::pair(test.second.has(0), test.second.size());
  });
  const auto set = [&](Place place, Token value) {
    if (classes.of(place) != Values::only(value)) normal.sets.emplace_back(place, value);
  };
  for (const auto& [place, value] : rule.sets) set(place, value);
  for (const auto& [to, from] : rule.copies) {
    if (classes.of(from).size() == 1) {
      set(to, classes.of(from).list().front());
    } else if (classes.leaders[to] != classes.leaders[from]) {
      normal.copies.emplace_back(to, classes.leaders[from]);
    }
  }
  std::ranges::sort(normal.sets);
  std::ranges::sort(normal.copies);
  return normal;
}

Action::Outcome GuardedMoves::make(std::size_t move, const Sequence& from, Sequence& to) const {
  const Rule& rule = parts_.rules[move];
  if (!rule.guard.passes(from)) return Outcome::kBlocked;
  Values turning;
  for (const Place place : rule.turned) turning.add(from[place]);
  for (const Values& bond : parts_.bonds) {
    if ((bond & turning) != bond && (bond & turning) != Values()) return Outcome::kBlocked;
  }
  to = from;
  for (const auto& [place, value] : rule.sets) to[place] = value;
  for (const auto& [place, source] : rule.copies) to[place] = from[source];
  return Outcome::kMade;
}

bool GuardedMoves::is_goal(const Sequence& tokens) const {
  return std::ranges::any_of(parts_.goals, [&](const Guard& goal) { return goal.passes(tokens); });
}

bool GuardedMoves::encode(std::span<const std::uint32_t> position, Sequence& tokens) const {
  for (std::size_t place = 0; place < position.size(); ++place) {
    if (position[place] >= kMaxValues || !parts_.domains[place].has(position[place])) return false;
  }
  tokens.assign(position.begin(), position.end());
  return true;
}

void GuardedMoves::decode(std::span<const Token> tokens, std::span<std::uint32_t> position) const {
  std::ranges::copy(tokens, position.begin());
}

std::shared_ptr<const Action> GuardedMoves::make_reversed() const {
  if (!facts_.reversible) {
    throw bad_input(
        "this needs the moves into a state, and the rules overwrite so many values without testing "
        "them that those cannot be listed");
  }
  Parts back{.domains = parts_.domains, .bonds = parts_.bonds};
  for (std::size_t i = 0; i < parts_.rules.size(); ++i) {
    for (Rule& rule : Reversal(parts_.rules[i], parts_.domains).rules()) {
      back.rules.push_back(std::move(rule));
      back.names.push_back(parts_.names[i]);
    }
  }
  return std::make_shared<GuardedMoves>(std::move(back));
}

}  // namespace antipode
