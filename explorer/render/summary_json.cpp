// The JSON of `explore` and `show`. Scripts rely on these keys.

#include <algorithm>

#include "base/json.hpp"
#include "notation/state.hpp"
#include "render/summary.hpp"
#include "store/result_fields.hpp"
#include "store/statistics_json.hpp"

namespace antipode {
namespace {

// As the position commands write a position: one that is no whole rectangle is a single row.
Json antipodes_in_rows(const Result& result) {
  const Subject& subject = result.subject;
  const bool rectangle = subject.columns > 0 && subject.holes.empty();
  Json positions = Json::array();
  for (const Position& position : result.antipodes) {
    Json rows = Json::array();
    for (std::size_t place = 0; const std::int64_t entry : subject.entries_of(position))
      rows[rectangle ? place++ / subject.columns : 0].push_back(entry);
    positions.push_back(std::move(rows));
  }
  return positions;
}

// Where no tiles slide: in the puzzle's own notation and, where that says more, in cycles.
void add_written_antipodes(const Result& result, Json& object) {
  const bool slides = result.subject.kind == "board" || result.subject.kind == "graph";
  const auto definition = slides ? std::nullopt : definition_of(result.subject);
  if (!definition) return;
  for (const Position& position : result.antipodes) {
    object["antipode_states"].push_back(show_state(*definition, position));
    const std::string cycles = show_cycles(*definition, position);
    if (!cycles.empty()) object["antipode_cycles"].push_back(cycles);
  }
}

}  // namespace

std::string result_json(const Result& result) {
  std::uint64_t bytes_sent = 0;
  for (const Layer& layer : result.layers) bytes_sent += layer.costs.bytes_sent;
  Json object;
  object["puzzle"] = result.subject.name;
  object["directed"] = !result.subject.undirected;
  const std::vector<std::uint32_t>& degrees = result.subject.degrees;
  object["move_count"] = degrees.empty() ? Json() : Json(std::ranges::max(degrees));
  object["layer_sizes"] = result.layer_sizes();
  object["states"] = result.states();
  object["space_size"] = result.complete()           ? Json(std::to_string(result.states()))
                         : result.subject.space_size ? Json(result.subject.space_size->decimal())
                                                     : Json();
  object["complete"] = result.complete();
  object["ending"] = kEndingNames.at(raw(result.ending));
  object["eccentricity"] = result.complete() ? Json(result.layers.size() - 1) : Json();
  object["antipodes"] = result.complete() ? antipodes_in_rows(result) : Json();
  if (result.complete()) add_written_antipodes(result, object);
  for (const std::vector<std::uint32_t>& word : result.antipode_words) {
    Json& names = object["antipode_words"].emplace_back(Json::array());
    for (const std::uint32_t name : word) names.push_back(result.subject.move_names[name]);
  }
  if (result.subject.has_goal) {
    object["goal_depth"] = result.goal_depth ? Json(raw(*result.goal_depth)) : Json();
    Json& word = object["goal_word"] =
        result.goal_depth && result.subject.kind != "custom" ? Json::array() : Json();
    for (const std::uint32_t name : result.goal_word)
      word.push_back(result.subject.move_names[name]);
  }
  object["engine"] = result.run.engine;
  object["device"] = result.run.device.value_or(kProcessor);
  object["symmetries"] = result.run.symmetries.value_or(1);
  object["ranks"] = result.run.ranks;
  object["seconds"] = result.seconds;
  object["bytes_sent"] = bytes_sent;
  object["states_per_rank"] = result.states_per_rank;
  const auto resumed = result.run.resumed_from_depth;
  object["resumed_from_depth"] = resumed ? Json(raw(*resumed)) : Json();
  if (result.statistics) object["statistics"] = as_json(*result.statistics);
  if (result.all_starts) object.update(as_json(*result.all_starts));
  object["output"] = result.file.empty() ? Json() : Json(result.file.string());
  return json_line(object);
}

}  // namespace antipode
