// Method: a column of the product is a sum of the state's columns. Only those that the generator
// changes are worked out, from its entries that are not 0.

#include <algorithm>

#include "engine/sparse/states/steppers.hpp"
#include "puzzle/matrices/matrix_action.hpp"

namespace antipode::sparse {
namespace {

class MatrixStepper final : public Stepper {
 public:
  MatrixStepper(const Model& model, const PlaceDigits& digits, std::size_t width)
      : action_(dynamic_cast<const MatrixAction&>(*model.action())),
        modulus_(action_.ring().modulus()),
        reciprocal_(modulus_ == 0 ? 0 : ~Word64{0} / modulus_),
        rows_(action_.generators().front().rows),
        width_(width) {
    for (const std::vector<Packing::Digit>& place : digits)
      digits_.insert(digits_.end(), place.begin(), place.end());
    bytes_ = digits_.size() / (rows_ * rows_);
    for (const Move& move : model.moves(Control{0})) {
      const Matrix& generator = action_.generators()[move.permutation];
      std::vector<Column>& changed = moves_.emplace_back();
      for (std::size_t number = 0; number < rows_; ++number) {
        Column column{number};
        for (std::size_t k = 0; k < rows_; ++k) {
          if (generator.at(k, number) != 0) column.terms.emplace_back(k, generator.at(k, number));
        }
        const bool stays = column.terms == decltype(column.terms){{number, 1}};
        if (!stays || action_.ring().projective()) changed.push_back(std::move(column));
      }
    }
  }

  void step(Records states, Buffer<Word64>& successors,
            Buffer<std::uint8_t>& parents) const override {
    std::vector<std::int64_t> entries(rows_ * rows_);
    std::vector<std::int64_t> product(entries.size());
    Word64* next = extend(successors, states.count * moves_.size() * width_);
    for (std::size_t parent = 0; parent < states.count; ++parent) {
      for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = read(states[parent], i);
      for (const std::vector<Column>& changed : moves_) {
        for (const Column& column : changed) {
          for (std::size_t first = 0; first < entries.size(); first += rows_)
            product[first + column.number] = sum(column, &entries[first]);
        }
        if (action_.ring().projective()) normalise(product);
        copy_record(states[parent], next, width_);
        for (const Column& column : changed) {
          for (std::size_t i = column.number; i < entries.size(); i += rows_)
            write(product[i], i, next);
        }
        next += width_;
      }
      parents.insert(parents.end(), moves_.size(), static_cast<std::uint8_t>(parent));
    }
  }

 private:
  struct Column {
    std::size_t number = 0;
    std::vector<std::pair<std::size_t, std::int64_t>>
        terms;  // a column of the state, and its factor
  };

  // By Barrett's method, whose quotient is too small by at most 1.
  Word64 reduced(Word64 number) const {
    const Word64 rest =
        number - static_cast<Word64>(Word128{number} * reciprocal_ >> kWordBits) * modulus_;
    return std::min(rest, rest - modulus_);
  }

  // A term is below 2^62.
  std::int64_t sum(const Column& column, const std::int64_t* row) const {
    if (modulus_ != 0) {
      Word64 total = 0;
      for (const auto& [k, factor] : column.terms) {
        total += static_cast<Word64>(row[k] * factor);
        if (total >> (kWordBits - 1) != 0) total = reduced(total);
      }
      return static_cast<std::int64_t>(reduced(total));
    }
    __extension__ __int128 total = 0;
    for (const auto& [k, factor] : column.terms)
      total += static_cast<decltype(total)>(row[k]) * factor;
    if (total > kMaxEntry || total < -kMaxEntry) throw overflow();
    return static_cast<std::int64_t>(total);
  }

  void normalise(std::vector<std::int64_t>& product) const {
    const std::int64_t unit = action_.ring().normalising_unit(product.data(), rows_);
    for (std::int64_t& entry : product)
      entry = modulus_ == 0 ? entry * unit : static_cast<std::int64_t>(reduced(entry * unit));
  }

  std::int64_t read(const Word64* state, std::size_t entry) const {
    std::uint32_t code = 0;
    for (std::size_t byte = 0; byte < bytes_; ++byte)
      code |= digits_[entry * bytes_ + byte].in(state) << 8 * byte;
    return modulus_ == 0 ? integer_of_code(code) : code;
  }

  void write(std::int64_t value, std::size_t entry, Word64* state) const {
    const Word64 code = modulus_ == 0 ? code_of_integer(value) : value;
    for (std::size_t byte = 0; byte < bytes_; ++byte) {
      const Packing::Digit digit = digits_[entry * bytes_ + byte];
      state[digit.word] ^= ((code >> 8 * byte & digit.mask) ^ digit.in(state)) << digit.shift;
    }
  }

  const MatrixAction& action_;
  Word64 modulus_;
  Word64 reciprocal_;
  std::size_t rows_;
  std::size_t width_;
  std::size_t bytes_ = 0;               // of an entry's code
  std::vector<Packing::Digit> digits_;  // by entry and byte
  std::vector<std::vector<Column>> moves_;
};

}  // namespace

std::unique_ptr<Stepper> make_matrix_stepper(const Model& model, const PlaceDigits& digits,
                                             std::size_t width) {
  return std::make_unique<MatrixStepper>(model, digits, width);
}

}  // namespace antipode::sparse
