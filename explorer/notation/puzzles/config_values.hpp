// Reads the values of a config. Every fault is an Error (kBadInput) that gives its line.
#pragma once

#include <toml++/toml.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "puzzle/kind.hpp"

namespace antipode {

class ConfigValues {
 public:
  using Entry = std::pair<std::string, const toml::node*>;

  explicit ConfigValues(std::string file) : file_(std::move(file)) {}

  static std::vector<Entry> in_file_order(const toml::table& table);  // which sorts its keys
  // From a table that names them, or a list that does not.
  std::vector<Entry> generator_entries(const toml::node& all) const;
  std::vector<const toml::node*> start_nodes(const toml::table& keys) const;

  const std::string& file() const { return file_; }
  std::string origin(const toml::node& node) const;
  [[noreturn]] void fail(const toml::node& node, const std::string& cause) const;
  // Gives the node's line to any fault that `work` finds.
  void at(const toml::node& node, const std::function<void()>& work) const;

  void check_keys(const toml::table& table, std::string_view name,
                  const std::vector<std::string>& known) const;
  const toml::node& required(const toml::table& table, const char* key, const char* example) const;
  const toml::table& table(const toml::node& node, const std::string& key) const;
  const toml::array& list(const toml::node& node, const std::string& what) const;
  std::string text(const toml::node& node, const std::string& what) const;
  std::string lines(const toml::node& node, const std::string& what) const;  // a text, or a list
  std::int64_t integer(const toml::node& node, const std::string& what) const;
  std::uint32_t whole(const toml::node& node, const std::string& what) const;
  std::vector<std::size_t> numbers(const toml::node& node, const std::string& what) const;
  // These two give false, or the first of the names, if the key is not there.
  bool flag(const toml::table& keys, const char* key) const;
  std::size_t choice(const toml::table& keys, const char* key,
                     std::span<const char* const> names) const;

 private:
  std::string file_;
};

// In config_kinds.cpp: the rules of each kind, from its table.
using ReadKind = Rules (*)(const ConfigValues& values, const toml::table& keys);
const std::vector<std::pair<std::string, ReadKind>>& config_kinds();

}  // namespace antipode
