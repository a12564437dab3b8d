// A matrix group: each move multiplies the state by a generator, from the right.
#pragma once

#include "puzzle/kinds/generators.hpp"
#include "puzzle/matrices/matrix.hpp"

namespace antipode {

using NamedMatrices = std::vector<std::pair<std::string, Matrix>>;

struct Matrices final : Kind {
  explicit Matrices(MatrixRing of = MatrixRing(), Closure added = Closure::kNone)
      : ring(std::move(of)), closure(added) {}

  // Throws an Error (kBadInput) unless it is square, of the others' size, and has an inverse.
  void add(std::string key, const std::vector<std::vector<std::int64_t>>& lists);

  const char* name() const override { return "matrices"; }
  std::size_t places() const override { return rows() * rows(); }
  void check() const override;
  void check_start(const Position& start) const override;
  std::string config(const std::vector<Position>& starts) const override;
  Model::Parts moves(const std::vector<Places>& blank_sets) const override;
  void complete() override;
  Position usual_start() const override;
  bool arranges_tokens() const override { return false; }
  Position read(const std::vector<std::string>& words, bool plain_numbers) const override;
  bool has_signed_entries() const override { return true; }
  std::optional<Rectangle> rectangle() const override { return Rectangle{rows(), rows()}; }
  std::string show(const Position& position) const override;
  std::string graph_key(const Position& start) const override;

  std::size_t rows() const { return named.empty() ? 0 : named.front().second.rows; }

  MatrixRing ring;
  NamedMatrices named;  // normalised
  Closure closure;      // still to be applied; a Puzzle's definition has none
};

// Throws an Error (kBadInput) for a modulus that is neither 0 nor from 2 to kMaxEntry.
MatrixRing checked_ring(std::int64_t modulus, bool projective = false);

}  // namespace antipode
