// A puzzle as its user defines it, and its translation to and from the Model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "puzzle/kind.hpp"

namespace antipode {

struct Definition {
  std::string name;
  Rules rules;
  std::vector<Position> starts;  // none: the Kind's usual one
  bool other_start = false;      // the starts have replaced those that go with the name
};

// With the rules in their one form, and with a start.
Definition completed(Definition definition);

// The definition's first start, or the default one.
Position first_start(const Definition& definition);

// Tokens are the different tiles, numbered in rising order. Control values are the sets of blank
// places in lexicographic order, so that with one blank the control value is the blank's place.
class Puzzle {
 public:
  // Throws an Error (kBadInput) if the definition is not valid or is past a limit.
  explicit Puzzle(Definition definition);

  const Definition& definition() const { return definition_; }  // with every start and move
  const Model& model() const { return model_; }
  Moves every_move() const;  // with those that the Model drops as needless

  Position position(const State& state) const;  // throws unless the Model admits it
  State state(const Position& position) const;  // throws unless it has the starts' tiles
  // The same without allocating. The first returns whether the position has the starts' tiles, and
  // the second needs a state that the Model admits.
  bool read_state(std::span<const std::uint32_t> position, State& state) const;
  void write_position(Control control, std::span<const Token> tokens,
                      std::span<std::uint32_t> position) const;
  const Places& blanks(Control control) const { return blanks_[raw(control)]; }

 private:
  Model::Parts make_parts();

  Definition definition_;
  Position sorted_start_;              // what every position is an arrangement of
  std::vector<std::uint32_t> tiles_;   // by token
  std::vector<Places> blanks_;         // by control value
  Places order_;                       // the places, as the sequence runs through them
  std::vector<std::uint32_t> copies_;  // by token
  const Action* action_ = nullptr;     // the Model's, which numbers the tokens if there is one
  Model model_;
};

}  // namespace antipode
