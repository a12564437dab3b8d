// States of the puzzles whose moves change tokens: matrices, blocks, and values of variables.
//
//   text   = {state}, each beginning on a line of its own or in a list of its own
//   state  = rows | a JSON object with "position" or "state", and perhaps a goal
//   rows   = row {("/" | ";" | bracket | line end) row}
//   row    = entry {(space | "," | "|") entry}, or the entries as one word if each is a character
//
// The puzzle says how many entries a state has, so nothing is guessed. The lines of a drawing are
// passed over, and so are comments, which begin with '#'. Among blocks that is a wall, unless a
// space and a word of small letters follow.

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/json.hpp"
#include "notation/positions/grammar.hpp"
#include "puzzle/kinds/blocks.hpp"

namespace antipode::positions {
namespace {

class EntryReader {
 public:
  explicit EntryReader(const ExpectedPosition& expected)
      : expected_(expected),
        rules_(expected.puzzle->rules),
        of_blocks_(rules_.as<Blocks>() != nullptr) {}

  // The text begins on the given line.
  void read(std::string_view text, std::size_t line) {
    std::size_t brackets = 0;
    bool quoted = false;
    bool fresh_line = true;
    while (!text.empty()) {
      std::size_t length = 1;
      const char c = text.front();
      if (c == '{') {
        length = read_object(text, line);
      } else if (begins_comment(text) || (fresh_line && is_drawn_or_preamble(text))) {
        length = std::min(text.find('\n'), text.size());
      } else if (brackets > 0 && !quoted && text.starts_with(",\n") && rules_->rectangle()) {
        length = 2;  // the list goes on, and so does its row
      } else if (is_among(c, "\n/;[]()")) {
        end_row(c != '/' && c != ';');
        if (is_among(c, "[(")) ++brackets;
        if (is_among(c, "])") && brackets > 0) --brackets;
      } else if (c == '"' || c == '\'') {
        quoted = !quoted;
        end_row(!quoted);
      } else if (!is_among(c, " \t,|")) {
        const std::string_view word = first_word(text, kSeparators);
        add(word, brackets > 0 && !quoted, line);
        length = word.size();
      }
      line += std::ranges::count(text.substr(0, length), '\n');
      fresh_line = c == '\n' || (fresh_line && c == ' ');
      text.remove_prefix(length);
    }
    end_row(true);
    if (!words_.empty()) finish();
  }

  std::vector<Reading> found;

 private:
  static constexpr std::string_view kSeparators = " \t,|\n/;[](){\"'";

  bool begins_comment(std::string_view text) const {
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    return text.starts_with('#') &&
           (!of_blocks_ || (text.size() > 4 && text[1] == ' ' &&
                            std::ranges::all_of(text.substr(2, 3), is_small)));
  }

  static bool is_drawn_or_preamble(std::string_view text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    return is_preamble(line) ||
           (line.find_first_not_of("+-| ") == line.npos && is_among('+', line));
  }

  // Returns its length. The program's own output has a state in both forms.
  std::size_t read_object(std::string_view text, std::size_t line) {
    end_row(true);
    if (!words_.empty()) finish();
    const JsonValue object = parse_json(text, line);
    const JsonValue* state = object.find("position");
    for (const char* key : {"state", "positions", "starts"}) {
      if (state == nullptr) state = object.find(key);
    }
    if (state == nullptr) {
      found.push_back({{.line = object.line, .fault = "the object has no \"position\""}});
    } else {
      const std::size_t before = found.size();
      read(text_of(*state), state->line);
      for (const JsonValue& member : object.items) {
        if (role_of(member.key) == Role::kGoal) add_goal(text_of(member), before);
      }
    }
    return object.source.size();
  }

  static std::string_view text_of(const JsonValue& value) {
    return value.source.empty() ? value.text : value.source;
  }

  // To the states from `first` on. A null, which has no text, leaves the usual goal.
  void add_goal(std::string_view text, std::size_t first) {
    if (text.empty() || text == "solved") return;
    const Reading goal = read_value(text, expected_);
    for (Reading& reading : std::span(found).subspan(first)) {
      if (!reading.valid()) continue;
      if (reading.goal) reading.fault = "the object has two goals";
      if (!goal.valid()) reading.fault = "the goal: " + goal.fault;
      reading.goal = goal.board;
    }
  }

  void add(std::string_view word, bool in_list, std::size_t line) {
    if (words_.empty() && row_.empty()) first_line_ = line;
    plain_numbers_ = plain_numbers_ && in_list && is_digit(word.back());
    row_.emplace_back(word);
  }

  // A state may be over at the end of a line or of a list, but not at a slash.
  void end_row(bool may_end) {
    const bool in_characters = !plain_numbers_ && !rules_->has_signed_entries() &&
                               rules_->places() > 1 &&
                               (of_blocks_ || (row_.size() == 1 && rules_->has_short_values()));
    const std::size_t before = words_.size();
    for (const std::string& word : std::exchange(row_, {})) {
      if (!in_characters) words_.push_back(word);
      for (std::size_t i = 0; in_characters && i < word.size(); ++i)
        words_.emplace_back(1, word[i]);
    }
    if (words_.size() > before) row_lengths_.push_back(words_.size() - before);
    if (may_end && words_.size() >= rules_->places()) finish();
  }

  void finish() {
    const std::size_t places = rules_->places();
    const Rectangle size = rules_->rectangle().value_or(Rectangle{places, 1});
    Reading& reading = found.emplace_back(Reading{{.line = first_line_, .board = {size, {}}}});
    const auto misfit = std::ranges::find_if(row_lengths_, [&](std::size_t length) {
      return length != size.columns && length != places && rules_->rectangle();
    });
    try {
      if (misfit != row_lengths_.end()) {
        throw bad_input("row {} has {}, but the puzzle has {}", misfit - row_lengths_.begin() + 1,
                        counted(*misfit, "value"), counted(size.columns, "column"));
      }
      if (words_.size() != places)
        throw bad_input("the state has {}, but the puzzle has {}", counted(words_.size(), "value"),
                        counted(places, "place"));
      reading.board.tiles = rules_->read(words_, plain_numbers_);
      reading.each_once = true;
    } catch (const Error& error) {
      reading.fault = error.what();
    }
    words_.clear();
    row_lengths_.clear();
    plain_numbers_ = true;
  }

  const ExpectedPosition& expected_;
  const Rules& rules_;
  bool of_blocks_;
  // Of the state that is being read.
  std::vector<std::string> row_;
  std::vector<std::string> words_;
  std::vector<std::size_t> row_lengths_;
  std::size_t first_line_ = 0;
  bool plain_numbers_ = true;
};

}  // namespace

std::vector<Reading> read_entries(std::string_view text, const ExpectedPosition& expected) {
  EntryReader reader(expected);
  reader.read(text, 1);
  return std::move(reader.found);
}

std::vector<Reading> read_cell_entries(std::string_view text, const ExpectedPosition& expected) {
  const bool as_stored = text.find_first_not_of("0123456789 ") == std::string_view::npos &&
                         split_words(text, " ").size() == expected.places;
  return as_stored ? read_entries(fmt::format("[{}]", text), expected)
                   : read_entries(text, expected);
}

}  // namespace antipode::positions
