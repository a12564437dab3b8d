// Decides whether a text is one position, a list with a position on each
// line, or grids with empty lines between them.
//
// No grid has two rows that each hold every tile of a board, so two such lines make a list. Other
// cases are doubtful only when something is wrong, and then the reading that leaves the most to
// answer is taken.

#include "notation/positions/reader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/csv.hpp"
#include "notation/positions/grammar.hpp"

namespace antipode {
namespace positions {
namespace {

// A list is recognised by its first lines: up to either limit, but never fewer than the last.
constexpr std::size_t kLinesSampled = 1000;
constexpr std::size_t kBytesSampled = 50'000;
constexpr std::size_t kFewestLinesSampled = 16;

constexpr std::size_t kMostTitleLines = 4;
constexpr std::size_t kTitleWordsSampled = 100;

// The rows of a drawing or of nested lists are beyond doubt: [[1,2,3,0]] is a 4x1 board, although
// its tiles would fill a square.
bool has_marked_rows(std::string_view line) {
  return line.starts_with('[') && trimmed(line.substr(1), " ").starts_with('[');
}

// What a line such as "goal: first", "Goal 123804765" or "size 8x2" gives, if anything. With
// `or_names`, the name alone will do.
Role role_given(std::string_view line, const ExpectedPosition& expected, bool or_names = false) {
  constexpr std::string_view kMarks = " \t\",;:=";
  line = trimmed(line, kMarks);
  if (line.empty() || !is_letter(line[0]) || line.find("\":") != std::string_view::npos)
    return Role::kUnknown;
  for (const std::string_view ends : {kMarks.substr(1), kMarks}) {
    const std::string_view name = first_word(line, ends);
    const Role role = role_of(name);
    if (!is_goal_or_size(role)) continue;
    const std::string_view rest = trimmed(line.substr(name.size()), " ");
    const std::string value = lower_case(first_word(rest, kMarks));
    if (value.empty() ? or_names && is_goal(role)
                      : is_among(rest[0], ":=") || is_among(value[0], "0123456789[(") ||
                            std::ranges::count(kGoalNames, value) > 0 ||
                            (!is_blank_mark(value) && looks_like_tile(value, expected)))
      return role;
  }
  return Role::kUnknown;
}

// It stands for the goal, which the caller puts in the place of the usual one.
Reading read_solved(const Line& line, const ExpectedPosition& expected) {
  Reading reading{{.line = line.number, .is_goal = true}};
  if (expected.puzzle != nullptr) {
    reading.board = {expected.size.value_or(Rectangle{expected.places, 1}), expected.start};
  } else if (expected.size) {
    reading.board = *named_goal("last", *expected.size);
  } else {
    reading.fault = "'solved' does not say of which size or puzzle";
    reading.needs_size = true;
  }
  return reading;
}

class Reader {
 public:
  Reader(const ExpectedPosition& expected, bool several_lines, bool drawn = false)
      : expected_(expected), several_lines_(several_lines), drawn_(drawn) {}

  std::vector<Reading> read(LineSpan lines) const {
    const LineSpan body = without_title(lines);
    if (body.empty()) return {};
    if (begins_pieces(body[0].text, expected_)) return read_pieces(body, expected_);
    const Survey survey = survey_lines(body);
    if (survey.whole_lines > 1) return read_list(body, survey.margins);
    std::optional<Reading> grid = read_one(body);
    if (!grid) return {};
    if (!grid->valid() && body.size() > 1) {
      if (std::vector<Reading> grids = read_blocks(lines); !grids.empty()) return grids;
      if (survey.whole_lines == 1 && !continues_numbering(body, survey.cells))
        return read_list(body, {});
    }
    return {std::move(*grid)};
  }

  LineSpan without_title(LineSpan lines) const {
    for (std::size_t i = 0; i < kMostTitleLines && has_title(lines); ++i) lines = lines.subspan(1);
    return lines;
  }

 private:
  struct Survey {
    std::size_t whole_lines = 0;
    std::size_t cells = 0;           // fields of the last whole line
    std::optional<Margins> margins;  // if most lines have an index or a length
  };

  std::vector<Field> fields_of(LineSpan lines) const {
    std::vector<Field> fields = split_fields(lines, several_lines_);
    drop_padding(fields, expected_);
    return fields;
  }

  // A title is a first line in which at most half of the words, and of the cells, look like tiles,
  // and which gives no position, goal or size.
  bool has_title(LineSpan lines) const {
    if (lines.size() < 2) return false;
    const std::string_view text = trimmed(lines[0].text, " \t\"");
    const auto has_digit = [](std::string_view part) {
      return part.find_first_of(kDigits) != std::string_view::npos;
    };
    const bool opens_cell =
        lines[0].text.starts_with('"') && std::ranges::count(lines[0].text, '"') % 2 != 0;
    if (text.find_first_of("{[(") == 0 || opens_cell || text == "solved" ||
        role_given(text, expected_) != Role::kUnknown || begins_pieces(text, expected_))
      return false;
    const auto is_tile = [&](std::string_view word) {
      return looks_like_tile(trimmed(word, " \""), expected_);
    };
    std::vector<Field> fields = fields_of(lines.first(1));
    std::erase_if(fields, [](const Field& field) { return field.text.empty(); });
    fields.resize(std::min(fields.size(), kTitleWordsSampled));
    std::vector<std::string_view> cells = split_words(text, ",;\t");
    cells.resize(std::min(cells.size(), kTitleWordsSampled));
    // "a,b,c,d" above numbers names their columns, although it is also a board in letters.
    std::string letters;
    for (const Field& field : fields) letters += lower_case(field.text);
    const bool names_columns = letters.size() == fields.size() && has_digit(lines[1].text) &&
                               std::string_view("abcdefghijklmnopqrstuvwxyz").starts_with(letters);
    if (fields.empty() ||
        2 * std::ranges::count_if(fields, is_tile, &Field::text) > std::ssize(fields) ||
        2 * std::ranges::count_if(cells, is_tile) > std::ssize(cells) ||
        (!names_columns && is_valid(lines.first(1))))
      return false;
    if (names_columns) return !is_valid(lines);
    for (const std::string_view cell : cells) {  // a row of a table, with words beside its position
      const Line alone{trimmed(cell, " \"")};
      const std::optional<Reading> reading = read_fields({&alone, 1}, {});
      if (reading && is_position(*reading, expected_) && (has_digit(cell) || expected_.puzzle))
        return false;
    }
    // Where the tiles are words or letters, a line of the shape of the next is a slip.
    const std::vector<Field> below = fields_of(lines.subspan(1, 1));
    const auto length = [](const Field& field) { return field.text.size(); };
    const bool alike = std::ranges::equal(fields, below, {}, length, length) ||
                       (fields.size() == expected_.places && below.size() == fields.size());
    if (alike && !has_digit(text) && !has_digit(lines[1].text)) return false;
    // "a,b,c" may be the heading of a table, or a row of hex digits.
    if (!std::ranges::all_of(fields, is_bare_digits, &Field::text)) return true;
    const auto lettered = [](const Field& field) { return field.text.front() > '9'; };
    return std::ranges::all_of(fields, lettered) && !is_valid(lines);
  }

  std::optional<Reading> read_one(LineSpan lines, std::optional<Margins> margins = {}) const {
    std::optional<Reading> reading = read_fields(lines, margins);
    if (!reading || reading->valid() || lines.size() == 1) return reading;
    std::optional<Reading> mended = read_with_gap(lines);
    return mended && mended->valid() && mended->whole() ? mended : reading;
  }

  std::optional<Reading> read_fields(LineSpan lines, std::optional<Margins> margins) const {
    if (lines.size() == 1 && trimmed(lines[0].text, "\",;\t") == "solved")
      return read_solved(lines[0], expected_);
    if (std::optional<Reading> other = read_cycles_or_pattern(lines, expected_)) return other;
    const std::vector<Field> fields = fields_of(lines);
    if (fields.empty()) return std::nullopt;
    const auto rows = static_cast<std::size_t>(std::ranges::count_if(fields, &Field::starts_row));
    const bool marked = drawn_ ? lines[0].text.starts_with('|') : has_marked_rows(lines[0].text);
    if (!marked || expected_.size || expected_.places > 0 || (rows > 1 && rows < fields.size()))
      return read_with_margins(fields, expected_, margins);
    return read_with_margins(fields, {.size = Rectangle{fields.size() / rows, rows}}, margins);
  }

  // In a grid whose columns line up, one row may be a tile short and have spaces in its place.
  std::optional<Reading> read_with_gap(LineSpan lines) const {
    std::vector<std::size_t> widths;
    for (const Line& line : lines) widths.push_back(split_fields({&line, 1}, true).size());
    const auto widest = std::ranges::max_element(widths);
    const auto short_row = std::find(widths.rbegin(), widths.rend(), *widest - 1);
    const auto is_padded = [](const Line& line) {
      return line.with_spaces.find("  ") != std::string_view::npos;
    };
    if (short_row == widths.rend() || std::ranges::none_of(lines, is_padded)) return std::nullopt;

    const Line& full = lines[widest - widths.begin()];
    std::vector<Line> mended(lines.begin(), lines.end());
    Line& line = mended[widths.rend() - short_row - 1];
    const bool ends_early = line.with_spaces.size() + 1 < full.with_spaces.size();
    std::string text = fmt::format(" {:{}} ", line.with_spaces, full.with_spaces.size());
    int gaps = 0;
    for (const Field& field : split_fields({&full, 1}, true)) {
      if (field.text.empty()) return std::nullopt;
      const auto last =
          static_cast<std::size_t>(field.text.data() - full.with_spaces.data()) + field.text.size();
      if (text.compare(last - 1, 3, "   ") != 0) continue;
      text[last] = '_';
      ++gaps;
    }
    line.text = text;
    std::optional<Reading> reading = gaps == 1 ? read_fields(mended, {}) : std::nullopt;
    if (reading && ends_early)
      reading->note = fmt::format("the blank is taken to end line {}", line.number);
    return reading;
  }

  bool is_valid(LineSpan lines) const {
    const std::optional<Reading> reading = read_fields(lines, {});
    return reading && reading->valid();
  }

  // A list has margins if two lines or more read with them, and more than read without.
  Survey survey_lines(LineSpan lines) const {
    constexpr std::array kChoices{Margins{1, 1}, Margins{1, 0}, Margins{0, 1}};
    std::array<std::size_t, kChoices.size()> votes{};
    std::size_t without = 0;
    Survey survey;
    std::size_t bytes = 0;
    for (std::size_t i = 0; lines.size() > 1 && i < std::min(lines.size(), kLinesSampled); ++i) {
      bytes += lines[i].text.size();
      if (bytes > kBytesSampled && i >= kFewestLinesSampled) break;
      const LineSpan line = lines.subspan(i, 1);
      const std::optional<Reading> alone = read_one(line);
      if (!alone) continue;
      const bool sized = expected_.places > 0 || alone->margins.before > 0;
      bool whole = alone->whole() || (alone->valid() && sized);
      if (whole && alone->valid() && !alone->length) ++without;
      for (std::size_t choice = 0; choice < kChoices.size(); ++choice) {
        const Reading reading = *read_one(line, kChoices[choice]);
        if (!reading.valid() || !reading.each_once || !reading.whole() ||
            !(reading.index || reading.length))
          continue;
        ++votes[choice];
        whole = true;
      }
      if (!whole) continue;
      ++survey.whole_lines;
      survey.cells = fields_of(line).size();
    }
    auto* const most = std::ranges::max_element(votes);
    if (*most > std::max<std::size_t>(without, 1) && std::ranges::count(votes, *most) == 1)
      survey.margins = kChoices[most - votes.begin()];
    return survey;
  }

  // Whether the other lines mostly hold tiles too high for a line of `cells`, as rows would.
  bool continues_numbering(LineSpan lines, std::size_t cells) const {
    const std::vector<Field> fields = fields_of(lines);
    const auto higher = std::ranges::count_if(
        fields, [&](const Field& field) { return field_number(field.text) >= cells; });
    return cells > 1 && 2 * static_cast<std::size_t>(higher) + cells >= fields.size();
  }

  std::vector<Reading> read_list(LineSpan lines, std::optional<Margins> margins) const {
    std::vector<Reading> found;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      std::optional<Reading> reading = read_one(lines.subspan(i, 1), margins);
      if (reading) found.push_back(std::move(*reading));
    }
    return found;
  }

  // Returns nothing unless some block of several lines is a position by itself.
  std::vector<Reading> read_blocks(LineSpan lines) const {
    std::vector<Reading> found;
    bool credible = false;
    const auto body = lines.end() - std::ssize(without_title(lines));
    for (auto first = lines.begin(); first != lines.end();) {
      const auto end =
          std::find_if(first + 1, lines.end(), [](const Line& line) { return line.after_gap; });
      const LineSpan block = without_title({first, end});
      const bool title = end <= body;
      first = end;
      std::optional<Reading> reading = title ? std::nullopt : read_one(block);
      if (!reading) continue;
      credible = credible || (block.size() > 1 && reading->whole());
      found.push_back(std::move(*reading));
    }
    if (!credible) found.clear();
    return found;
  }

  const ExpectedPosition& expected_;
  bool several_lines_;
  bool drawn_;
};

// One word that is not made of numbers. It may still be a position in letters.
bool looks_like_file_name(const std::string& argument) {
  return argument.find_first_of(" \t\n,;|[({") == std::string::npos &&
         argument.find_first_of("ghijklmnopqrstuvwyz") != std::string::npos &&
         (argument.front() < '0' || argument.front() > '9');
}

// As pandas does, in the text's very first line.
bool numbers_columns(const Line& line) {
  const std::vector<std::string_view> cells = split_words(line.with_spaces, ",;\t\"");
  return line.number == 1 && !cells.empty() && cells[0] == "0" &&
         counts_up(std::vector<std::string>(cells.begin(), cells.end()));
}

// A flat list is taken for a square, which "My 8x2 board" above it would contradict.
void check_title(const Line& title, Rectangle read) {
  for (const std::string_view word : split_words(title.text, " \t,;:()\"")) {
    const Rectangle named = parse_rectangle(word).value_or(read);
    if (read.rows != read.columns || named == read || named.cells() != read.cells()) continue;
    throw bad_input("the title says {}, and the tiles make a square", named.name())
        .hint("size=" + named.name());
  }
}

std::vector<Reading> read_plain(const Lines& lines, std::size_t titles,
                                const ExpectedPosition& expected) {
  std::vector<Reading> found =
      Reader(expected, lines.ruled || lines.all.size() > titles + 1, lines.ruled).read(lines.all);
  if (found.size() > 1 && numbers_columns(lines.all[0])) {
    found[0].fault =
        "this line may be a position, or number the columns as pandas does: remove it, or put a "
        "heading of words above it";
  }
  for (std::size_t i = 0; i < titles && !found.empty() && found[0].valid() && !expected.size; ++i)
    check_title(lines.all[i], found[0].board.size);
  if (titles > 1 && !found.empty() && found[0].note.empty()) {
    found[0].note =
        fmt::format("the lines up to {} are taken for a title", lines.all[titles - 1].number);
  }
  return found;
}

// Outside a table, a line that gives a goal or a size would hold for no position.
void refuse_goal_or_size(LineSpan lines, const std::vector<Reading>& found,
                         const ExpectedPosition& expected) {
  if (found.size() == 1 && found[0].valid()) return;
  for (const Line& line : lines) {
    const Role role = role_given(line.with_spaces, expected, found.size() > 1);
    if (role == Role::kUnknown) continue;
    const char* what = is_goal(role) ? "goal" : "size";
    throw bad_input("line {} names a {} among the positions", line.number, what)
        .hint(what, "{} in place of that line")
        .hint("", fmt::format("a table with the columns position and {}", what));
  }
}

bool is_arrangement(const ExpectedPosition& expected) {
  return expected.puzzle == nullptr || expected.puzzle->rules->arranges_tokens();
}

// `text` is `written` in plain punctuation.
std::vector<Reading> read_arrangements(std::string_view written, std::string_view text,
                                       const ExpectedPosition& expected) {
  const Lines lines = split_lines(text);
  const std::size_t titles = count_titles(lines.all, expected);
  std::vector<Reading> found = read_json(text, std::span(lines.all).subspan(titles), expected);
  const bool is_json = !found.empty();
  if (!is_json) found = read_table(written, text, expected);
  if (is_json || found.empty()) {
    if (!is_json) found = read_plain(lines, titles, expected);
    refuse_goal_or_size(lines.all, found, expected);
  }
  return found;
}

}  // namespace

std::size_t count_titles(LineSpan lines, const ExpectedPosition& expected) {
  return lines.size() - Reader(expected, true).without_title(lines).size();
}

bool is_position(const Reading& reading, const ExpectedPosition& expected) {
  if (reading.is_goal) return false;
  if (expected.puzzle == nullptr) return reading.whole();
  return reading.valid() && (reading.each_once || expected.any_tokens);
}

bool looks_like_tile(std::string_view word, const ExpectedPosition& expected) {
  const auto is_label = [&](std::string_view text) {
    return std::ranges::count(expected.labels, lower_case(text), lower_case) > 0;
  };
  const auto is_tile = [&](char c) {
    return is_digit(c) || is_label({&c, 1}) ||
           (expected.has_facelets && is_among(c, "URFDLBurfdlb"));
  };
  word = word.substr(0, 300);
  if (expected.has_signs && word.starts_with('-')) word.remove_prefix(1);
  return is_blank_mark(word) || field_number(word) || is_label(word) ||
         (word.size() > 3 && 2 * std::ranges::count_if(word, is_tile) > std::ssize(word));
}

Reading read_value(std::string_view text, const ExpectedPosition& expected) {
  std::string plain = plain_punctuation(text);
  if (trimmed(plain, " \t\n").find_first_of("[{") == 0) std::ranges::replace(plain, '\n', ' ');
  const Lines lines = split_lines(plain);
  std::vector<Reading> found =
      is_arrangement(expected)
          ? Reader(expected, lines.ruled || lines.all.size() > 1, lines.ruled).read(lines.all)
          : read_cell_entries(plain, expected);
  if (found.size() == 1) return std::move(found.front());
  return {{.fault = found.empty() ? "the position is empty"
                                  : "one position is needed here, not several"}};
}

}  // namespace positions

std::string PositionText::place(std::size_t line) const {
  if (!name.empty()) return fmt::format("{}: line {}: ", name, line);
  if (positions::looks_like_file_name(text)) return printable(text) + ": No such file, and ";
  return text.find('\n') == std::string::npos ? "" : fmt::format("line {}: ", line);
}

Error ReadPosition::error(const std::string& place) const {
  Error error = bad_input("{}{}", place, fault);
  for (const Rectangle size : possible_sizes) error = error.hint("size=" + size.name());
  return error;
}

PositionText load_position_text(const std::string& argument) {
  std::error_code ignored;
  if (argument == "-") return {"standard input", read_text(argument, kMaxPositionBytes)};
  const auto ends = [&](const char* extension) { return argument.ends_with(extension); };
  if (std::filesystem::exists(argument, ignored) || ends(".txt") || ends(".csv") || ends(".json")) {
    return {printable(argument), read_text(argument, kMaxPositionBytes)};
  }
  return {"", decode_text(argument, "the position")};
}

std::vector<ReadPosition> read_positions(const PositionText& source,
                                         const ExpectedPosition& expected) {
  const std::string text = plain_punctuation(source.text);
  std::vector<positions::Reading> found;
  if (positions::is_arrangement(expected)) {
    found = positions::read_arrangements(source.text, text, expected);
  } else {
    found = positions::read_table_of_entries(source.text, expected);
    if (found.empty()) found = positions::read_entries(text, expected);
  }
  if (found.empty())
    throw bad_input("{} holds no position", source.name.empty() ? "the text" : source.name);
  return {std::make_move_iterator(found.begin()), std::make_move_iterator(found.end())};
}

}  // namespace antipode
