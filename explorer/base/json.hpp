// JSON whose keys keep their order. It is slow to compile, so no other header includes it.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace antipode {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

// With its line break. Bytes that are not UTF-8, as a path may have, become U+FFFD.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace antipode
