#include "notation/puzzles/config_values.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/spelling.hpp"

namespace antipode {

std::vector<ConfigValues::Entry> ConfigValues::in_file_order(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, value] : table) entries.emplace_back(key.str(), &value);
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

std::vector<ConfigValues::Entry> ConfigValues::generator_entries(const toml::node& all) const {
  std::vector<Entry> entries;
  if (!all.is_table()) {
    for (const toml::node& each : list(all, "generators")) entries.emplace_back("", &each);
    return entries;
  }
  entries = in_file_order(*all.as_table());
  for (const auto& [name, node] : entries) {
    if (name.empty()) fail(*node, "a generator has an empty name");
  }
  return entries;
}

std::vector<const toml::node*> ConfigValues::start_nodes(const toml::table& keys) const {
  const toml::node* start = keys.get("start");
  const toml::node* starts = keys.get("starts");
  if (start && starts) fail(*starts, "give either start or starts, not both");
  std::vector<const toml::node*> nodes;
  if (start) nodes.push_back(start);
  if (starts) {
    for (const toml::node& each : list(*starts, "starts")) nodes.push_back(&each);
    if (nodes.empty()) fail(*starts, "starts is empty");
  }
  return nodes;
}

std::string ConfigValues::origin(const toml::node& node) const {
  return fmt::format("{}:{}", file_, node.source().begin.line);
}

void ConfigValues::fail(const toml::node& node, const std::string& cause) const {
  throw bad_input("{}: {}", origin(node), cause);
}

void ConfigValues::at(const toml::node& node, const std::function<void()>& work) const {
  try {
    work();
  } catch (const Error& error) {
    throw error.at(origin(node));
  }
}

void ConfigValues::check_keys(const toml::table& table, std::string_view name,
                              const std::vector<std::string>& known) const {
  for (const auto& [key, node] : in_file_order(table)) {
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    const bool stray = name.empty() && !node->is_table();
    ConfigValues::fail(*node,
                       unknown_key_message(key, name, known) +
                           (stray ? ". A puzzle's keys go below a heading such as [board]" : ""));
  }
}

const toml::node& ConfigValues::required(const toml::table& table, const char* key,
                                         const char* example) const {
  const toml::node* node = table.get(key);
  if (!node) fail(table, fmt::format("this table lacks {0}, as in {0} = {1}", key, example));
  return *node;
}

const toml::table& ConfigValues::table(const toml::node& node, const std::string& key) const {
  if (!node.is_table()) fail(node, fmt::format("{} must be a table", key));
  return *node.as_table();
}

const toml::array& ConfigValues::list(const toml::node& node, const std::string& what) const {
  if (!node.is_array()) fail(node, what + " must be a list in [square brackets]");
  return *node.as_array();
}

std::string ConfigValues::text(const toml::node& node, const std::string& what) const {
  if (!node.is_string()) fail(node, what + " must be text in \"quotes\"");
  return node.as_string()->get();
}

std::uint32_t ConfigValues::whole(const toml::node& node, const std::string& what) const {
  const std::int64_t value = node.value_exact<std::int64_t>().value_or(-1);
  if (!std::in_range<std::uint32_t>(value)) {
    ConfigValues::fail(node, fmt::format("{} must be a whole number from 0 to {}", what,
                                         std::numeric_limits<std::uint32_t>::max()));
  }
  return static_cast<std::uint32_t>(value);
}

std::vector<std::size_t> ConfigValues::numbers(const toml::node& node,
                                               const std::string& what) const {
  std::vector<std::size_t> values;
  const std::string entry = "each entry of " + what;
  for (const toml::node& element : list(node, what)) values.push_back(whole(element, entry));
  return values;
}

std::string ConfigValues::lines(const toml::node& node, const std::string& what) const {
  if (!node.is_array()) return text(node, what);
  std::string all;
  for (const toml::node& line : *node.as_array()) all += text(line, "each line of " + what) + '\n';
  return all;
}

std::int64_t ConfigValues::integer(const toml::node& node, const std::string& what) const {
  if (!node.is_integer()) fail(node, what + " must be a whole number");
  return node.as_integer()->get();
}

bool ConfigValues::flag(const toml::table& keys, const char* key) const {
  const toml::node* node = keys.get(key);
  if (node && !node->is_boolean())
    fail(*node, fmt::format("{} must be true or false, without quotes", key));
  return node && node->as_boolean()->get();
}

std::size_t ConfigValues::choice(const toml::table& keys, const char* key,
                                 std::span<const char* const> names) const {
  const toml::node* node = keys.get(key);
  const auto found = node ? std::ranges::find(names, text(*node, key)) : names.begin();
  if (found == names.end()) {
    fail(*node, fmt::format(R"({} must be "{}" or "{}")", key,
                            fmt::join(names.first(names.size() - 1), R"(", ")"), names.back()));
  }
  return found - names.begin();
}

}  // namespace antipode
