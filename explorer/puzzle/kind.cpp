#include "puzzle/kind.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"

namespace antipode {

Places Kind::sequence_order() const {
  Places order(places());
  std::iota(order.begin(), order.end(), std::size_t{0});
  return order;
}

Position Kind::usual_start() const {
  if (has_blank()) return tiles_in_order(places(), places() - 1);
  Position start(places());
  std::iota(start.begin(), start.end(), 0U);
  return start;
}

Position Kind::read(const std::vector<std::string>& words, bool /*plain_numbers*/) const {
  Position position;
  for (const std::string& word : words) {
    const std::uint64_t number = parse_count(word).value_or(UINT64_MAX);
    if (number > UINT32_MAX) throw bad_input("'{}' is not a number", printable(word, 30));
    position.push_back(static_cast<std::uint32_t>(number));
  }
  return position;
}

std::string Kind::show(const Position& position) const {
  const std::optional<Rectangle> size = rectangle();
  return size ? one_line({*size, position}) : fmt::format("{}", fmt::join(position, " "));
}

std::string Kind::starts_config(const std::vector<Position>& starts,
                                const std::vector<std::string>& labels) {
  const auto one = [&](const Position& start) {
    std::vector<std::string> words;
    if (labels.empty()) return fmt::format("[{}]", fmt::join(start, ", "));
    for (const std::uint32_t token : start) words.push_back(in_quotes(labels.at(token)));
    return fmt::format("[{}]", fmt::join(words, ", "));
  };
  if (starts.empty()) return "";
  if (starts.size() == 1) return fmt::format("start = {}\n", one(starts.front()));
  std::string text = "starts = [\n";
  for (const Position& start : starts) text += fmt::format("  {},\n", one(start));
  return text + "]\n";
}

std::string Kind::shown_starts_config(const std::vector<Position>& starts) const {
  if (starts.empty()) return "";
  if (starts.size() == 1) return fmt::format("start = {}\n", in_quotes(show(starts.front())));
  std::string text = "starts = [\n";
  for (const Position& start : starts) text += fmt::format("  {},\n", in_quotes(show(start)));
  return text + "]\n";
}

Position tiles_in_order(std::size_t places, std::size_t blank) {
  Position position(places);
  std::uint32_t tile = 0;
  for (std::size_t place = 0; place < places; ++place) {
    if (place != blank) position[place] = ++tile;
  }
  return position;
}

std::string in_quotes(const std::string& text) {
  std::string result = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') result += '\\';
    result += byte;  // check_name allows no control characters
  }
  return result + '"';
}

}  // namespace antipode
