// What a search would need, as text and as JSON.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/json.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "plan/admission.hpp"
#include "render/summary.hpp"
#include "search/forecast.hpp"
#include "store/statistics_json.hpp"

namespace antipode {
namespace {

Json rounded_up(double value) {
  if (value >= 0x1p63) return value;
  return static_cast<std::uint64_t>(std::ceil(value));
}

// What a "yes" rests on, or costs.
std::string conditions_text(const Plan& plan) {
  const Sizing& sizing = plan.sizing;
  const auto device_bytes = static_cast<double>(plan.device.bytes);
  std::string text = sizing.spills ? ", through the disk" : "";
  if (device_bytes > 0 && !sizing.observes && device_bytes < sizing.device_bytes) {
    text += fmt::format(", but {:.0f}% of it streams through the GPUs from their hosts",
                        std::ceil(100 * (1 - device_bytes / sizing.device_bytes)));
  }
  if ((sizing.scratch_bytes() > 0 && !plan.free_scratch_bytes) ||
      (sizing.checkpoint_bytes > 0 && !plan.free_checkpoint_bytes)) {
    text += ", if the disk has that room";
  }
  if (!plan.timing) text += ", by a guess at the number of states";
  return text;
}

std::string whether_it_fits(const Plan& plan) {
  const Sizing& sizing = plan.sizing;
  if (plan.fits) return "yes" + conditions_text(plan);
  if (!plan.fits_device())
    return "no: each GPU needs at least about " + format_size(sizing.least_device_bytes);
  if (sizing.fits) return "no: the disk has too little room";
  const bool disk_would_do = sizing.least_bytes <= static_cast<double>(plan.budget.engine_bytes());
  if (!disk_would_do) return "no";
  if (sizing.engine->indexes_space &&
      sizing.packed_bytes <= static_cast<double>(plan.budget.engine_bytes())) {
    return "perhaps, with its strips packed; surely with a scratch directory";
  }
  return "no, but the memory would do with a scratch directory of " +
         format_size(sizing.spill_bytes);
}

std::string disk_text(const Plan& plan) {
  const Sizing& sizing = plan.sizing;
  std::string text;
  const auto add = [&](double needed, const char* use, std::optional<double> free) {
    if (needed == 0) return;
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", format_size(needed), use);
    if (free) text += fmt::format(", where {} is free", format_size(*free));
  };
  add(sizing.scratch_bytes(), "of scratch in all", plan.free_scratch_bytes);
  add(sizing.checkpoint_room_bytes(), "for two checkpoints", plan.free_checkpoint_bytes);
  return text.empty() ? "none" : text;
}

constexpr std::array kBoundKeys{"cores", "memory", "device", "copies"};
constexpr std::array kBoundTexts{"the cores", "the memory's bandwidth", "the GPUs' bandwidth",
                                 "copies between GPUs and hosts"};

std::string parts_text(const Timing& timing) {
  std::string text =
      fmt::format("{} computing, bound by {}", format_duration(timing.compute.likely),
                  kBoundTexts.at(raw(timing.bound)));
  for (const auto& [seconds, part] :
       {std::pair{timing.network.likely, "sending"}, {timing.disk.likely, "on the disk"}}) {
    if (seconds > 0) text += fmt::format("; {} {}", format_duration(seconds), part);
  }
  return text;
}

double most_memory_bytes(const Plan& plan) {
  return plan.sizing.most_bytes + static_cast<double>(plan.budget.other_bytes);
}

double node_hours(const Plan& plan, double seconds) { return plan.nodes * seconds / 3600; }

std::string hours_text(double hours) {
  if (hours < 10 || hours > 1e15) return fmt::format("{:.2g}", hours);
  return format_count(static_cast<std::uint64_t>(std::round(hours)));
}

std::string range_text(const Seconds& seconds, const auto& text_of) {
  return fmt::format("about {} ({} to {})", text_of(seconds.likely), text_of(seconds.least),
                     text_of(seconds.most));
}

void add_time_rows(const Plan& plan, const Timing& timing, const auto& row) {
  const auto hours = [&](double seconds) { return hours_text(node_hours(plan, seconds)); };
  const bool has_checkpoints = plan.sizing.checkpoint_bytes > 0;
  const char* without = has_checkpoints ? ", without checkpoints" : "";
  row("Time", range_text(timing.search(), format_duration) + without);
  row("", parts_text(timing));
  row("Node-hours", range_text(timing.search(), hours) + without);
  if (plan.device.bytes > 0) {
    const auto gpu_hours = [&](double seconds) { return hours_text(plan.ranks * seconds / 3600); };
    row("GPU-hours", range_text(timing.search(), gpu_hours) + without);
  }
  if (!has_checkpoints) return;
  row("Checkpoints",
      timing.checkpoint_count == 0
          ? "none if nothing stops it"
          : fmt::format("{} if nothing stops it, which add about {}, or {} node-hours",
                        format_count(timing.checkpoint_count),
                        format_duration(timing.checkpoints.likely),
                        hours(timing.checkpoints.likely)));
  const double stop = 2 * timing.largest_checkpoint_seconds;
  row("",
      fmt::format("a stop writes up to {} and reads it again: {}, or {} node-hours",
                  format_size(plan.sizing.checkpoint_bytes), format_duration(stop), hours(stop)));
}

}  // namespace

std::string plan_text(const Plan& plan) {
  const std::optional<Depth> max_depth = plan.max_depth;
  const Sizing& sizing = plan.sizing;
  const std::string limit = format_size(static_cast<double>(plan.budget.process_bytes));
  std::string text;
  const auto row = [&](const char* name, const std::string& value) {
    text += fmt::format("{:<16}{}\n", name, value);
  };
  row("Puzzle", printable(plan.survey.subject.name) + ", with " + states_text(plan.survey.subject));
  row("Moves", moves_text(plan.survey.subject));
  if (max_depth) {
    const double states = sum_of(plan.survey.layers);
    row("To visit", (plan.counted_layers == plan.survey.layers.size()
                         ? format_count(static_cast<std::uint64_t>(states))
                         : fmt::format("about {:.3g}", states)) +
                        fmt::format(" states, to depth {}", raw(*max_depth)));
  }
  row("Engine", fmt::format("{} ({})", sizing.engine->name, sizing.reason));
  if (plan.device.bytes > 0 || !plan.device.reason.empty()) row("Device", device_text(plan.device));
  if (plan.device.bytes > 0) {
    row("", sizing.observes
                ? "every strip streams through it, since the host looks at every new state"
                : "about " + format_size(sizing.device_bytes) + " would hold a rank's whole share");
  }
  if (sizing.symmetries > 1) row("Symmetries", format_count(sizing.symmetries));
  row("Ranks", counted(plan.ranks, "rank") + " of " + counted(plan.budget.threads, "thread") +
                   ", on " + counted(plan.nodes, "node"));
  row("Memory a rank",
      fmt::format("{}, of {} ({})", format_size(plan.memory_bytes), limit, plan.budget.source));
  if (sizing.engine->indexes_space)
    row("", "an estimate; it cannot need more than " + format_size(most_memory_bytes(plan)));
  row("Disk", disk_text(plan));
  row("Traffic", sizing.traffic_bytes > 0 ? format_size(sizing.traffic_bytes) + " in all" : "none");
  if (plan.timing) {
    add_time_rows(plan, *plan.timing, row);
  } else {
    row("Time", "not known");
  }
  row("Fits", whether_it_fits(plan));
  if (plan.fewest_ranks) {
    row("Fewest nodes",
        fmt::format("{} to do without the disk ({} of {})", format_count(*plan.fewest_nodes),
                    counted(*plan.fewest_ranks, "rank"), limit));
  } else if (plan.timing) {
    row("Fewest nodes", fmt::format("none will do with {} a rank", limit));
  }
  if (plan.fewest_device_nodes)
    row("", format_count(*plan.fewest_device_nodes) + " to hold it all on the GPUs");
  if (max_depth) {
    row("Greatest depth",
        plan.greatest_depth ? fmt::format("{} fits", raw(*plan.greatest_depth)) : "none fits");
  }
  if (!plan.job.empty()) {
    row("Job script", printable(plan.job.string(), 1000) +
                          (plan.fits ? "" : ", although the search does not fit"));
  }
  if (!plan.trial_command.empty()) {
    text +=
        "\nTo narrow the range, run this short trial, and plan again with --from trial.h5:\n  " +
        plan.trial_command + '\n';
  }
  text += "\nAssumptions:\n";
  for (const std::string& sentence : plan.assumptions) text += "  " + sentence + '\n';
  return plan.statistics ? text + '\n' + statistics_text(*plan.statistics) : text;
}

std::string plan_json(const Plan& plan) {
  const std::optional<Depth> max_depth = plan.max_depth;
  Json json;
  json["puzzle"] = plan.survey.subject.name;
  json["directed"] = !plan.survey.subject.undirected;
  json["space_size"] = plan.survey.subject.space_size
                           ? Json(plan.survey.subject.space_size.value_or(0).decimal())
                           : Json();
  json["estimated_states"] =
      rounded_up(plan.survey.total && !max_depth ? *plan.survey.total : sum_of(plan.survey.layers));
  json["engine"] = plan.sizing.engine->name;
  json["engine_reason"] = plan.sizing.reason;
  json["device"] = plan.device.id;
  json["symmetries"] = plan.sizing.symmetries;
  json["ranks"] = plan.ranks;
  json["nodes"] = plan.nodes;
  json["threads"] = plan.budget.threads;
  json["memory_limit_bytes"] = plan.budget.process_bytes;
  json["memory_bytes_per_rank"] = rounded_up(plan.memory_bytes);
  json["most_memory_bytes_per_rank"] =
      plan.sizing.engine->indexes_space ? rounded_up(most_memory_bytes(plan)) : Json();
  json["device_bytes_per_rank"] =
      plan.sizing.engine->indexes_space ? rounded_up(plan.sizing.device_bytes) : Json();
  json["disk_bytes"] = rounded_up(plan.sizing.disk_bytes());
  json["checkpoint_bytes"] = rounded_up(plan.sizing.checkpoint_bytes);
  json["traffic_bytes"] = rounded_up(plan.sizing.traffic_bytes);
  json["largest_share"] = plan.sizing.largest_share;
  json["fits"] = plan.fits;
  const Timing timing = plan.timing.value_or(Timing{});
  const auto if_timed = [&](const Json& value) { return plan.timing ? value : Json(); };
  const Seconds all = timing.all();
  json["seconds"] = if_timed(all.likely);
  json["seconds_range"] = if_timed(Json::array({all.least, all.most}));
  json["search_seconds_range"] =
      if_timed(Json::array({timing.search().least, timing.search().most}));
  json["seconds_by_part"] = if_timed({{"compute", timing.compute.likely},
                                      {"network", timing.network.likely},
                                      {"disk", timing.disk.likely},
                                      {"checkpoints", timing.checkpoints.likely}});
  json["bound_by"] = if_timed(kBoundKeys.at(raw(timing.bound)));
  json["node_hours"] = if_timed(node_hours(plan, all.likely));
  json["checkpoints"] = if_timed(timing.checkpoint_count);
  json["checkpoint_seconds"] = if_timed(timing.largest_checkpoint_seconds);
  json["fewest_ranks"] = or_null(plan.fewest_ranks);
  json["fewest_nodes"] = or_null(plan.fewest_nodes);
  json["fewest_device_nodes"] = or_null(plan.fewest_device_nodes);
  json["trial_command"] = plan.trial_command.empty() ? Json() : Json(plan.trial_command);
  json["greatest_depth"] = or_null(plan.greatest_depth);
  json["job"] = plan.job.empty() ? Json() : Json(plan.job.string());
  json["assumptions"] = plan.assumptions;
  if (plan.statistics) json["statistics"] = as_json(*plan.statistics);
  return json_line(json);
}

}  // namespace antipode
