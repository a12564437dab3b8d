// Generators as they are written, and tables of them.
#include "notation/puzzles/formats.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/csv.hpp"
#include "notation/lines.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

// a, b, ..., z, aa, ab, ...
std::string letter_name(std::size_t number) {
  const std::string last(1, static_cast<char>('a' + number % 26));
  return number < 26 ? last : letter_name(number / 26 - 1) + last;
}

// Words with at most one number among them: a title, a column's heading or a generator's name.
bool is_heading(std::string_view cell) {
  const auto is_number = [](std::string_view word) { return is_digit(word.front()); };
  return !is_among(cell.front(), "0123456789-") && spreadsheet_error(cell) == 0 &&
         cell.find_first_of("([") == std::string::npos &&
         std::ranges::count_if(split_words(cell, " "), is_number) <= 1;
}

// A row is the numbers of one list, or has a generator in each cell. Cycles and lists that lack
// their quotes have been cut at their commas.
void add_generators(std::span<const std::string> cells, std::size_t line,
                    std::vector<WrittenGenerator>& written) {
  const bool one_list = std::ranges::all_of(
      cells, [](const std::string& cell) { return field_number(cell).has_value(); });
  std::string text;
  for (const std::string& cell : cells) {
    text += text.empty() ? cell : ',' + cell;
    const bool open = one_list || (is_among(text.front(), "([") && !is_among(text.back(), ")]"));
    if (open && &cell != &cells.back()) continue;
    WrittenGenerator& generator = written.emplace_back();
    if (text.front() == '(') {
      generator = read_cycles(text);
    } else {
      const bool bracketed = text.front() == '[' && text.back() == ']';
      if (bracketed) text = text.substr(1, text.size() - 2);
      for (const std::string_view word : split_words(text, " ,\n")) {
        const std::optional<std::uint64_t> entry = field_number(word);
        if (!entry) throw bad_input("'{}' is not a place's number", printable(word, 30));
        generator.entries.push_back(*entry);
        generator.has_zero = generator.has_zero || entry == 0U;
      }
    }
    generator.line = line;
    text.clear();
  }
}

}  // namespace

void refuse_two_readings(const std::vector<WrittenGenerator>& written) {
  bool all_rising = true;  // as lists, they would all be the identity
  for (const WrittenGenerator& generator : written) {
    const std::vector<std::size_t>& points = generator.tuple;
    if (points.empty() || points.size() != written.front().tuple.size()) return;
    const auto [least, most] = std::ranges::minmax(points);
    if (least > 1 || least != std::ranges::min(written.front().tuple) ||
        most - least + 1 != points.size())
      return;
    all_rising = all_rising && std::ranges::is_sorted(points);
  }
  if (all_rising) return;
  throw bad_input(
      "the generators have two readings, as cycles and as lists: write lists in [square "
      "brackets], and cycles inside Group(...)");
}

void name_the_rest(std::vector<std::string>& names) {
  std::set<std::string> taken(names.begin(), names.end());
  std::set<std::string> used;
  std::size_t unnamed = 0;
  for (std::string& name : names) {
    if (!name.empty() && used.insert(name).second) continue;
    while (taken.contains(name)) name = letter_name(unnamed++);
  }
}

Generators settle_generators(const std::vector<WrittenGenerator>& written, std::size_t least_places,
                             std::size_t& line) {
  const std::size_t first = std::ranges::any_of(written, &WrittenGenerator::has_zero) ? 0 : 1;
  std::size_t length = std::max<std::size_t>(least_places, 1);
  std::vector<std::string> names;
  for (const WrittenGenerator& generator : written) {
    length = std::max(length + first, generator.entries.size()) - first;
    names.push_back(generator.name);
  }
  const auto list = std::ranges::find(written, false, &WrittenGenerator::in_cycles);
  if (list != written.end()) length = list->entries.size();
  check_generator_count(written.size(), length);

  Generators result;
  name_the_rest(names);
  for (WrittenGenerator generator : written) {
    line = generator.line;
    const std::string& name = names[result.named.size()];
    check_name(name);
    std::vector<std::size_t>& entries = generator.entries;
    if (generator.in_cycles) {
      result.first_point = first;
      if (entries.size() > length + first) {
        throw bad_input("generator {} has point {}, but the lists have only {} places", name,
                        entries.size() - 1, length);
      }
      while (entries.size() < length + first) entries.push_back(entries.size());
      if (first == 1) entries.erase(entries.begin());
    }
    check_generator(name, entries, length, first);
    Permutation& move = result.named.emplace_back(name, Permutation()).second;
    for (const std::size_t entry : entries) move.push_back(static_cast<Place>(entry - first));
  }
  return result;
}

Definition read_generator_table(std::string_view text, std::size_t& line) {
  const char separator = is_among('\t', text) ? '\t' : is_among(';', text) ? ';' : ',';
  CsvReader reader(text, separator);
  std::vector<WrittenGenerator> written;
  std::size_t index = kNoColumn;
  for (CsvRow row; reader.next(row);) {
    line = row.line;
    if (!row.fault.empty()) throw bad_input("{}", row.fault);
    while (row.cells.back().empty()) row.cells.pop_back();
    const auto is_name = [](const std::string& cell) { return cell.empty() || is_heading(cell); };
    if (written.empty() &&
        (std::ranges::all_of(row.cells, is_name) ||
         (index_column(row.cells) == 0 && counts_up(std::span(row.cells).subspan(1))))) {
      index = index_column(row.cells);
      continue;
    }
    // A number before a bracket is an index too, whatever its column is called.
    const bool before_bracket = row.cells.size() > 1 && row.cells[1].find_first_of("([") == 0;
    for (const std::size_t column : {index, before_bracket ? 0 : index}) {
      if (column < row.cells.size() && field_number(trimmed(row.cells[column], "#")))
        row.cells[column].clear();
    }
    std::erase(row.cells, "");
    if (row.cells.empty()) throw bad_input("the row has an index, but no generator");
    if (row.cells[0].starts_with('#') && spreadsheet_error(row.cells[0]) == 0)
      throw bad_input("this may be a row or a comment: remove the #, or put a space after it");
    const std::size_t before = written.size();
    const bool named = row.cells.size() > 1 && is_heading(row.cells.front());
    add_generators(std::span(row.cells).subspan(named ? 1 : 0), line, written);
    if (named && written.size() != before + 1) throw bad_input("a name is for one generator");
    if (named) written.back().name = row.cells.front();
    check_generator_count(written.size(), written.back().entries.size() / 2);
  }
  refuse_two_readings(written);
  return {"", settle_generators(written, 0, line), {}};
}

}  // namespace antipode
