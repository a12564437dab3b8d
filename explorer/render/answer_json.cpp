#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/json.hpp"
#include "notation/state.hpp"
#include "notation/word.hpp"
#include "render/answer_words.hpp"
#include "render/answers.hpp"

namespace antipode {
namespace {

// Adds the keys of each kind of answer.
struct AnswerKeys {
  const Answer& answer;
  const AnswerStyle& style;
  Json& json;

  Json rows_json(const Arrangement& board) const {
    const bool is_signed = answer.puzzle && answer.puzzle->definition().rules->has_signed_entries();
    Json rows = Json::array();
    for (std::size_t place = 0; place < board.tiles.size(); ++place) {
      const std::uint32_t entry = board.tiles[place];
      rows[board.size.row(place)].push_back(is_signed ? Json(static_cast<std::int32_t>(entry))
                                                      : Json(entry));
    }
    return rows;
  }

  Json goal_json() const { return answer.goal->is_open ? Json() : rows_json(answer.goal->board); }

  void add_position(const Arrangement& position) const {
    json["position"] = rows_json(position);
    if (answer.puzzle) json["state"] = show_state(answer.puzzle->definition(), position.tiles);
  }

  void add_goal() const {
    json["goal_name"] = answer.goal->name;
    json["goal"] = goal_json();
  }

  void operator()(const BadPosition& fault) const { json["error"] = fault.error.what(); }

  void operator()(const Scramble& drawn) const { add_position(drawn.position); }

  void operator()(const Solvability& verdict) const {
    const std::optional<solve::Parities>& parities = verdict.parities;
    json["solvable"] = verdict.solvable;
    json["inversions"] = parities ? Json(parities->position.inversions) : Json();
    json["blank_row_from_bottom"] =
        parities ? Json(parities->position.blank_row_from_bottom) : Json();
    json["swap"] = verdict.mending_swap.empty() ? Json() : Json(verdict.mending_swap);
    if (!parities) {
      json["group_order"] = verdict.group ? Json(verdict.group->order.decimal()) : Json();
      json["group"] =
          verdict.group && !verdict.group->name.empty() ? Json(verdict.group->name) : Json();
      json["goal"] = goal_json();
      return;
    }
    json["permutation_parity"] = parities->odd_permutation ? "odd" : "even";
    for (std::size_t i = 0; i < kGoalNames.size(); ++i) {
      json["solvable_by_goal"][std::string(kGoalNames[i])] = verdict.solvable_by_goal[i];
    }
    add_goal();
  }

  void operator()(const Solution& solution) const {
    const bool solved = solution.end == Solution::End::kSolved;
    const bool unsolvable = solution.end == Solution::End::kUnsolvable;
    add_position(solution.position);
    json["solvable"] = solution.solvable || unsolvable ? Json(solution.solvable) : Json();
    json["length"] = solved ? Json(solution.length) : Json();
    json["optimal"] = solution.optimal;
    json["moves"] = nullptr;
    if (answer.puzzle) json["word"] = nullptr;
    add_goal();
    json["nodes"] = solution.nodes;
    if (solution.why_not) {
      json.update({{"tiles", nullptr}, {"phases", Json::array()}});
      return (*this)(*solution.why_not);
    }
    solution.steps ? add_steps(*solution.steps) : add_word(solution);
    if (solution.steps && solution.steps->method != Method::kOptimal) return;
    json["lower_bound"] = unsolvable ? Json() : Json(solution.lower_bound);
    json["tables"] = solution.tables;
    json["seconds"] = std::round(solution.seconds * 1e6) / 1e6;
  }

  void add_steps(const BoardSteps& steps) const {
    json["moves"] = solve::spell_moves(steps.slides, style.notation);
    if (answer.puzzle) json["word"] = solve::name_moves(steps.slides, steps.metric);
    const auto lengths = solve::phase_lengths(steps.slides, steps.phases, steps.metric);
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      json["phases"].push_back({{"name", steps.phases[i].name}, {"length", lengths[i]}});
    }
    json["method"] = kMethodNames[raw(steps.method)];
    json["metric"] = metric_name(steps.metric);
  }

  void add_word(const Solution& solution) const {
    const Model& model = answer.puzzle->model();
    std::vector<std::string> word(solution.word.size());
    for (std::size_t i = 0; i < word.size(); ++i) word[i] = model.move_names()[solution.word[i]];
    if (solution.end == Solution::End::kSolved)
      json.update({{"word", word}, {"moves", spell_word(word)}});
    const std::optional<solve::Cut> lack = solution.out_of();
    json["out_of"] = lack ? Json(solve::kCutNames[raw(*lack)]) : Json();
    json["directed"] = !model.undirected();
    if (const auto metric = answer.puzzle->definition().rules->counted_in())
      json["metric"] = metric_name(*metric);
  }

  void operator()(const Compared& compared) const {
    const solve::Comparison& sums = compared.sums;
    const auto method = [&](const solve::Comparison::Moves& moves) {
      return Json{{"length", sums.mean(moves.all)},
                  {"rows", sums.mean(moves.rows)},
                  {"two_rows", sums.mean(moves.two_rows)},
                  {"unroll", sums.mean(moves.unroll)},
                  {"seconds", sums.mean(moves.all) / style.pace}};
    };
    const auto pairs = static_cast<double>(answer.goal->board.size.columns - 1);
    if (compared.starts == Compared::Starts::kGiven) json["solvable"] = true;
    json.update({{"positions", sums.positions},
                 {"pace", style.pace},
                 {"fold", method(sums.fold)},
                 {"pairs", method(sums.pairs)},
                 {"moves_saved", sums.mean_saving()},
                 {"seconds_saved", sums.mean_saving() / style.pace},
                 {"thinking_seconds_per_pair", sums.mean_saving() / style.pace / pairs}});
  }

  void operator()(const Applied& applied) const {
    add_position(applied.position);
    json["solved"] = applied.goal.has_value();
    json["length"] = applied.length;
    json["goal_name"] = answer.goal->name;
  }
};

}  // namespace

std::string answer_json(const Answer& answer, const AnswerStyle& style) {
  Json json = Json::object();
  if (answer.line > 0) json["line"] = answer.line;
  if (answer.index) json["index"] = *answer.index;
  std::visit(AnswerKeys{answer, style, json}, answer.body);
  if (answer.goal && answer.goal->among > 1 && !json.contains("error"))
    json["goal_index"] = answer.goal_reached() ? Json(answer.goal->index) : Json();
  std::string line = json_line(json);
  const auto* solution = std::get_if<Solution>(&answer.body);
  if (solution == nullptr) return line;
  line.resize(line.rfind('}'));
  // A solution can slide 40 million tiles, which as Json values would take over a gigabyte.
  if (solution->steps)
    line += fmt::format(",\"tiles\":[{}]", fmt::join(solution->steps->tiles, ","));
  if (style.all_words) line += words_json(*solution, *answer.goal, style.notation);
  line += "}\n";
  return line;
}

}  // namespace antipode
