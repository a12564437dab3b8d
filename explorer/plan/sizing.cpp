// Method: the engine that costs less is taken, unless only the other one fits.

#include "plan/sizing.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

Sizing size_on(const EngineDescriptor& engine, const Model& model, const Survey& survey, int ranks,
               const EngineSettings& settings, std::string reason) {
  const auto budget = static_cast<double>(settings.memory_bytes);
  Sizing sizing{engine.footprint(model, survey, ranks, settings), &engine, std::move(reason)};
  sizing.spills = !settings.scratch.empty() && sizing.whole_bytes > budget;
  sizing.used_bytes = sizing.spills ? std::max(sizing.least_bytes, budget) : sizing.whole_bytes;
  sizing.least_bytes = std::min(sizing.least_bytes, sizing.whole_bytes);
  sizing.fits = (sizing.spills ? sizing.least_bytes : sizing.whole_bytes) <= budget;
  if (!settings.checkpoints) sizing.checkpoint_bytes = 0;
  return sizing;
}

// The chain of subgroups takes a time that grows with the square of the points that are permuted.
double least_layout_seconds(const Model& model) {
  constexpr std::size_t kFewPoints = 255;
  constexpr double kSecondsAPair = 3e-7;
  const std::size_t points = model.permuting() != nullptr ? model.permuting()->length() : 0;
  return points > kFewPoints ? kSecondsAPair * static_cast<double>(points * points) : 0;
}

Sizing size_on_best(const Model& model, const Survey& survey, int ranks,
                    const EngineSettings& settings) {
  constexpr double kTrivialSeconds = 0.1;
  const auto sparse = [&](std::string reason) {
    return size_on(kSparseEngine, model, survey, ranks, settings, std::move(reason));
  };
  // The engines draw different samples, so then the choice must not depend on ranks or memory.
  const bool by_cost_alone = settings.samples > 0;
  const double total = survey.total.value_or(0);
  const char* const kShallow = "only a small part of the space is within the depth";
  const double sparse_cost = kSparseEngine.cost(model, survey, {});
  // These settle it without laying out the space.
  if (model.is_guarded()) return sparse("the moves depend on the state");
  if (!survey.total) return sparse("the number of states is not known");
  if (total >= 0x1p63) return sparse("the states are too many to give each a bit");
  if (sparse_cost < least_layout_seconds(model)) {
    Sizing sizing = sparse("the dense one would take longer to lay out so many points");
    if (sizing.fits || by_cost_alone) return sizing;
  }
  if (sparse_cost < total / 8 * kSecondsPerByte) {
    if (Sizing sizing = sparse(kShallow); sizing.fits || by_cost_alone) return sizing;
  }

  Sizing dense = size_on(kDenseEngine, model, survey, ranks, settings,
                         "it should cost no more than the sparse one");
  if (!dense.objection.empty()) return sparse(dense.objection);
  const double cost = kDenseEngine.cost(model, survey, dense);
  const double gain = sparse_cost / cost;
  const double visited = sum_of(survey.layers);
  if (gain >= 2) {
    dense.reason = fmt::format("it should cost under 1/{} of the sparse one's time",
                               format_count(static_cast<std::uint64_t>(gain)));
  }
  if (cost < kTrivialSeconds && visited >= dense.index_states / 64) {
    if (gain < 2) dense.reason = "the space is small";
  } else if (gain < 1) {
    Sizing sizing =
        sparse(visited < total / 2 ? kShallow
                                   : fmt::format("the dense one would take {} for these states, as "
                                                 "few of them differ by a renaming of tokens",
                                                 format_size(dense.total_bytes)));
    if (sizing.fits || !dense.fits || by_cost_alone) return sizing;
    dense.reason = "the sparse engine would not fit";
  }
  if (by_cost_alone || (dense.fits && !dense.spills)) return dense;
  // A search to a depth gets somewhere with the sparse engine, even if not all the way.
  Sizing other = sparse("the dense engine does not fit in the memory");
  bool other_will_do = other.fits && !other.spills;
  // Its memory is an estimate. A whole search that takes far longer must have room to spare.
  constexpr double kFarSlower = 16;
  if (other_will_do && !settings.max_depth && gain >= kFarSlower) {
    EngineSettings half = settings;
    half.memory_bytes /= 2;
    const Sizing tight = size_on(kSparseEngine, model, survey, ranks, half, "");
    other_will_do = tight.fits && !tight.spills;
  }
  if (other_will_do) return other;
  return !dense.fits && settings.max_depth ? other : dense;
}

}  // namespace

const EngineDescriptor* engine_named(std::string_view name) {
  for (const EngineDescriptor* engine : {&kDenseEngine, &kSparseEngine}) {
    if (name == engine->name) return engine;
  }
  return nullptr;
}

Sizing size_search(const Model& model, const Survey& survey, const EngineDescriptor* asked,
                   int ranks, const EngineSettings& settings) {
  if (asked == nullptr) return size_on_best(model, survey, ranks, settings);
  Sizing sizing = size_on(*asked, model, survey, ranks, settings, "it was asked for");
  if (sizing.objection.empty()) return sizing;
  throw SharedError(
      bad_input("the {} engine cannot take this puzzle: {}", asked->name, sizing.objection)
          .hint("engine=sparse"));
}

}  // namespace antipode
