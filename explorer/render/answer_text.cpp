#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/state.hpp"
#include "notation/word.hpp"
#include "puzzle/kinds/blocks.hpp"
#include "render/answer_words.hpp"
#include "render/answers.hpp"
#include "render/draw_board.hpp"
#include "render/steps.hpp"

namespace antipode {
namespace {

constexpr std::size_t kMostGoalCellsSpelt = 25;
constexpr std::size_t kMostTilesListed = 1000;

const char* parity(bool odd) { return odd ? "odd" : "even"; }

// "goal 2 of 3".
std::string goal_number(const Goal& goal) {
  return fmt::format("goal {} of {}", goal.index + 1, format_count(goal.among));
}

// "the 3x3 goal 'last' (1 2 3/4 5 6/7 8 0)".
std::string goal_text(const Goal& goal) {
  const Rectangle size = goal.board.size;
  const std::string tiles =
      size.cells() <= kMostGoalCellsSpelt ? " (" + one_line(goal.board) + ')' : "";
  if (goal.among > 1) return goal_number(goal) + tiles;
  return goal.name == "given" ? fmt::format("the given {} goal{}", size.name(), tiles)
                              : fmt::format("the {} goal '{}'{}", size.name(), goal.name, tiles);
}

// "solvable for the goal 'first' or 'spiral'", or nothing if they all agree with the verdict.
std::string other_goals(const Solvability& verdict) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < kGoalNames.size(); ++i) {
    if (verdict.solvable_by_goal[i] != verdict.solvable) names.push_back(kGoalNames[i]);
  }
  if (names.empty()) return {};
  return fmt::format("{}solvable for the goal '{}'", verdict.solvable ? "un" : "",
                     fmt::join(names, "' or '"));
}

std::string verdict_line(const Solvability& verdict, const Goal& goal) {
  if (goal.among > 1) {
    return verdict.solvable ? "solvable for " + goal_number(goal) + '\n'
                            : fmt::format("unsolvable for all {}\n", counted(goal.among, "goal"));
  }
  std::string text = fmt::format(
      "{}solvable for the {} goal '{}'; inversions {}, blank's row {} from the bottom",
      verdict.solvable ? "" : "un", goal.board.size.name(), goal.name,
      verdict.parities->position.inversions, verdict.parities->position.blank_row_from_bottom);
  if (const Position& swap = verdict.mending_swap; !swap.empty()) {
    text += fmt::format("; swap {} and {} to mend it", swap[0], swap[1]);
  }
  const std::string others = other_goals(verdict);
  return text + (others.empty() ? "" : "; ") + others + '\n';
}

std::string verdict_in_full(const Solvability& verdict, const Goal& goal) {
  const Rectangle size = goal.board.size;
  const bool even_width = size.columns % 2 == 0;
  std::string text =
      fmt::format("{} for {}{}.\n\n", verdict.solvable ? "Solvable" : "Unsolvable", goal_text(goal),
                  goal.among > 1 && !verdict.solvable ? ", and for every other" : "");
  const auto add = [&](const char* label, const std::string& value) {
    text += fmt::format("  {:<13}{}\n", label, value);
  };
  const auto sum = [&](const solve::Invariant& invariant) {
    return fmt::format("{}{}, which is {}", format_count(invariant.inversions),
                       even_width ? fmt::format(" + {}", invariant.blank_row_from_bottom) : "",
                       parity(invariant.odd));
  };
  add("Inversions", format_count(verdict.parities->position.inversions));
  add("Blank's row",
      fmt::format("{} from the bottom", verdict.parities->position.blank_row_from_bottom));
  if (size.is_line()) {
    add("Rule", "In a single row or column, tiles keep their order.");
    add("Order", verdict.solvable ? "the same as the goal's" : "not the goal's");
  } else {
    add("Rule",
        even_width ? "The width is even, so no move changes the parity of inversions + blank's row."
                   : "The width is odd, so no move changes the parity of the inversions; the "
                     "blank's row plays no part.");
    add("Position", sum(verdict.parities->position));
    add("Goal", sum(verdict.parities->goal));
  }
  add("Permutation",
      fmt::format("{}, with the blank {} from its goal cell{}",
                  parity(verdict.parities->odd_permutation),
                  counted(verdict.parities->blank_steps, "step"),
                  size.is_line() ? "" : "; solvable when both are even or both are odd"));
  std::string advice;
  if (const Position& swap = verdict.mending_swap; !swap.empty()) {
    advice = fmt::format("Swapping tiles {} and {} would make it solvable.\n", swap[0], swap[1]);
  } else if (!verdict.solvable) {
    advice = "No single swap would make it solvable.\n";
  }
  const std::string others = other_goals(verdict);
  if (!others.empty()) advice += fmt::format("It is {}.\n", others);
  return advice.empty() ? text : text + '\n' + advice;
}

std::string search_line(std::uint64_t nodes, double seconds) {
  return fmt::format("Search: {} in {}\n", counted(nodes, "node"), format_duration(seconds));
}

// The text of each kind of answer.
struct AnswerText {
  const Answer& answer;
  const AnswerStyle& style;

  // What leads one answer among many.
  std::string head() const {
    if (!answer.one_of_many) return {};
    return answer.index ? fmt::format("line {} (index {}): ", answer.line, *answer.index)
                        : fmt::format("line {}: ", answer.line);
  }

  // On one line, which the reader reads back.
  std::string shown(const Arrangement& position) const {
    return answer.puzzle ? show_state(answer.puzzle->definition(), position.tiles)
                         : one_line(position);
  }

  // "the goal 0 1 2", "goal 2 of 3 (0 1 2)", or "any of the 3 goals" if none was reached.
  std::string goal_shown() const {
    const Goal& goal = *answer.goal;
    if (goal.is_open)
      return "the goal " + printable(answer.puzzle->definition().rules->goal(), SIZE_MAX);
    if (goal.among == 1) return "the goal " + shown(goal.board);
    if (!answer.goal_reached()) return "any of the " + counted(goal.among, "goal");
    return fmt::format("{} ({})", goal_number(goal), shown(goal.board));
  }

  // "lrx:5 (3 moves, undirected)".
  std::string puzzle_text() const {
    const Model& model = answer.puzzle->model();
    const std::string moves = model.controls() > 1 || model.is_guarded()
                                  ? ""
                                  : counted(model.moves(Control{0}).size(), "move") + ", ";
    return fmt::format("{} ({}{}directed)", printable(answer.puzzle->definition().name), moves,
                       model.undirected() ? "un" : "");
  }

  std::string operator()(const BadPosition&) const { return {}; }
  std::string operator()(const Scramble& drawn) const { return shown(drawn.position) + '\n'; }

  std::string operator()(const Solvability& verdict) const {
    if (!verdict.parities) return by_group(verdict);
    return answer.one_of_many ? head() + verdict_line(verdict, *answer.goal)
                              : verdict_in_full(verdict, *answer.goal);
  }

  std::string operator()(const Solution& solution) const {
    if (solution.why_not) return (*this)(*solution.why_not);
    return solution.steps ? as_steps(solution, *solution.steps) : as_word(solution);
  }

  std::string by_group(const Solvability& verdict) const {
    const Definition& definition = answer.puzzle->definition();
    std::string text =
        fmt::format("{}{} in {} for {}", head(), verdict.solvable ? "Solvable" : "Unsolvable",
                    printable(definition.name), goal_shown());
    if (definition.rules.as<Blocks>() == nullptr) text += '.';  // it would look like an empty cell
    if (const Position& swap = verdict.mending_swap; !swap.empty()) {
      text +=
          fmt::format(" Swapping {} and {} would mend it.", definition.rules->token_name(swap[0]),
                      definition.rules->token_name(swap[1]));
    }
    if (answer.one_of_many || !verdict.group) return text + '\n';
    text +=
        fmt::format("\n{} form {}, of order {}.\n",
                    definition.rules->has_blank()
                        ? "The orders that moves can give the tiles, with the blank back home,"
                    : definition.rules->arranges_tokens() ? "The permutations that moves can make"
                                                          : "The matrices that moves can make",
                    verdict.group->name.empty() ? "a group" : "the group " + verdict.group->name,
                    format_count(verdict.group->order));
    if (!verdict.components) return text;
    return text + fmt::format("Sets of positions that no move joins: {}.\n",
                              format_count(*verdict.components));
  }

  std::string as_steps(const Solution& solution, const BoardSteps& made) const {
    const bool searched = made.method == Method::kOptimal;
    const std::string length =
        counted(solution.length, made.metric == Metric::kMultiTile ? "multi-tile move" : "move");
    const std::string standing =
        solution.optimal ? "optimal"
        : searched
            ? fmt::format("not proven optimal (at least {} are needed)", solution.lower_bound)
            : fmt::format("by {}, not proven optimal", kMethodNames[raw(made.method)]);
    const std::string moves = solve::spell_moves(made.slides, style.notation, made.metric);
    const std::string details =
        words_text(solution, *answer.goal, style.notation) +
        (style.steps ? steps_text(solution, answer.goal->board, style.notation) : "");
    if (answer.one_of_many) {
      const Goal& goal = *answer.goal;
      return fmt::format("{}{} to {}, {}: {}\n{}", head(), length,
                         goal.among > 1 ? goal_number(goal) : "the goal '" + goal.name + "'",
                         standing, moves, details);
    }
    std::string text = fmt::format("{} to {}, {}.\n", length, goal_text(*answer.goal), standing);
    const auto lengths = solve::phase_lengths(made.slides, made.phases, made.metric);
    for (std::size_t i = 0; !searched && i < lengths.size(); ++i) {
      text += fmt::format("{}{} {}{}", i == 0 ? "Phases: " : "", made.phases[i].name,
                          format_count(lengths[i]), i + 1 < lengths.size() ? ", " : "\n");
    }
    if (!moves.empty()) text += fmt::format("Moves:  {}\n", moves);
    if (!moves.empty() && made.tiles.size() <= kMostTilesListed) {
      text += fmt::format("Tiles:  {}\n", fmt::join(made.tiles, " "));
    }
    if (searched) text += search_line(solution.nodes, solution.seconds);
    return text + details;
  }

  std::string as_word(const Solution& solution) const {
    using End = Solution::End;
    const std::string where =
        !answer.one_of_many ? fmt::format(" to {} in {}", goal_shown(), puzzle_text())
        : answer.goal->among > 1 && solution.goal ? " to " + goal_number(*answer.goal)
                                                  : "";
    if (solution.end == End::kUnsolvable)
      return fmt::format("{}Unsolvable: no moves lead{}.\n", head(),
                         !answer.one_of_many      ? where
                         : answer.goal->among > 1 ? " to any goal"
                                                  : " to the goal");
    const std::string search =
        answer.one_of_many ? "" : search_line(solution.nodes, solution.seconds);
    if (const std::optional<solve::Cut> lack = solution.out_of()) {
      return fmt::format(
          "{}Out of {}: it takes at least {}{}{}.\n{}", head(),
          lack == solve::Cut::kDepth ? "the table's depth" : solve::kCutNames[raw(*lack)],
          counted(solution.lower_bound, "move"), where,
          solution.solvable ? "" : ", if it can be solved at all", search);
    }
    std::string moves = spell_word(solution.word, answer.puzzle->model().move_names());
    if (!moves.empty()) moves.insert(0, " ");
    const std::string details =
        words_text(solution, *answer.goal, style.notation) +
        (style.steps ? steps_text(solution, *answer.puzzle, *answer.goal) : "");
    const std::string length = counted(solution.word.size(), "move");
    if (answer.one_of_many)
      return fmt::format("{}{}{}, optimal:{}\n{}", head(), length, where, moves, details);
    return fmt::format("{}{}, optimal.\n{}{}{}", length, where,
                       moves.empty() ? "" : "Moves: " + moves + '\n', search, details);
  }

  std::string operator()(const Compared& compared) const {
    using Starts = Compared::Starts;
    const solve::Comparison& sums = compared.sums;
    const int decimals = sums.positions == 1 ? 0 : 2;
    const std::string count = format_count(sums.positions);
    std::string text = fmt::format(
        "{} to {}\n\n{:<18}{:>14}{:>14}{:>10}{:>14}   at {:g} moves a second\n",
        compared.starts == Starts::kGiven    ? head() + "Moves"
        : compared.starts == Starts::kRandom ? "Mean moves from " + count + " random positions"
                                             : "Mean moves from all " + count + " two-row starts",
        goal_text(*answer.goal), "", "rows", "last two rows", "unroll", "moves", style.pace);
    const auto row = [&](const char* name, const solve::Comparison::Moves& moves) {
      text += fmt::format("{1:<18}{2:>14.{0}f}{3:>14.{0}f}{4:>10.{0}f}{5:>14.{0}f}   {6}\n",
                          decimals, name, sums.mean(moves.rows), sums.mean(moves.two_rows),
                          sums.mean(moves.unroll), sums.mean(moves.all),
                          format_duration(sums.mean(moves.all) / style.pace));
    };
    row("Method 1, fold", sums.fold);
    row("Method 2, pairs", sums.pairs);
    const double saved = sums.mean_saving();
    const auto pairs = static_cast<double>(answer.goal->board.size.columns - 1);
    text +=
        saved <= 0
            ? fmt::format("\nMethod 2 takes {:.{}f} more moves here, and pays for no thinking.\n",
                          0 - saved, decimals)
            : fmt::format(
                  "\nMethod 2 saves {:.{}f} moves. That pays for {} of thinking, or {} "
                  "for each pair.\n",
                  saved, decimals, format_duration(saved / style.pace),
                  format_duration(saved / style.pace / pairs));
    return answer.one_of_many ? text + '\n' : text;
  }

  // All but the position is a comment, so that the text can be read as a position again.
  std::string operator()(const Applied& applied) const {
    const Arrangement& end = applied.position;
    const bool on_board = !answer.puzzle || solve::plain_board(answer.puzzle->definition());
    const std::string drawn =
        answer.puzzle ? answer.puzzle->definition().rules->draw(end.tiles) : "";
    const std::string position = answer.one_of_many ? shown(end) + "  "
                                 : !drawn.empty()   ? drawn
                                 : on_board         ? draw_board(end.tiles, end.size.columns)
                                                    : shown(end) + '\n';
    return fmt::format("{}# {}{} after {}, {}\n", position, head(),
                       applied.goal ? "solved" : "not solved", counted(applied.length, "move"),
                       on_board ? "for " + goal_text(*answer.goal) : "in " + puzzle_text());
  }
};

}  // namespace

std::string answer_text(const Answer& answer, const AnswerStyle& style) {
  return std::visit(AnswerText{answer, style}, answer.body);
}

}  // namespace antipode
