// Makes an Action's moves on packed states, before they are scrambled.
#pragma once

#include <memory>

#include "engine/sparse/states/packing.hpp"

namespace antipode::sparse {

// Threads use one at once.
class Stepper {
 public:
  virtual ~Stepper() = default;

  // Appends each state's successors, each once and never the state itself, and for each of them the
  // number of its state. There are at most kLanes states.
  virtual void step(Records states, Buffer<Word64>& successors,
                    Buffer<std::uint8_t>& parents) const = 0;
  virtual bool is_goal(const Word64* /*state*/) const { return false; }
  virtual double table_bytes() const { return 0; }
};

// For each place, where its token lies in a record: the low byte, and then any high one.
using PlaceDigits = std::vector<std::vector<Packing::Digit>>;

std::unique_ptr<Stepper> make_guarded_stepper(const Model& model, const PlaceDigits& digits,
                                              std::size_t width);
// Its step() throws an Error if an integer would overflow.
std::unique_ptr<Stepper> make_matrix_stepper(const Model& model, const PlaceDigits& digits,
                                             std::size_t width);

}  // namespace antipode::sparse
