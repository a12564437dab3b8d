#include "puzzle/kinds/bandages.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "puzzle/guarded.hpp"
#include "puzzle/kind.hpp"

namespace antipode {

// Tokens may count from 0 or from 1, so there is one more value than there are places.
void Bandages::check(std::size_t places) const {
  if (!any()) return;
  if (places >= kMaxValues) {
    throw bad_input("a puzzle whose moves can be blocked is limited to {} places, and this has {}",
                    kMaxValues - 1, places);
  }
  const auto require = [&](std::size_t number, std::size_t most, const char* what) {
    if (number > most) throw bad_input("there is no {} {}: the last is {}", what, number, most);
  };
  for (const Numbers& block : blocks) {
    for (const std::size_t token : block) require(token, places, "token");
  }
  for (const auto& [name, turned] : turns) {
    for (const std::size_t place : turned) require(place, places - 1, "place");
  }
  for (const auto& [place, token] : illegal) {
    require(place, places - 1, "place");
    require(token, places, "token");
  }
}

void Bandages::check_start(const Position& start) const {
  if (any() && std::ranges::max(start) > start.size())
    throw bad_input("where moves can be blocked, no token may be above the number of places");
  for (const auto& [place, token] : illegal) {
    if (start[place] == token)
      throw bad_input("the state is illegal: it has token {} on place {}", token, place);
  }
}

std::string Bandages::config() const {
  if (!any()) return "";
  std::vector<std::string> moves;
  moves.reserve(turns.size());
  for (const auto& [name, places] : turns)
    moves.push_back(fmt::format("{} = {}", in_quotes(name), places));
  std::vector<Numbers> pairs;
  pairs.reserve(illegal.size());
  for (const auto& [place, token] : illegal) pairs.push_back({place, token});
  return fmt::format("blocks = {}\nturns = {{ {} }}\nillegal = {}\n", blocks,
                     fmt::join(moves, ", "), pairs);
}

void Bandages::turn_as(const std::string& power, const std::string& move) {
  if (turns.contains(move)) turns[power] = turns[move];
}

// A rule tests the state before it as well as the one after, so that it is its inverse's reverse.
Model::Parts Bandages::moves(const NamedPermutations& named) const {
  const std::size_t places = named.front().second.size();
  GuardedMoves::Parts parts{.domains = std::vector(places, Values::below(places + 1))};
  for (const Numbers& block : blocks) {
    Values& bond = parts.bonds.emplace_back();
    for (const std::size_t token : block) bond.add(token);
  }
  std::vector<Values> forbidden(places);
  for (const auto& [place, token] : illegal) forbidden[place].add(token);
  std::vector<std::string> names;
  for (const auto& [name, move] : named) {
    const auto marked = turns.find(name);
    Rule& rule = parts.rules.emplace_back();
    for (std::size_t place = 0; place < places; ++place) {
      rule.guard.tests.emplace_back(place, ~forbidden[place]);
      rule.guard.tests.emplace_back(move[place], ~forbidden[place]);
      rule.copies.emplace_back(place, move[place]);
      const bool is_marked = marked != turns.end() && std::ranges::count(marked->second, place) > 0;
      if (!blocks.empty() && (move[place] != place || is_marked)) rule.turned.push_back(place);
    }
    parts.names.push_back(names.size());
    names.push_back(name);
  }
  return Model::parts_of(std::make_shared<GuardedMoves>(std::move(parts)), std::move(names));
}

}  // namespace antipode
