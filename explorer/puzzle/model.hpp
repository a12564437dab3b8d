// What the engines search.
//
// A state is a control value and a sequence of tokens. A move takes one control value to another
// and permutes the sequence's places: new[i] = old[p[i]]. Or else there is one control value, and
// an Action makes the moves.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "puzzle/action.hpp"

namespace antipode {

struct State {
  Control control{};
  Sequence tokens;
  auto operator<=>(const State&) const = default;
};

struct Move {
  Control to{};
  std::uint32_t permutation = 0;  // index into Model::permutations(), or the Action's number
  std::uint32_t name = 0;         // index into Model::move_names()
};

// A move seen from its end: it is moves(from)[move].
struct Arrival {
  Control from{};
  std::uint32_t move = 0;
};

// A puzzle's moves, as they were given.
class Moves {
 public:
  struct Parts {
    std::vector<Permutation> permutations;
    std::vector<std::vector<Move>> moves;  // by control value
    std::vector<std::string> move_names;
    // At least one, all with the same tokens. Tokens are numbered from 0 without gaps.
    std::vector<State> starts;
    // By control value, the site of each place. If there are none, each place is its own site.
    std::vector<std::vector<Place>> sites;
    // If there is one, there are no permutations, and it says what tokens there may be.
    std::shared_ptr<const Action> action;
  };
  static Parts parts_of(std::shared_ptr<const Action> action, std::vector<std::string> move_names);

  explicit Moves(Parts parts);

  std::size_t controls() const { return parts_.moves.size(); }
  const Action* action() const { return parts_.action.get(); }
  const std::vector<Permutation>& permutations() const { return parts_.permutations; }
  const std::vector<std::string>& move_names() const { return parts_.move_names; }
  // With guarded moves, these are all that there are, whether or not a state can make them.
  std::span<const Move> moves(Control from) const { return parts_.moves[raw(from)]; }
  std::span<const Arrival> arrivals(Control to) const { return arrivals_[raw(to)]; }

  // These two are not for guarded moves.
  State apply(const State& state, const Move& move) const;
  State undo(const State& state, const Arrival& arrival) const;  // the predecessor

  // Calls visit(name, neighbour) for each move that can be made. A neighbour whose integers would
  // overflow is left out, and the result is then false.
  template <class Visit>
  bool for_each_successor(const State& state, Visit visit) const {
    State next = state;
    bool all = true;
    for (const Move& move : moves(state.control)) {
      const Action::Outcome outcome = make(state, move, next);
      if (outcome == Action::Outcome::kMade) visit(move.name, next);
      all = all && outcome != Action::Outcome::kOverflow;
    }
    return all;
  }
  // The same for the moves into the state. Their order is that of Sample::arrivals.
  template <class Visit>
  bool for_each_predecessor(const State& state, Visit visit) const {
    bool all = true;
    if (!parts_.action) {
      for (const Arrival& arrival : arrivals(state.control))
        visit(moves(arrival.from)[arrival.move].name, undo(state, arrival));
      return all;
    }
    const Action& back = *parts_.action->reversed();
    State before = state;
    for (std::size_t move = 0; move < back.facts().names.size(); ++move) {
      if (drops_needless_ && back.facts().needless[move]) continue;
      const Action::Outcome outcome = back.make(move, state.tokens, before.tokens);
      if (outcome == Action::Outcome::kMade) visit(back.facts().names[move], before);
      all = all && outcome != Action::Outcome::kOverflow;
    }
    return all;
  }

 protected:
  Parts parts_;
  bool drops_needless_ = false;

 private:
  Action::Outcome make(const State& state, const Move& move, State& next) const;

  std::vector<std::vector<Arrival>> arrivals_;
};

// The moves that matter, the starts, and what follows from them.
class Model : public Moves {
 public:
  // Drops repeated starts, moves that repeat another from the same control value, and moves that
  // change nothing. With distinct tokens the state graph then has no loops or parallel arcs.
  explicit Model(Parts parts);

  // With every move turned round, under its own name, and with other starts.
  Model reversed(std::vector<State> starts) const;

  std::size_t length() const { return parts_.starts.front().tokens.size(); }
  std::size_t token_kinds() const { return token_kinds_; }
  // That a stored key has for each. Files depend on it.
  std::size_t token_bytes() const {
    return (parts_.action ? token_kinds_ : length()) > 256 ? 2 : 1;
  }
  bool distinct_tokens() const { return !parts_.action && token_kinds_ == length(); }
  const std::vector<State>& starts() const { return parts_.starts; }

  // A site is where a token really lies, such as a cell of a board. A slide shifts several tokens
  // to other places of the sequence, but only one to another site.
  std::size_t sites() const { return sites_; }
  Place site(Control control, std::size_t place) const {
    return parts_.sites.empty() ? place : parts_.sites[raw(control)][place];
  }

  // Whether it has one of the control values and the starts' tokens. It need not be reachable.
  bool admits(const State& state) const;
  bool is_guarded() const { return parts_.action && !parts_.action->facts().is_group; }
  bool has_goal() const { return parts_.action && parts_.action->facts().has_goal; }

  // Every move has an inverse.
  bool undirected() const { return undirected_; }
  // Reachable states have two colours, every move changes the colour, and all starts have one. The
  // colour is a function of the control value and, with distinct tokens, the sequence's parity.
  bool alternating() const { return alternating_; }

  // A Model with the same graph and the same order of moves, whose moves are permutations: this
  // one, that of an Action's Representation, or null.
  const Model* permuting() const { return parts_.action ? permuting_.get() : this; }
  // Between a state and that of permuting(). The first gives nothing if no start can reach it.
  std::optional<State> to_permuting(const State& state) const;
  State from_permuting(State state) const;

  friend double mean_moves(const Model& model) { return model.mean_moves_; }  // from a state

 private:
  void represent();

  std::shared_ptr<const Representation> representation_;
  std::shared_ptr<const Model> permuting_;
  std::size_t token_kinds_ = 0;
  std::size_t sites_ = 0;
  double mean_moves_ = 0;
  bool undirected_ = false;
  bool alternating_ = false;
};

// The end of a walk from a start that avoids going straight back. It advances the seed.
State random_walk(const Model& model, std::size_t steps, std::uint64_t& seed);

}  // namespace antipode
