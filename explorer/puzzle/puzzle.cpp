#include "puzzle/puzzle.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

Position sorted(Position position) {
  std::sort(position.begin(), position.end());
  return position;
}

std::size_t count_blanks(const Definition& definition) {
  const Position& start = definition.starts.front();
  return definition.rules->has_blank() ? std::count(start.begin(), start.end(), 0U) : 0;
}

std::vector<std::uint32_t> different_tiles(Position sorted_start, bool zero_is_blank) {
  sorted_start.erase(std::unique(sorted_start.begin(), sorted_start.end()), sorted_start.end());
  if (zero_is_blank) std::erase(sorted_start, 0U);
  return sorted_start;
}

std::vector<std::uint32_t> count_copies(const std::vector<std::uint32_t>& tiles,
                                        const Position& sorted_start) {
  std::vector<std::uint32_t> copies(tiles.size());
  std::ranges::transform(tiles, copies.begin(), [&](std::uint32_t tile) {
    const auto [first, end] = std::equal_range(sorted_start.begin(), sorted_start.end(), tile);
    return end - first;
  });
  return copies;
}

// In lexicographic order.
std::vector<Places> subsets(std::size_t of, std::size_t size) {
  std::vector<Places> all;
  Places subset(size);
  std::iota(subset.begin(), subset.end(), std::size_t{0});
  for (;;) {
    all.push_back(subset);
    std::size_t kept = size;
    while (kept > 0 && subset[kept - 1] == of - size + kept - 1) --kept;
    if (kept == 0) return all;
    ++subset[kept - 1];
    for (std::size_t i = kept; i < size; ++i) subset[i] = subset[i - 1] + 1;
  }
}

}  // namespace

Definition completed(Definition definition) {
  check_definition(definition);
  definition.rules->complete();
  if (definition.starts.empty()) definition.starts = {first_start(definition)};
  return definition;
}

Position first_start(const Definition& definition) {
  return definition.starts.empty() ? definition.rules->usual_start() : definition.starts.front();
}

Puzzle::Puzzle(Definition definition)
    : definition_(completed(std::move(definition))),
      sorted_start_(sorted(definition_.starts.front())),
      tiles_(different_tiles(sorted_start_, definition_.rules->has_blank())),
      blanks_(subsets(sorted_start_.size(), count_blanks(definition_))),
      order_(definition_.rules->sequence_order()),
      copies_(count_copies(tiles_, sorted_start_)),
      model_(make_parts()) {}

Moves Puzzle::every_move() const { return Moves(definition_.rules->moves(blanks_)); }

Model::Parts Puzzle::make_parts() {
  Model::Parts parts = definition_.rules->moves(blanks_);
  action_ = parts.action.get();
  for (const Position& start : definition_.starts) parts.starts.push_back(state(start));
  return parts;
}

Position Puzzle::position(const State& state) const {
  if (!model_.admits(state)) {
    throw failed_check(
        "a state is not one of this puzzle's: a checkpoint or the memory is damaged");
  }
  Position result(order_.size());
  write_position(state.control, state.tokens, result);
  return result;
}

void Puzzle::write_position(Control control, std::span<const Token> tokens,
                            std::span<std::uint32_t> position) const {
  if (action_ != nullptr) return action_->decode(tokens, position);
  const Places& empty = blanks_[raw(control)];
  auto token = tokens.begin();
  for (const std::size_t place : order_) {
    position[place] = std::ranges::binary_search(empty, place) ? 0 : tiles_[*token++];
  }
}

State Puzzle::state(const Position& position) const {
  State result;
  if (!read_state(position, result) || action_ != nullptr)
    check_tokens(definition_.rules, position, sorted_start_);
  return result;
}

bool Puzzle::read_state(std::span<const std::uint32_t> position, State& state) const {
  if (position.size() != order_.size()) return false;
  if (action_ != nullptr) {
    state.control = Control{0};
    return action_->encode(position, state.tokens);
  }
  struct Room {
    std::vector<std::uint32_t> left;  // by token
    Places empty;
  };
  thread_local Room room;
  auto& [left, empty] = room;
  left = copies_;
  empty.clear();
  const std::size_t blanks = blanks_.front().size();
  state.tokens.resize(order_.size() - blanks);
  Token* out = state.tokens.data();
  for (const std::size_t place : order_) {
    const std::uint32_t tile = position[place];
    if (blanks > 0 && tile == 0) {
      empty.push_back(place);
      continue;
    }
    if (tiles_.empty()) return false;
    std::size_t token = tile - tiles_.front();  // as it is if they have no gaps
    if (token >= tiles_.size() || tiles_[token] != tile)
      token = std::ranges::lower_bound(tiles_, tile) - tiles_.begin();
    if (token == tiles_.size() || tiles_[token] != tile || left[token]-- == 0) return false;
    *out++ = static_cast<Token>(token);
  }
  if (empty.size() != blanks) return false;
  std::ranges::sort(empty);
  state.control =
      static_cast<Control>(blanks < 2 ? (blanks == 0 ? 0 : empty.front())
                                      : std::ranges::lower_bound(blanks_, empty) - blanks_.begin());
  return true;
}

}  // namespace antipode
