// What the sparse engine needs to know of a state space: a Model, or one defined in C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/sparse/states/records.hpp"
#include "group/symmetry.hpp"

namespace antipode::sparse {

// Receives the successors that Space::expand makes.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual bool wants(Control control) const = 0;  // if not, add() drops them
  virtual void add(Control control, Records records) = 0;
};

// The moves into one control value from another.
struct Inflow {
  Control from{};
  std::uint32_t moves = 0;  // those that expand() makes
  // Whether there is also a move that leaves the record as it is, such as a sideways slide. Its
  // successors are sorted and on the right rank already, so the engine reads them in place.
  bool carries = false;
};

// How states are stored. A checkpoint keeps this, and a search that resumes follows it.
struct Format {
  std::string packing;               // names the way from states to records
  bool last_moves = false;           // whether a state's tag is the move that led to it
  std::vector<Symmetry> symmetries;  // generators; one state of each orbit is stored
  bool operator==(const Format&) const = default;
};

// Which successors may be left out.
enum class Pruning : std::uint8_t {
  kNone,
  kUndoing,  // with Format::last_moves, each state's way back: exactly one arc to the layer before
  kAll,      // any that are old or made elsewhere too, and some may be repeated: arcs go uncounted
};

// An undirected search checks itself by its arcs, and gives that up only for a last layer that is
// counted and not stored.
constexpr Pruning allowed_pruning(bool undirected, bool statistics, bool only_counted) {
  if (undirected && !only_counted) return Pruning::kUndoing;
  return statistics ? Pruning::kNone : Pruning::kAll;
}

using Visitor = std::function<void(Control, Records)>;

class Space {
 public:
  struct Traits {
    std::vector<std::size_t> widths;  // of a record, by control value
    bool undirected = false;
    bool alternating = false;
    // Whether Inflow::moves is known. If not, the engine expands a sample to measure it.
    bool moves_known = true;
    bool has_goal = false;
    std::size_t successor_words = 1;  // about the most that expand() makes of one record
    Format format;
    std::size_t symmetries = 1;  // the order of the format's group
    Tags tags;
    double table_bytes = 0;   // that the space holds
    double thread_bytes = 0;  // that a call to it takes
  };

  virtual ~Space() = default;

  const Traits& traits() const { return traits_; }
  std::size_t controls() const { return traits_.widths.size(); }
  std::size_t width(Control control) const { return traits_.widths[raw(control)]; }

  virtual const std::vector<State>& starts() const = 0;
  // Takes states with one control value. Appends the records that stand for them, and returns the
  // control value of those.
  virtual Control pack(std::span<const State> states, Buffer<Word64>& appended) const = 0;
  virtual void unpack(Records records, Sequence& appended) const = 0;

  virtual std::span<const Inflow> inflows(Control to) const = 0;
  // Gives each record's successors, each once and never the state itself. Threads call it at once.
  virtual void expand(Control from, Records records, Pruning pruning, Sink& sink) const = 0;

  // A space without reductions may leave these four as they are.

  // Visits all the states that stored records stand for.
  virtual void unfold(Control control, Records records, const Visitor& visit) const {
    visit(control, records);
  }
  // Estimates: of the states with this control value, and of the successors.
  virtual double share_stored(Control) const { return 1; }
  virtual double share_made(Pruning) const { return 1; }
  // The same space, or null if it has no such format.
  virtual std::unique_ptr<Space> in_format(const Format&) const { return nullptr; }

  // Statistics, samples and goals use the rest, which a space that offers none may leave as it is.

  // Adds to counts[n] the states, of those that the records stand for, that have n successors.
  virtual void count_degrees(Control, Records, std::vector<std::uint64_t>& /*counts*/) const {}
  // The same for all states of one control value, if that needs no look at them.
  virtual std::optional<std::size_t> degree(Control) const { return std::nullopt; }
  virtual std::unique_ptr<Space> reversed() const { return nullptr; }
  // In the order of Sample::arrivals. Nothing if they cannot be listed.
  virtual std::optional<std::vector<State>> predecessors(const State&) const {
    return std::nullopt;
  }
  virtual void select_goals(Control, Records, Buffer<Word64>& /*appended*/) const {}

 protected:
  Traits traits_;
};

// The space must hold the same starts on every rank.
std::unique_ptr<Engine> make_engine(std::unique_ptr<Space> space, const Cluster& cluster,
                                    const EngineSettings& settings);

}  // namespace antipode::sparse
