#include "puzzle/closure.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

// "2", "'", "2'", "^2" or "^-2".
std::optional<std::int64_t> exponent_of(std::string_view suffix) {
  if (suffix == "'") return -1;
  const bool primed = suffix.ends_with('\'');
  const bool negative = suffix.starts_with("^-");
  suffix.remove_suffix(primed ? 1 : 0);
  suffix.remove_prefix(negative ? 2 : suffix.starts_with('^') ? 1 : 0);
  const auto count = suffix.size() <= 9 ? parse_count(suffix) : std::nullopt;
  if (!count) return std::nullopt;
  return static_cast<std::int64_t>(*count) * (primed == negative ? 1 : -1);
}

// Cubers' notation, unless that would run into a digit of the name or is another move's name.
std::string power_name(const std::string& base, std::int64_t exponent,
                       const std::set<std::string>& taken) {
  const std::string count = exponent == -1 ? "" : std::to_string(std::abs(exponent));
  std::string name = base + count + (exponent < 0 ? "'" : "");
  if (taken.contains(name) || (!count.empty() && base.back() >= '0' && base.back() <= '9')) {
    name = fmt::format("{}^{}", base, exponent);
  }
  while (taken.contains(name)) name += '_';
  return name;
}

// The two sorts of generator. `product` gives nothing if its integers overflow.
struct OfPermutations {
  static Permutation invert(const Permutation& move) { return inverse(move); }
  static std::optional<Permutation> product(const Permutation& a, const Permutation& b) {
    return permuted(a, b);
  }
  static bool is_identity(const Permutation& move) { return std::ranges::is_sorted(move); }
  static std::size_t entries(const Permutation& move) { return move.size(); }
};

struct OfMatrices {
  Matrix invert(const Matrix& move) const { return ring.inverse(move).value(); }
  std::optional<Matrix> product(const Matrix& a, const Matrix& b) const {
    return ring.product(a, b);
  }
  static bool is_identity(const Matrix& move) { return move == Matrix::identity(move.rows); }
  static std::size_t entries(const Matrix& move) { return move.entries.size(); }

  const MatrixRing& ring;
};

// From the square up to the inverse.
template <class Element>
std::vector<Element> higher_powers(const std::string& name, const Element& move, const auto& sort) {
  const std::size_t limit = std::min(kMaxGenerators, kMaxGeneratorEntries / sort.entries(move));
  std::vector<Element> powers;
  for (auto next = sort.product(move, move); !next || !sort.is_identity(*next);
       next = sort.product(*next, move)) {
    if (!next || powers.size() + 1 >= limit) {
      throw bad_input("move {} has more than {} powers, which is the limit", name,
                      format_count(limit))
          .hint("closure=inverses");
    }
    powers.push_back(*next);
  }
  return powers;
}

// Calls added(name, of) for each move that it adds.
template <class Element>
void close(std::vector<std::pair<std::string, Element>>& named, Closure closure, const auto& sort,
           const std::function<void(const std::string&, const std::string&)>& added = {}) {
  if (closure == Closure::kNone) return;
  std::set<std::string> names;
  std::set<Element> present;
  for (const auto& [name, move] : named) {
    names.insert(name);
    present.insert(move);
  }
  std::vector<std::pair<std::string, Element>> all;
  std::set<Element> done;  // whose powers are present
  for (const auto& [name, move] : named) {
    all.emplace_back(name, move);
    if (done.contains(move)) continue;
    const std::vector<Element> more = closure == Closure::kPowers
                                          ? higher_powers(name, move, sort)
                                          : std::vector<Element>{sort.invert(move)};
    const std::int64_t order = std::ssize(more) + 2;  // for an inverse, as if it were the square
    for (std::int64_t k = 2; k < order; ++k) {
      done.insert(more[k - 2]);
      if (!present.insert(more[k - 2]).second) continue;
      const std::string power = power_name(name, 2 * k > order ? k - order : k, names);
      all.emplace_back(*names.insert(power).first, more[k - 2]);
      if (added) added(power, name);
    }
    check_generator_count(present.size(), sort.entries(move));
  }
  named = std::move(all);
}

std::size_t count_moves(auto rules) {
  try {
    apply_closure(rules);
  } catch (const Error&) {
    return 0;  // more than the limit
  }
  return rules.named.size();
}

// The move of which the word is a power, or else null. It is the one with the longest name.
const NamedPermutations::value_type* base_of(const NamedPermutations& named,
                                             std::string_view word) {
  const NamedPermutations::value_type* best = nullptr;
  for (const auto& move : named) {
    if (move.first == word) return &move;
    if (word.starts_with(move.first) && exponent_of(word.substr(move.first.size())) &&
        (best == nullptr || move.first.size() > best->first.size())) {
      best = &move;
    }
  }
  return best;
}

// find(name) gives the move, or nothing.
void keep_named(auto& named, const std::vector<std::string>& names, const std::string& puzzle,
                const auto& find) {
  std::remove_cvref_t<decltype(named)> kept;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    auto move = find(name);
    if (!move) {
      std::string known;
      for (const auto& each : named) known += ' ' + each.first;
      throw bad_input("{} has no move '{}'. Its moves are{}", printable(puzzle),
                      printable(name, 40), printable(known));
    }
    if (seen.insert(name).second) kept.emplace_back(name, std::move(*move));
  }
  named = std::move(kept);
}

void keep_moves(Generators& generators, const std::vector<std::string>& names,
                const std::string& puzzle) {
  keep_named(generators.named, names, puzzle, [&](const std::string& name) {
    if (const auto* base = base_of(generators.named, name))
      generators.bandages.turn_as(name, base->first);
    const auto move = find_move(generators.named, name);
    return move ? move : find_move(generators.rotations, name);
  });
  std::erase_if(generators.rotations,
                [&](const auto& r) { return std::ranges::count(names, r.first) > 0; });
  std::erase_if(generators.bandages.turns,
                [&](const auto& turn) { return std::ranges::count(names, turn.first) == 0; });
  generators.aliases.clear();
}

void keep_moves(Matrices& matrices, const std::vector<std::string>& names,
                const std::string& puzzle) {
  const Matrices all = [&] {
    Matrices closed = matrices;
    apply_closure(closed);
    return closed;
  }();
  keep_named(matrices.named, names, puzzle, [&](const std::string& name) {
    const auto move = std::ranges::find(all.named, name, &NamedMatrices::value_type::first);
    return move == all.named.end() ? std::nullopt : std::optional(move->second);
  });
}

// Returns what that adds to the puzzle's name.
std::string change_moves(auto& rules, const std::vector<std::string>& names,
                         std::optional<Closure> closure, const std::string& puzzle) {
  std::string change;
  if (!names.empty()) {
    keep_moves(rules, names, puzzle);
    change = fmt::format(" <{}>", fmt::join(names, ","));
    if (change.size() > 40) change = fmt::format(" <{}>", counted(names.size(), "move"));
  }
  if (closure && closure != rules.closure) {
    const std::size_t before = count_moves(rules);
    rules.closure = *closure;
    if (count_moves(rules) != before) {
      change += closure == Closure::kNone ? " without closure"
                                          : fmt::format(" with {}", kClosureNames[raw(*closure)]);
    }
  }
  return change;
}

}  // namespace

Permutation power(Permutation permutation, std::int64_t exponent) {
  if (exponent < 0) permutation = inverse(permutation);
  Permutation result = identity_permutation(permutation.size());
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = permuted(result, permutation);
    permutation = permuted(permutation, permutation);
  }
  return result;
}

std::optional<Permutation> find_move(const NamedPermutations& named, std::string_view word) {
  const auto* base = base_of(named, word);
  if (base == nullptr) return std::nullopt;
  return power(base->second, exponent_of(word.substr(base->first.size())).value_or(1));
}

void choose_moves(Definition& definition, const std::vector<std::string>& names,
                  std::optional<Closure> closure) {
  std::string change;
  if (auto* generators = definition.rules.as<Generators>()) {
    if (!names.empty() && !closure && generators->metric != Closure::kNone)
      closure = generators->metric;
    change = change_moves(*generators, names, closure, definition.name);
  } else if (auto* matrices = definition.rules.as<Matrices>()) {
    change = change_moves(*matrices, names, closure, definition.name);
  } else if (!names.empty() || closure.value_or(Closure::kNone) != Closure::kNone) {
    throw bad_input(
        "moves can be chosen or added only in a permutation puzzle or a matrix group, and {} is "
        "not one",
        printable(definition.name));
  }
  if (definition.name.size() + change.size() <= kMaxNameBytes) definition.name += change;
}

void apply_closure(Generators& generators) {
  close(generators.named, std::exchange(generators.closure, Closure::kNone), OfPermutations(),
        std::bind_front(&Bandages::turn_as, &generators.bandages));
}

void apply_closure(Matrices& matrices) {
  close(matrices.named, std::exchange(matrices.closure, Closure::kNone), OfMatrices{matrices.ring});
}

bool is_signed(const Generators& generators) {
  const std::size_t length = generators.named.empty() ? 0 : generators.named[0].second.size();
  const std::size_t n = length / 2;
  if (n == 0 || length != 2 * n) return false;
  Permutation turn_first = identity_permutation(2 * n);
  std::swap(turn_first[0], turn_first[n]);
  bool turns_one = false;
  for (const auto& [name, images] : generators.named) {
    for (std::size_t i = 0; i < n; ++i) {
      if (images[n + i] != (images[i] + n) % (2 * n)) return false;
    }
    turns_one = turns_one || images == turn_first;
  }
  return turns_one;
}

}  // namespace antipode
