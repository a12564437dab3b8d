// A finite matrix group as a group of permutations.
//
// Method: a matrix is known by what it does to the basis vectors, so the group permutes their
// orbits faithfully. The dense engine's work on a strip grows with the number of points, and three
// things keep that down or make up for it.
//
// - A modulus is split into prime powers, each with its own, far shorter, orbits.
// - Vectors are taken up to those scalars that the group cannot hold: with determinants of 1, the
//   units whose order is prime to the number of rows. The vector of all ones then tells how the
//   basis vectors' images are scaled, and the determinant gives the last factor.
// - The hyperplanes are points too, where they are few. They tell nothing more, but their
//   stabilisers give the coset layout more subgroups to choose from.

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "puzzle/matrices/matrix_action.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

// A stabiliser chain takes memory in the square of this.
constexpr std::size_t kMostPoints = 8192;
constexpr std::size_t kMostWithHyperplanes = 4096;
constexpr std::size_t kMostVectors = 1 << 18;    // with all their multiples
constexpr std::int64_t kLargestEntry = 1 << 20;  // so that no sum of products overflows

using Column = std::u32string;  // a vector, in a form that can be hashed

std::vector<std::int64_t> units_of(std::int64_t prime_power) {
  if (prime_power == 0) return {1, -1};
  std::vector<std::int64_t> units;
  for (std::int64_t number = 1; number < prime_power; ++number) {
    if (std::gcd(number, prime_power) == 1) units.push_back(number);
  }
  return units;
}

// The units whose order is prime to `rows`. They are what is left after taking powers.
std::vector<std::int64_t> units_prime_to(std::size_t rows, const MatrixRing& ring) {
  std::vector<std::int64_t> units = units_of(ring.modulus());
  for (std::size_t before = 0; before != units.size();) {
    before = units.size();
    for (std::int64_t& unit : units) {
      const std::int64_t base = unit;
      for (std::size_t power = 1; power < rows; ++power) unit = ring.reduced(unit * base);
    }
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
  }
  return units;
}

// Vectors modulo one prime power, each up to some scalars.
class PointSet {
 public:
  PointSet(std::int64_t prime_power, std::vector<std::int64_t> scalars, bool hyperplanes)
      : ring_(prime_power), scalars_(std::move(scalars)), hyperplanes_(hyperplanes) {}

  std::size_t size() const { return points_.size(); }
  const MatrixRing& ring() const { return ring_; }
  bool of_hyperplanes() const { return hyperplanes_; }

  // Finds the orbits. Returns false if they have more than `most` points.
  bool fill(std::vector<Matrix> matrices, std::size_t most) {
    rows_ = matrices.front().rows;
    for (Matrix& matrix : matrices) matrix = acting(matrix).value();
    const Matrix identity = Matrix::identity(rows_);
    for (std::size_t row = 0; row < rows_; ++row) {
      const auto first = identity.entries.begin() + static_cast<std::ptrdiff_t>(row * rows_);
      add(Column(first, first + static_cast<std::ptrdiff_t>(rows_)));
    }
    if (needs_ones()) add(Column(rows_, 1));
    Column image;
    for (std::size_t done = 0; done < size(); ++done) {
      for (const Matrix& matrix : matrices) {
        if (!multiply(matrix, points_[done], image)) return false;
        add(image);
      }
      if (size() > most || numbers_.size() > kMostVectors) return false;
    }
    return true;
  }

  // Appends each point's image, counted from the permutation's present length. Returns false if one
  // is not among the points.
  bool append_images(const Matrix& matrix, Permutation& permutation) const {
    const std::optional<Matrix> acts = acting(matrix);
    const std::size_t first = permutation.size();
    Column image;
    for (const Column& point : points_) {
      if (!acts || !multiply(*acts, point, image)) return false;
      const auto found = numbers_.find(image);
      if (found == numbers_.end()) return false;
      permutation.push_back(static_cast<Place>(first + found->second));
    }
    return true;
  }

  // From the images of the points, counted from `first`. If `exact`, its determinant is 1, or it is
  // all 0 if no such matrix has these images. If not, it is right but for one of the scalars.
  Matrix matrix_of(const Token* images, std::size_t first, bool exact) const {
    Matrix matrix = Matrix::identity(rows_);
    for (std::size_t i = 0; i < matrix.entries.size(); ++i)
      matrix.entries[i] = static_cast<std::int32_t>(points_[images[i % rows_] - first][i / rows_]);
    if (!needs_ones()) return matrix;
    Column factors;
    const Column& ones = points_[images[numbers_.at(Column(rows_, 1))] - first];
    multiply(ring_.inverse(matrix).value(), ones, factors);
    for (std::size_t i = 0; i < matrix.entries.size(); ++i)
      matrix.entries[i] =
          ring_.reduced(matrix.entries[i] * static_cast<std::int32_t>(factors[i % rows_]));
    if (!exact) return matrix;
    const std::int64_t determinant = ring_.determinant(matrix);
    const auto found = std::ranges::find_if(scalars_, [&](std::int64_t each) {
      std::int64_t scaled = determinant;
      for (std::size_t row = 0; row < rows_; ++row) scaled = ring_.reduced(scaled * each);
      return scaled == 1;
    });
    const std::int64_t scalar = found == scalars_.end() ? 0 : *found;
    for (std::int64_t& entry : matrix.entries) entry = ring_.reduced(entry * scalar);
    return matrix;
  }

 private:
  bool needs_ones() const { return scalars_.size() > 1 && !hyperplanes_; }

  std::optional<Matrix> acting(const Matrix& matrix) const {
    return hyperplanes_ ? ring_.inverse(matrix.transposed()) : ring_.normalised(matrix);
  }

  bool multiply(const Matrix& matrix, const Column& point, Column& image) const {
    image.clear();
    for (std::size_t row = 0; row < rows_; ++row) {
      std::int64_t sum = 0;
      for (std::size_t k = 0; k < rows_; ++k)
        sum += matrix.at(row, k) * static_cast<std::int32_t>(point[k]);
      sum = ring_.reduced(sum);
      if (std::abs(sum) > kLargestEntry) return false;
      image += static_cast<char32_t>(sum);
    }
    return true;
  }

  void add(const Column& point) {
    if (numbers_.contains(point)) return;
    for (const std::int64_t scalar : scalars_) {
      Column multiple = point;
      for (char32_t& entry : multiple)
        entry = static_cast<char32_t>(ring_.reduced(static_cast<std::int32_t>(entry) * scalar));
      numbers_.emplace(std::move(multiple), points_.size());
    }
    points_.push_back(point);
  }

  MatrixRing ring_;
  std::vector<std::int64_t> scalars_;
  bool hyperplanes_;
  std::size_t rows_ = 0;
  std::vector<Column> points_;                       // the basis vectors are the first
  std::unordered_map<Column, std::size_t> numbers_;  // of every multiple of a point
};

class MatrixPoints final : public Representation {
 public:
  MatrixPoints(const MatrixAction& action, std::vector<PointSet> sets)
      : action_(action), sets_(std::move(sets)) {
    for (const Matrix& generator : action.generators()) moves_.push_back(images(generator).value());
  }

  const std::vector<Permutation>& moves() const override { return moves_; }

  // A matrix outside the group may permute the points as one inside does, or not at all.
  std::optional<Sequence> permutation_of(const Sequence& tokens) const override {
    const Matrix matrix = action_.matrix_of(tokens);
    const MatrixRing& ring = action_.ring();
    if (!ring.inverse(matrix)) return std::nullopt;
    std::optional<Sequence> permutation = images(matrix);
    return permutation && tokens_of(*permutation) == tokens ? permutation : std::nullopt;
  }

  Sequence tokens_of(const Sequence& permutation) const override {
    const MatrixRing& ring = action_.ring();
    Matrix whole = action_.generators().front();
    std::ranges::fill(whole.entries, 0);
    std::size_t first = 0;
    for (const PointSet& set : sets_) {
      if (set.of_hyperplanes()) break;
      const Matrix part = set.matrix_of(&permutation[first], first, !ring.projective());
      const std::int64_t factor = ring.idempotent(set.ring().modulus());
      for (std::size_t i = 0; i < whole.entries.size(); ++i)
        whole.entries[i] = ring.reduced(whole.entries[i] + factor * part.entries[i]);
      first += set.size();
    }
    Sequence tokens;
    action_.write_tokens(ring.normalised(std::move(whole)), tokens);
    return tokens;
  }

 private:
  std::optional<Permutation> images(const Matrix& matrix) const {
    Permutation permutation;
    for (const PointSet& set : sets_) {
      if (!set.append_images(matrix, permutation)) return std::nullopt;
    }
    return permutation;
  }

  const MatrixAction& action_;
  std::vector<PointSet> sets_;  // those of hyperplanes are the last
  std::vector<Permutation> moves_;
};

std::vector<std::int64_t> scalars_to_ignore(const MatrixRing& ring, bool projective,
                                            const std::vector<Matrix>& matrices) {
  if (projective) return units_of(ring.modulus());
  const auto is_special = [&](const Matrix& matrix) { return ring.determinant(matrix) == 1; };
  if (ring.modulus() == 0 || !std::ranges::all_of(matrices, is_special)) return {1};
  return units_prime_to(matrices.front().rows, ring);
}

}  // namespace

std::unique_ptr<Representation> MatrixAction::represent(const std::vector<Sequence>& starts) const {
  std::vector<Matrix> matrices = generators_;
  for (const Sequence& start : starts) matrices.push_back(matrix_of(start));
  const std::size_t most = std::min(kMostPoints, kMaxGeneratorEntries / matrices.size());
  std::vector<PointSet> sets;
  std::size_t points = 0;
  for (const std::int64_t power : ring_.prime_powers()) {
    if (std::cmp_greater(power, kMostPoints)) return nullptr;
    PointSet& set = sets.emplace_back(
        power, scalars_to_ignore(MatrixRing(power), ring_.projective(), matrices), false);
    if (!set.fill(matrices, most - points)) return nullptr;
    points += set.size();
  }
  const std::size_t room = std::min(most, kMostWithHyperplanes);
  for (const std::int64_t power : ring_.prime_powers()) {
    PointSet set(power, units_of(power), true);
    if (generators_.front().rows < 3 || points >= room || !set.fill(matrices, room - points))
      continue;
    points += sets.emplace_back(std::move(set)).size();
  }
  return std::make_unique<MatrixPoints>(*this, std::move(sets));
}

}  // namespace antipode
