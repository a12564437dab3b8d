// A whole number of any size. It hides Boost.Multiprecision, which is slow to compile.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace antipode {

class BigCount {
 public:
  BigCount(std::uint64_t value = 0);
  static std::optional<BigCount> parse(const std::string& decimal);  // digits and nothing else
  static BigCount factorial(std::uint64_t n);

  std::string decimal() const;
  std::optional<std::uint64_t> small() const;  // nothing if it does not fit
  double approximate() const;                  // at most 1e300
  // This over the other, even if neither fits in a double. The quotient must.
  double over(const BigCount& divisor) const;

  friend BigCount operator+(const BigCount& a, const BigCount& b);
  friend BigCount operator*(const BigCount& a, const BigCount& b);
  friend BigCount operator/(const BigCount& a, const BigCount& b);  // rounds down
  friend bool operator==(const BigCount& a, const BigCount& b);
  friend bool operator<(const BigCount& a, const BigCount& b);
  BigCount& operator+=(const BigCount& other) { return *this = *this + other; }
  BigCount& operator*=(const BigCount& other) { return *this = *this * other; }

 private:
  struct Value;
  explicit BigCount(Value value);

  std::shared_ptr<const Value> value_;
};

// Where a count is not itself the answer, text rounds one that has more digits than this.
constexpr std::size_t kMostDigitsShown = 100;

// "239,500,800", or "about 7.76e+24" if it has more than `most_digits`.
std::string format_count(const BigCount& count, std::size_t most_digits = std::string::npos);

}  // namespace antipode
