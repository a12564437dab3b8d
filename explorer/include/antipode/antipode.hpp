// Breadth-first search of a puzzle, or of a state space that is defined in C++, on all cores and
// MPI ranks.
//
//   auto board = antipode::explore("4x3");
//   auto found = antipode::explore(std::vector<State>{start}, successors, {.name = "my-puzzle"});
//
// Everything in the headers of this folder is public, but for namespace antipode::detail.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "antipode/detail/state_archive.hpp"
#include "antipode/error.hpp"

namespace antipode {

// The most that one state may take when it is serialized.
constexpr std::size_t kMaxStateBytes = 4096;

// The same on every rank, but for `scratch`. New members will be added at the end.
struct ExploreOptions {
  // Names the result file, and tells one search's checkpoint from another's. Put in it whatever
  // changes the moves.
  std::string name = "custom";
  // Every move can be undone by a move. The search then keeps two layers instead of all.
  bool undirected = false;
  std::optional<std::uint32_t> max_depth{};
  std::optional<int> threads{};              // by default, the rank's share of the cores
  std::optional<std::uint64_t> memory{};     // in bytes, for each rank
  std::filesystem::path scratch{};           // a directory for what does not fit in memory
  std::filesystem::path checkpoint{};        // a directory that all ranks see
  std::optional<double> checkpoint_every{};  // seconds
  std::optional<double> time_limit{};        // seconds from the start of the process
  std::filesystem::path output{};            // by default, a free name made from `name`
  bool force = false;                        // `output` may be replaced
  bool quiet = false;                        // print neither progress nor the summary
  bool write_file = true;                    // if not, there is no result file
  // For a puzzle on the dense engine: "auto", which is the default, "cpu", "gpu" or a device's id.
  std::string device{};
  std::optional<std::uint64_t> device_memory{};  // in bytes, for each rank
};

// The same on every rank, but for `rank`.
template <class State>
struct Exploration {
  std::vector<std::uint64_t> layer_sizes;  // by distance from the nearest start
  bool complete = false;                   // if not, the search ended at max_depth
  std::vector<State> antipodes;            // up to 1,000 states of the last layer
  std::filesystem::path file;              // the result file, if there is one
  int rank = 0;
  // If there is a goal and it was reached: its distance, the states from a start to it, and for
  // each step the number, from 0, of the next state among the successors. A puzzle's word has the
  // numbers of its moves' names.
  std::optional<std::uint32_t> goal_depth{};
  std::vector<State> goal_path{};
  std::vector<std::uint32_t> goal_word{};
};

namespace detail {

// Calls its second argument with the bytes of each successor of its first.
using Expand = std::function<void(std::string_view, const std::function<void(std::string_view)>&)>;

using IsGoal = std::function<bool(std::string_view)>;  // empty if there is no goal

Exploration<std::string> explore(const std::vector<std::string>& starts, const Expand& expand,
                                 const IsGoal& is_goal, const ExploreOptions& options);

template <class State, class Successors>
Exploration<State> explore_states(const std::vector<State>& starts, const Successors& successors,
                                  const IsGoal& is_goal, const ExploreOptions& options) {
  std::vector<std::string> saved(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) save_state<State>(starts[i], saved[i]);

  const auto expand = [&](std::string_view bytes, const auto& emit) {
    const auto state = load_state<State>(bytes);
    std::string next_bytes;
    for (const auto& next : successors(state)) {
      save_state<State>(next, next_bytes);
      emit(next_bytes);
    }
  };
  const Exploration<std::string> found = detail::explore(saved, expand, is_goal, options);

  Exploration<State> result{found.layer_sizes, found.complete,   {}, found.file,
                            found.rank,        found.goal_depth, {}, found.goal_word};
  for (const std::string& bytes : found.antipodes)
    result.antipodes.push_back(load_state<State>(bytes));
  for (const std::string& bytes : found.goal_path)
    result.goal_path.push_back(load_state<State>(bytes));
  return result;
}

}  // namespace detail

// Finds the distance of every state that can be reached from the starts, and writes a result file.
// All ranks call it together, from their main thread. Failures are an Error on every rank.
//
// State has a default constructor, and Boost.Serialization can save and load it. States are the
// same if they are saved the same. successors(state) returns any range of states; several threads
// call it at once, and it may be called more than once for one state.
template <class State, class Successors>
Exploration<State> explore(const std::vector<State>& starts, const Successors& successors,
                           const ExploreOptions& options = {}) {
  return detail::explore_states(starts, successors, {}, options);
}

// The same with a goal: any state for which is_goal(state) holds. Several threads call that at
// once. The search keeps all its layers until it has reached one, and then goes on to the end.
template <class State, class Successors, std::predicate<const State&> IsGoal>
Exploration<State> explore(const std::vector<State>& starts, const Successors& successors,
                           const IsGoal& is_goal, const ExploreOptions& options = {}) {
  const auto of_bytes = [&](std::string_view bytes) -> bool {
    return is_goal(detail::load_state<State>(bytes));
  };
  return detail::explore_states(starts, successors, of_bytes, options);
}

// The same for a puzzle as the command line names it: a size, a family's member or a config. A
// state is the tile on each cell in reading order, with 0 for a blank, or a permutation's entries.
// The puzzle has its own `name` and is `undirected` or not by its moves, so those are not used.
Exploration<std::vector<std::uint32_t>> explore(const std::string& puzzle,
                                                const ExploreOptions& options = {});

// Runs the body of a main() and returns its exit code. An exception is printed once, however many
// ranks there are, and leaves none of them waiting.
int run_main(const std::function<void()>& body);

}  // namespace antipode
