// Method: the dense engine pays for every state of its index, reached or not. Its time follows the
// blocks that it reads: those of the index, times the moves of a state, times the levels in which a
// block changes. The last falls as the square root of the moves.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "engine/dense/dense.hpp"
#include "group/reachability.hpp"
#include "notation/source.hpp"
#include "plan/engine_descriptor.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

constexpr int kMostRanksSized = 16384;  // so that a plan answers quickly

// The share of a complete dense search's traffic that finding its first layers takes. As measured
// on boards, pancakes and LRX, what a level sends follows the square root of the layer it expands.
double dense_traffic_share(const std::vector<double>& first, const std::vector<double>& all) {
  const auto add_root = [](double sum, double layer) { return sum + std::sqrt(layer); };
  return std::min(1.0, std::accumulate(first.begin(), first.end() - 1, 0.0, add_root) /
                           std::accumulate(all.begin(), all.end(), 0.0, add_root));
}

Footprint dense_footprint(const Model& model, const Survey& survey, int ranks,
                          const EngineSettings& settings) {
  const int sized_ranks = std::min(ranks, kMostRanksSized);
  EngineSettings sized = settings;
  sized.nodes = static_cast<int>(std::ceil(1.0 * settings.nodes * sized_ranks / ranks));
  Footprint needs =
      dense::footprint(model, sized_ranks, sized,
                       settings.max_depth ? std::optional(sum_of(survey.layers)) : std::nullopt);
  for (double* bytes : {&needs.whole_bytes, &needs.most_bytes, &needs.packed_bytes,
                        &needs.least_bytes, &needs.device_bytes, &needs.least_device_bytes}) {
    *bytes *= 1.0 * sized_ranks / ranks;
  }
  if (settings.max_depth && survey.total) {
    needs.traffic_bytes *=
        dense_traffic_share(survey.layers, forecast_layers(survey.layers, survey.total, {}));
  }
  return needs;
}

double dense_cost(const Model& /*model*/, const Survey& survey, const Footprint& needs) {
  // A search that visits one state in 500 has work in nearly every block.
  const double share = std::min(1.0, 500 * sum_of(survey.layers) / needs.index_states);
  return needs.set_up_seconds + static_cast<double>(survey.layers.size()) * needs.level_seconds +
         share * needs.search_seconds + needs.total_bytes * kSecondsPerByte;
}

// The share of a complete search's work that is in `survey.layers`.
double share_of_work(const Survey& survey) {
  if (!survey.total) return 1;
  const auto work = [&](const std::vector<double>& layers) {
    double levels = 0;
    for (const double size : layers) levels += dense_work(size, *survey.total);
    return levels;
  };
  return work(survey.layers) / work(forecast_layers(survey.layers, survey.total, {}));
}

// A checkpoint stores the blocks that are partly filled.
std::vector<double> partly_filled(const Survey& survey) {
  std::vector<double> shares = survey.layers;
  for (double& share : shares)
    share = dense_work(share, survey.total.value_or(sum_of(survey.layers)));
  return shares;
}

// The largest member of the puzzle's family that is quick to search. Its layers have the same
// shape, which decides how often a block changes.
std::optional<Definition> smaller_member(const std::string& name, const EngineSettings& settings) {
  constexpr std::uint64_t kMostPlaces = 12;
  constexpr std::uint64_t kFewestPlaces = 7;
  constexpr double kLeastSeconds = 0.01;  // less would time little but the setting up
  constexpr double kMostSeconds = 0.5;
  const std::size_t colon = name.find(':');
  if (colon == std::string::npos) return std::nullopt;
  const std::size_t end = std::min(name.find(',', colon), name.size());
  const std::uint64_t own = parse_count(name.substr(colon + 1, end - colon - 1)).value_or(0);
  for (std::uint64_t places = std::min(own, kMostPlaces + 1); places-- > kFewestPlaces;) {
    try {
      const Puzzle member(
          load_puzzle(name.substr(0, colon + 1) + std::to_string(places) + name.substr(end),
                      [](const Path&) -> std::string { throw bad_input("it is a file's name"); })
              .members.at(0));
      const Footprint needs = dense::footprint(member.model(), 1, settings);
      if (!needs.objection.empty() || needs.search_seconds > kMostSeconds) continue;
      if (needs.search_seconds >= kLeastSeconds) return member.definition();
    } catch (const Error&) {  // the name is no family's, or the family has no such member
      break;
    }
  }
  return std::nullopt;
}

Definition small_relative(const Definition& definition, const EngineSettings& settings) {
  if (!definition.rules->has_blank()) {
    return smaller_member(definition.name, settings).value_or(load_puzzle("pancake:11").members[0]);
  }
  const Rectangle size = definition.rules->rectangle().value_or(Rectangle{4, 3});
  Definition relative =
      load_puzzle(std::min(size.columns, size.rows) <= 2 ? "6x2" : "4x3").members[0];
  relative.rules->count_in(definition.rules->counted_in().value_or(Metric::kSingleTile));
  return relative;
}

// Searches a small relative of the puzzle, and scales the time up.
Calibration time_dense(const Cluster& cluster, const Puzzle& puzzle, const Survey& survey,
                       const Footprint& needs, const EngineSettings& given,
                       const Trial* /*trial*/) {
  EngineSettings settings = given;
  constexpr double kSmallIndex = 5e8;
  settings.samples = std::min<std::size_t>(settings.samples, 1);  // their number is not scaled up
  const bool itself = needs.index_states <= kSmallIndex;
  const Puzzle relative(itself ? puzzle.definition()
                               : small_relative(puzzle.definition(), settings));
  if (!itself) {
    settings.max_depth.reset();
    settings.space_size = Reachability(relative.model()).space_size().value_or(0).small();
  }
  const ThreadClock clock;
  {
    const std::unique_ptr<Engine> engine = dense::make_engine(relative.model(), cluster, settings);
    engine->start();
    for (Depth depth{}; depth != settings.max_depth && engine->advance({})->layer.size > 0;) {
      depth = next(depth);
    }
  }
  const double seconds = clock.seconds(cluster, settings.threads);
  if (itself) return {seconds, {"The search is small, and was timed here."}};

  const double index = dense::footprint(relative.model(), cluster.size(), settings).index_states;
  // A large search misses the cache more, but spends less of its time starting and on thin levels.
  constexpr double kLargeOverSmall = 0.9;
  const double scale = kLargeOverSmall * needs.index_states / index *
                       std::sqrt(mean_moves(puzzle.model()) / mean_moves(relative.model()));
  return {seconds * scale * share_of_work(survey),
          {fmt::format("The time is scaled up from {}, which takes one thread {} here.",
                       relative.definition().name, format_duration(seconds))},
          {0.5, 3}};  // the relative may fit in the cache
}

}  // namespace

const EngineDescriptor kDenseEngine{
    .name = "dense",
    .indexes_space = true,
    .spill_passes = 25,
    .most_ranks_sized = kMostRanksSized,
    .footprint = dense_footprint,
    .make = [](const Model& model, const Cluster& cluster, const EngineSettings& settings,
               const SymmetryGroup&) { return dense::make_engine(model, cluster, settings); },
    .saved_symmetries = [](const Model&, const std::string&) { return SymmetryGroup(); },
    .cost = dense_cost,
    .work = [](const Model&, const Survey& survey,
               const Footprint& needs) { return needs.search_seconds * share_of_work(survey); },
    .level_work =
        [](double layer, double before, std::optional<double> total) {
          return total ? dense_work(layer, *total) : before;
        },
    .checkpoint_shares = partly_filled,
    .calibrate = time_dense};

}  // namespace antipode
