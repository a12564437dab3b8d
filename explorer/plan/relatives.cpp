#include "plan/relatives.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "notation/source.hpp"

namespace antipode {
namespace {

constexpr std::uint64_t kMostPlaces = 16;
constexpr std::uint64_t kFewestPlaces = 7;

// Those with a smaller first parameter. None if the name is no family's.
std::vector<Definition> smaller_members(const std::string& name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string::npos) return {};
  const std::size_t end = std::min(name.find(',', colon), name.size());
  const std::uint64_t own = parse_count(name.substr(colon + 1, end - colon - 1)).value_or(0);
  std::vector<Definition> members;
  for (std::uint64_t places = std::min(own, kMostPlaces + 1); places-- > kFewestPlaces;) {
    try {
      members.push_back(
          load_puzzle(name.substr(0, colon + 1) + std::to_string(places) + name.substr(end),
                      [](const Path&) -> std::string { throw bad_input("it is a file's name"); })
              .members.at(0));
    } catch (const Error&) {  // the family has no such member
      break;
    }
  }
  return members;
}

}  // namespace

std::vector<Definition> relatives_of(const Puzzle& puzzle) {
  const Definition& definition = puzzle.definition();
  const Model& model = puzzle.model();
  // What the symmetric layout takes, in blocks of its full size.
  const bool looks_symmetric =
      model.distinct_tokens() && model.length() >= 10 && model.length() <= 20;
  if (!definition.rules->has_blank() || !looks_symmetric) {
    std::vector<Definition> members;
    if (looks_symmetric || !definition.other_start) members = smaller_members(definition.name);
    if (!members.empty()) return members;
    return smaller_members(looks_symmetric ? "pancake:17" : "burnt-pancake:14");
  }
  const Rectangle size = definition.rules->rectangle().value_or(Rectangle{4, 3});
  std::vector<Definition> boards;
  for (const char* name : std::min(size.columns, size.rows) <= 2
                              ? std::vector{"8x2", "7x2", "6x2"}
                              : std::vector{"4x4", "5x3", "7x2", "4x3"}) {
    boards.push_back(load_puzzle(name).members.at(0));
    boards.back().rules->count_in(definition.rules->counted_in().value_or(Metric::kSingleTile));
  }
  return boards;
}

}  // namespace antipode
