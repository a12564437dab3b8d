// A state is a matrix, and a move multiplies it by a generator from the right.
//
// Encoding: the tokens are the entries, row by row. Over the integers, or with a modulus above
// 65,536, an entry takes two tokens, the low one first. The integers 0, -1, 1, -2, ... are coded as
// 0, 1, 2, 3, ..., so that small ones have high bits of 0. In a Position they are in two's
// complement.
#pragma once

#include "puzzle/action.hpp"
#include "puzzle/matrices/matrix.hpp"

namespace antipode {

constexpr std::uint32_t code_of_integer(std::int64_t entry) {
  return static_cast<std::uint32_t>(entry < 0 ? -2 * entry - 1 : 2 * entry);
}
constexpr std::int64_t integer_of_code(std::uint32_t code) {
  return code % 2 == 0 ? std::int64_t{code / 2} : -std::int64_t{code / 2} - 1;
}

class MatrixAction final : public Action {
 public:
  // The generators are normalised, and have inverses.
  MatrixAction(MatrixRing ring, std::vector<Matrix> generators);

  const MatrixRing& ring() const { return ring_; }
  const std::vector<Matrix>& generators() const { return generators_; }
  Matrix matrix_of(std::span<const Token> tokens) const;
  void write_tokens(const Matrix& matrix, Sequence& tokens) const;
  // Whether their determinants show that no moves lead from one to the other.
  bool keeps_apart(const Sequence& one, const Sequence& other) const;

  Outcome make(std::size_t move, const Sequence& from, Sequence& to) const override;
  bool encode(std::span<const std::uint32_t> position, Sequence& tokens) const override;
  void decode(std::span<const Token> tokens, std::span<std::uint32_t> position) const override;
  // In matrix_points.cpp. The result must not outlive this.
  std::unique_ptr<Representation> represent(const std::vector<Sequence>& starts) const override;

 private:
  std::shared_ptr<const Action> make_reversed() const override;

  MatrixRing ring_;
  std::vector<Matrix> generators_;
  std::size_t tokens_per_entry_;
};

}  // namespace antipode
