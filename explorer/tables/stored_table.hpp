// The table in a result file, with its puzzle. antipode/table.hpp puts the questions to it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "puzzle/puzzle.hpp"
#include "store/hdf5/hdf5.hpp"
#include "tables/distance_table.hpp"

namespace antipode {

// Opening one uses HDF5. After that any thread may use it.
class StoredTable {
 public:
  explicit StoredTable(const h5::Location& location);
  StoredTable(const StoredTable&) = delete;
  StoredTable& operator=(const StoredTable&) = delete;

  const Puzzle& puzzle() const { return *puzzle_; }
  // The puzzle before --keep made some of its tokens alike. Without that, the same one.
  const Puzzle& whole_puzzle() const { return whole_ ? *whole_ : *puzzle_; }
  const DistanceTable& distances() const { return *distances_; }
  const std::vector<std::uint64_t>& layer_sizes() const { return layer_sizes_; }
  bool complete() const { return complete_; }  // whether every state that can be reached is there

  // From a position of either puzzle. Throws an Error (kBadInput) that says what is wrong with it.
  void read_state(std::span<const std::uint32_t> position, State& state) const;

  // Calls visit(name, neighbour) for the moves that may lead one nearer a start. In a directed
  // puzzle they are made backwards.
  void for_each_move_back(const State& state, const auto& visit) const {
    if (puzzle_->model().undirected()) {
      every_move_->for_each_successor(state, visit);
    } else {
      every_move_->for_each_predecessor(state, visit);
    }
  }

 private:
  std::optional<Puzzle> puzzle_;
  std::optional<Puzzle> whole_;
  Sequence merged_;  // by token of the whole puzzle
  std::vector<std::uint64_t> layer_sizes_;
  bool complete_ = false;
  std::optional<DistanceTable> distances_;
  std::optional<Moves> every_move_;
};

}  // namespace antipode
