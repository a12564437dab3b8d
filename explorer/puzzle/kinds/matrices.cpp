#include "puzzle/kinds/matrices.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "puzzle/closure.hpp"
#include "puzzle/matrices/matrix_action.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

std::string nested_list(const Matrix& matrix) {
  std::vector<std::span<const std::int64_t>> rows;
  rows.reserve(matrix.rows);
  for (std::size_t row = 0; row < matrix.rows; ++row)
    rows.push_back(std::span(matrix.entries).subspan(row * matrix.rows, matrix.rows));
  return fmt::format("{}", rows);
}

Matrix as_matrix(const Position& position, std::size_t rows) {
  Matrix matrix{rows, {}};
  for (const std::uint32_t entry : position)
    matrix.entries.push_back(static_cast<std::int32_t>(entry));
  return matrix;
}

// `what` names the matrix in a message.
Matrix checked_matrix(const MatrixRing& ring, Matrix matrix, const std::string& what) {
  for (std::int64_t& entry : matrix.entries) {
    entry = ring.reduced(entry);
    if (entry > kMaxEntry || entry < -kMaxEntry) {
      throw bad_input("{} has the entry {}, and the limit is {} either way", what, entry,
                      format_count(kMaxEntry));
    }
  }
  if (ring.inverse(matrix)) return ring.normalised(std::move(matrix));
  const std::int64_t determinant = ring.determinant(matrix);
  if (ring.modulus() == 0 && std::abs(determinant) == 1)
    throw bad_input("the inverse of {} has an entry past the limit of {}", what,
                    format_count(kMaxEntry));
  throw bad_input(
      "{} has no inverse {}: its determinant is {}", what,
      ring.modulus() == 0 ? "over the integers" : fmt::format("modulo {}", ring.modulus()),
      determinant);
}

}  // namespace

MatrixRing checked_ring(std::int64_t modulus, bool projective) {
  if (modulus < 0 || modulus == 1 || modulus > kMaxEntry) {
    throw bad_input("the modulus must be from 2 to {}, or 0 for the integers, and not {}",
                    format_count(kMaxEntry), modulus);
  }
  return MatrixRing(modulus, projective);
}

void Matrices::add(std::string key, const std::vector<std::vector<std::int64_t>>& lists) {
  if (key.empty()) throw bad_input("a generator has an empty name");
  check_name(key);
  if (lists.size() - 1 >= kMaxMatrixRows)
    throw bad_input("generator {} has {}; the limit is from 1 to {}", key,
                    counted(lists.size(), "row"), kMaxMatrixRows);
  Matrix matrix{lists.size(), {}};
  for (const std::vector<std::int64_t>& row : lists) {
    if (row.size() != lists.size()) {
      throw bad_input("generator {} is not square: it has {}, and row {} has {}", key,
                      counted(lists.size(), "row"), &row - lists.data() + 1,
                      counted(row.size(), "number"));
    }
    matrix.entries.insert(matrix.entries.end(), row.begin(), row.end());
  }
  if (!named.empty() && matrix.rows != rows())
    throw bad_input("generator {0} is {1}x{1}, but the first is {2}x{2}", key, matrix.rows, rows());
  check_generator_count(named.size() + 1, matrix.entries.size());
  matrix = checked_matrix(ring, std::move(matrix), "generator " + key);
  named.emplace_back(std::move(key), std::move(matrix));
}

void Matrices::check() const {
  check_generator_count(named.size(), places());
  std::set<std::string_view> names;
  for (const auto& [key, matrix] : named) {
    if (!names.insert(key).second) throw bad_input("two generators are named {}", key);
  }
}

void Matrices::check_start(const Position& start) const {
  if (start.size() != places())
    throw bad_input("the matrix has {} entries, but the generators have {}", start.size(),
                    places());
  checked_matrix(ring, as_matrix(start, rows()), "the matrix");
}

std::string Matrices::config(const std::vector<Position>& starts) const {
  std::string text;
  if (ring.modulus() != 0) text += fmt::format("modulus = {}\n", ring.modulus());
  if (ring.projective()) text += "projective = true\n";
  if (closure != Closure::kNone)
    text += fmt::format("closure = \"{}\"\n", kClosureNames[raw(closure)]);
  text += shown_starts_config(starts) + "\n[matrices.generators]\n";
  for (const auto& [key, matrix] : named)
    text += fmt::format("{} = {}\n", in_quotes(key), nested_list(matrix));
  return text;
}

Model::Parts Matrices::moves(const std::vector<Places>& /*blank_sets*/) const {
  std::vector<std::string> names;
  std::vector<Matrix> generators;
  for (const auto& [key, matrix] : named) {
    names.push_back(key);
    generators.push_back(matrix);
  }
  return Model::parts_of(std::make_shared<MatrixAction>(ring, std::move(generators)),
                         std::move(names));
}

void Matrices::complete() { apply_closure(*this); }

Position Matrices::usual_start() const {
  const Matrix identity = Matrix::identity(rows());
  return {identity.entries.begin(), identity.entries.end()};
}

Position Matrices::read(const std::vector<std::string>& words, bool /*plain_numbers*/) const {
  Matrix matrix{rows(), {}};
  for (const std::string& word : words) {
    const char* const end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, matrix.entries.emplace_back());
    if (error != std::errc() || stop != end)
      throw bad_input("'{}' is not a whole number", printable(word, 30));
  }
  matrix = checked_matrix(ring, std::move(matrix), "the matrix");
  return {matrix.entries.begin(), matrix.entries.end()};
}

std::string Matrices::show(const Position& position) const {
  return nested_list(as_matrix(position, rows()));
}

// A Cayley graph looks the same from every start.
std::string Matrices::graph_key(const Position& /*start*/) const {
  std::set<std::string> listed;
  for (const auto& [key, matrix] : named) {
    if (matrix != Matrix::identity(rows())) listed.insert(nested_list(matrix));
  }
  return fmt::format("{} modulo {}{}", fmt::join(listed, ", "), ring.modulus(),
                     ring.projective() ? ", projective" : "");
}

}  // namespace antipode
