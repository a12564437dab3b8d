#include "solve/words/model_words.hpp"

#include <algorithm>

namespace antipode::solve {

WordList every_model_word(const Model& model, const State& start, std::size_t length,
                          std::span<const State> goals, std::size_t limit,
                          const HasWord& has_word) {
  const auto moves_from = [&](const State& state) {
    std::vector<std::pair<std::uint32_t, State>> next;
    model.for_each_successor(
        state, [&](std::uint32_t name, const State& after) { next.emplace_back(name, after); });
    next.erase(std::unique(next.begin(), next.end()), next.end());  // a block may have two paths
    return next;
  };
  const auto goal_at = [&](const State& state) {
    return static_cast<std::size_t>(std::ranges::find(goals, state) - goals.begin());
  };
  WordList list = every_word(start, length, limit, moves_from, has_word, goal_at);
  list.names = model.move_names();
  return list;
}

}  // namespace antipode::solve
