// A breadth-first search of any Model that keeps every state with its depth, one layer at a time.
//
// Encoding: a state is a record of bytes: its tokens' low bytes, their high bytes if any token has
// one, and its control value if there are several. Records lie in the order in which they were
// found, so a record's number tells its depth. A hash table with linear probing finds them; a slot
// holds the upper half of the record's hash, and its number plus one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/pages.hpp"
#include "puzzle/model.hpp"

namespace antipode::solve {

struct Workers {
  int threads = 1;
  // Called often, on any thread, with the nodes generated since. It throws to end the work.
  std::function<void(std::uint64_t nodes)> count = [](std::uint64_t) {};
};

class VisitedStates {
 public:
  // The model must outlive this. The roots may have other tokens than its starts.
  VisitedStates(const Model& model, std::span<const State> roots);

  // These five, and the search for a state, know only of finished layers.
  std::size_t radius() const { return layer_ends_.size() - 1; }
  std::size_t size() const { return layer_ends_.back(); }
  std::size_t frontier() const { return layer_size(radius()); }  // 0 if there are no more states
  void for_each(const std::function<void(const State&, std::size_t depth)>& visit) const;
  void for_each_in_frontier(const std::function<void(const State&)>& visit) const;
  std::optional<std::size_t> depth(const State& state) const;

  double frontier_nodes() const;  // about how many states the frontier's moves lead to
  double bytes() const { return bytes_for(static_cast<double>(stored_)); }
  double bytes_after_layer() const;  // about the most that add_layer will need
  static double bytes_each(const Model& model);

  // Returns false if the layer does not fit in `most_bytes`. After that, or after an exception, the
  // next call takes up the same layer.
  bool add_layer(const Workers& workers, double most_bytes);

  // The first state one move past the frontier that `other` has. Its roots have the same tokens.
  std::optional<State> meet(const VisitedStates& other, const Workers& workers) const;

 private:
  // Records side by side, and their hashes.
  struct Records {
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint64_t> hashes;
  };

  std::size_t layer_size(std::size_t depth) const;
  const std::uint8_t* record(std::size_t number) const;
  Control control_of(const std::uint8_t* record) const;
  Records encode(std::span<const State> states) const;
  void decode(const std::uint8_t* record, State& state) const;
  void hash(Records& records) const;
  void make_children(std::size_t first, std::size_t end, Records& children) const;
  std::size_t parents_per_task() const;

  std::uint64_t* find_slot(const std::uint8_t* record, std::uint64_t hash) const;
  template <class Visit>
  void find_each(const Records& records, const Visit& visit) const;
  void insert(const Records& records);
  double bytes_for(double states) const;
  void reserve(std::size_t states, const Workers& workers);

  const Model* model_;
  double moves_;  // from a state, on average
  std::size_t token_bytes_;
  std::size_t record_bytes_;
  std::vector<std::vector<std::uint8_t>> chunks_;  // of records
  std::size_t stored_ = 0;
  std::size_t expanded_ = 0;  // the records whose children are all stored
  std::vector<std::size_t> layer_ends_;
  Pages slots_;
  int slot_bits_ = 0;
};

}  // namespace antipode::solve
