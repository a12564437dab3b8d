// The JSON of `explore`, `show` and `verify`. Scripts rely on these keys.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "store/result_fields.hpp"
#include "terminal/summary.hpp"

namespace antipode {
namespace {

using Json = nlohmann::ordered_json;

Json stored_object(const std::string& text) {
  Json object = Json::parse(text, nullptr, false);
  if (!object.is_object()) throw bad_input("the file's statistics are damaged: they are not JSON");
  return object;
}

// A path need not be UTF-8, which JSON must be.
std::string line(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string result_json(const Result& result, const Path& file) {
  std::uint64_t bytes_sent = 0;
  for (const Layer& layer : result.layers) bytes_sent += layer.costs.bytes_sent;
  Json object;
  object["puzzle"] = result.subject.name;
  object["layer_sizes"] = result.layer_sizes();
  object["states"] = result.states();
  object["space_size"] = result.complete()           ? Json(std::to_string(result.states()))
                         : result.subject.space_size ? Json(*result.subject.space_size)
                                                     : Json();
  object["complete"] = result.complete();
  object["ending"] = kEndingNames.at(raw(result.ending));
  object["eccentricity"] = result.complete() ? Json(result.layers.size() - 1) : Json();
  object["antipodes"] = result.complete() ? Json(result.antipodes) : Json();
  object["engine"] = result.run.engine;
  object["ranks"] = result.run.ranks;
  object["seconds"] = result.seconds;
  object["bytes_sent"] = bytes_sent;
  object["states_per_rank"] = result.states_per_rank;
  const auto resumed = result.run.resumed_from_depth;
  object["resumed_from_depth"] = resumed ? Json(raw(*resumed)) : Json();
  if (!result.statistics_json.empty()) object["statistics"] = stored_object(result.statistics_json);
  if (!result.all_starts_json.empty()) object.update(stored_object(result.all_starts_json));
  object["output"] = file.empty() ? Json() : Json(file.string());
  return line(object);
}

std::string checks_json(const std::vector<Check>& checks, const std::vector<std::string>& notes) {
  Json object;
  object["ok"] = std::ranges::all_of(checks, &Check::ok);
  for (const Check& check : checks) {
    object["checks"].push_back({{"name", check.name}, {"ok", check.ok}, {"detail", check.detail}});
  }
  object["notes"] = notes;
  return line(object);
}

}  // namespace antipode
