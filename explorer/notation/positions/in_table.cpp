// Positions in a table of CSV: finding its heading and its separator.

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "notation/positions/columns.hpp"

namespace antipode::positions {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

// What a line must be, to be taken for the heading.
enum class Heading : std::uint8_t { kAny, kKnown, kNumbered };

// As pandas writes it: ",0,1,2" or "id,0,1,2". In a board's row ",1,2", the first cell is the
// blank.
bool numbers_the_columns(const Cells& names, const ExpectedPosition& expected) {
  const auto end = std::find_if_not(names.begin() + 1, names.end(), field_number);
  return index_column(names) == 0 && end - names.begin() >= std::min(std::ssize(names), 3L) &&
         counts_up({names.begin() + 1, end}) &&
         (names[1] == "0" || !names[0].empty() || !expected.has_blank);
}

// The text begins with the heading. One that `may_be_comment` needs as many cells as the next row.
std::vector<Reading> read_rows(CsvReader reader, Heading needed, bool may_be_comment,
                               const ExpectedPosition& expected) {
  CsvRow heading;
  if (!reader.next(heading)) return {};
  Cells& names = heading.cells;
  const std::size_t cells = names.size();
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (names.size() < 2) return {};
  const bool known = std::ranges::any_of(
      names, [](const std::string& name) { return role_of(name) != Role::kUnknown; });
  if (needed != Heading::kAny && !(needed == Heading::kKnown && known) &&
      !numbers_the_columns(names, expected))
    return {};

  std::vector<CsvRow> sample;
  CsvReader ahead = reader;
  for (CsvRow row; sample.size() < kRowsSampled && ahead.next(row);) sample.push_back(row);
  if (sample.empty() || (may_be_comment && sample[0].cells.size() != cells)) return {};
  Columns columns(names, sample, expected);
  if (needed == Heading::kNumbered && !columns.has(Role::kIndex)) return {};
  const bool spread = !columns.has_position();
  if (spread && !columns.spread_position()) {
    if (!columns.has(Role::kGoal)) return {};
    throw bad_input("line {}: the table has a goal, but no column \"position\"", heading.line);
  }
  const auto is_whole = [&](const CsvRow& row) {
    return is_position(read_value(columns.position_text(row.cells), expected), expected);
  };
  const bool one_grid = spread && sample.size() > 1 && !columns.has_goal_or_size() &&
                        std::ranges::none_of(sample, is_whole);
  Records records;
  const std::string unused = columns.unused();
  std::string grid;
  for (CsvRow row; reader.next(row);) {
    if (!row.fault.empty()) {
      records.add_fault(row.line, row.fault);
    } else if (one_grid) {
      grid += columns.position_text(row.cells) + '\n';
    } else {
      records.add(row.line, columns.read(row.cells), unused);
    }
  }
  if (one_grid) records.add(sample[0].line, read_value(grid, expected), unused);
  return std::move(records.found);
}

}  // namespace

// The heading is the last line of the title that has a known name, or else the very last. NumPy
// writes it as a comment.
std::vector<Reading> read_table(std::string_view text, std::string_view plain,
                                const ExpectedPosition& expected) {
  const std::vector<Line> lines = split_lines(plain, kSeparators).all;
  if (lines.empty()) return {};
  const std::size_t titles = count_titles(lines, expected);
  const auto read_from = [&](std::size_t number, Heading needed) -> std::vector<Reading> {
    std::string_view rest = text;
    for (std::size_t line = 1; line < number; ++line) rest.remove_prefix(rest.find('\n') + 1);
    const bool may_be_comment = rest.starts_with('#');
    if (rest.starts_with("# ")) rest.remove_prefix(2);
    for (const char separator : kSeparators) {
      if (split_lines(rest.substr(0, rest.find('\n')), {&separator, 1}).all.empty()) continue;
      std::vector<Reading> found =
          read_rows({rest, separator, number}, needed, may_be_comment, expected);
      if (!found.empty()) return found;
    }
    return {};
  };
  const std::size_t body = lines[titles].number;
  std::vector<Reading> found = read_from(body, Heading::kNumbered);
  for (std::size_t i = titles; found.empty() && i-- > 0;)
    found = read_from(lines[i].number, Heading::kKnown);
  if (found.empty() && body > 1) found = read_from(body - 1, Heading::kKnown);
  if (found.empty() && titles > 0) found = read_from(lines[titles - 1].number, Heading::kAny);
  const auto opens_cell = [](const Line& line) {
    return line.text.starts_with('"') &&
           (std::ranges::count(line.text, '"') % 2 != 0 || line.text.starts_with("\"{"));
  };
  if (!found.empty() || lines.size() < 2 ||
      std::ranges::none_of(LineSpan(lines).subspan(titles), opens_cell))
    return found;
  // One column, whose cells have line breaks or quotes in them.
  Records records;
  CsvReader reader(text, ',');
  for (CsvRow row; reader.next(row);) {
    if (row.line < body) continue;
    if (row.fault.empty() &&
        !std::ranges::all_of(std::span(row.cells).subspan(1), &std::string::empty))
      row.fault = "a table of several columns needs a heading";
    row.fault.empty() ? records.add(row.line, read_value(row.cells[0], expected))
                      : records.add_fault(row.line, row.fault);
  }
  return std::move(records.found);
}

std::vector<Reading> read_table_of_entries(std::string_view text,
                                           const ExpectedPosition& expected) {
  for (const char separator : kSeparators) {
    CsvRow heading;
    if (!CsvReader(text, separator).next(heading) || heading.cells.size() < 2 ||
        std::ranges::count(heading.cells, Role::kPosition, role_of) == 0)
      continue;
    // The values of a variable may be words such as "start".
    if (read_value(fmt::to_string(fmt::join(heading.cells, " ")), expected).valid()) break;
    return read_rows({text, separator}, Heading::kKnown, false, expected);
  }
  return {};
}

}  // namespace antipode::positions
