// antipode plan: says what a search would need, without running it.

#include "search/plan.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "cli/explore_dataset.hpp"
#include "cli/explore_request.hpp"
#include "search/admission.hpp"
#include "search/forecast.hpp"
#include "statistics/statistics.hpp"
#include "statistics/text.hpp"

namespace antipode::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kPlanExamples = R"(  antipode plan 7x2                         on this machine
  antipode plan 7x2 --memory 2G --scratch /tmp
  antipode plan 4x4 --ranks 16 --ranks-per-node 2 --memory 120G --threads 32
  antipode plan 5x5 --max-depth 33 --memory 240G
  antipode plan 10x10 --max-depth 20 --statistics
)";

Json whole(double value) {
  if (value >= 0x1p63) return value;
  return static_cast<std::uint64_t>(std::ceil(value));
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string plan_json(const Plan& plan, const std::string& statistics) {
  Json json;
  json["puzzle"] = plan.survey.subject.name;
  json["space_size"] = or_null(plan.survey.subject.space_size);
  json["estimated_states"] = whole(sum_of(plan.survey.layers));
  json["engine"] = plan.sizing.engine;
  json["engine_reason"] = plan.sizing.reason;
  json["ranks"] = plan.ranks;
  json["threads"] = plan.budget.threads;
  json["memory_limit_bytes"] = plan.budget.process_bytes;
  json["memory_bytes_per_rank"] = whole(plan.memory_bytes);
  json["disk_bytes"] = whole(plan.sizing.disk_bytes);
  json["traffic_bytes"] = whole(plan.sizing.traffic_bytes);
  json["largest_share"] = plan.sizing.largest_share;
  json["fits"] = plan.fits;
  json["seconds"] = or_null(plan.seconds);
  json["fewest_ranks"] = or_null(plan.fewest_ranks);
  json["fewest_nodes"] = or_null(plan.fewest_nodes);
  json["greatest_depth"] = or_null(plan.greatest_depth);
  json["assumptions"] = plan.assumptions;
  if (!statistics.empty()) json["statistics"] = Json::parse(statistics);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string verdict(const Plan& plan) {
  const Sizing& sizing = plan.sizing;
  if (plan.fits) return sizing.spills ? "yes, through the disk" : "yes";
  if (sizing.fits) return "no: the disk has too little room";
  const bool disk_would_do = sizing.least_bytes <= static_cast<double>(plan.budget.engine_bytes());
  return disk_would_do ? "no, but the memory would do with --scratch" : "no";
}

std::string plan_text(const Plan& plan, std::optional<Depth> max_depth) {
  const Sizing& sizing = plan.sizing;
  const std::string limit = format_size(static_cast<double>(plan.budget.process_bytes));
  std::string text;
  const auto row = [&](const char* name, const std::string& value) {
    text += fmt::format("{:<16}{}\n", name, value);
  };
  row("Puzzle", printable(plan.survey.subject.name) + ", with " + states_text(plan.survey.subject));
  if (max_depth) {
    const double states = sum_of(plan.survey.layers);
    row("To visit", (plan.counted_layers == plan.survey.layers.size()
                         ? format_count(static_cast<std::uint64_t>(states))
                         : fmt::format("about {:.3g}", states)) +
                        fmt::format(" states, to depth {}", raw(*max_depth)));
  }
  row("Engine", sizing.engine + " (" + sizing.reason + ')');
  row("Ranks", counted(plan.ranks, "rank") + " of " + counted(plan.budget.threads, "thread"));
  row("Memory a rank",
      fmt::format("{}, of {} ({})", format_size(plan.memory_bytes), limit, plan.budget.source));
  row("Disk", sizing.spills ? format_size(sizing.disk_bytes) + " in all" : "none");
  row("Traffic", plan.ranks > 1 ? format_size(sizing.traffic_bytes) + " in all" : "none");
  row("Time", plan.seconds ? "about " + format_duration(*plan.seconds) : "not known");
  row("Fits", verdict(plan));
  if (plan.fewest_ranks) {
    row("Fewest nodes",
        fmt::format("{} to do without the disk ({} of {})", format_count(*plan.fewest_nodes),
                    counted(*plan.fewest_ranks, "rank"), limit));
  } else if (plan.seconds) {
    row("Fewest nodes", fmt::format("none will do with {} a rank", limit));
  }
  if (max_depth) {
    row("Greatest depth",
        plan.greatest_depth ? fmt::format("{} fits", raw(*plan.greatest_depth)) : "none fits");
  }
  text += "\nAssumptions:\n";
  for (const std::string& sentence : plan.assumptions) text += "  " + sentence + '\n';
  return text;
}

ExitCode plan(const Arguments& arguments) {
  const Cluster& cluster = Cluster::world();
  const Request request = read_request(cluster, arguments);
  Allocation allocation;
  cluster.together([&] {
    allocation = {
        arguments.count("--ranks", 1, kMaxPlannedRanks),
        static_cast<int>(arguments.count("--ranks-per-node", 1, kMaxThreads).value_or(1))};
  });
  for (const Definition& definition : request.members) {
    std::optional<Puzzle> puzzle;
    cluster.together([&] { puzzle.emplace(definition); });
    SearchOptions options = request.search;
    const auto dataset =
        plan_save(request, *puzzle, allocation.ranks.value_or(cluster.size()), options);
    const std::string sample_note = plan_samples(*puzzle, options);
    Plan planned = make_plan(cluster, *puzzle, request.engine, options, allocation);
    if (dataset) planned.assumptions.push_back(dataset->note + " Its time is not counted.");
    if (!sample_note.empty()) planned.assumptions.push_back(sample_note);
    if (!cluster.is_root()) continue;
    const std::string statistics = request.search.statistics ? statistics_json(*puzzle) : "";
    std::string text = request.json ? plan_json(planned, statistics)
                                    : plan_text(planned, request.search.max_depth);
    if (!request.json && !statistics.empty()) text += '\n' + statistics_text(statistics);
    if (!request.json && request.range) text += '\n';
    std::fputs(text.c_str(), stdout);
  }
  return ExitCode::kDone;
}

}  // namespace

Command plan_command() {
  std::vector<Option> options = explore_options();
  options.push_back({"--ranks", "N", "Plan for this many ranks, on nodes like this one"});
  options.push_back({"--ranks-per-node", "N", "The ranks that divide a node; 1 by default"});
  return {"plan",        "Say what a search would need: memory, disk, traffic, time and nodes",
          kPlanExamples, std::move(options),
          plan,          true};
}

}  // namespace antipode::cli
