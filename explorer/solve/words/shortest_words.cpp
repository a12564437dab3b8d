// Method: which search is quickest depends on the puzzle and the position, so three take turns, in
// rounds that each allow four times the nodes of the last. They share the lower bound.
//
// - A search from both ends. If no word has up to a + b moves, and the states within a moves of the
//   goals and b of the position are stored, then one more move from either frontier finds a word of
//   a + b + 1 or rules it out. That last and largest layer is never stored.
// - A table of every distance, from the dense engine, once the others have cost as much as it will.
// - IDA* with pattern tables, which grow with the rounds.
//
// Work is counted in nodes and not in seconds, so that the choices are the same on every run.

#include "solve/words/shortest_words.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "engine/dense/dense.hpp"
#include "solve/words/model_words.hpp"
#include "tables/descent.hpp"

namespace antipode::solve {
namespace {

constexpr double kFirstRoundNodes = 1 << 14;
constexpr double kNodesBeforeTables = 1 << 20;
constexpr double kNodesBeforePatterns = 1 << 26;
constexpr double kRoundGrowth = 4;
constexpr double kWordNodesPerSecond = 1e7;  // for one thread, on the low side
constexpr double kTableOverSearch = 2;  // the time to keep every distance, over that to count them
constexpr double kMemoryShare = 0.4;
constexpr double kFewestEntries = 64;
// With no time limit, a search that cannot grow gives up at this many nodes for each byte.
constexpr double kMostNodesPerByte = 30;
constexpr int kNodeBitsPerProgress = 20;
constexpr double kNever = std::numeric_limits<double>::infinity();

struct OutOfTime {};

Word word_down(const Model& model, const State& state, std::size_t distance,
               const auto& distance_of) {
  const auto for_each_move = [&](const State& from, const auto& visit) {
    model.for_each_successor(from, visit);
  };
  return descend(state, distance, for_each_move, distance_of);
}

}  // namespace

// The work on one position. Each of the three searches returns whether it settled the matter.
class WordSolver::Attempt {
 public:
  using End = WordResult::End;

  // With a `length`, no shorter word may exist, and the work ends once there is none that short.
  Attempt(WordSolver& solver, const State& position, double seconds,
          std::optional<std::size_t> length = {})
      : solver_(solver),
        options_(solver.options_),
        position_(position),
        seconds_(seconds),
        length_(length),
        workers_{options_.threads, [this](std::uint64_t nodes) { count(nodes); }} {}

  WordResult run() {
    try {
      take_turns();
    } catch (const OutOfTime&) {
      result_.end = End::kOutOfTime;
    }
    if (result_.end == End::kUnsolvable) result_.lower_bound = 0;
    result_.nodes = nodes_;
    result_.seconds = watch_.seconds();
    solver_.nodes_spent_ += static_cast<double>(nodes_);
    return result_;
  }

 private:
  void take_turns() {
    if (solver_.distances_) return look_up_distances();
    const VisitedStates& near_goals = solver_.near_goals_;
    if (const auto depth = near_goals.depth(position_))
      return solved(toward_goal(position_, *depth));
    result_.lower_bound = std::max(near_goals.radius() + 1, length_.value_or(0));
    if (past_length()) return;
    near_position_.emplace(solver_.model_, std::span(&position_, 1));
    if (distances_pay()) return look_up_distances();
    // A group can be slow to work out, so an easy position is tried first.
    if (!solver_.reachability_ && search_both_ends(kFirstRoundNodes)) return;
    if (ruled_out_by_group()) return;
    for (double nodes = kFirstRoundNodes;; nodes *= kRoundGrowth) {
      count(0);
      if (distances_pay()) return look_up_distances();
      if (search_both_ends(nodes)) return;
      if ((nodes >= kNodesBeforePatterns || sets_full_ || solver_.patterns_) &&
          search_patterns(nodes))
        return;
      const bool hopeless = nodes > kMostNodesPerByte * memory_share() &&
                            (!std::isfinite(seconds_) || !solver_.patterns_);
      if (sets_full_ && (hopeless || result_.lower_bound > PatternSearch::kMaxLength)) {
        result_.end = End::kOutOfMemory;
        return;
      }
    }
  }

  bool past_length() const { return length_ && result_.lower_bound > *length_; }

  bool ruled_out_by_group() {
    if (!solver_.reachability_) solver_.reachability_.emplace(solver_.backward_);
    if (length_) return false;
    bool undecided = false;
    for (const State& goal : solver_.backward_.starts()) {
      const std::optional<bool> connected = solver_.reachability_->connected(goal, position_);
      result_.solvable = connected.value_or(false);
      if (result_.solvable) return false;
      undecided = undecided || !connected;
    }
    if (!undecided) result_.end = End::kUnsolvable;
    return !undecided;
  }

  // Goes on while that keeps its nodes for this position within `most_nodes`.
  bool search_both_ends(double most_nodes) {
    VisitedStates& near_goals = solver_.near_goals_;
    VisitedStates& near_position = *near_position_;
    while (!sets_full_) {
      if (near_goals.frontier() == 0 || near_position.frontier() == 0) {
        result_.end = End::kUnsolvable;
        return true;
      }
      const std::size_t length = near_goals.radius() + near_position.radius() + 1;
      const bool to_meet = result_.lower_bound <= length;
      // The goals' side also serves later positions, so it may cost what earlier ones have.
      const double credit =
          to_meet ? 0 : solver_.nodes_since_goal_layer_ - own_nodes_since_goal_layer_;
      const bool from_goals =
          near_goals.frontier_nodes() <= near_position.frontier_nodes() + credit;
      VisitedStates& side = from_goals ? near_goals : near_position;
      const VisitedStates& other = from_goals ? near_position : near_goals;
      const double nodes = side.frontier_nodes();
      next_nodes_ = std::min(nodes, other.frontier_nodes());
      if (both_ends_nodes_ + next_nodes_ > most_nodes) return false;
      both_ends_nodes_ += next_nodes_;
      solver_.nodes_since_goal_layer_ += nodes;
      own_nodes_since_goal_layer_ += nodes;
      if (!to_meet) {
        if (from_goals) solver_.nodes_since_goal_layer_ = own_nodes_since_goal_layer_ = 0;
        sets_full_ = !grow(side, other) && !grow(from_goals ? near_position : near_goals, side);
      } else if (const std::optional<State> met = side.meet(other, workers_)) {
        const std::size_t to_goal = near_goals.radius() + (from_goals ? 1 : 0);
        Word word = word_down(solver_.backward_, *met, length - to_goal,
                              [&](const State& state) { return near_position.depth(state); });
        std::ranges::reverse(word);
        for (const std::uint32_t name : toward_goal(*met, to_goal)) word.push_back(name);
        solved(std::move(word));
        return true;
      } else {
        result_.lower_bound = length + 1;
        if (past_length()) return true;
      }
    }
    return false;
  }

  bool grow(VisitedStates& side, const VisitedStates& other) const {
    const double bytes = memory_share() - other.bytes();
    return side.bytes_after_layer() <= bytes && side.add_layer(workers_, bytes);
  }

  Word toward_goal(const State& from, std::size_t distance) const {
    return word_down(solver_.model_, from, distance,
                     [&](const State& state) { return solver_.near_goals_.depth(state); });
  }

  bool distances_pay() {
    const double nodes =
        solver_.nodes_expected_ + solver_.nodes_spent_ + static_cast<double>(nodes_) + next_nodes_;
    if (nodes < kNodesBeforeTables && !sets_full_) return false;
    if (!solver_.distance_nodes_) solver_.distance_nodes_ = cost_of_distances();
    return *solver_.distance_nodes_ <= nodes && *solver_.distance_nodes_ < nodes_in_time();
  }

  double cost_of_distances() const {
    const Model& model = solver_.backward_;
    if (model.permuting() == nullptr ||
        DistanceTable::bytes_to_search(model).value_or(kNever) > memory_share())
      return kNever;
    const Footprint needs = dense::footprint(model, 1, {.threads = options_.threads});
    return (needs.set_up_seconds + kTableOverSearch * needs.search_seconds) * kWordNodesPerSecond;
  }

  void look_up_distances() {
    if (!solver_.distances_) {
      solver_.patterns_.reset();
      solver_.pattern_entries_ = 0;
      options_.progress({"finding every distance", "tables"});
      solver_.distances_ =
          DistanceTable::search(solver_.backward_, options_.threads, [&] { count(0); });
    }
    const auto distance_of = [&](const State& state) -> std::optional<std::size_t> {
      ++nodes_;
      const std::optional<Depth> depth = solver_.distances_->distance(state);
      return depth ? std::optional(raw(*depth)) : std::nullopt;
    };
    result_.tables = "distances";
    const std::optional<std::size_t> distance = distance_of(position_);
    if (distance) return solved(word_down(solver_.model_, position_, *distance, distance_of));
    result_.end = End::kUnsolvable;
  }

  // Spends up to `nodes` on the search, and first about as many on tables, if that gives larger
  // ones.
  bool search_patterns(double nodes) {
    const Model& model = solver_.model_;
    const double affordable = std::min(nodes + solver_.nodes_spent_, nodes_in_time());
    const double entries = std::min(affordable / (PatternSearch::kTables * (1 + mean_moves(model))),
                                    memory_share() / PatternSearch::bytes_per_entry(model));
    if (entries > std::max(kFewestEntries, 3 * solver_.pattern_entries_) &&
        model.action() == nullptr && solver_.reachability_->group()) {
      building_ = true;
      solver_.pattern_entries_ = 0;
      solver_.patterns_.emplace(model, solver_.backward_, *solver_.reachability_, entries,
                                workers_);
      solver_.pattern_entries_ = entries;
      building_ = false;
    }
    const double last_node = static_cast<double>(nodes_) + nodes;
    for (; solver_.patterns_ && result_.lower_bound <= PatternSearch::kMaxLength;
         ++result_.lower_bound) {
      PatternSearch::Outcome outcome = solver_.patterns_->search(
          position_, result_.lower_bound, last_node - static_cast<double>(nodes_), workers_);
      if (outcome.word) {
        result_.tables = "patterns";
        solved(std::move(*outcome.word));
        return true;
      }
      if (!outcome.exhausted) break;
      if (result_.lower_bound == length_) return true;
    }
    return false;
  }

  void solved(Word word) {
    result_.solvable = true;
    result_.lower_bound = word.size();
    result_.word = std::move(word);
  }

  // The stored states may take this much, and so may the tables.
  double memory_share() const { return kMemoryShare * static_cast<double>(options_.memory_bytes); }

  // What a table may cost, so as to leave half of the time.
  double nodes_in_time() const {
    return (seconds_ - watch_.seconds()) / 2 * kWordNodesPerSecond * options_.threads;
  }

  void count(std::uint64_t nodes) {
    options_.poll();
    if (watch_.seconds() > seconds_) throw OutOfTime{};
    const std::uint64_t before = nodes_.fetch_add(nodes);
    if (before >> kNodeBitsPerProgress == (before + nodes) >> kNodeBitsPerProgress) return;
    options_.progress({fmt::format("{} {} moves", building_ ? "building tables for" : "looking for",
                                   result_.lower_bound),
                       "nodes", static_cast<double>(before + nodes)});
  }

  WordSolver& solver_;
  const SolverOptions& options_;
  const State& position_;
  double seconds_;
  std::optional<std::size_t> length_;
  Workers workers_;
  Stopwatch watch_;
  std::atomic<std::uint64_t> nodes_ = 0;
  WordResult result_;
  std::optional<VisitedStates> near_position_;
  double both_ends_nodes_ = 0;
  double next_nodes_ = 0;  // of the step that the search from both ends would take next
  double own_nodes_since_goal_layer_ = 0;
  bool sets_full_ = false;  // neither end can store another layer
  bool building_ = false;
};

std::vector<State> replay(const Model& model, const State& state, const Word& word) {
  std::vector<State> path{state};
  for (const std::uint32_t name : word) {
    std::optional<State> reached;
    model.for_each_successor(path.back(), [&](std::uint32_t made, const State& next) {
      if (made == name) reached = next;
    });
    if (!reached) return {state};
    path.push_back(std::move(*reached));
  }
  return path;
}

NearestGoals nearest_goals(const Model& model, const State& position,
                           const SolverOptions& options) {
  const Stopwatch watch;
  std::atomic<std::uint64_t> nodes = 0;
  const Workers workers{options.threads, [&](std::uint64_t more) {
                          nodes += more;
                          options.poll();
                          if (watch.seconds() > options.seconds_each) throw OutOfTime{};
                        }};
  const double bytes = 2 * kMemoryShare * static_cast<double>(options.memory_bytes);
  VisitedStates visited(model, {&position, 1});
  NearestGoals found;
  try {
    while (visited.frontier() > 0) {
      visited.for_each_in_frontier([&](const State& state) {
        if (model.action()->is_goal(state.tokens)) found.goals.push_back(state);
      });
      if (!found.goals.empty()) break;
      ++found.search.lower_bound;
      options.progress({fmt::format("looking for {} moves", found.search.lower_bound), "nodes",
                        static_cast<double>(nodes)});
      if (!visited.add_layer(workers, bytes)) break;
    }
    if (found.goals.empty())
      found.search.end =
          visited.frontier() == 0 ? WordResult::End::kUnsolvable : WordResult::End::kOutOfMemory;
  } catch (const OutOfTime&) {
    found.search.end = WordResult::End::kOutOfTime;
  }
  found.search.nodes = nodes;
  found.search.seconds = watch.seconds();
  return found;
}

WordSolver::WordSolver(const Model& model, std::vector<State> goals, const SolverOptions& options)
    : model_(model),
      options_(options),
      goals_(std::move(goals)),
      backward_(model.reversed(goals_)),
      near_goals_(backward_, backward_.starts()) {}

WordResult WordSolver::solve(const State& position) {
  return Attempt(*this, position, options_.seconds_each).run();
}

WordList WordSolver::list_words(const State& position, std::size_t limit, WordResult& found) {
  const Stopwatch watch;
  const auto has_word = [&](const State& state, std::size_t length) {
    options_.poll();
    const double seconds = options_.seconds_each - found.seconds - watch.seconds();
    if (seconds <= 0) throw Cut{Cut::kTime};
    const WordResult result = Attempt(*this, state, seconds, length).run();
    found.nodes += result.nodes;
    if (const std::optional<Cut> cut = result.out_of()) throw Cut{*cut};
    return result.solvable && result.word.size() == length;
  };
  WordList list = every_model_word(model_, position, found.word.size(), goals_, limit, has_word);
  found.seconds += watch.seconds();
  return list;
}

}  // namespace antipode::solve
