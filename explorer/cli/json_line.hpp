// One JSON object on one line, written as it is built: a solution can list millions of tiles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "puzzle/position.hpp"

namespace antipode::cli {

class JsonLine {
 public:
  JsonLine& flag(std::string_view key, bool value);
  JsonLine& count(std::string_view key, std::optional<std::uint64_t> value);
  JsonLine& number(std::string_view key, double value);
  JsonLine& text(std::string_view key, std::string_view utf8);
  JsonLine& null(std::string_view key);
  JsonLine& list(std::string_view key, std::span<const std::uint32_t> values);
  JsonLine& rows(std::string_view key, const Arrangement& board);
  JsonLine& object(std::string_view key, const JsonLine& value);
  JsonLine& objects(std::string_view key, const std::vector<JsonLine>& values);

  void print() const;

 private:
  JsonLine& put(std::string_view key, std::string_view json);

  std::string members_;
};

}  // namespace antipode::cli
