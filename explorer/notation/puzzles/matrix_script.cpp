// Reads a matrix group as GAP, Magma and Sage write it. The text is data: nothing in it is run, and
// what this grammar lacks is an Error (kBadInput).
//
//   text    = {NAME (":=" | "=") value ";" | value | question}
//   value   = factor {"*" factor}
//   factor  = ["-"] atom ["^" ["-"] number] | ring "!" factor
//   atom    = number | NAME | "(" value ")" | "[" values "]" | NAME "(" values ")"
//           | ("MatrixGroup" | "sub") "<" values "|" values ">"
//
// A number or a matrix lies in a ring once it has been multiplied by an element of one, as in
// "[[1,1],[0,1]] * Z(17)^0". The puzzle is the text's one group.

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/puzzles/formats.hpp"
#include "notation/puzzles/script.hpp"
#include "puzzle/kinds/matrices.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

struct Term {
  // A kRing may have a number of rows, as GL(3,5) has, and then stands for its matrices.
  enum class Sort : std::uint8_t { kNumber, kList, kRing, kGroup };

  Sort sort = Sort::kNumber;
  std::int64_t number = 0;
  std::optional<std::int64_t> modulus;  // of the ring that it is, or lies in; 0 for the integers
  std::vector<Term> items;
  std::string name;  // of the variable that it came from
  std::size_t line = 0;

  bool is_list_of(Sort inner) const {
    return sort == Sort::kList && !items.empty() && items.front().sort == inner;
  }
  bool is_matrix() const {
    return is_list_of(Sort::kList) && items.front().is_list_of(Sort::kNumber);
  }
};

std::int64_t power_of(std::int64_t base, std::int64_t exponent, std::int64_t modulus) {
  std::int64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = base * base % modulus) {
    if (exponent % 2 == 1) result = result * base % modulus;
  }
  return result;
}

std::vector<std::int64_t> primes_of(std::int64_t number) {
  std::vector<std::int64_t> primes;
  for (std::int64_t prime = 2; number > 1; ++prime) {
    if (prime * prime > number) prime = number;
    if (number % prime == 0) primes.push_back(prime);
    while (number % prime == 0) number /= prime;
  }
  return primes;
}

// GAP's Z(p).
std::int64_t least_primitive_root(std::int64_t prime) {
  const std::vector<std::int64_t> factors = primes_of(prime - 1);
  for (std::int64_t root = 1;; ++root) {
    const auto falls_short = [&](std::int64_t factor) {
      return power_of(root, (prime - 1) / factor, prime) == 1;
    };
    if (std::ranges::none_of(factors, falls_short)) return root;
  }
}

class MatrixReader {
 public:
  MatrixReader(std::string_view text, std::size_t& line)
      : text_(statements_of(text)), line_(line), script_(text_, line) {}

  Definition read() {
    std::optional<Term> group;
    while (!script_.rest().empty()) {
      if (script_.take(";") || script_.take_question()) continue;
      const std::optional<std::string> name = take_assigned_name();
      if (name && script_.take_question()) continue;
      const bool is_known = variables_.contains(std::string(script_.next_word()));
      Term term = value();
      expect_end_of_statement();
      if (term.sort == Sort::kGroup && (name || !is_known)) {
        if (group) throw bad_input("this is a second group; keep the one that is meant");
        group = term;
      }
      if (!name) continue;
      term.name = *name;
      variables_[*name] = std::move(term);
    }
    if (!group)
      throw bad_input(
          "the text ends without a group, such as Group(a, b) or MatrixGroup<2, GF(17) | a, b>");
    return {"", generators_of(*group), {}};
  }

 private:
  using Sort = Term::Sort;

  std::optional<std::string> take_assigned_name() {
    std::size_t line = 0;
    Script ahead(script_.rest(), line);
    std::string name = ahead.word();
    generator_names_.clear();
    for (bool more = name != "sub" && name != "MatrixGroup" && ahead.take("<"); more;
         more = ahead.take(","))
      generator_names_.push_back(ahead.word());
    if (!generator_names_.empty()) ahead.take(">");
    if (name.empty() || !(ahead.take(":=") || ahead.take("="))) return std::nullopt;
    while (!script_.take("=")) {
      if (script_.word().empty()) script_.take(std::string(1, script_.peek()));
    }
    return name;
  }

  // What is left of "gens[1]" or "a - b" must not pass for a statement of its own.
  void expect_end_of_statement() {
    const char next = script_.peek();
    const bool begins_another = is_among('\n', script_.gap()) && (is_letter(next) || next == '#');
    if (!script_.rest().empty() && next != ';' && !begins_another)
      throw script_.unexpected("the end of the statement");
  }

  // Terms are counted as they are made and copied, since a short text can ask for very many.
  void spend(const Term& term) {
    if (++work_ > 4 * kMaxGeneratorEntries)
      throw bad_input("the matrices are past the limit on their entries");
    for (const Term& item : term.items) spend(item);
  }

  static void join_rings(std::optional<std::int64_t>& ring, std::optional<std::int64_t> other) {
    if (ring && other && ring != other)
      throw bad_input("entries modulo {} meet entries modulo {}", *ring, *other);
    if (other) ring = other;
  }

  // Multiplies every number in it.
  static void scale(Term& term, const Term& by) {
    if (by.sort != Sort::kNumber || term.sort > Sort::kList)
      throw bad_input("a matrix can be multiplied only by a number here; write products out");
    join_rings(term.modulus, by.modulus);
    term.number *= by.number;
    if (term.modulus > 0) term.number %= *term.modulus;
    if (std::abs(term.number) > kMaxEntry) throw bad_input("the number is too large");
    for (Term& item : term.items) scale(item, by);
  }

  void raise_to_power(Term& term) {
    const bool inverted = script_.take("-");
    const auto exponent = static_cast<std::int64_t>(script_.number(kMaxEntry));
    if (term.sort != Sort::kNumber)
      throw bad_input("only a number can be raised to a power here; write matrices out");
    const std::int64_t modulus = term.modulus.value_or(0);
    if (inverted) {
      const std::optional<Matrix> inverse = MatrixRing(modulus).inverse({1, {term.number}});
      if (!inverse) throw bad_input("{} has no inverse here", term.number);
      term.number = inverse->entries.front();
    }
    if (modulus != 0) {
      term.number = power_of(term.number, exponent, modulus);
      return;
    }
    const Term base{.number = std::exchange(term.number, 1)};
    // Only 0, 1 and -1 have a 32nd power that is not too large.
    for (auto left = std::min(exponent, 32 + exponent % 2); left > 0; --left) scale(term, base);
  }

  Term value() {
    Term term = factor();
    while (script_.take("*")) {
      Term other = factor();
      if (term.sort == Sort::kNumber) std::swap(term, other);
      spend(term);
      scale(term, other);
      term.name.clear();
    }
    return term;
  }

  Term factor() {
    constexpr int kDeepest = 32;
    if (++depth_ > kDeepest) throw bad_input("brackets are limited to {} levels", kDeepest);
    const bool negative = script_.take("-");
    const std::size_t line = (script_.rest(), line_);
    Term term = atom();
    if (term.sort == Sort::kRing && script_.take("!")) term = in_ring(factor(), term);
    if (term.sort == Sort::kRing && script_.next_word() == "mod") {
      script_.word();
      term = ring(factor(), false);
    }
    if (script_.take("^")) raise_to_power(term);
    if (negative) scale(term, {.number = -1});
    if (term.name.empty() || negative) term.line = line;
    if (negative) term.name.clear();
    --depth_;
    return term;
  }

  Term atom() {
    if (is_digit(script_.peek()))
      return {.number = static_cast<std::int64_t>(script_.number(kMaxEntry))};
    if (script_.take("[")) return values("]");
    if (script_.take("(")) {
      Term inner = value();
      script_.expect(")");
      return inner;
    }
    if (script_.next_word().empty()) throw script_.unexpected("a number, a matrix or a group");
    const std::string name = script_.word();
    if (const auto found = variables_.find(name); found != variables_.end()) {
      spend(found->second);
      return found->second;
    }
    if (is_listed(name, "MatrixGroup sub") && script_.take("<")) {
      const Term whole = algebra(values("|").items, false);
      return group_of(values(">"), whole);
    }
    if (script_.take("(")) return call(name, values(")"));
    if (is_listed(name, "Integers ZZ")) return {Sort::kRing, 0, 0};
    throw bad_input("'{}' is not a name defined above. The text is read as data, and never run",
                    printable(name, 40));
  }

  Term values(const std::string& close) {
    Term list{Sort::kList};
    while (!script_.take(close)) {
      if (!list.items.empty() && !script_.take(","))
        throw script_.unexpected("',' or '" + close + "'");
      if (script_.peek() == close.front()) continue;
      join_rings(list.modulus, list.items.emplace_back(value()).modulus);
    }
    return list;
  }

  static Term ring(const Term& order, bool field) {
    if (order.sort != Sort::kNumber || order.modulus)
      throw bad_input("a whole number is needed for the modulus");
    checked_ring(order.number);
    if (field && primes_of(order.number) != std::vector{order.number}) {
      throw bad_input(
          "only fields of prime order are supported, and {0} is no prime. For the integers modulo "
          "{0}, write Integers({0}) or Integers mod {0}",
          order.number);
    }
    return {Sort::kRing, 0, order.number};
  }

  // From a number of rows and a ring, in either order, or from one ring that has both.
  static Term algebra(const std::vector<Term>& parts, bool may_give_order) {
    if (parts.size() == 1 && parts[0].sort == Sort::kRing && parts[0].number > 0) return parts[0];
    if (parts.size() != 2) throw bad_input("a number of rows and a ring are needed here");
    const bool ring_first = parts[0].sort == Sort::kRing;
    const Term& rows = parts[ring_first ? 1 : 0];
    Term whole = parts[ring_first ? 0 : 1];
    if (may_give_order && whole.sort == Sort::kNumber) whole = ring(whole, true);
    if (whole.sort != Sort::kRing || rows.sort != Sort::kNumber || rows.number < 1)
      throw bad_input("a number of rows and a ring are needed here");
    return {Sort::kRing, rows.number, whole.modulus};
  }

  // If the ring has a number of rows, a flat list is cut into those.
  static Term in_ring(Term term, const Term& whole) {
    scale(term, {Sort::kNumber, 1, whole.modulus});
    const auto rows = static_cast<std::size_t>(whole.number);
    if (rows == 0) return term;
    if (term.is_list_of(Sort::kNumber) && term.items.size() == rows * rows) {
      for (std::size_t i = 0; Term & entry : std::exchange(term.items, {})) {
        if (i++ % rows == 0) term.items.push_back({Sort::kList});
        term.items.back().items.push_back(std::move(entry));
      }
    }
    if (!term.is_matrix() || term.items.size() != rows)
      throw bad_input("a matrix here must have {0} rows of {0}, or {1} entries", rows, rows * rows);
    return term;
  }

  Term group_of(const Term& arguments, const Term& whole) {
    Term group{Sort::kGroup, 0, arguments.modulus};
    join_rings(group.modulus, whole.modulus);
    for (const Term& argument : arguments.items) {
      const bool holds_flat = whole.number > 1 && argument.is_matrix() &&
                              std::ssize(argument.items[0].items) == whole.number * whole.number;
      const bool is_list =
          holds_flat || (argument.is_list_of(Sort::kList) && !argument.is_matrix());
      for (const Term& matrix : is_list ? argument.items : std::vector{argument}) {
        const std::size_t reached = std::exchange(line_, matrix.line);
        if (!group.items.emplace_back(in_ring(matrix, whole)).is_matrix())
          throw bad_input("a generator must be a matrix, as a list of its rows");
        line_ = reached;
      }
    }
    for (std::size_t i = 0; i < std::min(group.items.size(), generator_names_.size()); ++i)
      group.items[i].name = generator_names_[i];
    return group;
  }

  Term call(const std::string& name, Term arguments) {
    std::vector<Term>& given = arguments.items;
    const bool has_one = given.size() == 1;
    if (is_listed(name, "Group GroupByGenerators GroupWithGenerators MatrixGroup"))
      return group_of(arguments, {Sort::kRing});
    if (name == "Subgroup" && given.size() == 2)
      return group_of({Sort::kList, 0, {}, {given[1]}}, algebra({given[0]}, false));
    if (is_listed(name, "GF FiniteField GaloisField") && has_one) return ring(given[0], true);
    if (is_listed(name, "Integers IntegerRing") && given.empty()) return {Sort::kRing, 0, 0};
    if (is_listed(name, "Integers IntegerRing ResidueClassRing IntegerModRing Zmod ZmodnZ") &&
        has_one)
      return ring(given[0], false);
    if (is_listed(name, "GL SL GeneralLinearGroup SpecialLinearGroup MatrixAlgebra MatrixRing"))
      return algebra(given, true);
    if (name == "Z" && has_one) {
      const std::int64_t prime = ring(given[0], true).modulus.value();
      return {Sort::kNumber, least_primitive_root(prime), prime};
    }
    if (is_listed(name, "One Zero") && has_one && given[0].sort == Sort::kRing &&
        given[0].number == 0)
      return {Sort::kNumber, name == "One" ? 1 : 0, given[0].modulus};
    if (is_listed(name, "ZmodnZObj ZmodpZObj") && given.size() == 2)
      return in_ring(given[0], ring(given[1], false));
    if (is_listed(name, "Matrix matrix ImmutableMatrix") && !given.empty()) {
      Term whole{Sort::kRing};
      for (const Term& part : std::span(given).first(given.size() - 1)) {
        if (part.sort == Sort::kRing) whole.modulus = part.modulus;
        if (part.sort == Sort::kRing) continue;
        if (part.sort != Sort::kNumber || (whole.number != 0 && part.number != whole.number))
          throw bad_input("the matrix is not square, or its size is not a number");
        whole.number = part.number;
      }
      return in_ring(given.back(), whole);
    }
    throw bad_input(
        "'{}' with {} is not a constructor of matrices or of their groups. The text is read as "
        "data, and never run",
        printable(name, 40), counted(given.size(), "argument"));
  }

  Matrices generators_of(const Term& group) {
    Matrices matrices(checked_ring(group.modulus.value_or(0)), Closure::kInverses);
    std::vector<std::string> names;
    names.reserve(group.items.size());
    for (const Term& matrix : group.items) names.push_back(matrix.name);
    name_the_rest(names);
    for (const Term& matrix : group.items) {
      line_ = matrix.line;
      std::vector<std::vector<std::int64_t>> rows;
      for (const Term& row : matrix.items) {
        rows.emplace_back();
        for (const Term& entry : row.items) {
          if (entry.sort != Sort::kNumber) throw bad_input("an entry of a matrix must be a number");
          rows.back().push_back(entry.number);
        }
      }
      try {
        matrices.add(names[matrices.named.size()], rows);
      } catch (const Error& error) {
        throw group.modulus
            ? error
            : error.hint("", "PermList([...]) or cycles, if permutations are meant");
      }
    }
    return matrices;
  }

  std::string text_;
  std::size_t& line_;
  Script script_;
  std::map<std::string, Term> variables_;
  std::vector<std::string> generator_names_;  // Magma's "G<a,b> :="
  int depth_ = 0;
  std::size_t work_ = 0;
};

}  // namespace

bool is_matrix_script(std::string_view text) {
  std::string code = statements_of(text);
  std::erase_if(code, [](char c) { return is_among(c, " \t\n"); });
  const auto has = [&](const char* sign) { return code.find(sign) != std::string::npos; };
  const auto is_cycle = [&](std::size_t open) {
    const std::size_t after = code.find_first_not_of(kDigits, open + 1);
    return after > open + 1 && after != code.npos && code[after] == ',' &&
           (open == 0 || !is_letter(code[open - 1]));
  };
  for (std::size_t open = code.find('('); open != code.npos; open = code.find('(', open + 1)) {
    if (is_cycle(open)) return false;
  }
  if (has("Perm") || has("Sym")) return false;
  return has("MatrixGroup") || (has("[[") && has("roup")) || (has("sub<") && has("["));
}

Definition read_matrix_script(std::string_view text, std::size_t& line) {
  return MatrixReader(text, line).read();
}

}  // namespace antipode
