// Moves that do more than permute places. There are two sorts: guarded moves (guarded.hpp), and
// the multiplication of matrices (matrix_action.hpp).
//
// This is their plain form, which serves all but the sparse engine. That has its own, on packed
// states, so that each checks the other.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "antipode/error.hpp"
#include "puzzle/sequence.hpp"

namespace antipode {

// A group's states as permutations of some points, one for each state. The dense engine and group
// theory work on those.
class Representation {
 public:
  virtual ~Representation() = default;

  virtual const std::vector<Permutation>& moves() const = 0;  // as the Action numbers them
  // Nothing if no start can reach the state.
  virtual std::optional<Sequence> permutation_of(const Sequence& tokens) const = 0;
  virtual Sequence tokens_of(const Sequence& permutation) const = 0;
};

class Action {
 public:
  enum class Outcome : std::uint8_t { kMade, kBlocked, kOverflow };

  struct Facts {
    std::vector<std::uint32_t> token_kinds;  // by place: its tokens are below this number
    std::vector<std::uint32_t> names;        // by move: an index into Model::move_names()
    std::vector<bool> needless;              // by move: it changes nothing, or repeats another
    bool undirected = false;
    bool reversible = true;  // if not, a state has too many predecessors to list
    bool is_group = false;   // every move can always be made, and the graph is a Cayley graph
    bool has_goal = false;
  };

  virtual ~Action() = default;

  const Facts& facts() const { return facts_; }
  virtual Outcome make(std::size_t move, const Sequence& from, Sequence& to) const = 0;
  virtual bool is_goal(const Sequence& /*tokens*/) const { return false; }

  // The moves that lead to a state's predecessors, under the names of those that they undo. A
  // group's keep their numbers. Throws an Error (kBadInput) unless it is reversible.
  const std::shared_ptr<const Action>& reversed() const {
    std::call_once(reversing_, [&] { reversed_ = make_reversed(); });
    return reversed_;
  }

  // Between a Position and its tokens. The first returns whether each entry is in range.
  virtual bool encode(std::span<const std::uint32_t> position, Sequence& tokens) const = 0;
  virtual void decode(std::span<const Token> tokens, std::span<std::uint32_t> position) const = 0;

  // Null unless it is a finite group that permutes few enough points.
  virtual std::unique_ptr<Representation> represent(const std::vector<Sequence>& /*starts*/) const {
    return nullptr;
  }

 protected:
  Facts facts_;

 private:
  virtual std::shared_ptr<const Action> make_reversed() const = 0;

  mutable std::once_flag reversing_;
  mutable std::shared_ptr<const Action> reversed_;
};

Error overflow();  // for Outcome::kOverflow

}  // namespace antipode
