#include "render/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/state.hpp"
#include "notation/word.hpp"
#include "puzzle/kinds/generators.hpp"
#include "render/draw_board.hpp"
#include "statistics/statistics.hpp"

namespace antipode {
namespace {

constexpr std::size_t kPageWidth = 80;
constexpr std::size_t kBarWidth = 50;
constexpr std::size_t kMostPlotRows = 300;
constexpr std::size_t kMostAntipodesShown = 24;

std::string fact(const char* label, const std::string& value) {
  return value.empty() ? "" : fmt::format("{:<15}{}\n", label, printable(value, 4000));
}

std::string title(const Subject& subject) {
  std::string text = printable(subject.name);
  if (subject.kind == "board") {
    text += subject.metric == "mtm" ? ", multi-tile metric" : ", single-tile metric";
  }
  if (subject.starts.size() > 1 && !subject.name.ends_with(" starts"))
    text += ", from the nearest of " + counted(subject.starts.size(), "start");
  return text + "\n\n";
}

// A search of very many layers gets several to a row. A '.' is a count too small for a '#'.
std::string histogram(const std::vector<Layer>& layers) {
  const std::size_t step = (layers.size() + kMostPlotRows - 1) / kMostPlotRows;
  std::vector<std::pair<std::string, std::uint64_t>> rows;
  std::uint64_t tallest = 1;
  std::size_t label_width = 5;
  for (std::size_t first = 0; first < layers.size(); first += step) {
    const std::size_t last = std::min(first + step, layers.size()) - 1;
    std::uint64_t count = 0;
    for (std::size_t depth = first; depth <= last; ++depth) count += layers[depth].size;
    rows.emplace_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last),
                      count);
    tallest = std::max(tallest, count);
    label_width = std::max(label_width, rows.back().first.size());
  }
  const std::size_t count_width = std::max<std::size_t>(format_count(tallest).size(), 6);
  std::string text = fmt::format("{:>{}}  {:>{}}\n", "depth", label_width, "states", count_width);
  for (const auto& [label, count] : rows) {
    const double share = static_cast<double>(count) / static_cast<double>(tallest);
    const auto length = static_cast<std::size_t>(std::lround(share * kBarWidth));
    text += fmt::format("{:>{}}  {:>{}}  {}\n", label, label_width, format_count(count),
                        count_width, length == 0 ? "." : std::string(length, '#'));
  }
  return text + '\n';
}

std::string totals(const Result& result) {
  const std::size_t deepest = result.layers.size() - 1;
  const double mean = mean_distance(result.layers);
  if (result.complete()) {
    return fact("States", format_count(result.states())) +
           fact("Eccentricity", std::to_string(deepest)) +
           fact("Mean distance", fmt::format("{:.4f}", mean));
  }
  const auto& space = result.subject.space_size;
  const char* cause = result.ending == Ending::kMaxDepth ? "as asked" : "out of memory";
  return fact("Incomplete", fmt::format("stopped after depth {}, {}", deepest, cause)) +
         fact("States", format_count(result.states()) +
                            (space ? " of " + format_count(*space, kMostDigitsShown) : "")) +
         fact("Eccentricity", fmt::format("at least {}", deepest)) +
         fact("Mean distance", fmt::format("{:.4f} over the states found", mean));
}

std::string antipodes(const Result& result) {
  const std::uint64_t count = result.layers.back().size;
  const std::size_t shown = std::min(result.antipodes.size(), kMostAntipodesShown);
  std::string lead = fmt::format("{} at depth {}", format_count(count), result.layers.size() - 1);
  // The last layer of a search that was cut off is of no special interest.
  if (!result.complete()) return fact("Deepest states", lead);
  if (shown > 0 && shown < count) {
    lead += fmt::format("; {} are shown, and the file has {}", shown,
                        format_count(result.antipodes.size()));
  }
  if (shown == 0) return fact("Antipodes", lead);
  const Subject& subject = result.subject;
  const std::optional<Definition> definition = definition_of(subject);
  std::vector<std::string> drawn;
  for (std::size_t i = 0; i < shown; ++i) {
    const Position& position = result.antipodes[i];
    if (subject.kind == "board") {
      drawn.push_back(draw_board(position, subject.columns, subject.holes));
    } else if (definition && subject.kind == "blocks" &&
               position.size() == definition->rules->places()) {
      drawn.push_back(definition->rules->draw(position));
    } else if (definition) {
      const std::string cycles = show_cycles(*definition, position);
      drawn.push_back(fmt::format("  {}{}{}\n",
                                  printable(show_state(*definition, position), SIZE_MAX),
                                  cycles.empty() ? "" : "   ", cycles));
    } else {
      drawn.push_back(fmt::format("  {}\n", fmt::join(position, " ")));
    }
  }
  return fact("Antipodes", lead) + '\n' +
         (drawn.front().starts_with('+') ? side_by_side(drawn, kPageWidth)
                                         : fmt::format("{}", fmt::join(drawn, "")));
}

std::string rotations(const Subject& subject) {
  if (subject.definition.find("[permutation.rotations]") == std::string::npos) return "";
  const std::optional<Definition> definition = definition_of(subject);
  const auto* generators = definition ? definition->rules.as<Generators>() : nullptr;
  if (generators == nullptr || generators->rotations.empty()) return "";
  return fact("Rotations", spell_word(names_of(generators->rotations)) +
                               ": taken for turns of the whole puzzle, which are not moves");
}

std::string antipode_words(const Result& result) {
  const std::size_t shown = std::min(result.antipode_words.size(), kMostAntipodesShown);
  std::string text =
      shown == 0 ? "" : '\n' + fact("Words", "a shortest one from the start to each, in order");
  for (std::size_t i = 0; i < shown; ++i) {
    const std::string word = spell_word(result.antipode_words[i], result.subject.move_names);
    text += "  " + printable(word, SIZE_MAX) + '\n';
  }
  return text;
}

std::string goal_facts(const Result& result) {
  constexpr std::size_t kMostMovesShown = 300;
  if (!result.subject.has_goal) return "";
  if (!result.goal_depth)
    return fact("Goal", result.complete() ? "cannot be reached" : "not reached so far");
  const std::size_t shown = std::min(result.goal_word.size(), kMostMovesShown);
  const std::string word =
      spell_word(std::span(result.goal_word).first(shown), result.subject.move_names);
  return fact("Goal", fmt::format("at depth {}", raw(*result.goal_depth))) +
         fact("Word to it",
              shown < result.goal_word.size() ? word + " ...; the file has it all" : word);
}

std::string effort(const Result& result) {
  const Provenance& run = result.run;
  std::string text =
      fmt::format("{}, {} engine, {} of {}", format_duration(result.seconds), run.engine,
                  counted(run.ranks, "rank"), counted(run.threads, "thread"));
  if (run.device) text += ", on " + printable(*run.device);
  if (run.symmetries > 1U) text += fmt::format(", {} symmetries", *run.symmetries);
  if (run.resumed_from_depth) {
    text += fmt::format(", resumed from depth {}", raw(*run.resumed_from_depth));
  }
  return fact("Search", text);
}

}  // namespace

std::string moves_text(const Subject& subject) {
  const std::string direction = subject.undirected
                                    ? "the graph is undirected"
                                    : "the graph is directed, as some move has no inverse";
  if (subject.kind == "custom") return subject.undirected ? direction : "";
  if (subject.degrees.empty()) return "they depend on the state; " + direction;
  const auto [least, most] = std::ranges::minmax(subject.degrees);
  if (least == most) return fmt::format("{}; {}", format_count(most), direction);
  return fmt::format("{} to {} from a state; {}", least, most, direction);
}

std::string result_text(const Result& result) {
  std::string text = title(result.subject) + histogram(result.layers);
  text += fact("Moves", moves_text(result.subject)) + rotations(result.subject) + totals(result);
  text += goal_facts(result) + antipodes(result) + antipode_words(result) + '\n';
  if (result.statistics) text += statistics_text(*result.statistics) + '\n';
  if (result.all_starts) text += all_starts_text(*result.all_starts) + '\n';
  if (!result.samples.empty()) text += fact("Samples", format_count(result.samples.size()));
  return text + effort(result) + fact("Result file", result.file.string());
}

std::string provenance_text(const Provenance& run) {
  return fact("Command", run.command) + fact("Started", run.started) +
         fact("Machine", fmt::format("{}, {}, {}", run.host, run.processor, run.vector_target)) +
         fact("Peak memory", format_size(static_cast<double>(run.peak_resident_bytes))) +
         fact("Program", fmt::format("antipode {}, {}, {}", run.version, run.compiler, run.mpi));
}

}  // namespace antipode
