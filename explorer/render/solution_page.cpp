#include <fmt/format.h>

#include <string_view>

#include "base/json.hpp"
#include "base/quantities.hpp"
#include "puzzle/kinds/blocks.hpp"
#include "render/steps.hpp"

namespace antipode {
namespace {

// The solution goes in as JSON, and the page's script puts its words in as text.
constexpr std::string_view kPage =
#include "solution_page.html.inc"
    ;
constexpr std::string_view kPlaceholder = "{{solution}}";

std::string page_with(const Json& data) {
  std::string json = data.dump();
  for (std::size_t at = 0; (at = json.find('<', at)) != std::string::npos;)
    json.replace(at, 1, "\\u003c");
  return std::string(kPage).replace(kPage.find(kPlaceholder), kPlaceholder.size(), json);
}

}  // namespace

std::string solution_page(const Solution& solution, const Arrangement& goal,
                          solve::Notation notation) {
  const solve::Slides& slides = solution.steps->slides;
  Json steps = Json::array();
  std::size_t moves = 0;
  std::size_t counted_slides = 0;
  for (const Step& step : explain_steps(solution, goal)) {
    // A multi-tile move that runs on into the next step belongs to this one.
    for (; counted_slides < step.end; ++counted_slides) {
      const bool runs_on =
          counted_slides > 0 && slides[counted_slides] == slides[counted_slides - 1];
      if (solution.steps->metric == Metric::kSingleTile || !runs_on) ++moves;
    }
    steps.push_back({{"lead", step.lead},
                     {"aim", step.aim},
                     {"why", step.why},
                     {"tiles", step.tiles},
                     {"end", moves}});
  }
  const std::string how =
      solution.optimal ? "the fewest possible"
      : solution.steps->method == Method::kOptimal
          ? "the fewest found in the time"
          : fmt::format("by the hand method '{}'", kMethodNames[raw(solution.steps->method)]);
  const Json data{{"title", fmt::format("A {} board solved in {}, {}", goal.size.name(),
                                        counted(solution.length, "move"), how)},
                  {"legend", notation_legend(notation, solution.steps->metric)},
                  {"columns", goal.size.columns},
                  {"position", solution.position.tiles},
                  {"goal", goal.tiles},
                  {"blank_notation", notation == solve::Notation::kBlank},
                  {"moves", solve::spell_moves(slides, notation, solution.steps->metric)},
                  {"steps", steps}};
  return page_with(data);
}

std::string blocks_page(const Solution& solution, const Puzzle& puzzle) {
  const auto& blocks = *puzzle.definition().rules.as<Blocks>();
  Json moves = Json::array();
  for (const std::uint32_t name : solution.word) moves.push_back(puzzle.model().move_names()[name]);
  const Json data{
      {"title", fmt::format("{} solved in {}, the fewest possible", puzzle.definition().name,
                            counted(solution.length, "move"))},
      {"legend",
       "A move names the piece's first cell, before and after: the letter is the column, and the "
       "number the row from the top."},
      {"columns", solution.position.size.columns},
      {"blocks", blocks.letters(solution.position.tiles)},
      {"goal", blocks.goal()},
      {"moves", moves},
      {"steps", Json::array()}};
  return page_with(data);
}

}  // namespace antipode
