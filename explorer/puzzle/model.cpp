// Tidies a Model's moves, and works out the two facts on which the engines' shortcuts depend.
#include "puzzle/model.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/hash.hpp"

namespace antipode {
namespace {

constexpr std::uint32_t kNone = ~std::uint32_t{0};

void drop_repeated_starts(std::vector<State>& starts) {
  std::set<State> seen;
  std::erase_if(starts, [&](const State& start) { return !seen.insert(start).second; });
}

// Also leaves each permutation that is in use, once, in order of first use.
void drop_needless_moves(Model::Parts& parts) {
  if (parts.action) {
    const std::vector<bool>& needless = parts.action->facts().needless;
    std::erase_if(parts.moves.front(),
                  [&](const Move& move) { return needless[move.permutation]; });
    return;
  }
  std::map<Permutation, std::uint32_t> numbers;
  std::vector<Permutation> kept;
  std::vector<std::uint32_t> renumbered(parts.permutations.size(), kNone);
  for (std::size_t from = 0; from < parts.moves.size(); ++from) {
    std::set<std::pair<Control, std::uint32_t>> seen;
    std::vector<Move> moves;
    for (Move move : parts.moves[from]) {
      const Permutation& permutation = parts.permutations[move.permutation];
      if (raw(move.to) == from && std::is_sorted(permutation.begin(), permutation.end())) continue;
      std::uint32_t& number = renumbered[move.permutation];
      if (number == kNone) {
        number = numbers.emplace(permutation, kept.size()).first->second;
        if (number == kept.size()) kept.push_back(permutation);
      }
      move.permutation = number;
      if (seen.emplace(move.to, number).second) moves.push_back(move);
    }
    parts.moves[from] = std::move(moves);
  }
  parts.permutations = std::move(kept);
}

Model::Parts tidied(Model::Parts parts) {
  drop_repeated_starts(parts.starts);
  drop_needless_moves(parts);
  return parts;
}

// Guarded moves are counted along a walk.
double count_mean_moves(const Model& model) {
  double moves = 0;
  if (!model.is_guarded()) {
    for (std::uint32_t control = 0; control < model.controls(); ++control)
      moves += static_cast<double>(model.moves(Control{control}).size());
    return moves / static_cast<double>(model.controls());
  }
  constexpr std::size_t kWalks = 16;
  constexpr std::size_t kStepsApart = 2;
  std::uint64_t seed = 0;
  for (std::size_t walk = 0; walk < kWalks; ++walk) {
    model.for_each_successor(random_walk(model, kStepsApart * walk, seed),
                             [&](std::uint32_t, const State&) { ++moves; });
  }
  return moves / kWalks;
}

bool every_move_has_an_inverse(const Model& model) {
  std::map<Permutation, std::uint32_t> numbers;
  for (const Permutation& permutation : model.permutations()) {
    numbers.emplace(permutation, numbers.size());
  }
  std::vector<std::uint32_t> inverses;
  for (const Permutation& permutation : model.permutations()) {
    const auto found = numbers.find(inverse(permutation));
    if (found == numbers.end()) return false;
    inverses.push_back(found->second);
  }
  for (std::uint32_t control = 0; control < model.controls(); ++control) {
    std::vector<std::pair<Control, std::uint32_t>> out;
    std::vector<std::pair<Control, std::uint32_t>> back;
    for (const Move& move : model.moves(Control{control})) {
      out.emplace_back(move.to, move.permutation);
    }
    for (const Arrival& arrival : model.arrivals(Control{control})) {
      back.emplace_back(arrival.from,
                        inverses[model.moves(arrival.from)[arrival.move].permutation]);
    }
    std::ranges::sort(out);
    std::ranges::sort(back);
    if (out != back) return false;
  }
  return true;
}

// Colours the (control, parity) pairs that the starts reach. Repeated tokens have no parity.
bool moves_alternate(const Model& model) {
  const auto parity = [&](std::span<const Place> values) -> std::size_t {
    return model.distinct_tokens() && is_odd(values) ? 1 : 0;
  };
  std::vector<std::size_t> parities;
  parities.reserve(model.permutations().size());
  for (const Permutation& permutation : model.permutations()) {
    parities.push_back(parity(permutation));
  }
  std::vector<std::uint32_t> colours(2 * model.controls(), kNone);
  std::vector<std::size_t> open;
  const auto paint = [&](Control control, std::size_t odd, std::uint32_t colour) {
    const std::size_t node = 2 * std::size_t{raw(control)} + odd;
    if (colours[node] == kNone) {
      colours[node] = colour;
      open.push_back(node);
    }
    return colours[node] == colour;
  };
  for (const State& start : model.starts()) paint(start.control, parity(start.tokens), 0);
  while (!open.empty()) {
    const std::size_t node = open.back();
    open.pop_back();
    for (const Move& move : model.moves(static_cast<Control>(node / 2))) {
      if (!paint(move.to, (node % 2) ^ parities[move.permutation], colours[node] ^ 1)) return false;
    }
  }
  return true;
}

}  // namespace

Moves::Parts Moves::parts_of(std::shared_ptr<const Action> action,
                             std::vector<std::string> move_names) {
  Parts parts{.moves = {{}}, .move_names = std::move(move_names), .action = std::move(action)};
  std::vector<Move>& all = parts.moves.front();
  for (const std::uint32_t name : parts.action->facts().names)
    all.push_back({Control{0}, static_cast<std::uint32_t>(all.size()), name});
  return parts;
}

Moves::Moves(Parts parts) : parts_(std::move(parts)), arrivals_(parts_.moves.size()) {
  for (std::uint32_t from = 0; from < controls(); ++from) {
    for (std::uint32_t move = 0; move < parts_.moves[from].size(); ++move) {
      arrivals_[raw(parts_.moves[from][move].to)].push_back({Control{from}, move});
    }
  }
}

Action::Outcome Moves::make(const State& state, const Move& move, State& next) const {
  if (parts_.action) return parts_.action->make(move.permutation, state.tokens, next.tokens);
  next.control = move.to;
  std::ranges::transform(parts_.permutations[move.permutation], next.tokens.begin(),
                         [tokens = state.tokens.data()](Place from) { return tokens[from]; });
  return Action::Outcome::kMade;
}

State Moves::apply(const State& state, const Move& move) const {
  State next{move.to, Sequence(state.tokens.size())};
  if (make(state, move, next) != Action::Outcome::kMade) throw overflow();
  return next;
}

State Moves::undo(const State& state, const Arrival& arrival) const {
  const std::uint32_t number = moves(arrival.from)[arrival.move].permutation;
  State before{arrival.from, Sequence(state.tokens.size())};
  if (!parts_.action) {
    const Permutation& permutation = parts_.permutations[number];
    for (std::size_t i = 0; i < permutation.size(); ++i)
      before.tokens[permutation[i]] = state.tokens[i];
  } else if (parts_.action->reversed()->make(number, state.tokens, before.tokens) !=
             Action::Outcome::kMade) {
    throw overflow();
  }
  return before;
}

Model::Model(Parts parts) : Moves(tidied(std::move(parts))), sites_(length()) {
  drops_needless_ = true;
  mean_moves_ = count_mean_moves(*this);
  if (parts_.action) {
    token_kinds_ = std::ranges::max(parts_.action->facts().token_kinds);
    undirected_ = parts_.action->facts().undirected;
    represent();
    alternating_ = permuting_ && permuting_->alternating();
    return;
  }
  for (const Token token : starts().front().tokens) {
    token_kinds_ = std::max(token_kinds_, std::size_t{token} + 1);
  }
  for (const std::vector<Place>& sites : parts_.sites) {
    for (const Place site : sites) sites_ = std::max(sites_, std::size_t{site} + 1);
  }
  undirected_ = every_move_has_an_inverse(*this);
  alternating_ = moves_alternate(*this);
}

void Model::represent() {
  std::vector<Sequence> tokens;
  for (const State& start : starts()) tokens.push_back(start.tokens);
  representation_ = parts_.action->represent(tokens);
  if (!representation_) return;
  Parts parts{representation_->moves(), parts_.moves, parts_.move_names};
  for (const State& start : starts()) parts.starts.push_back(to_permuting(start).value());
  permuting_ = std::make_shared<Model>(std::move(parts));
}

std::optional<State> Model::to_permuting(const State& state) const {
  if (!representation_) return state;
  std::optional<Sequence> permutation = representation_->permutation_of(state.tokens);
  return permutation ? std::optional(State{{}, std::move(*permutation)}) : std::nullopt;
}

State Model::from_permuting(State state) const {
  if (representation_) state.tokens = representation_->tokens_of(state.tokens);
  return state;
}

Model Model::reversed(std::vector<State> starts) const {
  Parts parts{.moves = std::vector<std::vector<Move>>(controls()), .move_names = move_names()};
  if (parts_.action) {
    parts = parts_of(parts_.action->reversed(), move_names());
  } else {
    for (const Permutation& move : permutations()) parts.permutations.push_back(inverse(move));
    for (std::uint32_t from = 0; from < controls(); ++from) {
      for (const Move& move : moves(Control{from}))
        parts.moves[raw(move.to)].push_back({Control{from}, move.permutation, move.name});
    }
  }
  parts.starts = std::move(starts);
  return Model(std::move(parts));
}

bool Model::admits(const State& state) const {
  if (raw(state.control) >= controls() || state.tokens.size() != length()) return false;
  if (parts_.action)
    return std::ranges::equal(state.tokens, parts_.action->facts().token_kinds, std::less<>());
  std::vector<int> left(token_kinds_);
  for (const Token token : starts().front().tokens) ++left[token];
  return std::ranges::all_of(state.tokens,
                             [&](Token token) { return token < left.size() && left[token]-- > 0; });
}

State random_walk(const Model& model, std::size_t steps, std::uint64_t& seed) {
  State state = model.starts()[mix(++seed) % model.starts().size()];
  State before;
  std::vector<State> choices;
  for (std::size_t step = 0, tries = 0; step < steps && tries < 3 * steps; ++tries) {
    const std::span<const Move> moves = model.moves(state.control);
    choices.clear();
    if (model.action() != nullptr) {
      model.for_each_successor(state,
                               [&](std::uint32_t, const State& next) { choices.push_back(next); });
    }
    if (model.action() != nullptr ? choices.empty() : moves.empty()) break;
    const std::uint64_t draw = mix(++seed);
    State after = choices.empty() ? model.apply(state, moves[draw % moves.size()])
                                  : choices[draw % choices.size()];
    if (after == before) continue;
    before = std::exchange(state, std::move(after));
    ++step;
  }
  return state;
}

}  // namespace antipode
