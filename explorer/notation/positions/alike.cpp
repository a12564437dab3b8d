#include "notation/positions/alike.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "base/error.hpp"
#include "notation/state.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

using TokenNames = std::vector<std::string>;
using TokenMap = std::map<std::uint32_t, std::uint32_t>;

// Empty if it cannot be read.
Position first_goal(const Definition& definition, const PositionText& text) {
  const ReadPosition first = read_positions(text, expected_position(definition, true))[0];
  return first.fault.empty() ? first.board.tiles : Position();
}

// For each entry of the start, the entry of the goal that it becomes. None if the rule fails.
Places counterparts(const TokenNames& start, const TokenNames& goal) {
  if (start.size() != goal.size()) return {};
  std::map<std::string, std::ptrdiff_t> surplus;  // of the goal
  std::map<std::string, std::size_t> place_of;    // in the goal
  for (std::size_t i = 0; i < goal.size(); ++i) {
    ++surplus[goal[i]];
    --surplus[start[i]];
    place_of[goal[i]] = i;
  }
  TokenNames others;
  for (const auto& [name, place] : place_of) {
    if (surplus[name] != 0) others.push_back(name);
  }
  Places found;
  for (std::size_t i = 0; i < start.size(); ++i) {
    const std::string& name = surplus[start[i]] == 0 ? start[i]
                              : others.size() == 1   ? others[0]
                                                     : goal[i];
    if (name != goal[i] && others.size() > 1) return {};
    found.push_back(name == goal[i] ? i : place_of[name]);
  }
  return found;
}

TokenMap merge_tokens(const Definition& whole, const Definition& alike, int shift) {
  Position start = first_start(whole);
  Position goal = first_start(alike);
  TokenMap tokens;
  if (whole.rules->has_blank()) {
    std::erase(start, 0U);
    std::erase(goal, 0U);
    tokens[0] = 0;
  }
  const auto names = [](const Definition& definition, const Position& position, int added) {
    TokenNames all;
    for (const std::uint32_t token : position)
      all.push_back(definition.rules->token_name(token + added));
    return all;
  };
  const Places to = counterparts(names(whole, start, shift), names(alike, goal, 0));
  for (std::size_t i = 0; i < to.size(); ++i) {
    if (tokens.try_emplace(start[i], goal[to[i]]).first->second != goal[to[i]]) return {};
  }
  return tokens;
}

// notation/pieces.hpp has the encoding.
TokenMap merge_pieces(const Position& start, const Position& goal,
                      std::span<const PieceOrbit> orbits) {
  const auto names = [](const OrbitValues& values) {
    TokenNames all;
    for (const std::size_t piece : values.pieces) all.push_back(std::to_string(piece));
    return all;
  };
  TokenMap tokens;
  for (std::size_t orbit = 0; orbit < orbits.size(); ++orbit) {
    const std::size_t first = count_stickers(orbits.first(orbit));
    const std::size_t sides = orbits[orbit].orientations;
    const OrbitValues wanted = get_pieces(goal, orbits, orbit);
    const Places to = counterparts(names(get_pieces(start, orbits, orbit)), names(wanted));
    for (std::size_t sticker = 0; sticker < to.size() * sides; ++sticker) {
      const std::size_t slot = to[sticker / sides];
      const std::uint32_t token = start[first + sticker];
      const std::size_t modulus = wanted.moduli[slot] == 0 ? sides : wanted.moduli[slot];
      const std::size_t piece = wanted.pieces[slot] - orbits[orbit].first_piece;
      const std::size_t merged = first + piece * sides + (token - first) % sides % modulus;
      if (tokens.try_emplace(token, merged).first->second != merged) return {};
    }
  }
  return tokens;
}

bool turns_into(const TokenMap& tokens, Position start, Position goal) {
  for (std::uint32_t& token : start) {
    if (!tokens.contains(token)) return false;
    token = tokens.at(token);
  }
  std::ranges::sort(start);
  std::ranges::sort(goal);
  return start == goal;
}

}  // namespace

std::optional<Definition> with_tokens_alike(const Definition& whole,
                                            std::span<const PositionText> goals,
                                            const std::function<void(const std::string&)>& note) {
  if (whole.rules->moves_depend_on_tokens()) return std::nullopt;
  Definition alike = whole;
  if (first_goal(alike, goals[0]).empty()) learn_labels(alike, goals[0]);
  const Position first = first_goal(alike, goals[0]);
  const auto kinds = [](const Position& position) {
    return std::set(position.begin(), position.end()).size();
  };
  if (first.empty() || kinds(first) >= kinds(first_start(whole))) return std::nullopt;
  if (whole.rules->has_blank() && std::ranges::count(first, 0U) == 0)
    throw bad_input("it has no blank; if that may end anywhere, give a goal for each place");
  std::vector<Position> starts;
  for (const PositionText& text : goals) {
    for (ReadPosition& goal : read_positions(text, expected_position(alike, true))) {
      if (!goal.fault.empty()) throw goal.error(text.place(goal.line));
      if (!goal.note.empty()) note(goal.note);
      try {
        check_tokens(alike.rules, goal.board.tiles, first);
      } catch (const Error& error) {
        throw error.at(
            fmt::format("position {} does not have the tokens of the first", starts.size() + 1));
      }
      starts.push_back(std::move(goal.board.tiles));
    }
  }
  alike.starts = std::move(starts);
  return alike;
}

TokenMerger::TokenMerger(const Definition& whole, const Definition& alike) {
  const auto* generators = whole.rules.as<Generators>();
  const bool pieces = generators != nullptr && !generators->orbits.empty();
  const Position start = first_start(whole);
  const Position goal = first_start(alike);
  for (const int shift : {-1, 0, 1}) {
    TokenMap tokens =
        pieces ? merge_pieces(start, goal, generators->orbits) : merge_tokens(whole, alike, shift);
    if (turns_into(tokens, start, goal)) tokens_[shift] = std::move(tokens);
  }
}

Position TokenMerger::merged(Position position, int shift) const {
  const auto tokens = tokens_.find(shift);
  if (tokens == tokens_.end()) {
    throw bad_input(
        "the goal does not tell which of the position's tokens are alike: write the position with "
        "the goal's tokens, or give all that do not matter one number, which is not a blank");
  }
  for (std::uint32_t& token : position) token = tokens->second.at(token);
  return position;
}

}  // namespace antipode
