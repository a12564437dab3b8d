#include "sparse/model_space.hpp"

#include <array>

namespace antipode::sparse {
namespace {

using Chunk = std::array<Word, Packing::kChunkWords>;

}  // namespace

ModelSpace::ModelSpace(const Model& model, Direction direction)
    : model_(model),
      packing_(model.length(), model.token_kinds()),
      routes_(model.controls()),
      links_(model.controls()) {
  traits_.widths.assign(model.controls(), packing_.width());
  traits_.undirected = model.undirected();
  traits_.alternating = model.alternating();
  traits_.packing = "tokens-1";
  const bool forward = direction == Direction::kForward;
  for (const Permutation& permutation : model.permutations()) {
    shuffles_.push_back(packing_.shuffle(forward ? permutation : inverse(permutation)));
    is_identity_.push_back(std::is_sorted(permutation.begin(), permutation.end()));
  }
  for (std::uint32_t c = 0; c < model.controls(); ++c) {
    const Control from{c};
    std::vector<Move> moves;
    if (forward) {
      moves.assign(model.moves(from).begin(), model.moves(from).end());
    } else {
      for (const Arrival& arrival : model.arrivals(from)) {
        moves.push_back({arrival.from, model.moves(arrival.from)[arrival.move].permutation});
      }
    }
    traits_.successor_words = std::max(traits_.successor_words, moves.size() * packing_.width());
    add_routes(from, std::move(moves));
  }
}

void ModelSpace::add_routes(Control from, std::vector<Move> moves) {
  std::sort(moves.begin(), moves.end(), [](const Move& a, const Move& b) { return a.to < b.to; });
  std::vector<Route>& routes = routes_[raw(from)];
  for (const Move& move : moves) {
    if (routes.empty() || routes.back().to != move.to) routes.push_back({move.to});
    routes.back().shuffles.push_back(move.permutation);
  }
  for (Route& route : routes) {
    route.may_repeat = !model_.distinct_tokens() && (route.shuffles.size() > 1 || route.to == from);
    if (!route.may_repeat) {
      route.carries =
          std::erase_if(route.shuffles, [&](std::uint32_t s) { return is_identity_[s]; }) > 0;
    }
    links_[raw(route.to)].push_back(
        {from, static_cast<std::uint32_t>(route.shuffles.size()), route.carries});
  }
}

void ModelSpace::pack(const State& state, Word* record) const {
  packing_.pack(state.tokens, record);
}

void ModelSpace::unpack(Control /*control*/, const Word* record, Sequence& appended) const {
  packing_.unpack(record, appended);
}

void ModelSpace::expand(Control from, Records records, Sink& sink) const {
  const std::size_t most = Packing::kChunkWords / records.width;
  Chunk turned;
  Chunk successors;
  for (std::size_t first = 0; first < records.count; first += most) {
    const Records chunk = records.slice(first, most);
    packing_.open(chunk, turned.data());
    for (const Route& route : routes_[raw(from)]) {
      if (!sink.wants(route.to)) continue;
      if (route.may_repeat) {
        follow_without_repeats(from, route, chunk, turned.data(), &sink, nullptr);
        continue;
      }
      for (const std::uint32_t shuffle : route.shuffles) {
        packing_.apply(shuffles_[shuffle], turned.data(), chunk.count, successors.data());
        sink.add(route.to, {successors.data(), chunk.count, chunk.width});
      }
    }
  }
}

void ModelSpace::follow_without_repeats(Control from, const Route& route, Records chunk,
                                        const Word* turned, Sink* sink,
                                        std::uint32_t* degrees) const {
  const std::size_t width = chunk.width;
  const std::size_t words = chunk.word_count();
  Buffer<Word> seen;  // a chunk for each move so far, after the states themselves
  seen.reserve((route.shuffles.size() + 1) * words);
  if (route.to == from) append(seen, chunk);
  Chunk fresh;
  for (const std::uint32_t shuffle : route.shuffles) {
    Word* const successors = extend(seen, words);
    packing_.apply(shuffles_[shuffle], turned, chunk.count, successors);
    std::size_t count = 0;
    for (std::size_t i = 0; i < chunk.count; ++i) {
      const Word* successor = successors + i * width;
      const Word* other = seen.data() + i * width;
      while (*other != *successor || !same_record(other, successor, width)) other += words;
      if (other != successor) continue;
      copy_record(successor, &fresh[count++ * width], width);
      if (degrees != nullptr) ++degrees[i];
    }
    if (sink != nullptr) sink->add(route.to, {fresh.data(), count, width});
  }
}

void ModelSpace::count_degrees(Control from, Records records,
                               std::vector<std::uint64_t>& counts) const {
  const std::size_t most = Packing::kChunkWords / records.width;
  Chunk turned;
  for (std::size_t first = 0; first < records.count; first += most) {
    const Records chunk = records.slice(first, most);
    packing_.open(chunk, turned.data());
    std::array<std::uint32_t, Packing::kChunkWords> degrees{};
    std::size_t certain = 0;
    for (const Route& route : routes_[raw(from)]) {
      if (route.may_repeat) {
        follow_without_repeats(from, route, chunk, turned.data(), nullptr, degrees.data());
      } else {
        certain += route.shuffles.size() + (route.carries ? 1 : 0);
      }
    }
    for (std::size_t i = 0; i < chunk.count; ++i) {
      const std::size_t total = certain + degrees[i];
      if (total >= counts.size()) counts.resize(total + 1);
      ++counts[total];
    }
  }
}

std::optional<std::size_t> ModelSpace::degree(Control from) const {
  std::size_t total = 0;
  for (const Route& route : routes_[raw(from)]) {
    if (route.may_repeat) return std::nullopt;
    total += route.shuffles.size() + (route.carries ? 1 : 0);
  }
  return total;
}

std::unique_ptr<Space> ModelSpace::reversed() const {
  return std::make_unique<ModelSpace>(model_, Direction::kBackward);
}

std::vector<State> ModelSpace::predecessors(const State& state) const {
  std::vector<State> states;
  for (const Arrival& arrival : model_.arrivals(state.control)) {
    states.push_back(model_.undo(state, arrival));
  }
  return states;
}

}  // namespace antipode::sparse
