// Method: rows are reduced by Euclid's algorithm, which needs no division and so works for any
// modulus. An inverse over the integers is found modulo a large prime, and then checked.

#include "puzzle/matrices/matrix.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace antipode {
namespace {

__extension__ using Int128 = __int128;

constexpr std::int64_t kLargePrime = (std::int64_t{1} << 61) - 1;

std::int64_t residue(Int128 number, std::int64_t modulus) {
  const auto rest = static_cast<std::int64_t>(number % modulus);
  return rest < 0 ? rest + modulus : rest;
}

std::int64_t nearest_to_zero(std::int64_t number) {
  return number > kLargePrime / 2 ? number - kLargePrime : number;
}

// Of a unit.
std::int64_t reciprocal(std::int64_t unit, std::int64_t modulus) {
  std::int64_t factor = 1;
  std::int64_t other_factor = 0;
  for (std::int64_t other = modulus; other != 0;) {
    const std::int64_t quotient = unit / other;
    unit = std::exchange(other, unit - quotient * other);
    factor = std::exchange(other_factor, factor - quotient * other_factor);
  }
  return residue(factor, modulus);
}

// Makes the same steps on a matrix and on the identity.
class Elimination {
 public:
  Elimination(Matrix matrix, std::int64_t modulus)
      : modulus_(modulus), left_(std::move(matrix)), right_(Matrix::identity(left_.rows)) {
    for (std::int64_t& entry : left_.entries) entry = residue(entry, modulus_);
    for (std::size_t pivot = 0; pivot < left_.rows; ++pivot) {
      for (std::size_t row = pivot + 1; row < left_.rows; ++row) {
        while (left_.at(row, pivot) != 0) {
          subtract(pivot, row, left_.at(pivot, pivot) / left_.at(row, pivot));
          exchange(pivot, row);
        }
      }
      determinant = residue(Int128{determinant} * left_.at(pivot, pivot), modulus_);
    }
  }

  std::optional<Matrix> inverse() {
    if (std::gcd(determinant, modulus_) != 1) return std::nullopt;
    for (std::size_t pivot = left_.rows; pivot-- > 0;) {
      subtract(pivot, pivot, 1 - reciprocal(left_.at(pivot, pivot), modulus_));
      for (std::size_t row = 0; row < pivot; ++row) subtract(row, pivot, left_.at(row, pivot));
    }
    return right_;
  }

  std::int64_t determinant = 1;

 private:
  void subtract(std::size_t from, std::size_t row, std::int64_t times) {
    for (Matrix* side : {&left_, &right_}) {
      for (std::size_t column = 0; column < left_.rows; ++column) {
        side->at(from, column) =
            residue(side->at(from, column) - Int128{times} * side->at(row, column), modulus_);
      }
    }
  }

  void exchange(std::size_t one, std::size_t other) {
    for (Matrix* side : {&left_, &right_})
      std::swap_ranges(&side->at(one, 0), &side->at(one, 0) + left_.rows, &side->at(other, 0));
    determinant = residue(-determinant, modulus_);
  }

  std::int64_t modulus_;
  Matrix left_;
  Matrix right_;
};

}  // namespace

Matrix Matrix::identity(std::size_t rows) {
  Matrix matrix{rows, std::vector<std::int64_t>(rows * rows)};
  for (std::size_t i = 0; i < rows; ++i) matrix.at(i, i) = 1;
  return matrix;
}

Matrix Matrix::transposed() const {
  Matrix result = *this;
  for (std::size_t i = 0; i < entries.size(); ++i) result.entries[i] = at(i % rows, i / rows);
  return result;
}

MatrixRing::MatrixRing(std::int64_t modulus, bool projective)
    : modulus_(modulus), projective_(projective) {
  for (std::int64_t prime = 2; prime * prime <= modulus; ++prime) {
    if (modulus % prime == 0) prime_powers_.push_back(1);
    for (; modulus % prime == 0; modulus /= prime) prime_powers_.back() *= prime;
  }
  if (modulus != 1) prime_powers_.push_back(modulus);
}

std::int64_t MatrixRing::idempotent(std::int64_t prime_power) const {
  if (prime_power == modulus_) return 1;
  const std::int64_t rest = modulus_ / prime_power;
  return rest * reciprocal(rest % prime_power, prime_power);
}

std::int64_t MatrixRing::reduced(std::int64_t number) const {
  if (modulus_ == 0) return number;
  const std::int64_t rest = number % modulus_;
  return rest < 0 ? rest + modulus_ : rest;
}

std::int64_t MatrixRing::normalising_unit(const std::int64_t* row, std::size_t length) const {
  const std::int64_t* const end = row + length;
  if (modulus_ == 0) {
    const std::int64_t* first = std::find_if(row, end, [](std::int64_t x) { return x != 0; });
    return first != end && *first < 0 ? -1 : 1;
  }
  std::int64_t unit = 0;
  for (const std::int64_t power : prime_powers_) {
    const auto is_unit = [&](std::int64_t entry) { return std::gcd(entry, power) == 1; };
    const std::int64_t* first = std::find_if(row, end, is_unit);
    unit = (unit + idempotent(power) * (first == end ? 1 : reciprocal(*first, power))) % modulus_;
  }
  return unit;
}

Matrix MatrixRing::normalised(Matrix matrix) const {
  for (std::int64_t& entry : matrix.entries) entry = reduced(entry);
  if (!projective_) return matrix;
  const std::int64_t unit = normalising_unit(matrix.entries.data(), matrix.rows);
  for (std::int64_t& entry : matrix.entries) entry = reduced(entry * unit);
  return matrix;
}

std::optional<Matrix> MatrixRing::product(const Matrix& first, const Matrix& second) const {
  Matrix result = first;
  for (std::size_t row = 0; row < first.rows; ++row) {
    for (std::size_t column = 0; column < first.rows; ++column) {
      Int128 sum = 0;
      for (std::size_t k = 0; k < first.rows; ++k)
        sum += Int128{first.at(row, k)} * second.at(k, column);
      if (modulus_ != 0) sum = residue(sum, modulus_);
      if (sum > kMaxEntry || sum < -kMaxEntry) return std::nullopt;
      result.at(row, column) = static_cast<std::int64_t>(sum);
    }
  }
  return projective_ ? normalised(std::move(result)) : result;
}

std::optional<Matrix> MatrixRing::inverse(const Matrix& matrix) const {
  std::optional<Matrix> found =
      Elimination(matrix, modulus_ == 0 ? kLargePrime : modulus_).inverse();
  if (!found) return std::nullopt;
  for (std::int64_t& entry : found->entries) {
    entry = nearest_to_zero(entry);
    if (std::abs(entry) > kMaxEntry) return std::nullopt;
  }
  if (modulus_ == 0 && MatrixRing().product(matrix, *found) != Matrix::identity(matrix.rows))
    return std::nullopt;
  return normalised(*found);
}

std::int64_t MatrixRing::determinant(const Matrix& matrix) const {
  return nearest_to_zero(Elimination(matrix, modulus_ == 0 ? kLargePrime : modulus_).determinant);
}

}  // namespace antipode
