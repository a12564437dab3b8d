#include "commands/searches/keep.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands/option.hpp"
#include "puzzle/kinds/generators.hpp"

namespace antipode::commands {
namespace {

// A token is its label's place among the labels, so those that are gone must leave no gaps.
void drop_unused_labels(std::vector<std::string>& labels, std::vector<Position>& starts) {
  const std::set used(starts.front().begin(), starts.front().end());
  std::vector<std::string> kept;
  kept.reserve(used.size());
  for (const std::uint32_t token : used) kept.push_back(labels.at(token));
  labels = std::move(kept);
  for (Position& start : starts) {
    for (std::uint32_t& token : start) token = std::distance(used.begin(), used.find(token));
  }
}

}  // namespace

Definition keep_tokens(Definition definition, const std::vector<std::string>& lists) {
  if (lists.empty()) return definition;
  auto* generators = definition.rules.as<Generators>();
  if (generators != nullptr && !generators->orbits.empty()) {
    throw bad_input("{} is made of pieces, which have no tokens to name",
                    printable(definition.name))
        .hint("start", "{} with the same number for the pieces that do not matter");
  }
  if (definition.rules->moves_depend_on_tokens())
    throw bad_input("the moves of {} depend on its tokens, so those cannot be made alike",
                    printable(definition.name));
  if (definition.starts.empty()) definition.starts = {first_start(definition)};
  const std::set tokens(definition.starts.front().begin(), definition.starts.front().end());
  std::set others = tokens;
  if (definition.rules->has_blank()) others.erase(0);
  for (const std::string& name : names_in(lists)) {
    const auto token = std::ranges::find(
        tokens, name, [&](std::uint32_t each) { return definition.rules->token_name(each); });
    if (token == tokens.end())
      throw bad_input("{} has no token '{}'", printable(definition.name), printable(name));
    others.erase(*token);
  }
  if (others.size() < 2) return definition;
  for (Position& start : definition.starts) {
    std::ranges::replace_if(
        start, [&](std::uint32_t token) { return others.contains(token); }, *others.begin());
  }
  if (generators != nullptr && !generators->labels.empty())
    drop_unused_labels(generators->labels, definition.starts);
  definition.other_start = true;
  return definition;
}

}  // namespace antipode::commands
