#include "fuzz/readers.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "fuzz/checkpoints.hpp"
#include "notation/config.hpp"
#include "notation/positions/reader.hpp"
#include "notation/positions/replay.hpp"
#include "notation/source.hpp"
#include "notation/state.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/generators.hpp"
#include "solve/board/solvability.hpp"

namespace antipode::test {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

void require_printable(std::string message) {
  std::erase(message, '\n');
  require(printable(message, message.size()) == message, "unsafe message: " + printable(message));
}

bool feed_positions(const std::string& text) {
  bool all_good = true;
  for (const ReadPosition& position : read_positions({"", text})) {
    require_printable(position.fault + position.note);
    all_good = all_good && position.fault.empty();
    if (!position.fault.empty()) continue;
    const Arrangement& board = position.board;
    Position sorted = board.tiles;
    std::ranges::sort(sorted);
    require(sorted == named_goal("first", board.size)->tiles, "not each tile once");
    require(read_positions({"", one_line(board)})[0].board == board, "does not read back");
  }
  return all_good;
}

void feed_starts(const std::string& text) {
  const std::vector<Rules> all{Board{3, 2}, Board{3, 2, false, {1}},
                               Generators{{{"X", {1, 0, 2}}}}};
  const Rules& rules = all[text.size() % all.size()];
  for (const Position& start : read_starts({"", text}, {"", rules})) {
    require(start.size() == rules->places(), "a start of the wrong length");
  }
}

void feed_moves(const std::string& text) {
  const Arrangement start = *named_goal("spiral", {4, 3});
  const Metric metric = text.size() % 2 == 0 ? Metric::kSingleTile : Metric::kMultiTile;
  const solve::Replay replay = solve::replay_moves(start, solve::parse_moves(std::string(text)),
                                                   solve::Notation::kTile, metric);
  require(solve::is_solvable(replay.end, start), "an impossible move");
}

void feed_word(const std::string& text) {
  static const Puzzle kPuzzle(
      load_puzzle("[permutation]\nclosure = 'inverses'\n"
                  "generators = { a = '(1,2,3)', b1 = '(3,4)', 'a b1' = '(1,4)' }")
          .members[0]);
  const Arrangement start{{4, 1}, {0, 1, 2, 3}};
  const solve::MoveText moves = solve::parse_moves(std::string(text));
  const solve::WordReplay words(kPuzzle);
  const Arrangement end = words.replay(start, moves, false).end;
  require(words.replay(end, moves, true).end == start, "is not undone");
}

void feed_name(const std::string& text) {
  const auto no_file = [](const Path&) -> std::string { throw bad_input("no such file"); };
  require(!load_puzzle(text, no_file).members.empty(), "no puzzle");
}

// Where the file's name says nothing, the format is told by the text.
void feed_config(std::string_view bytes, const std::string& file) {
  const std::string written = to_toml(parse_config(bytes, file).members.at(0));
  try {
    require(to_toml(parse_config(written, "b.toml").members.at(0)) == written,
            "reads back changed");
  } catch (const Error& error) {
    throw std::logic_error(std::string("does not read back: ") + error.what());
  }
}

// The first byte chooses a puzzle of numbers, of labels, of pieces or of signs.
bool feed_states(std::string_view bytes) {
  static const std::vector<Definition> kPuzzles{
      load_puzzle("lrx:4").members[0], load_puzzle("lrx:4 from RRGB").members[0],
      parse_config("Set P 2 4\nSet Q 2 1\nSolved\nP\n1 2\n0 ?\nEnd\nMove A\nEnd", "a").members[0],
      load_puzzle("burnt-pancake:3").members[0]};
  if (bytes.empty()) return false;
  Definition puzzle = kPuzzles[static_cast<unsigned char>(bytes[0]) % kPuzzles.size()];
  const PositionText text{"", decode_text(bytes.substr(1), "text")};
  bool all_good = true;
  for (const ReadPosition& state : read_states(text, puzzle)) {
    require_printable(state.fault + state.note);
    all_good = all_good && state.fault.empty();
    if (!state.fault.empty()) continue;
    const std::string shown = show_state(puzzle, state.board.tiles);
    require(read_states({"", shown}, puzzle).at(0).board.tiles == state.board.tiles,
            "does not read back");
  }
  set_starts(puzzle, {text});
  require_printable(full_name(puzzle));
  return all_good;
}

}  // namespace

bool feed_reader(std::string_view bytes) {
  if (bytes.empty()) return false;
  const char reader = bytes.front();
  bytes.remove_prefix(1);
  if (reader == 'k') return feed_checkpoint(bytes);
  try {
    if (reader == 'p') return feed_positions(decode_text(bytes, "text"));
    if (reader == 't') return feed_states(bytes);
    if (reader == 's') feed_starts(decode_text(bytes, "text"));
    if (reader == 'm') feed_moves(decode_text(bytes, "text"));
    if (reader == 'w') feed_word(decode_text(bytes, "text"));
    if (reader == 'g') feed_config(bytes, "a.csv");
    if (reader == 'n') feed_name(std::string(bytes));
    if (reader == 'c') feed_config(bytes, "a");
    return std::string_view("smwgnc").find(reader) != std::string_view::npos;
  } catch (const Error& error) {
    require(error.code() == ExitCode::kBadInput, error.what());
    require_printable(error.what());
    return false;
  }
}

}  // namespace antipode::test
