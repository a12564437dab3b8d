// Reads solutions off a stored table.
//
// The table has the distances from its starts, and a solution runs towards them. Those are the same
// in an undirected puzzle. In a directed group, the words that take a position to the start are
// those that take the start to the position's inverse.

#include <algorithm>

#include "antipode/table.hpp"
#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "commands/positions/solving.hpp"
#include "solve/words/model_words.hpp"
#include "tables/stored_table.hpp"

namespace antipode::commands {
namespace {

class TableSolving {
 public:
  using Item = PositionInput::Item;
  using End = solve::WordResult::End;

  TableSolving(Solving& solving, const std::shared_ptr<const StoredTable>& stored)
      : solving_(solving),
        table_(stored),
        complete_(stored->complete()),
        puzzle_(stored->puzzle()),
        model_(puzzle_.model()) {}

  void answer(const Item& item) {
    const bool on_board = solving_.input().stage().on_plain_board();
    if (on_board && !solving_.input().reachable_goal(item)) return;
    const Stopwatch watch;
    const State state = puzzle_.state(item.board.tiles);
    solve::WordResult found{.tables = "distances"};
    std::optional<solve::Word> word = table_.word(looked_up(state));
    if (!word) return solving_.post_word(item, not_held(state, found), {});
    found.solvable = true;
    found.word = std::move(*word);
    found.nodes = found.lower_bound = found.word.size();
    const std::vector<State> goals = solving_.goal_states(item);
    std::optional<solve::WordList> all;
    if (const std::optional<std::size_t> limit = solving_.options().word_limit) {
      const auto has_word = [&](const State& next, std::size_t length) {
        solving_.solver_options().poll();
        ++found.nodes;
        return table_.distance(looked_up(next)) == length;
      };
      all = solve::every_model_word(model_, state, found.word.size(), goals, *limit, has_word);
      found.word = all->words.at(0);
    }
    found.seconds = watch.seconds();
    if (!on_board) return solving_.post_word(item, std::move(found), std::move(all));
    const State end = solve::replay(model_, state, found.word).back();
    solving_.post_slides(item, Method::kOptimal,
                         {{solve::named_slides(found.word, model_.move_names()), true,
                           found.lower_bound, found.nodes, found.seconds, found.tables},
                          static_cast<std::size_t>(std::ranges::find(goals, end) - goals.begin()),
                          std::move(all)},
                         {});
  }

 private:
  // The position whose word in the table solves the state.
  Position looked_up(const State& state) const {
    if (model_.undirected()) return puzzle_.position(state);
    const Sequence& start = model_.starts()[0].tokens;
    const Permutation from_start = permuted(inverse(start), state.tokens);
    return puzzle_.position({state.control, permuted(start, inverse(from_start))});
  }

  // A search that was cut off proves only that the state lies deeper, unless the group rules it
  // out.
  solve::WordResult not_held(const State& state, solve::WordResult found) {
    found.end = End::kUnsolvable;
    if (complete_) return found;
    if (!reachability_) reachability_.emplace(model_);
    for (const State& start : model_.starts()) {
      const std::optional<bool> connected = reachability_->connected(start, state);
      if (connected == false) continue;
      found.end = End::kOutOfDepth;
      found.lower_bound = table_.layer_sizes().size();
      found.solvable = connected.has_value();
      if (found.solvable) break;
    }
    return found;
  }

  Solving& solving_;
  Table table_;
  bool complete_;
  const Puzzle& puzzle_;
  const Model& model_;
  std::optional<Reachability> reachability_;
};

}  // namespace

void solve_by_table(Solving& solving, const std::shared_ptr<const StoredTable>& table) {
  const Model& model = table->puzzle().model();
  const bool is_group = model.controls() == 1 && model.distinct_tokens();
  if (!model.undirected() && !(is_group && model.starts().size() == 1)) {
    throw bad_input(
        "{} is directed, and the table's distances run from its start, not towards it. With {} "
        "they do not give the way back",
        printable(table->puzzle().definition().name),
        is_group                    ? "several starts"
        : model.action() != nullptr ? "its moves"
                                    : "tokens alike")
        .hint("puzzle", "{} in place of the table");
  }
  TableSolving by_table(solving, table);
  for (const PositionInput::Item& item : solving.input().items()) {
    if (item.fault.empty()) by_table.answer(item);
  }
}

}  // namespace antipode::commands
