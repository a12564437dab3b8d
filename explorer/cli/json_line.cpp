#include "cli/json_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/print.hpp"

namespace antipode::cli {

JsonLine& JsonLine::put(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}\"{}\":", members_.empty() ? "" : ",", key);
  members_ += json;
  return *this;
}

JsonLine& JsonLine::flag(std::string_view key, bool value) {
  return put(key, value ? "true" : "false");
}

JsonLine& JsonLine::count(std::string_view key, std::optional<std::uint64_t> value) {
  return value ? put(key, std::to_string(*value)) : null(key);
}

JsonLine& JsonLine::number(std::string_view key, double value) {
  return put(key, fmt::format("{}", value));
}

JsonLine& JsonLine::text(std::string_view key, std::string_view utf8) {
  put(key, "\"");
  for (const char c : utf8) {
    if (c == '"' || c == '\\') members_ += '\\';
    if (static_cast<unsigned char>(c) < ' ') {
      members_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      members_ += c;
    }
  }
  members_ += '"';
  return *this;
}

JsonLine& JsonLine::null(std::string_view key) { return put(key, "null"); }

JsonLine& JsonLine::list(std::string_view key, std::span<const std::uint32_t> values) {
  return put(key, fmt::format("[{}]", fmt::join(values, ",")));
}

JsonLine& JsonLine::rows(std::string_view key, const Arrangement& board) {
  put(key, "[");
  for (std::size_t first = 0; first < board.tiles.size(); first += board.size.columns) {
    const auto row = std::span(board.tiles).subspan(first, board.size.columns);
    members_ += fmt::format("{}[{}]", first == 0 ? "" : ",", fmt::join(row, ","));
  }
  members_ += ']';
  return *this;
}

JsonLine& JsonLine::object(std::string_view key, const JsonLine& value) {
  return put(key, '{' + value.members_ + '}');
}

JsonLine& JsonLine::objects(std::string_view key, const std::vector<JsonLine>& values) {
  put(key, "[");
  for (const JsonLine& value : values) {
    members_ += (&value == values.data() ? "{" : ",{") + value.members_ + '}';
  }
  members_ += ']';
  return *this;
}

void JsonLine::print() const { cli::print('{' + members_ + "}\n"); }

}  // namespace antipode::cli
