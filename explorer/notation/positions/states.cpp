// The positions of a puzzle: what its definition lets the reader expect, and its starts.

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/positions/grammar.hpp"
#include "notation/state.hpp"
#include "puzzle/closure.hpp"
#include "puzzle/twisty.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

// The fields of the text's last line, or the characters if that is one word.
std::vector<std::string> tokens_in(std::string_view source) {
  const std::string text = plain_punctuation(source);
  const Lines lines = split_lines(text);
  std::vector<std::string> tokens;
  if (lines.all.empty()) return tokens;
  for (const positions::Field& field : positions::split_fields({&lines.all.back(), 1}, false)) {
    if (!field.text.empty()) tokens.emplace_back(field.text);
  }
  if (tokens.size() != 1) return tokens;
  const std::string word = std::exchange(tokens, {}).front();
  for (const char c : word) tokens.emplace_back(1, c);
  return tokens;
}

// A fault in terms of pieces, where the puzzle has them.
void check_state(const Definition& definition, const Position& position, const Position& start) {
  if (const auto* generators = definition.rules.as<Generators>()) {
    for (std::size_t orbit = 0; orbit < generators->orbits.size(); ++orbit) {
      std::vector<std::size_t> pieces = get_pieces(start, generators->orbits, orbit).pieces;
      if (std::ranges::is_permutation(get_pieces(position, generators->orbits, orbit).pieces,
                                      pieces))
        continue;
      std::ranges::sort(pieces);
      throw bad_input("the pieces of {} must be {}, in some order",
                      printable(generators->orbits[orbit].name), fmt::join(pieces, " "));
    }
  }
  check_tokens(definition.rules, position, start);
  definition.rules->check_start(position);
}

}  // namespace

const Generators* ExpectedPosition::generators() const {
  return puzzle != nullptr ? puzzle->rules.as<Generators>() : nullptr;
}

ExpectedPosition expected_position(const Definition& definition, bool any_tokens) {
  const auto* generators = definition.rules.as<Generators>();
  ExpectedPosition expected{.size = definition.rules->rectangle(),
                            .places = definition.rules->places(),
                            .distinct = false,
                            .has_blank = definition.rules->has_blank(),
                            .puzzle = &definition,
                            .start = first_start(definition),
                            .any_tokens = any_tokens};
  if (generators == nullptr) return expected;
  expected.labels = generators->labels;
  if (expected.labels.empty() && generators->orbits.empty()) {
    expected.has_signs = is_signed(*generators);
    expected.has_facelets = is_rubiks_cube(definition);
  }
  return expected;
}

Position from_pieces(std::vector<OrbitValues> given, const Definition& definition) {
  const auto& orbits = definition.rules.as<Generators>()->orbits;
  Position position = first_start(definition);
  for (OrbitValues& values : given) {
    const OrbitValues start = get_pieces(position, orbits, values.orbit);
    positions::count_as(start.pieces, values.pieces);
    if (values.moduli.empty()) values.moduli.resize(values.pieces.size());
    for (std::size_t slot = 0; slot < std::min(values.pieces.size(), values.moduli.size());
         ++slot) {
      const auto home = std::ranges::find(start.pieces, values.pieces[slot]);
      if (values.moduli[slot] == 0 && home != start.pieces.end()) {
        values.moduli[slot] = start.moduli[home - start.pieces.begin()];
      }
    }
    set_stickers(values, orbits, position);
  }
  return position;
}

std::vector<ReadPosition> read_states(const PositionText& source, const Definition& definition) {
  const ExpectedPosition expected = expected_position(definition);
  std::vector<ReadPosition> found = read_positions(source, expected);
  for (ReadPosition& state : found) {
    for (Arrangement* given : {&state.board, state.goal ? &*state.goal : nullptr}) {
      if (given == nullptr || !state.fault.empty()) continue;
      try {
        check_state(definition, given->tiles, expected.start);
      } catch (const Error& error) {
        state.fault = std::string(given == &state.board ? "" : "the goal: ") + error.what();
      }
    }
  }
  return found;
}

std::vector<Position> read_starts(const PositionText& source, const Definition& definition,
                                  std::vector<std::string>* notes) {
  std::vector<Position> starts;
  bool has_goal = false;
  for (ReadPosition& start : read_positions(source, expected_position(definition, true))) {
    if (!start.fault.empty()) throw start.error(source.place(start.line));
    if (notes != nullptr && !start.note.empty())
      notes->push_back(source.place(start.line) + start.note);
    if (notes != nullptr && (start.goal || !start.goal_name.empty()) &&
        !std::exchange(has_goal, true)) {
      notes->push_back(source.place(start.line) + "the goal is not used: a search has only starts");
    }
    starts.push_back(std::move(start.board.tiles));
  }
  return starts;
}

std::vector<std::string> set_starts(Definition& definition,
                                    const std::vector<PositionText>& sources) {
  std::vector<std::string> notes;
  if (sources.empty()) return notes;
  const std::vector<Position> before = definition.starts.empty()
                                           ? std::vector<Position>{first_start(definition)}
                                           : definition.starts;
  learn_labels(definition, sources.front());
  std::vector<Position> starts;
  for (const PositionText& source : sources) {
    for (Position& start : read_starts(source, definition, &notes))
      starts.push_back(std::move(start));
  }
  if (auto* generators = definition.rules.as<Generators>()) {
    // Numbers that are not those of the labels stand for themselves.
    const std::set tokens(starts[0].begin(), starts[0].end());
    if (tokens.size() != generators->labels.size() || *tokens.rbegin() >= tokens.size())
      generators->labels.clear();
  }
  definition.other_start = definition.other_start || starts != before;
  definition.starts = std::move(starts);
  check_definition(definition);
  return notes;
}

void learn_labels(Definition& definition, const PositionText& source, bool list) {
  auto* generators = definition.rules.as<Generators>();
  if (generators == nullptr || !generators->orbits.empty()) return;
  const std::vector<std::string> tokens = tokens_in(source.text);
  const auto is_number = [](const std::string& token) {
    return token[0] >= '0' && token[0] <= '9';
  };
  if (std::ranges::all_of(tokens, is_number) || !std::ranges::all_of(tokens, is_label)) return;
  if (!list) {
    // A word among numbers is a mistake, and hex digits are numbers.
    ExpectedPosition numbers = expected_position(definition, true);
    numbers.labels.clear();
    if (std::ranges::any_of(tokens, is_number) ||
        read_positions(source, numbers).back().fault.empty())
      return;
  }
  const std::set different(tokens.begin(), tokens.end());
  generators->labels.assign(different.begin(), different.end());
}

bool is_label(std::string_view word) {
  return !word.empty() && word.find_first_of(" ,;:|/[](){}\"'#=\\") == std::string_view::npos &&
         printable(word, 40) == word && plain_punctuation(word) == word;
}

std::size_t count_entries(std::string_view text) {
  return trimmed(text, " \n").starts_with('(') ? 0 : tokens_in(text).size();
}

}  // namespace antipode
