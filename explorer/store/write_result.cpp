// Writes a Result in the layout of docs/formats.md.

#include <algorithm>
#include <functional>

#include "base/json.hpp"
#include "store/result_fields.hpp"
#include "store/result_file.hpp"
#include "store/statistics_json.hpp"

namespace antipode {
namespace {

using h5::Group;

struct SetAttribute {
  const Group& group;

  template <class T>
  void operator()(const char* name, const T& value) const {
    if constexpr (std::is_same_v<T, std::string>) {
      group.set_text(name, value);
    } else if constexpr (std::is_same_v<T, BigCount>) {
      group.set_text(name, value.decimal());
    } else if constexpr (std::is_same_v<T, bool>) {
      group.set_flag(name, value);
    } else {
      group.set_count(name, static_cast<std::uint64_t>(value));
    }
  }
  template <class T>
  void operator()(const char* name, const std::optional<T>& value) const {
    if (value) (*this)(name, *value);
  }
};

template <class Item, class Pick>
auto column(const std::vector<Item>& items, const Pick& pick) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Pick, const Item&>>> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(std::invoke(pick, item));
  return values;
}

// One row for each item, padded with zeros to the longest. Rows with no entries get one zero, and
// wherever there is padding, NAME_lengths says how long each row is.
template <class Item, class Pick = std::identity>
void write_table(const Group& group, const std::string& name, const std::vector<Item>& items,
                 bool narrow, const Pick& pick = {}) {
  const auto lengths = column(
      items, [&](const Item& item) -> std::uint64_t { return std::invoke(pick, item).size(); });
  std::uint64_t width = 1;
  for (const std::uint64_t length : lengths) width = std::max(width, length);
  using Row = std::remove_cvref_t<std::invoke_result_t<Pick, const Item&>>;
  std::vector<typename Row::value_type> values;
  values.reserve(items.size() * width);
  std::uint64_t greatest = 0;
  for (const Item& item : items) {
    const Row& row = std::invoke(pick, item);
    for (const auto value : row) greatest = std::max<std::uint64_t>(greatest, value);
    values.insert(values.end(), row.begin(), row.end());
    values.resize(values.size() + width - row.size());
  }
  group.write(name, values, width, narrow ? h5::element_for(greatest) : h5::Element::kU64);
  if (std::ranges::any_of(lengths, [&](std::uint64_t length) { return length != width; })) {
    group.write(name + "_lengths", lengths);
  }
}

void write_subject(const Group& group, const Subject& subject) {
  visit_subject(subject, SetAttribute{group});
  group.write_texts("definition", {subject.definition});
  group.write_texts("move_names", subject.move_names);
  group.write("holes", subject.holes);
  group.write("degrees", subject.degrees);
  write_table(group, "starts", subject.starts, true);
  write_table(group, "blanks", subject.blanks, true);
}

void write_run(const Group& group, const Result& result) {
  visit_provenance(result.run, SetAttribute{group});
  group.set_number("seconds", result.seconds);
  group.write_texts("command", {result.run.command});
  group.write("states_per_rank", result.states_per_rank);
  visit_costs([&](const char* name, auto pick) {
    group.write(std::string("level_") + name, column(result.layers, pick));
  });
}

void write_checksums(const Group& root, const Result& result) {
  std::vector<std::uint32_t> depths;
  std::vector<std::uint64_t> values;
  for (std::uint32_t depth = 0; depth < result.layers.size(); ++depth) {
    if (!result.layers[depth].checksum) continue;
    depths.push_back(depth);
    values.push_back(*result.layers[depth].checksum);
  }
  if (depths.empty()) return;
  const Group group = root.create_group("checksums");
  group.set_text("kind", result.checksum_kind);
  group.write("depths", depths);
  group.write("values", values);
}

void write_arcs(const Group& root, const Result& result) {
  std::vector<std::uint32_t> depths;
  std::vector<Layer> layers;
  std::size_t degrees = 1;
  for (std::uint32_t depth = 0; depth < result.layers.size(); ++depth) {
    if (!result.layers[depth].arcs) continue;
    depths.push_back(depth);
    layers.push_back({.arcs = result.layers[depth].arcs});
    degrees = std::max(degrees, layers.back().arcs->degree_counts.size());
  }
  if (depths.empty()) return;
  const Group group = root.create_group("arcs");
  group.write("depths", depths);
  visit_arcs(result.statistics.has_value(),
             [&](const char* name, auto pick) { group.write(name, column(layers, pick)); });
  for (Layer& layer : layers) layer.arcs->degree_counts.resize(degrees);
  write_table(group, "degree_counts", layers, false,
              [](const Layer& layer) -> auto& { return layer.arcs->degree_counts; });
}

void write_samples(const Group& group, const std::vector<SampledPosition>& samples) {
  write_table(group, "positions", samples, true, &SampledPosition::position);
  group.write("depths", column(samples, [](const auto& sample) { return raw(sample.depth); }));
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint32_t> moves;
  for (const SampledPosition& sample : samples) {
    moves.insert(moves.end(), sample.moves.begin(), sample.moves.end());
    offsets.push_back(moves.size());
  }
  group.write("move_offsets", offsets);
  group.write("moves", moves);
}

void write_goal(const Group& group, const Result& result) {
  SetAttribute{group}("depth", result.goal_depth);
  group.write("word", result.goal_word);
}

void write_checks(const Group& group, const std::vector<Check>& checks) {
  group.write_texts("names", column(checks, &Check::name));
  group.write_texts("details", column(checks, &Check::detail));
  group.write("ok", column(checks, [](const Check& check) -> std::uint8_t { return check.ok; }));
}

}  // namespace

Group create_result_file(const h5::Location& location) {
  Group root = Group::open_file(location, Group::Access::kCreate);
  root.set_label("format", "antipode");
  root.set_count("format_version", kResultFormatVersion);
  return root;
}

void write_result(const Group& root, const Result& result) {
  root.set_flag("complete", result.complete());
  root.set_text("ending", kEndingNames.at(raw(result.ending)));
  root.write("layer_sizes", result.layer_sizes());
  write_table(root, "counts_by_control", result.layers, false, &Layer::by_control);
  write_table(root, "antipodes", result.antipodes, true);
  if (!result.antipode_words.empty())
    write_table(root, "antipode_words", result.antipode_words, true);
  write_subject(root.create_group("puzzle"), result.subject);
  write_run(root.create_group("run"), result);
  write_checks(root.create_group("checks"), result.checks);
  if (result.subject.has_goal) write_goal(root.create_group("goal"), result);
  write_checksums(root, result);
  write_arcs(root, result);
  if (!result.samples.empty()) write_samples(root.create_group("samples"), result.samples);
  if (result.statistics) root.write_texts("statistics", {as_json(*result.statistics).dump()});
  if (result.all_starts) root.write_texts("all_starts", {as_json(*result.all_starts).dump()});
}

}  // namespace antipode
