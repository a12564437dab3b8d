// Method: the sparse engine's time follows the states that it expands.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/sparse/sparse.hpp"
#include "plan/engine_descriptor.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

Footprint sparse_footprint(const Model& model, const Survey& survey, int ranks,
                           const EngineSettings& settings) {
  EngineSettings audited = settings;
  audited.audit = true;
  return sparse::footprint(model, survey.layers, ranks, audited, survey.symmetries);
}

double sparse_cost(const Model& model, const Survey& survey, const Footprint& /*needs*/) {
  constexpr double kMoveSeconds = 20e-9;
  constexpr double kQuickTokens = 256;  // past so many, a move's time grows with their number
  return sum_of(survey.layers) * std::max(mean_moves(model), 1.0) * kMoveSeconds *
         std::max(1.0, static_cast<double>(model.length()) / kQuickTokens);
}

double sparse_work(const Model& model, const Survey& survey, const Footprint& needs) {
  return (sum_of(survey.layers) - survey.layers.back()) * std::max(mean_moves(model), 1.0) /
         static_cast<double>(needs.symmetries);
}

// A checkpoint stores the last layers.
std::vector<double> last_layers(const Survey& survey) {
  std::vector<double> shares = survey.layers;
  const double largest = std::ranges::max(shares);
  for (double& share : shares) share /= largest;
  return shares;
}

Calibration time_sparse(const Cluster& cluster, const Puzzle& puzzle, const Survey& survey,
                        const Footprint& /*needs*/, const EngineSettings& settings,
                        const Trial* trial) {
  const double seconds =
      (trial != nullptr ? *trial : try_sparse(cluster, puzzle.model(), settings, survey.symmetries))
          .thread_seconds_per_state;
  const bool cut_off = settings.max_depth && survey.layers.size() > raw(*settings.max_depth);
  return {seconds * (sum_of(survey.layers) - (cut_off ? survey.layers.back() : 0)),
          {fmt::format("Each thread expands a state in {:.0f} ns, as in the first layers here.",
                       1e9 * seconds)}};
}

}  // namespace

const EngineDescriptor kSparseEngine{
    .name = "sparse",
    .indexes_space = false,
    .spill_passes = 4,
    .most_ranks_sized = std::numeric_limits<int>::max(),
    .footprint = sparse_footprint,
    .make = sparse::make_engine,
    .saved_symmetries = sparse::saved_symmetries,
    .cost = sparse_cost,
    .work = sparse_work,
    .level_work = [](double, double before, std::optional<double>) { return before; },
    .checkpoint_shares = last_layers,
    .calibrate = time_sparse};

}  // namespace antipode
