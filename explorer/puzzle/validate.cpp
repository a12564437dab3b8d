#include "puzzle/validate.hpp"

#include <algorithm>
#include <iterator>

#include "base/error.hpp"
#include "base/quantities.hpp"

namespace antipode {

void check_name(std::string_view name) {
  if (name.size() > kMaxNameBytes) {
    throw bad_input("a name has {} bytes, and the limit is {}", name.size(), kMaxNameBytes);
  }
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<unsigned char>(name[i]);
    const bool c1_control =  // U+0080 to U+009F
        i > 0 && static_cast<unsigned char>(name[i - 1]) == 0xc2 && byte < 0xa0;
    if (byte < 0x20 || byte == 0x7f || c1_control) {
      throw bad_input("a name cannot hold a line break or other control character");
    }
  }
}

void check_start_count(std::size_t starts, std::size_t places) {
  const std::size_t limit = std::min(kMaxStarts, kMaxStartEntries / places);
  if (starts > limit) {
    throw bad_input("there are more than {} starts, which is the limit", format_count(limit));
  }
}

void check_start(const Rules& rules, const Position& start, const Position& first) {
  rules->check_start(start);
  try {
    check_tokens(rules, start, first);
  } catch (const Error& error) {
    throw error.at("every start must be an arrangement of the same tiles as the first");
  }
}

void check_tokens(const Rules& rules, Position position, Position start) {
  if (position.size() != start.size()) {
    throw bad_input("the position has {} entries, but the puzzle has {} places", position.size(),
                    start.size());
  }
  if (!rules->arranges_tokens()) return rules->check_start(position);
  std::ranges::sort(position);
  std::ranges::sort(start);
  if (position == start) return;
  Position extra;
  Position missing;
  std::ranges::set_difference(position, start, std::back_inserter(extra));
  std::ranges::set_difference(start, position, std::back_inserter(missing));
  const auto name = [&](std::uint32_t token) -> std::string {
    if (!rules->has_blank()) return "token " + rules->token_name(token);
    return token == 0 ? "the blank" : "tile " + rules->token_name(token);
  };
  const auto allowed = static_cast<std::size_t>(std::ranges::count(start, extra[0]));
  const std::string surplus = allowed == 0   ? "is not one of this puzzle's"
                              : allowed == 1 ? "is repeated"
                                             : fmt::format("is there more than {} times", allowed);
  throw bad_input(
      "{} {}, and {} is {}", name(extra[0]), surplus, name(missing[0]),
      std::ranges::binary_search(position, missing[0]) ? "there too few times" : "missing");
}

void check_definition(const Definition& definition) {
  check_name(definition.name);
  definition.rules->check();
  check_start_count(definition.starts.size(), definition.rules->places());
  for (const Position& start : definition.starts) {
    check_start(definition.rules, start, definition.starts.front());
  }
}

}  // namespace antipode
