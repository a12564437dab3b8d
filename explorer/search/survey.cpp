#include "search/survey.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/hash.hpp"
#include "base/quantities.hpp"
#include "group/reachability.hpp"
#include "notation/config.hpp"
#include "notation/state.hpp"
#include "puzzle/kinds/board.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

std::uint64_t encoding_of(const Model& model) {
  std::uint64_t hash = 0;
  for (std::uint32_t control = 0; control < model.controls(); ++control) {
    // The order of the moves changes no state's meaning, but samples name moves by it.
    for (const Move& move : model.moves(Control{control})) {
      const std::uint64_t seed = mix(hash + control) + raw(move.to);
      hash = model.action() != nullptr ? seed + move.name
                                       : checksum(model.permutations()[move.permutation], seed);
    }
  }
  for (const State& start : model.starts()) {
    hash = checksum(start.tokens, mix(hash) + raw(start.control));
  }
  return hash;
}

// expand(state, visit) calls visit(successor) for each, and returns what that counts for in moves.
template <class Node>
std::vector<std::uint64_t> plain_layers(const std::vector<Node>& starts, const auto& key_of,
                                        const auto& expand, std::size_t most_moves,
                                        std::optional<Depth> max_depth) {
  std::unordered_set<std::string> seen;
  std::vector<Node> layer;
  const auto visit = [&](Node node) {
    if (seen.insert(key_of(node)).second) layer.push_back(std::move(node));
  };
  for (const Node& start : starts) visit(start);
  std::vector<std::uint64_t> sizes{layer.size()};
  for (std::size_t moves = 0; !layer.empty() && !(max_depth && sizes.size() > raw(*max_depth));) {
    for (const Node& node : std::exchange(layer, {})) {
      moves += expand(node, visit);
      if (moves > most_moves) return sizes;
    }
    sizes.push_back(layer.size());
  }
  return sizes;
}

}  // namespace

std::vector<std::uint64_t> first_layers(const Model& model, std::size_t most_moves,
                                        std::optional<Depth> max_depth) {
  const auto key_of = [](const State& state) {
    return as_bytes(state.tokens) + std::to_string(raw(state.control));
  };
  const auto expand = [&](const State& state, const auto& visit) {
    constexpr std::size_t kGuardsLikeAMove = 64;
    std::size_t moves =
        model.is_guarded() ? model.moves(state.control).size() / kGuardsLikeAMove : 0;
    const bool all = model.for_each_successor(state, [&](std::uint32_t, const State& next) {
      visit(next);
      ++moves;
    });
    return all ? moves : most_moves + 1;
  };
  return plain_layers(model.starts(), key_of, expand, most_moves, max_depth);
}

std::vector<std::uint64_t> first_layers(const std::vector<std::string>& starts,
                                        const Successors& successors, std::size_t most_moves,
                                        std::optional<Depth> max_depth) {
  const auto expand = [&](const std::string& state, const auto& visit) {
    constexpr std::size_t kBytesLikeAMove = 64;  // so that states which grow cannot fill the memory
    std::size_t moves = 0;
    successors(state, [&](std::string_view next) {
      visit(std::string(next));
      moves += 1 + next.size() / kBytesLikeAMove;
    });
    return moves;
  };
  return plain_layers(starts, std::identity{}, expand, most_moves, max_depth);
}

Subject subject_of(const Puzzle& puzzle) {
  const Definition& definition = puzzle.definition();
  const Model& model = puzzle.model();
  Subject subject{.name = full_name(definition),
                  .kind = definition.rules->name(),
                  .definition = to_toml(definition),
                  .starts = definition.starts,
                  .move_names = model.move_names(),
                  .undirected = model.undirected(),
                  .alternating = model.alternating(),
                  .distinct_tokens = model.distinct_tokens(),
                  .has_goal = model.has_goal()};
  if (const std::optional<Rectangle> size = definition.rules->rectangle()) {
    subject.columns = size->columns;
    subject.rows = size->rows;
  }
  if (const auto* board = definition.rules.as<Board>()) {
    subject.metric = metric_name(board->metric);
    subject.columns = board->columns;
    subject.rows = board->rows;
    subject.holes = board->holes;
  }
  for (std::uint32_t control = 0; control < model.controls(); ++control) {
    subject.blanks.push_back(puzzle.blanks(Control{control}));
    if (!model.is_guarded())
      subject.degrees.push_back(static_cast<std::uint32_t>(model.moves(Control{control}).size()));
  }
  return subject;
}

std::vector<double> Survey::forecast(const std::vector<double>& known,
                                     std::optional<Depth> max_depth) const {
  const bool is_too_many = !total && sum_of(forecast_layers(known, {}, {})) > most_states;
  return forecast_layers(known, is_too_many ? most_states : total, max_depth);
}

Survey survey_puzzle(const Puzzle& puzzle, std::optional<Depth> max_depth, bool with_symmetries,
                     const Effort::Report& report) {
  const Model& model = puzzle.model();
  Survey survey{.subject = subject_of(puzzle), .encoding = encoding_of(model)};
  constexpr std::size_t kFewestMoves = 3000;  // of a plain search
  const std::vector<std::uint64_t> first = first_layers(model, kFewestMoves, max_depth);
  const double states = sum_of(forecast_layers({first.begin(), first.end()}, {}, max_depth));
  const Reachability reachability(model, Effort::beside_search(model, states, report));
  survey.subject.space_size = reachability.space_size();
  if (const std::optional<BigCount>& size = survey.subject.space_size) {
    survey.total = size->approximate();
    if (size->small()) {
      const std::vector<BigCount> counts = reachability.size_by_control().value();
      for (const BigCount& count : counts) survey.expected.by_control.push_back(*count.small());
    }
  }

  // About a hundredth of the search's own time, and at most a few megabytes.
  const double most_moves =
      std::min(std::max<double>(survey.total.value_or(1e30) / 1e5, kFewestMoves),
               1e6 / static_cast<double>(std::max<std::size_t>(model.length(), 20)));
  survey.expected.first_layers =
      first_layers(model, static_cast<std::size_t>(most_moves), max_depth);
  const std::vector<std::uint64_t>& known = survey.expected.first_layers;
  std::vector<double> begun(known.begin(), known.end());
  // With thousands of moves the plain search may know the starts alone, which show no growth.
  if (begun.size() == 1 && survey.total)
    begun.push_back(std::min(begun[0] * mean_moves(model), *survey.total - begun[0]));
  if (model.action() != nullptr) {
    survey.most_states = 1;
    for (const std::uint32_t kinds : model.action()->facts().token_kinds)
      survey.most_states *= kinds;
  }
  survey.layers = survey.forecast(begun, max_depth);
  if (with_symmetries) survey.symmetries = find_symmetries(puzzle, sum_of(survey.layers));
  return survey;
}

Effort effort_after(const Model& model, const Result& result) {
  if (result.subject.space_size || result.layers.empty()) return {};
  return Effort::beside_search(model, static_cast<double>(result.states()));
}

}  // namespace antipode
