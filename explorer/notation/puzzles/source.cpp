// An argument is told from a file's name by its spelling alone, so that ranks which see different
// files still agree.
#include "notation/source.hpp"

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/config.hpp"
#include "notation/lines.hpp"
#include "notation/puzzles/formats.hpp"
#include "notation/puzzles/names.hpp"
#include "notation/state.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

constexpr std::size_t kNameCharacters = 40;  // of a name that is made from a file's, or from text

bool has_directory_or_extension(const std::string& lower) {
  const std::size_t dot = lower.rfind('.');
  return lower.find('/') != std::string::npos ||
         (dot != std::string::npos && lower[dot + 1] >= 'a' && lower[dot + 1] <= 'z' &&
          lower[dot + 1] != 'x');
}

// Whether it begins as a list of generators does: "(1,2)", "[[1,0]]" or "['(1,2)']".
bool begins_with_generators(std::string_view text) {
  const std::size_t inner = text.find_first_not_of("[ \t\n\"'");
  return inner != std::string_view::npos &&
         (text[inner] == '(' || (text[0] == '[' && is_digit(text[inner])));
}

enum class Format : std::uint8_t { kToml, kJson, kGroup, kTable, kKsolve, kPsvn };

std::optional<Format> format_by_extension(const std::string& file) {
  const std::string extension = lower_case(Path(file).extension().string());
  if (extension == ".toml") return Format::kToml;
  if (is_listed(extension, ".gap .g .m .mag .magma .sage .py")) return Format::kGroup;
  if (is_listed(extension, ".tws .def .ksolve")) return Format::kKsolve;
  if (extension == ".psvn") return Format::kPsvn;
  if (is_listed(extension, ".csv .tsv")) return Format::kTable;
  return std::nullopt;
}

// Whether an argument is a puzzle's own text, and not its name or that of its file.
bool is_definition(const std::string& argument) {
  if (format_by_extension(argument)) return false;
  const std::size_t from = argument.find(" from ");  // a start may follow a name, but not a comment
  const bool has_start = from < argument.find_first_of("#/=(<[{");
  const std::string_view text =
      trimmed(std::string_view(argument).substr(0, has_start ? from : argument.size()), " \t");
  if (is_among('\n', text)) return true;
  const auto last_mark = std::find_if_not(text.rbegin(), text.rend(), is_letter);
  const bool has_extension = last_mark != text.rend() && *last_mark == '.';
  const std::size_t bracket = text.find_first_of("([<{");
  if (has_extension || bracket == std::string_view::npos || text.find('/') < bracket) return false;
  const std::string_view word = first_word(text, " (<[");
  return text.starts_with('{') || begins_with_generators(text) || text.find('=') < bracket ||
         text.find(":=") != std::string_view::npos || word.starts_with("Group") ||
         word.starts_with("Permutation") || word == "MatrixGroup" ||
         is_listed(word, "sub Subgroup SymmetricGroup") || word.ends_with('>');
}

Format format_by_text(std::string_view text) {
  const std::vector<Line> lines = split_lines(text).all;
  if (lines.empty()) return Format::kToml;
  const std::string_view first = trimmed(lines.front().with_spaces, " \t");
  if (first.starts_with('{')) return Format::kJson;
  if (begins_with_generators(first)) return Format::kGroup;
  if (text.find(" => ") != std::string_view::npos && !is_among('"', text) && !is_among('[', text))
    return Format::kPsvn;
  if (!is_among('=', first)) {
    if (first.starts_with("Name") || first.starts_with("Set")) return Format::kKsolve;
    if (is_among(first.front(), "0123456789\"")) return Format::kTable;
  }
  for (const Line& line : lines) {
    const std::string_view key = first_word(line.with_spaces, " \t[].=\"");
    const bool of_config = is_listed(key, "board graph permutation matrices blocks rules");
    if (of_config && line.with_spaces.find(":=") == std::string_view::npos) return Format::kToml;
  }
  const bool of_group = text.find_first_of("(<") != std::string_view::npos ||
                        text.find("[[") != std::string_view::npos ||
                        text.find(":=") != std::string_view::npos || first == "[" ||
                        first.starts_with("Permutation group");
  return of_group ? Format::kGroup : Format::kToml;
}

// JSON's lists and texts are also TOML's.
std::string as_toml(const JsonValue& value) {
  if (value.kind == JsonValue::Kind::kArray) return std::string(value.source);
  if (value.kind == JsonValue::Kind::kOther) return value.text;
  if (value.kind == JsonValue::Kind::kString) return Json(value.text).dump();
  std::string members;
  for (const JsonValue& member : value.items)
    members += fmt::format("{}{} = {}", members.empty() ? "" : ", ", Json(member.key).dump(),
                           as_toml(member));
  return '{' + members + '}';
}

// `place` leads the messages, unless it is empty.
PuzzleSource read_definition(Format format, const std::string& text, const std::string& place,
                             const std::string& name) {
  const std::string file = place.empty() ? "generators" : place;
  if (format == Format::kToml) return read_toml(text, file, name);
  const std::string plain = plain_punctuation(text);
  std::size_t line = 1;
  std::string config;
  try {
    Definition definition;
    if (format == Format::kGroup)
      definition =
          is_matrix_script(plain) ? read_matrix_script(plain, line) : read_group(plain, line);
    if (format == Format::kPsvn) definition.rules = read_psvn(plain, line);
    if (format == Format::kTable) definition = read_generator_table(text, line);
    if (format == Format::kKsolve) definition = read_ksolve(plain, line);
    if (format == Format::kJson) {
      const JsonValue root = parse_json(plain, line);
      if (root.kind != JsonValue::Kind::kObject)
        throw bad_input("an object in {{braces}} is needed here");
      const std::size_t end = root.source.data() + root.source.size() - plain.data();
      if (const std::size_t more = plain.find_first_not_of(" \t\n", end);
          more != std::string::npos) {
        line = 1 + std::ranges::count(plain.substr(0, more), '\n');
        throw bad_input("there is more text after the definition");
      }
      if (root.find("generators") != nullptr) config = "permutation = " + as_toml(root);
      if (config.empty()) definition = read_kpuzzle(root, line);
    }
    line = 0;
    if (config.empty()) {
      check_definition(definition);
      start_at_goal(definition);
      // PuzzleGeometry gives every puzzle the same name.
      if (definition.name.empty() || definition.name == "PuzzleGeometryPuzzle")
        definition.name = name;
      return {{std::move(definition)}, false, {}};
    }
  } catch (const Error& error) {
    if (place.empty()) throw;
    throw error.at(line == 0 ? place : fmt::format("{}:{}", place, line));
  }
  return read_toml(config, file, name);
}

}  // namespace

std::string read_config_bytes(const Path& path) {
  std::error_code error;
  if (path != "-" && !std::filesystem::exists(path, error) && !error) {
    const bool word = !has_directory_or_extension(lower_case(path.string()));
    throw bad_input(
        "{}: no such file. A puzzle is a board size such as 4x3, a family's member such as "
        "pancake:8, a list of generators, or a file{}",
        printable(path.string()),
        word ? ". Of the families, " + nearest_family(path.string()) : "");
  }
  return read_text(path.string(), kMaxConfigBytes);
}

PuzzleSource parse_config(std::string_view bytes, const std::string& file) {
  const std::string shown = printable(file);
  if (bytes.size() > kMaxConfigBytes) {
    throw bad_input("{}: a puzzle's file is limited to {}", shown, format_size(kMaxConfigBytes));
  }
  const std::string text = decode_text(bytes, shown);
  const std::optional<Format> named = format_by_extension(file);
  Format format = named ? *named : format_by_text(text);
  if (file.ends_with(".json") && !trimmed(text, " \t\n").starts_with('[')) format = Format::kJson;
  Path stem = Path(file).stem();
  if (format == Format::kJson && stem.extension() == ".kpuzzle") stem = stem.stem();
  std::string name = printable(stem.string(), kNameCharacters);
  if (name.size() > kMaxNameBytes || file == "-") name = "puzzle";
  return read_definition(format, text, shown, name);
}

PuzzleSource load_puzzle(const std::string& argument,
                         const std::function<std::string(const Path&)>& read) {
  if (is_definition(argument)) {
    const std::string text = decode_text(argument, "the generators");
    const bool is_short = printable(argument, kNameCharacters) == argument;
    PuzzleSource source =
        read_definition(format_by_text(text), text, "", is_short ? argument : "generators");
    for (Definition& member : source.members) {
      if (member.name == "generators" && !member.rules->arranges_tokens())
        member.name = member.rules->name();
    }
    return source;
  }
  if (std::optional<Definition> board = named_board(argument))
    return {{std::move(*board)}, false, {}};
  const std::string lower = lower_case(argument);
  if (has_directory_or_extension(lower)) return parse_config(read(argument), argument);
  const std::size_t from = std::min(lower.find(" from "), lower.size());
  const std::string name = lower.substr(0, from);
  PuzzleSource source{named_puzzles(name), name.find("..") != std::string::npos, {}};
  if (source.members.empty()) return parse_config(read(argument), argument);
  if (from == lower.size()) return source;
  for (Definition& member : source.members) set_starts(member, {{"", argument.substr(from + 6)}});
  return source;
}

}  // namespace antipode
