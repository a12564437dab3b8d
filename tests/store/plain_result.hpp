// Results for the tests of this folder, made without an engine.
#pragma once

#include <gmock/gmock.h>

#include "puzzle/config.hpp"
#include "search/result.hpp"
#include "store/result_file.hpp"
#include "support/plain_search.hpp"

namespace antipode::test {

inline Subject plain_subject(const Puzzle& puzzle) {
  const Model& model = puzzle.model();
  Subject subject{.name = puzzle.definition().name,
                  .kind = "graph",
                  .definition = to_toml(puzzle.definition()),
                  .starts = puzzle.definition().starts,
                  .move_names = model.move_names(),
                  .undirected = model.undirected(),
                  .alternating = model.alternating(),
                  .distinct_tokens = model.distinct_tokens()};
  if (const auto* board = std::get_if<Board>(&puzzle.definition().rules)) {
    subject.kind = "board";
    subject.columns = board->columns;
    subject.rows = board->rows;
    subject.holes = board->holes;
  }
  for (std::uint32_t control = 0; control < model.controls(); ++control) {
    subject.blanks.push_back(puzzle.blanks(Control{control}));
    subject.degrees.push_back(static_cast<std::uint32_t>(model.moves(Control{control}).size()));
  }
  return subject;
}

// As if with --statistics.
inline Result plain_result(Definition definition, std::uint32_t max_depth = UINT32_MAX) {
  if (definition.name.empty()) definition.name = "puzzle";
  const Puzzle puzzle(definition);
  const PlainSearch search = plain_search(definition, max_depth);
  Result result{.subject = plain_subject(puzzle), .antipodes = search.layers.back()};
  for (const std::vector<Position>& positions : search.layers) {
    Layer layer{.size = positions.size()};
    layer.by_control.resize(puzzle.model().controls());
    for (const Position& position : positions)
      ++layer.by_control[raw(puzzle.state(position).control)];
    if (result.layers.size() < search.arcs.size()) layer.arcs = search.arcs[result.layers.size()];
    result.layers.push_back(layer);
  }
  if (search.arcs.size() < search.layers.size()) {
    result.ending = Ending::kMaxDepth;
    result.run.max_depth = Depth{max_depth};
  }
  result.states_per_rank = {result.states()};
  result.statistics_json = "{}";
  return result;
}

inline Path stored(const Result& result, const Path& path) {
  h5::Group root = create_result_file(path);
  write_result(root, result);
  root.close_file();
  return path;
}

// Matches a callable that throws an Error with this code and these words.
inline auto Fails(ExitCode code, const std::string& words) {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::code, code),
                     testing::Property(&Error::what, testing::HasSubstr(words))));
}

}  // namespace antipode::test
