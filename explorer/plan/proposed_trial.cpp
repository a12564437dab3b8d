#include "plan/proposed_trial.hpp"

#include <algorithm>
#include <numeric>

#include "group/reachability.hpp"
#include "plan/relatives.hpp"

namespace antipode {
namespace {

constexpr double kTrialSeconds = 120;
constexpr double kShortSeconds = 10;

// With room to spare, since a trial that packs or streams would mislead.
bool fits_well(const Footprint& needs, const EngineSettings& settings) {
  constexpr double kMostShare = 0.9;
  return needs.objection.empty() &&
         needs.whole_bytes <= kMostShare * static_cast<double>(settings.memory_bytes) &&
         (settings.device_bytes == 0 ||
          needs.device_bytes <= kMostShare * static_cast<double>(settings.device_bytes));
}

}  // namespace

std::optional<ProposedTrial> propose_trial(const Puzzle& puzzle, const Survey& survey,
                                           const EngineDescriptor& engine, const Machine& machine,
                                           EngineSettings settings, double seconds) {
  ProposedTrial trial{.nodes = std::min(machine.nodes, 2)};
  trial.ranks = trial.nodes * ((machine.ranks + machine.nodes - 1) / machine.nodes);
  const double seconds_there = seconds * machine.ranks / trial.ranks;
  if (seconds_there < kShortSeconds) return std::nullopt;
  const double most_share = std::min(0.5, kTrialSeconds / seconds_there);  // of the search
  settings.nodes = trial.nodes;
  settings.spool.reset();

  if (!engine.indexes_space) {
    Survey part = survey;
    std::vector<double> sums(survey.layers.size());
    std::partial_sum(survey.layers.begin(), survey.layers.end(), sums.begin());
    for (double most_states = most_share * sums.back();; most_states /= 2) {
      part.layers.resize(std::ranges::upper_bound(sums, most_states) - sums.begin());
      if (part.layers.size() < 2) break;
      trial.depth = settings.max_depth = Depth{static_cast<std::uint32_t>(part.layers.size() - 1)};
      if (fits_well(engine.footprint(puzzle.model(), part, trial.ranks, settings), settings))
        return trial;
    }
    return std::nullopt;
  }
  settings.max_depth.reset();
  for (const Definition& definition : relatives_of(puzzle)) {
    const Puzzle relative(definition);
    const BigCount states = Reachability(relative.model()).space_size().value_or(0);
    if (!states.small() || states.approximate() > most_share * survey.total.value_or(0)) continue;
    settings.space_size = states.small();
    if (!fits_well(engine.footprint(relative.model(), {}, trial.ranks, settings), settings))
      continue;
    trial.relative = definition.name;
    return trial;
  }
  return std::nullopt;
}

}  // namespace antipode
