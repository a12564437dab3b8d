#include "search/level_progress.hpp"

#include <algorithm>

#include "base/quantities.hpp"
#include "search/forecast.hpp"

namespace antipode {

double last_growth(const std::vector<Layer>& layers) {
  if (layers.size() < 2) return 1;
  return static_cast<double>(layers.back().size) /
         static_cast<double>(layers[layers.size() - 2].size);
}

std::function<void(double)> level_progress(const std::vector<Layer>& layers, const Subject& subject,
                                           std::optional<Depth> max_depth, double states,
                                           double resumed_states,
                                           const std::function<void(const Progress&)>& report) {
  constexpr std::size_t kDeepestForecast = 1000;  // each one reads all the layers
  const std::optional<double> space = parse_number(subject.space_size.value_or(""));
  double total = space.value_or(0);
  if (max_depth && layers.size() < kDeepestForecast) {
    std::vector<double> sizes;
    sizes.reserve(layers.size());
    for (const Layer& layer : layers) sizes.push_back(static_cast<double>(layer.size));
    total = sum_of(forecast_layers(std::move(sizes), space, max_depth));
  }
  double next_layer = static_cast<double>(layers.back().size) * last_growth(layers);
  if (total > 0) next_layer = std::clamp(total - states, 0.0, next_layer);
  const Depth depth{static_cast<std::uint32_t>(layers.size())};
  return [=, &report](double fraction) {
    report({depth, states + fraction * next_layer, total, resumed_states});
  };
}

}  // namespace antipode
