// Method: the dense engine pays for every state of its index, reached or not. Its time follows the
// blocks that it reads: those of the index, times the moves of a state, times the levels in which a
// block changes. The last follows the number of wide layers.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "base/quantities.hpp"
#include "engine/dense/dense.hpp"
#include "group/reachability.hpp"
#include "notation/source.hpp"
#include "plan/engine_descriptor.hpp"
#include "plan/relatives.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

constexpr int kMostRanksSized = 16384;  // so that a plan answers quickly

// The share of a complete dense search's traffic that passes over these layers take. As measured on
// boards, pancakes and LRX, what a pass sends follows the square root of the layer that it reads.
double dense_traffic_share(std::span<const double> read, const std::vector<double>& all) {
  const auto add_root = [](double sum, double layer) { return sum + std::sqrt(layer); };
  return std::min(1.0, std::accumulate(read.begin(), read.end(), 0.0, add_root) /
                           std::accumulate(all.begin(), all.end(), 0.0, add_root));
}

// Finding these layers is like so many passes over all blocks.
double passes_for(const std::vector<double>& layers, double total) {
  double passes = 0;
  for (const double size : layers) passes += dense_work(size, total);
  return passes;
}

// The share of a complete search's work that is in `survey.layers`.
double share_of_work(const Survey& survey) {
  if (!survey.total) return 1;
  return passes_for(survey.layers, *survey.total) /
         passes_for(forecast_layers(survey.layers, survey.total, {}), *survey.total);
}

// A level makes half of `total_bytes`: one colour, or one of two sets, whose blocks then also read
// themselves.
double bytes_read(const Model& model, const Survey& survey, const Footprint& needs) {
  return needs.total_bytes / 2 * (mean_moves(model) + (model.alternating() ? 0 : 1)) *
         passes_for(survey.layers, survey.total.value_or(needs.index_states));
}

Footprint dense_footprint(const Model& model, const Survey& survey, int ranks,
                          const EngineSettings& settings) {
  const int sized_ranks = std::min(ranks, kMostRanksSized);
  EngineSettings sized = settings;
  sized.nodes = static_cast<int>(std::ceil(1.0 * settings.nodes * sized_ranks / ranks));
  Footprint needs = dense::footprint(
      model, sized_ranks, sized,
      settings.max_depth ? std::optional(sum_of(survey.layers)) : std::nullopt, survey.symmetries);
  for (double* bytes : {&needs.whole_bytes, &needs.most_bytes, &needs.packed_bytes,
                        &needs.least_bytes, &needs.device_bytes, &needs.least_device_bytes}) {
    *bytes *= 1.0 * sized_ranks / ranks;
  }
  // With one colour, a second pass over each new layer counts its arcs.
  const bool passes_twice =
      !model.alternating() && (settings.statistics || (settings.audit && model.undirected()));
  if (settings.max_depth && survey.total) {
    const std::vector<double> all = forecast_layers(survey.layers, survey.total, {});
    const std::span found(survey.layers);
    needs.traffic_bytes *= dense_traffic_share(found.first(found.size() - 1), all) +
                           (passes_twice ? dense_traffic_share(found, all) : 0);
    needs.moved_bytes *= share_of_work(survey);
  } else if (passes_twice) {
    needs.traffic_bytes *= 2;
  }
  return needs;
}

double dense_cost(const Model& /*model*/, const Survey& survey, const Footprint& needs) {
  // A search that visits one state in 500 has work in nearly every block.
  const double share = std::min(1.0, 500 * sum_of(survey.layers) / needs.index_states);
  return needs.set_up_seconds + static_cast<double>(survey.layers.size()) * needs.level_seconds +
         share * needs.search_seconds + needs.total_bytes * kSecondsPerByte;
}

// A checkpoint stores the blocks that are partly filled.
std::vector<double> partly_filled(const Survey& survey) {
  std::vector<double> shares = survey.layers;
  for (double& share : shares)
    share = dense_work(share, survey.total.value_or(sum_of(survey.layers)));
  return shares;
}

// The largest relative that is quick to search.
Definition small_relative(const Puzzle& puzzle, const EngineSettings& settings) {
  constexpr double kLeastSeconds = 0.01;  // less would time little but the setting up
  constexpr double kMostSeconds = 0.5;
  constexpr double kMostStates = 2e9;  // saves laying out those that are far too large
  std::vector<Definition> relatives = relatives_of(puzzle);
  if (relatives.back().rules->has_blank()) return relatives.back();
  for (const Definition& relative : relatives) {
    const Puzzle member(relative);
    if (Reachability(member.model()).space_size().value_or(0).approximate() > kMostStates) continue;
    const Footprint needs = dense::footprint(member.model(), 1, settings);
    if (!needs.objection.empty() || needs.search_seconds > kMostSeconds) continue;
    if (needs.search_seconds >= kLeastSeconds) return relative;
  }
  return load_puzzle("pancake:11").members[0];
}

// Searches a small relative of the puzzle, and scales the time up.
Calibration time_dense(const Cluster& cluster, const Puzzle& puzzle, const Survey& survey,
                       const Footprint& needs, const EngineSettings& given,
                       const Trial* /*trial*/) {
  EngineSettings settings = given;
  constexpr double kSmallIndex = 5e8;
  settings.samples = std::min<std::size_t>(settings.samples, 1);  // their number is not scaled up
  const bool itself = needs.index_states <= kSmallIndex;
  const Puzzle relative(itself ? puzzle.definition() : small_relative(puzzle, settings));
  if (!itself) {
    settings.threads = 1;  // on a busy machine, more would spend time on waiting for each other
    settings.max_depth.reset();
    settings.space_size = Reachability(relative.model()).space_size().value_or(0).small();
  }
  const ThreadClock clock;
  {
    const std::unique_ptr<Engine> engine = dense::make_engine(
        relative.model(), cluster, settings, itself ? survey.symmetries : SymmetryGroup());
    engine->start();
    for (Depth depth{}; depth != settings.max_depth && engine->advance({})->layer.size > 0;) {
      depth = next(depth);
    }
  }
  const double seconds = clock.seconds(cluster, settings.threads);
  if (itself) return {seconds, {"The search is small, and was timed here."}};

  // A large search misses the cache more, but spends less of its time starting and on thin levels.
  // The two about cancel.
  const double scale = bytes_read(puzzle.model(), survey, needs) /
                       bytes_read(relative.model(), survey_puzzle(relative, {}),
                                  dense::footprint(relative.model(), 1, settings));
  return {seconds * scale,
          {fmt::format("A core's speed is scaled up from {}, which takes one thread {} here.",
                       relative.definition().name, format_duration(seconds))}};
}

}  // namespace

const EngineDescriptor kDenseEngine{
    .name = "dense",
    .indexes_space = true,
    .spill_passes = 25,
    .most_ranks_sized = kMostRanksSized,
    .footprint = dense_footprint,
    .make = dense::make_engine,
    .saved_symmetries = dense::saved_symmetries,
    .cost = dense_cost,
    .work = bytes_read,
    .level_work =
        [](double layer, double before, std::optional<double> total) {
          return total ? dense_work(layer, *total) : before;
        },
    .checkpoint_shares = partly_filled,
    .calibrate = time_dense};

}  // namespace antipode
