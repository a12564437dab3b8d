// A word from the starts to an antipode is a solution of the antipode, read backwards, in the
// puzzle whose moves are turned round.

#include "commands/searches/antipode_words.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "commands/solver_relay.hpp"
#include "solve/board/goal_distances.hpp"
#include "solve/board/optimal.hpp"
#include "solve/words/shortest_words.hpp"

namespace antipode::commands {
namespace {

std::vector<solve::Word> words_on_board(const Puzzle& puzzle, const Result& result,
                                        solve::SolverOptions options) {
  const Rectangle size = *solve::plain_board(puzzle.definition());
  // For so few positions, these are quicker than every distance.
  if (size.cells() <= solve::kMaxDistanceCells) options.tables = solve::TableSize::kMedium;
  std::vector<Arrangement> boards(result.antipodes.size());
  std::vector<const Arrangement*> positions(boards.size());
  for (std::size_t i = 0; i < boards.size(); ++i)
    positions[i] = &(boards[i] = {size, result.antipodes[i]});
  const std::vector<std::string>& names = puzzle.model().move_names();
  std::vector<solve::Word> words(boards.size());
  solve::OptimalSolver solver({size, puzzle.definition().starts[0]}, options);
  solver.solve(positions, [&](std::size_t i, const solve::BoardResult& solution) {
    solve::Slides back(solution.slides.size());
    std::transform(solution.slides.rbegin(), solution.slides.rend(), back.begin(), solve::opposite);
    for (const std::string& name : solve::name_moves(back, options.metric)) {
      words[i].push_back(
          static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin()));
    }
  });
  return words;
}

std::vector<solve::Word> words_in_model(const Puzzle& puzzle, const Result& result,
                                        const solve::SolverOptions& options) {
  const Model& model = puzzle.model();
  const Model backward = model.reversed(model.starts());
  solve::WordSolver solver(backward, model.starts(), options);
  // Each end stores the layers up to the middle, or the starts' end stores them all.
  double first_half = 0;
  for (std::size_t depth = 0; 2 * depth + 2 < result.layers.size(); ++depth) {
    first_half += static_cast<double>(result.layers[depth].size);
  }
  const auto ends = static_cast<double>(result.antipodes.size() + 1);
  solver.expect(std::min(ends * first_half, static_cast<double>(result.states())) *
                mean_moves(model));
  std::vector<solve::Word> words;
  for (const Position& antipode : result.antipodes) {
    const solve::WordResult found = solver.solve(puzzle.state(antipode));
    if (found.end == solve::WordResult::End::kOutOfMemory) {
      throw no_resources("the antipodes' words need more than {} of memory",
                         format_size(static_cast<double>(options.memory_bytes)))
          .hint("memory", "a larger {}");
    }
    words.emplace_back(found.word.rbegin(), found.word.rend());
  }
  return words;
}

}  // namespace

std::vector<solve::Word> antipode_words(const Puzzle& puzzle, const Result& result,
                                        const Context& context) {
  const Model& model = puzzle.model();
  const std::optional<Rectangle> size = solve::plain_board(puzzle.definition());
  const bool on_board =
      size && size->cells() <= solve::kMaxMultiTileCells && model.starts().size() == 1;
  SolverRelay relay(context, {result.run.threads, result.run.memory_bytes});
  if (on_board) relay.options.metric = *puzzle.definition().rules->counted_in();
  std::vector<solve::Word> words;
  relay.run([&] {
    words = on_board ? words_on_board(puzzle, result, relay.options)
                     : words_in_model(puzzle, result, relay.options);
  });

  for (std::size_t i = 0; i < words.size(); ++i) {
    const State antipode = puzzle.state(result.antipodes[i]);
    const auto leads_there = [&](const State& start) {
      return solve::replay(model, start, words[i]).back() == antipode;
    };
    if (words[i].size() + 1 != result.layers.size() ||
        std::ranges::none_of(model.starts(), leads_there)) {
      throw failed_check("a second search finds no word of {} to antipode {}",
                         counted(result.layers.size() - 1, "move"), i + 1);
    }
  }
  return words;
}

}  // namespace antipode::commands
