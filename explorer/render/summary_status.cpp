// How far a search has come, and which run was asked to stop, as text and as JSON.
#include <fmt/core.h>

#include <numeric>

#include "base/json.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "render/summary.hpp"
#include "search/provenance.hpp"

namespace antipode {
namespace {

std::uint64_t states_found(const Status& status) {
  return std::reduce(status.layer_sizes.begin(), status.layer_sizes.end());
}

std::string standing(const Status& status) {
  std::string running = "running, as " + printable(status.owner);
  if (status.complete) return status.running ? "complete, but still " + running : "complete";
  if (status.running) return running;
  return status.layer_sizes.empty() ? "stopped before its first checkpoint"
                                    : "stopped; the same command resumes it";
}

}  // namespace

std::string status_text(const Status& status) {
  const std::vector<std::uint64_t>& sizes = status.layer_sizes;
  std::string text;
  const auto row = [&](const char* name, const std::string& value) {
    text += fmt::format("{:<12}{}\n", name, value);
  };
  row("Directory", printable(status.directory.string(), 1000));
  if (!status.engine.empty()) {
    row("Puzzle", printable(status.puzzle) + ", on the " + printable(status.engine) + " engine");
  }
  row("Search", standing(status));
  if (sizes.empty()) return text;
  row("Depth", std::to_string(sizes.size() - 1) +
                   (status.level_done
                        ? fmt::format(", and {:.0f}% of the next level", 100 * *status.level_done)
                        : ""));
  row("States", format_count(states_found(status)) + ", in " + format_duration(status.seconds));
  row("Checkpoint", status.checkpoint_layers == 0
                        ? "none yet"
                        : fmt::format("at depth {}, written {}", status.checkpoint_layers - 1,
                                      utc_text(status.checkpoint_time)));
  text += fmt::format("\n{:>7}{:>27}\n", "Depth", "States");
  for (std::size_t depth = 0; depth < sizes.size(); ++depth) {
    text += fmt::format("{:>7}{:>27}\n", depth, format_count(sizes[depth]));
  }
  return text;
}

std::string status_json(const Status& status) {
  const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  const auto deepest = [](std::size_t layers) { return layers == 0 ? Json() : Json(layers - 1); };
  Json json;
  json["directory"] = status.directory.string();
  json["puzzle"] = text(status.puzzle);
  json["engine"] = text(status.engine);
  json["running"] = status.running;
  json["owner"] = text(status.owner);
  json["complete"] = status.complete;
  json["depth"] = deepest(status.layer_sizes.size());
  json["layer_sizes"] = status.layer_sizes;
  json["states"] = states_found(status);
  json["seconds"] = status.seconds;
  json["level_done"] = or_null(status.level_done);
  json["checkpoint_depth"] = deepest(status.checkpoint_layers);
  json["checkpoint_time"] =
      text(status.checkpoint_layers == 0 ? "" : utc_text(status.checkpoint_time));
  return json_line(json);
}

std::string stop_text(const Claim::Holder& asked) {
  return fmt::format("Asked {} to write a checkpoint in {} and end.\n", printable(asked.owner),
                     printable(asked.claim.parent_path().string(), 1000));
}

std::string stop_json(const Claim::Holder& asked) {
  return json_line({{"directory", asked.claim.parent_path().string()}, {"owner", asked.owner}});
}

}  // namespace antipode
