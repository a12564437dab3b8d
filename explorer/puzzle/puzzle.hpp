// A puzzle as its user defines it, and its translation to and from the Model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/types.hpp"
#include "puzzle/model.hpp"

namespace antipode {

enum class Metric : std::uint8_t { kSingleTile, kMultiTile };

struct Board {
  std::size_t columns = 0;
  std::size_t rows = 0;
  bool wrap = false;
  std::vector<std::size_t> holes;  // cells that are not there; a Position has no entry for them
  Metric metric = Metric::kSingleTile;
};

// Tiles slide along the edges.
struct Graph {
  std::size_t vertices = 0;
  std::vector<std::pair<std::size_t, std::size_t>> edges;
};

// A permutation puzzle. No inverses are added.
struct Generators {
  std::vector<std::pair<std::string, Permutation>> named;
};

struct Definition {
  std::string name;
  std::variant<Board, Graph, Generators> rules;
  std::vector<Position> starts;  // none: tiles in order with the blank last, or the identity
};

class Puzzle {
 public:
  // Throws an Error (kBadInput) if the definition is not valid or is past a limit.
  explicit Puzzle(Definition definition);

  const Definition& definition() const { return definition_; }  // with its starts filled in
  const Model& model() const { return model_; }

  Position position(const State& state) const;
  State state(const Position& position) const;  // throws unless it has the starts' tiles
  // The places in a Position that are blank; none for a permutation puzzle.
  std::vector<std::size_t> blanks(Control control) const;

 private:
  Definition definition_;
  Model model_;
};

}  // namespace antipode
