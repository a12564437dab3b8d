// Checks a table's bytes and counts in full, and its distances against the moves for some states.

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/random.hpp"
#include "tables/stored_table.hpp"
#include "verify/verify.hpp"

namespace antipode {
namespace {

constexpr std::size_t kMovesTried = 200'000;

// A state at depth d has its nearest predecessor at d - 1. Its successors are at most at d + 1.
bool agrees_with_moves(const StoredTable& table, const State& state, Depth depth) {
  const Model& model = table.puzzle().model();
  const DistanceTable& distances = table.distances();
  if (distances.distance(state) != depth) return false;
  std::uint32_t nearest = UINT32_MAX;
  const auto depth_of = [&](const State& other) {
    return raw(distances.distance(other).value_or(Depth{UINT32_MAX}));
  };
  if (model.action() != nullptr && !model.action()->facts().reversible) {
    nearest = raw(depth) - 1;
  } else {
    model.for_each_predecessor(state, [&](std::uint32_t, const State& before) {
      nearest = std::min(nearest, depth_of(before));
    });
  }
  if (depth == Depth{0} ? std::ranges::count(model.starts(), state) == 0
                        : nearest != raw(depth) - 1)
    return false;
  if (!table.complete() && raw(depth) + 1 == table.layer_sizes().size()) return true;
  std::uint32_t furthest = 0;
  model.for_each_successor(state, [&](std::uint32_t, const State& after) {
    furthest = std::max(furthest, depth_of(after));
  });
  return furthest <= raw(depth) + 1;
}

}  // namespace

void check_table(const h5::Location& file, const Result& result, Verification& verification) {
  try {
    const StoredTable table(file);
    const std::vector<std::uint64_t> sizes = result.layer_sizes();
    Fault fault = first_difference({table.distances().count_layers(), true, "in the table"},
                                   {sizes, true, "counted"});
    const auto states =
        static_cast<std::size_t>(kMovesTried / std::max(20.0, mean_moves(table.puzzle().model()))) +
        1;
    std::mt19937_64 random(states);
    for (std::size_t i = 0; i < states && !fault; ++i) {
      const Depth depth{static_cast<std::uint32_t>(draw_below(random, sizes.size()))};
      const State state = table.distances().state_at(depth, draw_below(random, sizes[raw(depth)]));
      if (!agrees_with_moves(table, state, depth))
        fault = fmt::format("a state at depth {} does not agree with its neighbours", raw(depth));
    }
    verification.add(
        "table", fault,
        fmt::format("it holds every layer, and {} drawn from them agree with their neighbours",
                    counted(states, "state")));
  } catch (const h5::Damaged& damage) {
    verification.add("table", damage.what(), "");
  }
}

}  // namespace antipode
