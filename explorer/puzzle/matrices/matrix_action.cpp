#include "puzzle/matrices/matrix_action.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"

namespace antipode {
namespace {

constexpr std::int64_t kTokenKinds = 1 << 16;

}  // namespace

Error overflow() {
  return no_resources("an entry of a matrix would pass {}, which is the limit",
                      format_count(kMaxEntry));
}

MatrixAction::MatrixAction(MatrixRing ring, std::vector<Matrix> generators)
    : ring_(std::move(ring)),
      generators_(std::move(generators)),
      tokens_per_entry_(ring_.modulus() == 0 || ring_.modulus() > kTokenKinds ? 2 : 1) {
  const std::int64_t codes = ring_.modulus() == 0 ? kTokenKinds * kTokenKinds : ring_.modulus();
  const std::size_t rows = generators_.front().rows;
  for (std::size_t entry = 0; entry < rows * rows; ++entry) {
    facts_.token_kinds.push_back(std::min(codes, kTokenKinds));
    if (tokens_per_entry_ == 2) facts_.token_kinds.push_back((codes - 1) / kTokenKinds + 1);
  }
  std::set<Matrix> different{Matrix::identity(rows)};
  for (const Matrix& generator : generators_) {
    facts_.names.push_back(facts_.names.size());
    facts_.needless.push_back(!different.insert(generator).second);
  }
  facts_.undirected = std::ranges::all_of(generators_, [&](const Matrix& generator) {
    return different.contains(ring_.inverse(generator).value());
  });
  facts_.is_group = true;
}

Matrix MatrixAction::matrix_of(std::span<const Token> tokens) const {
  Matrix matrix = generators_.front();
  for (std::size_t i = 0; i < matrix.entries.size(); ++i) {
    const std::uint32_t code =
        tokens_per_entry_ == 1 ? tokens[i] : tokens[2 * i] | std::uint32_t{tokens[2 * i + 1]} << 16;
    matrix.entries[i] = ring_.modulus() == 0 ? integer_of_code(code) : code;
  }
  return matrix;
}

void MatrixAction::write_tokens(const Matrix& matrix, Sequence& tokens) const {
  tokens.clear();
  for (const std::int64_t entry : matrix.entries) {
    const std::uint32_t code = ring_.modulus() == 0 ? code_of_integer(entry) : entry;
    tokens.push_back(static_cast<Token>(code));
    if (tokens_per_entry_ == 2) tokens.push_back(code >> 16);
  }
}

bool MatrixAction::keeps_apart(const Sequence& one, const Sequence& other) const {
  const bool scalars_keep_determinants =
      !ring_.projective() || (ring_.modulus() == 0 && generators_.front().rows % 2 == 0);
  const auto is_special = [&](const Matrix& matrix) { return ring_.determinant(matrix) == 1; };
  return scalars_keep_determinants &&
         ring_.determinant(matrix_of(one)) != ring_.determinant(matrix_of(other)) &&
         std::ranges::all_of(generators_, is_special);
}

Action::Outcome MatrixAction::make(std::size_t move, const Sequence& from, Sequence& to) const {
  const std::optional<Matrix> product = ring_.product(matrix_of(from), generators_[move]);
  if (product) write_tokens(*product, to);
  return product ? Outcome::kMade : Outcome::kOverflow;
}

bool MatrixAction::encode(std::span<const std::uint32_t> position, Sequence& tokens) const {
  Matrix matrix = generators_.front();
  for (std::size_t i = 0; i < position.size(); ++i) {
    matrix.entries[i] = static_cast<std::int32_t>(position[i]);
    if (matrix.entries[i] < -kMaxEntry) return false;
  }
  write_tokens(ring_.normalised(std::move(matrix)), tokens);
  return true;
}

void MatrixAction::decode(std::span<const Token> tokens, std::span<std::uint32_t> position) const {
  std::ranges::transform(matrix_of(tokens).entries, position.begin(),
                         [](std::int64_t entry) { return static_cast<std::uint32_t>(entry); });
}

std::shared_ptr<const Action> MatrixAction::make_reversed() const {
  std::vector<Matrix> inverses = generators_;
  for (Matrix& matrix : inverses) matrix = ring_.inverse(matrix).value();
  return std::make_shared<MatrixAction>(ring_, std::move(inverses));
}

}  // namespace antipode
