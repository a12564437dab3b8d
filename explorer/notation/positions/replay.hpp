// Makes the moves of a word on a position.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "notation/word.hpp"
#include "puzzle/board_moves.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode::solve {

// The JSON of a solution of the largest board takes about a fifth of this.
constexpr std::uint64_t kMaxMoveBytes = std::uint64_t{1} << 30;

// Moves, and what the JSON of a solution says beside them.
struct MoveText {
  std::string text;
  std::optional<std::string> word;  // the same by their names, where `text` has tiles
  bool single_steps = false;        // each tile in `text` slides alone
  std::optional<std::string> goal;  // a name or a position
  std::optional<Rectangle> size;
  std::optional<Metric> metric;
};

// `argument` is the moves themselves, "-" for standard input, or the name of a file. They may be
// what `solve` prints for one position, as text or as JSON.
MoveText load_moves(const std::string& argument);
MoveText parse_moves(std::string text);

struct Replay {
  Arrangement end;
  std::size_t length = 0;  // in the metric
};

// A move that is unreadable or illegal is an Error (kBadInput) that gives its place in the list.
// With `undo`, the moves are taken back, the last one first.

// The moves are letters or words ("R2 d", "up left"), or the numbers of the tiles slid. In the
// multi-tile metric a number may name any tile in line with the blank.
Replay replay_moves(const Arrangement& start, const MoveText& moves, Notation notation,
                    Metric metric, bool undo = false);

// The moves have the puzzle's names. A move may be inverted if its inverse is a move too.
// Listing a puzzle's moves can take far longer than making a word, so one list serves many words.
class WordReplay {
 public:
  explicit WordReplay(const Puzzle& puzzle);  // which must outlive this

  Replay replay(const Arrangement& start, const MoveText& moves, bool undo) const;

 private:
  struct Listed {
    Moves moves;
    ListedNames names{moves.move_names()};
  };

  const Puzzle& puzzle_;
  std::optional<Listed> listed_;  // none if every move is a permutation that can always be made
};

}  // namespace antipode::solve
