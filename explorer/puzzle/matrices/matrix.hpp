// Square matrices over the integers, or over the integers modulo m.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace antipode {

constexpr std::int64_t kMaxEntry = INT32_MAX;  // in absolute value, and the greatest modulus
constexpr std::size_t kMaxMatrixRows = 32;

struct Matrix {
  static Matrix identity(std::size_t rows);

  std::int64_t& at(std::size_t row, std::size_t column) { return entries[row * rows + column]; }
  std::int64_t at(std::size_t row, std::size_t column) const {
    return entries[row * rows + column];
  }
  Matrix transposed() const;
  auto operator<=>(const Matrix&) const = default;

  std::size_t rows = 0;
  std::vector<std::int64_t> entries;  // row by row
};

// The arithmetic of one puzzle's matrices.
class MatrixRing {
 public:
  // The modulus 0 stands for the integers. `projective` matrices are taken up to a unit.
  explicit MatrixRing(std::int64_t modulus = 0, bool projective = false);

  std::int64_t modulus() const { return modulus_; }
  bool projective() const { return projective_; }
  // The powers of different primes whose product is the modulus. For the integers, 0.
  const std::vector<std::int64_t>& prime_powers() const { return prime_powers_; }
  // The number that is 1 modulo one of those, and 0 modulo the others.
  std::int64_t idempotent(std::int64_t prime_power) const;

  std::int64_t reduced(std::int64_t number) const;  // from 0 to below the modulus
  // The unit that turns an invertible matrix, of which this is the first row, into the one that
  // stands for all its multiples: modulo each prime power, the row's first unit becomes 1.
  std::int64_t normalising_unit(const std::int64_t* row, std::size_t length) const;
  Matrix normalised(Matrix matrix) const;  // reduced, and scaled in that way if it is projective

  // These two normalise their result. Over the integers they give nothing for an entry past
  // kMaxEntry, and the second also for a matrix that has no inverse.
  std::optional<Matrix> product(const Matrix& first, const Matrix& second) const;
  std::optional<Matrix> inverse(const Matrix& matrix) const;
  std::int64_t determinant(const Matrix& matrix) const;  // over the integers, exact up to 2^60

 private:
  std::int64_t modulus_;
  bool projective_;
  std::vector<std::int64_t> prime_powers_;
};

}  // namespace antipode
