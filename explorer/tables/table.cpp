#include "antipode/table.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.hpp"
#include "base/random.hpp"
#include "tables/descent.hpp"
#include "tables/stored_table.hpp"

namespace antipode {
namespace {

constexpr std::size_t kAtOnce = DistanceTable::kMostAtOnce;

std::size_t count_rows(std::size_t entries, std::size_t places) {
  if (entries % places == 0) return entries / places;
  throw bad_input("{} entries are not whole rows of {}", entries, places);
}

void require_room(std::size_t given, std::size_t needed) {
  if (given != needed)
    throw bad_input("the answer has {} entries, but there is room for {}", needed, given);
}

void require_depth(const StoredTable& table, std::uint32_t depth) {
  if (depth < table.layer_sizes().size()) return;
  throw bad_input("the table has the depths 0 to {}, not {}", table.layer_sizes().size() - 1,
                  depth);
}

// Calls visit(row, state, distance) for each row, in order.
void look_up(const StoredTable& table, Table::Rows rows, std::size_t places, std::size_t first_row,
             const auto& visit) {
  thread_local std::array<State, kAtOnce> states;
  std::array<std::optional<Depth>, kAtOnce> found;
  const std::size_t count = rows.size() / places;
  for (std::size_t first = 0; first < count; first += kAtOnce) {
    const std::size_t some = std::min(kAtOnce, count - first);
    for (std::size_t i = 0; i < some; ++i) {
      try {
        table.read_state(rows.subspan((first + i) * places, places), states[i]);
      } catch (const Error& error) {
        throw error.at(fmt::format("row {}", first_row + first + i));
      }
    }
    table.distances().distances(std::span(states).first(some), found);
    for (std::size_t i = 0; i < some; ++i) visit(first + i, states[i], found[i]);
  }
}

}  // namespace

Table::Table(const std::filesystem::path& result_file)
    : Table(std::make_shared<StoredTable>(result_file)) {}
Table::Table(std::shared_ptr<const StoredTable> stored) : stored_(std::move(stored)) {}

std::size_t Table::places() const { return stored_->puzzle().definition().starts.front().size(); }
bool Table::directed() const { return !stored_->puzzle().model().undirected(); }
const std::vector<std::string>& Table::move_names() const {
  return stored_->puzzle().model().move_names();
}
const std::vector<std::uint64_t>& Table::layer_sizes() const { return stored_->layer_sizes(); }

std::optional<std::uint32_t> Table::distance(const std::vector<std::uint32_t>& position) const {
  thread_local State state;
  stored_->read_state(position, state);
  const std::optional<Depth> depth = stored_->distances().distance(state);
  return depth ? std::optional(raw(*depth)) : std::nullopt;
}

void Table::distances(Rows rows, std::span<std::int32_t> found, std::size_t first_row) const {
  require_room(found.size(), count_rows(rows.size(), places()));
  look_up(*stored_, rows, places(), first_row,
          [&](std::size_t row, const State&, std::optional<Depth> depth) {
            found[row] = depth ? static_cast<std::int32_t>(*depth) : -1;
          });
}

void Table::best_moves(Rows rows, std::span<bool> found, std::size_t first_row) const {
  const std::size_t names = move_names().size();
  require_room(found.size(), count_rows(rows.size(), places()) * names);
  std::ranges::fill(found, false);
  std::array<State, kAtOnce> neighbours;
  std::array<std::uint32_t, kAtOnce> moves{};
  std::array<std::optional<Depth>, kAtOnce> depths;
  const auto mark_best = [&](std::size_t row, const State& state, std::optional<Depth> depth) {
    if (!depth || depth == Depth{0}) return;
    std::size_t waiting = 0;
    const auto flush = [&] {
      stored_->distances().distances(std::span(neighbours).first(waiting), depths);
      for (; waiting > 0; --waiting) {
        if (depths[waiting - 1] == Depth{raw(*depth) - 1})
          found[row * names + moves[waiting - 1]] = true;
      }
    };
    stored_->for_each_move_back(state, [&](std::uint32_t name, const State& next) {
      neighbours[waiting] = next;
      moves[waiting++] = name;
      if (waiting == kAtOnce) flush();
    });
    flush();
  };
  look_up(*stored_, rows, places(), first_row, mark_best);
}

std::optional<std::vector<std::uint32_t>> Table::word(
    const std::vector<std::uint32_t>& position) const {
  State state;
  stored_->read_state(position, state);
  const auto distance_of = [&](const State& each) -> std::optional<std::size_t> {
    const std::optional<Depth> depth = stored_->distances().distance(each);
    return depth ? std::optional(raw(*depth)) : std::nullopt;
  };
  const std::optional<std::size_t> length = distance_of(state);
  if (!length) return std::nullopt;
  const auto moves_back = [&](const State& from, const auto& visit) {
    stored_->for_each_move_back(from, visit);
  };
  std::vector<std::uint32_t> names = descend(state, *length, moves_back, distance_of);
  if (directed()) std::ranges::reverse(names);
  return names;
}

void Table::sample(std::optional<std::uint32_t> depth, std::uint64_t seed,
                   std::span<std::uint32_t> rows, const Poll& poll) const {
  if (depth) require_depth(*stored_, *depth);
  const std::vector<std::uint64_t>& sizes = layer_sizes();
  std::vector<std::uint64_t> before(sizes.size() + 1);  // the states at lesser depths
  std::partial_sum(sizes.begin(), sizes.end(), before.begin() + 1);
  std::mt19937_64 random(seed);
  for (std::size_t row = 0, count = count_rows(rows.size(), places()); row < count; ++row) {
    if (row % kAtOnce == 0) poll();
    const std::uint64_t number = depth ? before[*depth] + draw_below(random, sizes[*depth])
                                       : draw_below(random, before.back());
    const auto layer =
        static_cast<std::uint32_t>(std::ranges::upper_bound(before, number) - before.begin() - 1);
    const State state = stored_->distances().state_at(Depth{layer}, number - before[layer]);
    std::ranges::copy(stored_->puzzle().position(state), &rows[row * places()]);
  }
}

void Table::layer(std::uint32_t depth, std::span<std::uint32_t> rows, const Poll& poll) const {
  require_depth(*stored_, depth);
  require_room(rows.size(), layer_sizes()[depth] * places());
  const Puzzle& puzzle = stored_->puzzle();
  const std::size_t length = puzzle.model().length();
  const std::size_t width = places();
  stored_->distances().for_layer(Depth{depth}, [&](const StateBatch& batch) {
    poll();
    if (batch.controls.size() * width > rows.size())
      throw failed_check("the table has more states at depth {} than the layer", depth);
    for (std::size_t i = 0; i < batch.controls.size(); ++i, rows = rows.subspan(width)) {
      puzzle.write_position(batch.controls[i], std::span(batch.tokens).subspan(i * length, length),
                            rows.first(width));
    }
  });
  if (!rows.empty())
    throw failed_check("the table has fewer states at depth {} than the layer", depth);
}

}  // namespace antipode
