// The moves of a Model that permutes places, without those that are known to lead to old states.

#include <array>
#include <utility>

#include "engine/sparse/states/model_space.hpp"

namespace antipode::sparse {
namespace {

class PermutationSpace final : public ModelSpace {
 public:
  enum class Direction : std::uint8_t { kForward, kBackward };

  PermutationSpace(const Model& model, const Format& format, SymmetryGroup symmetries,
                   Direction direction = Direction::kForward);

  void expand(Control from, Records records, Pruning pruning, Sink& sink) const override;
  double share_made(Pruning pruning) const override;
  void count_degrees(Control from, Records records,
                     std::vector<std::uint64_t>& counts) const override;
  std::optional<std::size_t> degree(Control from) const override;
  std::unique_ptr<Space> reversed() const override;

 private:
  // The moves to one control value, as seen from the control value that they leave.
  struct Route {
    Control to{};
    std::vector<std::uint32_t> permutations;
    bool carries = false;
    bool may_repeat = false;  // two moves may agree on a state, or one may leave it unchanged
  };

  void add_routes(Control from, std::vector<Move> moves);
  // Gives each move of the route a mask of the lanes in which it is to be left out. Returns false
  // if none is needed.
  bool find_skipped(Control from, const Route& route, const Chunk& chunk, const Lanes& tags,
                    Pruning pruning, Buffer<Lanes>& skipped) const;

  Transform no_move_;
  std::vector<Transform> moves_;            // by the model's permutations, or their inverses
  std::vector<std::vector<Route>> routes_;  // by the control value that they leave
};

PermutationSpace::PermutationSpace(const Model& model, const Format& format,
                                   SymmetryGroup symmetries, Direction direction)
    : ModelSpace(model, format, std::move(symmetries)),
      no_move_(alphabet_.transform(identity_permutation(model.length()))),
      routes_(model.controls()) {
  const bool forward = direction == Direction::kForward;
  for (const Permutation& permutation : model.permutations()) {
    moves_.push_back(alphabet_.transform(forward ? permutation : inverse(permutation)));
  }
  std::size_t most_moves = 0;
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
    most_moves = std::max(most_moves, moves.size());
    add_routes(from, std::move(moves));
  }
  traits_.successor_words = std::max<std::size_t>(1, most_moves * packing_.width());
  traits_.table_bytes += static_cast<double>(moves_.size() * alphabet_.slots() * sizeof(Source));
  traits_.thread_bytes += static_cast<double>(kLanes * most_moves);
}

void PermutationSpace::add_routes(Control from, std::vector<Move> moves) {
  std::ranges::stable_sort(moves, {}, &Move::to);
  std::vector<Route>& routes = routes_[raw(from)];
  for (const Move& move : moves) {
    if (routes.empty() || routes.back().to != move.to) routes.push_back({move.to});
    routes.back().permutations.push_back(move.permutation);
  }
  for (Route& route : routes) {
    route.may_repeat = !alphabet_.free() && (route.permutations.size() > 1 || route.to == from);
    const Control stored = stored_control(route.to);
    const bool no_symmetry =
        stored == route.to && orbits_.keeping(stored) == 1 && orbits_.keeping(from) == 1;
    if (!route.may_repeat && route.to != from && no_symmetry) {
      route.carries =
          std::erase_if(route.permutations, [&](auto p) { return moves_[p] == no_move_; }) > 0;
    }
    if (stored_control(from) != from) continue;
    inflows_[raw(stored)].push_back(
        {from, static_cast<std::uint32_t>(route.permutations.size()), route.carries});
  }
}

void PermutationSpace::expand(Control from, Records records, Pruning pruning, Sink& sink) const {
  Chunk chunk(alphabet_.slots());
  Chunk moved(alphabet_.slots());
  Chunk room(alphabet_.slots());
  Buffer<Lanes> skipped;
  Buffer<Word64> words(kLanes * packing_.width());
  Lanes old_tags{};
  Lanes tags{};
  for (std::size_t first = 0; first < records.count; first += kLanes) {
    packing_.unpack(records.sub(first, kLanes), chunk, old_tags);
    const bool tagged = last_moves_ || orbits_.classify(from, chunk, tags);
    for (const Route& route : routes_[raw(from)]) {
      const Control to = stored_control(route.to);
      if (!sink.wants(to)) continue;
      const bool skips = find_skipped(from, route, chunk, old_tags, pruning, skipped);
      for (std::size_t m = 0; m < route.permutations.size(); ++m) {
        if (last_moves_) tags.fill(static_cast<std::uint8_t>(m + 1));
        apply(moves_[route.permutations[m]], chunk, moved);
        sink.add(to, packing_.pack(orbits_.least(route.to, moved, room), tagged ? &tags : nullptr,
                                   skips ? &skipped[m] : nullptr, words.data()));
      }
    }
  }
}

bool PermutationSpace::find_skipped(Control from, const Route& route, const Chunk& chunk,
                                    const Lanes& tags, Pruning pruning,
                                    Buffer<Lanes>& skipped) const {
  const bool prunes = last_moves_ && pruning != Pruning::kNone;
  if (!prunes && !route.may_repeat) return false;
  const std::size_t moves = route.permutations.size();
  skipped.assign(moves, Lanes{});
  Lanes equal;
  for (std::size_t m = 0; m < moves; ++m) {
    if (prunes) last_moves_->find_skipped(m, pruning, tags, skipped[m]);
    if (!route.may_repeat) continue;
    const Transform& move = moves_[route.permutations[m]];
    const Lanes undoes = skipped[m];
    Lanes skip = undoes;
    if (route.to == from && find_equal(move, no_move_, chunk, equal)) {
      for (std::size_t i = 0; i < kLanes; ++i) skip[i] |= equal[i];
    }
    // Of moves that agree only the first is made, and not even that if one of them undoes the last.
    for (std::size_t earlier = 0; pruning != Pruning::kAll && earlier < m; ++earlier) {
      if (!find_equal(move, moves_[route.permutations[earlier]], chunk, equal)) continue;
      for (std::size_t i = 0; i < kLanes; ++i) skip[i] |= equal[i];
      for (std::size_t i = 0; i < kLanes; ++i) skipped[earlier][i] |= equal[i] & undoes[i];
    }
    skipped[m] = skip;
  }
  return true;
}

double PermutationSpace::share_made(Pruning pruning) const {
  return last_moves_ ? last_moves_->share_made(pruning) : 1;
}

void PermutationSpace::count_degrees(Control from, Records records,
                                     std::vector<std::uint64_t>& counts) const {
  counts.resize(std::max(counts.size(), model_.moves(from).size() + 1));
  Chunk chunk(alphabet_.slots());
  Buffer<Lanes> skipped;
  Lanes tags{};
  for (std::size_t first = 0; first < records.count; first += kLanes) {
    packing_.unpack(records.sub(first, kLanes), chunk, tags);
    std::array<std::uint32_t, kLanes> degrees;
    degrees.fill(static_cast<std::uint32_t>(model_.moves(from).size()));
    for (const Route& route : routes_[raw(from)]) {
      if (!find_skipped(from, route, chunk, tags, Pruning::kNone, skipped)) continue;
      for (const Lanes& lanes : skipped) {
        for (std::size_t i = 0; i < kLanes; ++i) degrees[i] -= lanes[i] & 1;
      }
    }
    orbits_.classify(from, chunk, tags);
    for (std::size_t i = 0; i < chunk.count; ++i) counts[degrees[i]] += orbits_.sizes()[tags[i]];
  }
  while (!counts.empty() && counts.back() == 0) counts.pop_back();
}

std::optional<std::size_t> PermutationSpace::degree(Control from) const {
  if (std::ranges::any_of(routes_[raw(from)], &Route::may_repeat)) return std::nullopt;
  return model_.moves(from).size();
}

std::unique_ptr<Space> PermutationSpace::reversed() const {
  return std::make_unique<PermutationSpace>(model_, traits_.format, symmetries_,
                                            Direction::kBackward);
}

}  // namespace

std::unique_ptr<ModelSpace> make_permutation_space(const Model& model, const Format& format,
                                                   SymmetryGroup symmetries) {
  return std::make_unique<PermutationSpace>(model, format, std::move(symmetries));
}

}  // namespace antipode::sparse
