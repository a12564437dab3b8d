// Reads a Result in the layout of docs/formats.md. Every shape and index is checked, so that
// what comes out can be printed without further care.

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/build.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "store/result_fields.hpp"
#include "store/result_file.hpp"
#include "store/statistics_json.hpp"

namespace antipode {
namespace {

using h5::Group;

void expect(const Group& group, bool sound, const std::string& name) {
  if (!sound) throw h5::Damaged(group.file(), name + " does not agree with the rest of it");
}

struct GetAttribute {
  const Group& group;

  template <class T>
  void operator()(const char* name, T& value) const {
    if constexpr (std::is_same_v<T, std::string>) {
      value = group.text(name);
    } else {
      value = static_cast<T>(group.count(name));
    }
  }
  void operator()(const char* name, BigCount& value) const {
    const std::optional<BigCount> count = BigCount::parse(group.text(name));
    expect(group, count.has_value(), name);
    value = *count;
  }
  template <class T>
  void operator()(const char* name, std::optional<T>& value) const {
    if (group.has_attribute(name)) (*this)(name, value.emplace());
  }
};

template <class T>
std::vector<T> read_column(const Group& group, const std::string& name, std::size_t length) {
  std::vector<T> values = group.array(name).read<T>();
  expect(group, values.size() == length, name);
  return values;
}

template <class T>
std::vector<std::vector<T>> read_table(const Group& group, const std::string& name) {
  const h5::Array array = group.array(name);
  const std::vector<T> values = array.read<T>();
  const std::uint64_t width = array.width();
  std::vector<std::uint64_t> lengths(array.rows(), width);
  if (group.has(name + "_lengths")) {
    lengths = read_column<std::uint64_t>(group, name + "_lengths", lengths.size());
  }
  std::vector<std::vector<T>> rows;
  for (const std::uint64_t length : lengths) {
    expect(group, length <= width, name);
    const T* row = values.data() + rows.size() * width;
    rows.emplace_back(row, row + length);
  }
  return rows;
}

std::string read_one_text(const Group& group, const std::string& name) {
  std::vector<std::string> texts = group.texts(name);
  expect(group, texts.size() == 1, name);
  return std::move(texts.front());
}

// Sets pick(*layers[i]) to entry i of the data set.
void read_into(const Group& group, const std::string& name, const std::vector<Layer*>& layers,
               const auto& pick) {
  using T = std::remove_cvref_t<decltype(pick(*layers.front()))>;
  const std::vector<T> values = read_column<T>(group, name, layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) pick(*layers[i]) = values[i];
}

// The layers that a group's `depths` names.
std::vector<Layer*> layers_of(const Group& group, Result& result) {
  std::vector<Layer*> layers;
  for (const std::uint64_t depth : group.array("depths").read<std::uint64_t>()) {
    expect(group, depth < result.layers.size(), "a list of depths");
    layers.push_back(&result.layers[depth]);
  }
  return layers;
}

Subject read_subject(const Group& group) {
  Subject subject;
  visit_subject(subject, GetAttribute{group});
  subject.definition = read_one_text(group, "definition");
  subject.move_names = group.texts("move_names");
  subject.holes = group.array("holes").read<std::size_t>();
  subject.degrees = group.array("degrees").read<std::uint32_t>();
  subject.starts = read_table<std::uint32_t>(group, "starts");
  subject.blanks = read_table<std::size_t>(group, "blanks");
  return subject;
}

void read_layers(const Group& root, Result& result) {
  const auto sizes = root.array("layer_sizes").read<std::uint64_t>();
  auto by_control = read_table<std::uint64_t>(root, "counts_by_control");
  expect(root, !sizes.empty() && by_control.size() == sizes.size(), "layer_sizes");
  for (std::size_t depth = 0; depth < sizes.size(); ++depth) {
    result.layers.push_back({.size = sizes[depth], .by_control = std::move(by_control[depth])});
  }
}

void read_run(const Group& group, Result& result) {
  visit_provenance(result.run, GetAttribute{group});
  result.seconds = group.number("seconds");
  result.run.command = read_one_text(group, "command");
  result.states_per_rank = group.array("states_per_rank").read<std::uint64_t>();
  std::vector<Layer*> layers;
  layers.reserve(result.layers.size());
  for (Layer& layer : result.layers) layers.push_back(&layer);
  visit_costs([&](const char* name, auto pick) {
    read_into(group, std::string("level_") + name, layers, pick);
  });
}

void read_checksums(const Group& group, Result& result) {
  result.checksum_kind = group.text("kind");
  read_into(group, "values", layers_of(group, result),
            [](Layer& layer) -> auto& { return layer.checksum.emplace(); });
}

void read_arcs(const Group& group, Result& result) {
  const std::vector<Layer*> layers = layers_of(group, result);
  auto degrees = read_table<std::uint64_t>(group, "degree_counts");
  expect(group, degrees.size() == layers.size(), "degree_counts");
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers[i]->arcs = Arcs{.degree_counts = std::move(degrees[i])};
  }
  visit_arcs(result.statistics.has_value(),
             [&](const char* name, auto pick) { read_into(group, name, layers, pick); });
}

void read_samples(const Group& group, Result& result) {
  std::vector<Position> positions = read_table<std::uint32_t>(group, "positions");
  const auto depths = read_column<std::uint32_t>(group, "depths", positions.size());
  const auto offsets = read_column<std::uint64_t>(group, "move_offsets", positions.size() + 1);
  const auto moves = read_column<std::uint32_t>(group, "moves", offsets.back());
  expect(group, std::ranges::is_sorted(offsets), "move_offsets");
  for (const auto move : moves) expect(group, move < result.subject.move_names.size(), "moves");
  for (std::size_t i = 0; i < positions.size(); ++i) {
    expect(group, depths[i] < result.layers.size(), "depths");
    result.samples.push_back({std::move(positions[i]),
                              Depth{depths[i]},
                              {moves.data() + offsets[i], moves.data() + offsets[i + 1]}});
  }
}

void read_checks(const Group& group, Result& result) {
  const std::vector<std::string> names = group.texts("names");
  const std::vector<std::string> details = group.texts("details");
  const auto ok = read_column<std::uint8_t>(group, "ok", names.size());
  expect(group, details.size() == names.size(), "the list of checks");
  for (std::size_t i = 0; i < names.size(); ++i) {
    result.checks.push_back({names[i], ok[i] != 0, details[i]});
  }
}

void read_words(const Group& root, Result& result) {
  const auto& words = result.antipode_words = read_table<std::uint32_t>(root, "antipode_words");
  const auto is_move = [&](std::uint32_t name) { return name < result.subject.move_names.size(); };
  const auto is_sound = [&](const std::vector<std::uint32_t>& word) {
    return word.size() + 1 == result.layers.size() && std::ranges::all_of(word, is_move);
  };
  expect(root, words.size() == result.antipodes.size() && std::ranges::all_of(words, is_sound),
         "antipode_words");
}

void read_goal(const Group& group, Result& result) {
  result.subject.has_goal = true;
  GetAttribute{group}("depth", result.goal_depth);
  result.goal_word = group.array("word").read<std::uint32_t>();
  const auto is_move = [&](std::uint32_t name) { return name < result.subject.move_names.size(); };
  expect(group,
         raw(result.goal_depth.value_or(Depth{0})) < result.layers.size() &&
             std::ranges::all_of(result.goal_word, is_move),
         "the goal");
}

void expect_positions_fit_board(const Group& root, const Result& result) {
  const Subject& board = result.subject;
  if (board.kind != "board" && board.columns == 0) return;
  const std::uint64_t cells = board.columns * board.rows;
  expect(root, cells > 0 && std::max(board.columns, board.rows) <= UINT32_MAX, "the board's size");
  std::vector<std::size_t> holes = board.holes;
  std::ranges::sort(holes);
  expect(
      root,
      holes.empty() || (holes.back() < cells && std::ranges::adjacent_find(holes) == holes.end()),
      "holes");
  for (const auto* positions : {&board.starts, &result.antipodes}) {
    for (const Position& position : *positions) {
      expect(root, position.size() + holes.size() == cells, "the size of a position");
    }
  }
}

}  // namespace

Group open_result_file(const h5::Location& location) {
  if (location.image) return Group::open_file(location, Group::Access::kRead);  // made here
  const Path& path = location.path;
  const std::string name = printable(path.string(), 1000);
  const auto foreign = [&](const char* what) {
    return bad_input("{} is not an antipode result file: {}", name, what);
  };
  if (access(path.c_str(), R_OK) != 0) {
    throw bad_input("cannot open {}: {}", name, std::strerror(errno));
  }
  if (std::filesystem::is_directory(path)) throw foreign("it is a directory");
  if (!std::filesystem::is_regular_file(path)) throw foreign("it is not a plain file");
  constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
  const File file = File::open(path);
  std::string head(std::min<std::uint64_t>(file.size(), kSignature.size()), '\0');
  file.read(0, head.data(), head.size());
  if (head.empty()) throw foreign("it is empty");
  if (head != kSignature) throw foreign("it does not begin as an HDF5 file does");

  Group root = Group::open_file(path, Group::Access::kRead);
  if (!root.has_attribute("format") || !root.has_attribute("format_version") ||
      root.text("format") != "antipode") {
    throw foreign("it is HDF5, but its attribute 'format' does not say \"antipode\"");
  }
  const std::uint64_t format = root.count("format_version");
  if (format > kResultFormatVersion) {
    throw bad_input(
        "{} has the newer format version {}; antipode {} reads up to version {}. Use a "
        "newer antipode",
        name, format, version(), kResultFormatVersion);
  }
  expect(root, format > 0, "format_version");
  return root;
}

Result read_result(const Group& root) {
  Result result{.file = root.file()};
  const auto ending = std::ranges::find(kEndingNames, root.text("ending"));
  expect(root, ending != kEndingNames.end(), "the attribute 'ending'");
  result.ending = static_cast<Ending>(ending - kEndingNames.begin());
  expect(root, root.flag("complete") == result.complete(), "the attribute 'complete'");
  result.subject = read_subject(root.group("puzzle"));
  read_layers(root, result);
  result.antipodes = read_table<std::uint32_t>(root, "antipodes");
  expect_positions_fit_board(root, result);
  if (root.has("antipode_words")) read_words(root, result);
  if (root.has("goal")) read_goal(root.group("goal"), result);
  read_run(root.group("run"), result);
  read_checks(root.group("checks"), result);
  if (root.has("statistics")) {
    result.statistics = parse_statistics(read_one_text(root, "statistics"));
    expect(root, result.statistics.has_value(), "statistics");
  }
  if (root.has("checksums")) read_checksums(root.group("checksums"), result);
  if (root.has("arcs")) read_arcs(root.group("arcs"), result);
  if (root.has("samples")) read_samples(root.group("samples"), result);
  if (root.has("all_starts")) {
    result.all_starts = parse_all_starts(read_one_text(root, "all_starts"));
    expect(root, result.all_starts.has_value(), "all_starts");
  }
  return result;
}

}  // namespace antipode
