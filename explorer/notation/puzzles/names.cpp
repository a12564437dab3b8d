#include "notation/puzzles/names.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/source.hpp"
#include "puzzle/families.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/named_spaces.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

using Range = std::pair<std::size_t, std::size_t>;  // first and last

// "8" or "4..12". "..12" starts at 0.
std::optional<Range> parse_range(std::string_view text) {
  text = trimmed(text, " ");
  const std::size_t dots = text.find("..");
  const auto first =
      dots == 0 ? std::optional<std::uint64_t>(0) : parse_count(text.substr(0, dots));
  const auto last = dots == std::string_view::npos ? first : parse_count(text.substr(dots + 2));
  if (!first || !last) return std::nullopt;
  if (*first > *last) throw bad_input("the range {} is empty: put its smaller end first", text);
  return Range{*first, *last};
}

// "top_spin", "top-spin" and "topspin" are one name.
const Family* find_family(std::string_view name) {
  const auto letters = [](std::string text) {
    std::erase_if(text, [](char c) { return c == '-' || c == '_'; });
    return text;
  };
  const std::string wanted = letters(std::string(name));
  for (const Family& family : families()) {
    if (letters(std::string(family.name)) == wanted) return &family;
  }
  return nullptr;
}

// Every choice of parameters from "9,4", "5..12,4" or "3x3", or none if the text is not that.
std::vector<std::vector<std::size_t>> parameter_lists(std::string_view text) {
  constexpr std::size_t kMostMembers = 1000;
  std::vector<std::vector<std::size_t>> lists(1);
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(",x", first), text.size());
    const std::optional<Range> range = parse_range(text.substr(first, end - first));
    if (!range || lists[0].size() > kMaxTokens) return {};
    if (range->second - range->first >= kMostMembers / lists.size()) {
      throw bad_input("a range is limited to {} members", format_count(kMostMembers));
    }
    for (const std::vector<std::size_t>& list : std::exchange(lists, {})) {
      for (std::size_t step = 0; step <= range->second - range->first; ++step) {
        lists.emplace_back(list).push_back(range->first + step);
      }
    }
    first = end + 1;
  }
  return lists;
}

// A range leaves out the parameters that the family does not have.
std::vector<Definition> family_members(std::string_view argument) {
  const Family* family = find_family(argument);
  std::vector<std::vector<std::size_t>> lists(1);
  if (family == nullptr) {
    const std::string_view name = argument.substr(0, argument.find(':'));
    family = find_family(name);
    if (family == nullptr) {
      throw bad_input(R"(no family of puzzles has "{}"; {})", printable(argument, 40),
                      nearest_family(name));
    }
    lists = parameter_lists(argument.substr(name.size() + 1));
  }
  std::vector<Definition> members;
  for (auto list = lists.rbegin(); list != lists.rend(); ++list) {  // too large a one fails first
    if (auto member = family_member(*family, *list)) members.push_back(std::move(*member));
  }
  std::ranges::reverse(members);
  if (!members.empty()) return members;
  if (family->name == kRushHour)
    throw bad_input("write {}:BOARD. The moves are {}", kRushHour, family->moves);
  if (family->parameters.empty()) throw bad_input("{} has no parameters", family->name);
  throw bad_input("{} is not in the family: write {}:{}, with {} from {} to {}. The moves are {}",
                  printable(argument, 40), family->name, family->parameters,
                  family->first_parameter(), family->least, family->most, family->moves);
}

// The columns and the rows of "4x3" or "2..6x2".
std::pair<Range, Range> parse_sides(std::string_view text, bool ranges) {
  const std::string plain = plain_punctuation(text);
  const std::size_t cross = std::min(plain.find_first_of("xX"), plain.size());
  const auto side = [&](std::size_t first, std::size_t count) {
    return parse_range(plain.substr(std::min(first, plain.size()), count));
  };
  const auto columns = side(0, cross);
  const auto rows = side(cross + 1, plain.size());
  if (!columns || !rows || (!ranges && plain.find("..") != std::string::npos)) {
    throw bad_input(R"("{}" is not a board size; write columns, "x" and rows, as in 4x3)",
                    printable(text, 40));
  }
  check_board_size(columns->first, rows->first);
  check_board_size(columns->second, rows->second);
  return {*columns, *rows};
}

// One size, or a range of them: "2..6x2", "3x2..5", "2x2..6x2" or "2x2..4x4".
std::vector<Definition> board_members(std::string_view sizes) {
  const std::size_t dots = sizes.find("..");
  const bool two_boards = sizes.find('x') < dots && sizes.find('x', dots) != std::string::npos;
  auto [columns, rows] = parse_sides(two_boards ? sizes.substr(0, dots) : sizes, true);
  if (two_boards) {
    const Board last = parse_board(sizes.substr(dots + 2));
    columns.second = last.columns;
    rows.second = last.rows;
  }
  const std::size_t wider = columns.second - columns.first;
  const std::size_t taller = rows.second - rows.first;
  const bool diagonal = two_boards && wider != 0 && taller != 0;
  if (columns.second < columns.first || rows.second < rows.first || (diagonal && wider != taller)) {
    throw bad_input("a range of boards grows in one side (2x2..6x2) or equally in both (2x2..4x4)");
  }
  std::vector<Definition> members;
  for (std::size_t height = rows.first; height <= rows.second; ++height) {
    for (std::size_t width = columns.first; width <= columns.second; ++width) {
      if (diagonal && width - columns.first != height - rows.first) continue;
      members.push_back({fmt::format("{}x{}", width, height), Board{width, height}, {}});
    }
  }
  return members;
}

}  // namespace

std::string nearest_family(std::string_view name) {
  std::vector<std::string> names;
  for (const Family& family : families()) names.emplace_back(family.name);
  return fmt::format(R"(the nearest is "{}", and 'antipode families' lists them all)",
                     nearest_word(name, names));
}

Board parse_board(std::string_view size) {
  const auto [columns, rows] = parse_sides(size, false);
  return {columns.first, rows.first};
}

std::optional<Definition> named_board(std::string_view argument) {
  const std::size_t colon = argument.find(':');
  const Family* family = find_family(lower_case(argument.substr(0, colon)));
  if (colon == argument.npos || family == nullptr || family->name != kRushHour) return std::nullopt;
  Definition definition = rush_hour(argument.substr(colon + 1));
  definition.name = fmt::format("{}{}", kRushHour, argument.substr(colon));
  return definition;
}

std::vector<Definition> named_puzzles(const std::string& name) {
  if (is_among(':', name) || find_family(name) != nullptr) return family_members(name);
  const bool is_size = name.find_first_not_of("x-") == name.find_first_of(kDigits) && name != "-";
  return is_size ? board_members(name) : std::vector<Definition>();
}

}  // namespace antipode
