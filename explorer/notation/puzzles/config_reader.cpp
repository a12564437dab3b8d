// Reads a config: its version and name, its starts, and its table [run].
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/config.hpp"
#include "notation/puzzles/config_values.hpp"
#include "notation/puzzles/formats.hpp"
#include "notation/state.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

// The TOML parser takes stack for each dot in a key, and sets no limit of its own.
constexpr std::ptrdiff_t kMaxDots = 10'000;

class ConfigReader : ConfigValues {
 public:
  explicit ConfigReader(std::string name) : ConfigValues(std::move(name)) {}

  PuzzleSource read(const toml::table& root, const std::string& default_name) const {
    if (const toml::node* version = root.get("format_version")) {
      const std::size_t number = whole(*version, "format_version");
      if (number == 0 || number > kConfigVersion) {
        fail(*version, fmt::format("format_version is {}, and this antipode reads version {}{}",
                                   number, kConfigVersion, number ? "; use a newer one" : ""));
      }
    }
    const auto& kinds = config_kinds();
    std::vector<std::string> known;
    known.reserve(kinds.size());
    for (const auto& kind : kinds) known.push_back(kind.first);
    const auto listed = [&](const char* last) {
      return fmt::format("[{}] {} [{}]",
                         fmt::join(known.begin(), known.begin() + std::ssize(kinds) - 1, "], ["),
                         last, kinds.rbegin()->first);
    };
    known.insert(known.end(), {"run", "name", "format_version"});
    check_keys(root, "", known);
    Definition definition{default_name, {}, {}};
    const toml::table* puzzle = nullptr;
    for (const auto& [key, node] : in_file_order(root)) {
      const auto kind = std::ranges::find(kinds, key, &std::pair<std::string, ReadKind>::first);
      if (kind == kinds.end()) continue;
      if (puzzle) fail(*node, "a config has only one of " + listed("and"));
      puzzle = &table(*node, key);
      definition.rules = kind->second(*this, *puzzle);
    }
    if (!puzzle) throw bad_input("{}: there is no {} table", file(), listed("or"));
    for (const toml::node* name : {root.get("name"), puzzle->get("name")}) {
      if (name == nullptr) continue;
      definition.name = text(*name, "name");
      at(*name, [&] { check_name(definition.name); });
    }
    read_starts_into(definition, *puzzle);
    start_at_goal(definition);
    PuzzleSource source{{std::move(definition)}, false, {}};
    if (const toml::node* run = root.get("run")) source.run = run_options(table(*run, "run"));
    return source;
  }

 private:
  // A list of tiles, or for a board a list of its rows.
  Position listed_start(const toml::node& node, const Rules& rules) const {
    const toml::array& entries = list(node, "a start");
    Position start;
    if (entries.empty() || !entries.front().is_array()) {
      for (const toml::node& tile : entries) start.push_back(whole(tile, "each entry of a start"));
      return start;
    }
    const auto* grid = rules.as<Board>();
    if (!grid || entries.size() != grid->rows) {
      fail(node, "a start is a list of tiles, or of a board's rows; give several as starts");
    }
    for (std::size_t row = 0; row < grid->rows; ++row) {
      std::size_t cells = grid->columns;
      for (const std::size_t hole : grid->holes) cells -= hole / grid->columns == row ? 1 : 0;
      const std::vector<std::size_t> tiles = numbers(entries[row], "a row");
      if (tiles.size() != cells) {
        fail(entries[row], fmt::format("row {} of the start has {} tiles, but {} cells", row + 1,
                                       tiles.size(), cells));
      }
      start.insert(start.end(), tiles.begin(), tiles.end());
    }
    return start;
  }

  // A list of entries or of rows, as the text that means the same.
  std::string listed_entries(const toml::node& node) const {
    if (node.is_string()) return '"' + text(node, "") + '"';
    if (!node.is_array()) return std::to_string(integer(node, "each entry of a start"));
    std::vector<std::string> entries;
    for (const toml::node& entry : *node.as_array()) entries.push_back(listed_entries(entry));
    return fmt::format("[{}]", fmt::join(entries, ","));
  }

  // A list with words among its tokens, as the text that means the same. Otherwise empty.
  std::string worded_start(const toml::node& node) const {
    if (!node.is_array() || std::ranges::none_of(*node.as_array(), &toml::node::is_string))
      return "";
    std::string words;
    for (const toml::node& entry : *node.as_array()) {
      const std::string word = entry.is_string()
                                   ? text(entry, "")
                                   : std::to_string(whole(entry, "each entry of a start"));
      if (!is_label(word))
        fail(entry, fmt::format("a token must be one word, and '{}' is not", printable(word, 40)));
      words += word + ' ';
    }
    return words;
  }

  void read_starts_into(Definition& definition, const toml::table& keys) const {
    for (const toml::node* node : start_nodes(keys)) {
      std::vector<Position> found;
      const PositionText words{"", node->is_string()                     ? text(*node, "")
                                   : definition.rules->arranges_tokens() ? worded_start(*node)
                                                                         : listed_entries(*node)};
      if (node->is_string() || !words.text.empty()) {
        at(*node, [&] {
          if (definition.starts.empty()) learn_labels(definition, words, !node->is_string());
          found = read_starts(words, definition);
        });
      } else {
        found.push_back(listed_start(*node, definition.rules));
      }
      for (const Position& start : found) {
        definition.starts.push_back(start);
        at(*node, [&] {
          check_start(definition.rules, start, definition.starts.front());
          check_start_count(definition.starts.size(), start.size());
        });
      }
    }
  }

  std::string option_value(const toml::node& node) const {
    if (const auto* value = node.as_string()) return value->get();
    if (const auto* value = node.as_integer()) return std::to_string(value->get());
    if (const auto* value = node.as_floating_point()) return fmt::format("{}", value->get());
    if (const auto* value = node.as_boolean()) return value->get() ? "true" : "false";
    if (!node.is_array()) fail(node, "an option's value must be text, a number, true or false");
    std::string joined;
    for (const std::size_t number : numbers(node, "the list")) {
      joined += fmt::format("{}{}", joined.empty() ? "" : ",", number);
    }
    return joined;
  }

  std::vector<RunOption> run_options(const toml::table& keys) const {
    std::vector<RunOption> options;
    for (const auto& [key, node] : in_file_order(keys)) {
      RunOption option{key, {}, origin(*node)};
      std::replace(option.key.begin(), option.key.end(), '_', '-');
      const toml::array* several = node->as_array();
      if (several && !several->empty() && !several->front().is_number()) {
        for (const toml::node& each : *several) option.values.push_back(option_value(each));
      } else {
        option.values.push_back(option_value(*node));
      }
      options.push_back(std::move(option));
    }
    return options;
  }
};

}  // namespace

PuzzleSource read_toml(const std::string& text, const std::string& file,
                       const std::string& default_name) {
  if (std::count(text.begin(), text.end(), '.') > kMaxDots) {
    throw bad_input("{}: a config is limited to {} full stops", file, format_count(kMaxDots));
  }
  try {
    return ConfigReader(file).read(toml::parse(text), default_name);
  } catch (const toml::parse_error& error) {
    throw bad_input("{}:{}: this is not valid TOML. {}", file, error.source().begin.line,
                    printable(error.description()));
  }
}

}  // namespace antipode
