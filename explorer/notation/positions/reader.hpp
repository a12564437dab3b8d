// Reads positions as people write them. docs/solving.md lists the forms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "antipode/error.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/position.hpp"
#include "puzzle/puzzle.hpp"

namespace antipode {

constexpr std::uint64_t kMaxPositionBytes = std::uint64_t{128} << 20;

// What a POSITION argument stands for.
struct PositionText {
  std::string name;  // of the file, ready to print; empty if the argument was the text itself
  std::string text;

  // "FILE: line 3: ", without the file if there is none, or the line if there is only one.
  std::string place(std::size_t line) const;
};

// `argument` is "-" for standard input, the name of a file or a pipe, or the text itself.
PositionText load_position_text(const std::string& argument);

// What is known before reading.
struct ExpectedPosition {
  std::optional<Rectangle> size;
  std::size_t places = 0;  // if not 0, the number of entries, whether or not they make a rectangle
  bool distinct = true;    // the tiles are 1, 2, ... and one blank
  bool has_blank = true;
  // The members below are for a puzzle.
  const Definition* puzzle = nullptr;
  Position start;
  bool any_tokens = false;  // the position is itself a start, and need not have those tokens
  std::vector<std::string> labels;  // sorted words that stand for 0, 1, 2, ...
  bool has_signs = false;           // it may be written as items with signs, as burnt pancakes are
  bool has_facelets = false;        // it is Rubik's cube

  const Generators* generators() const;  // null unless it is a permutation puzzle
};
// The definition must outlive this. Tiles and blanks may repeat.
ExpectedPosition expected_position(const Definition& definition, bool any_tokens = false);

struct ReadPosition {
  std::size_t line = 0;  // where it starts, or where its fault is
  std::string fault;     // if not empty, the members below have no meaning
  Arrangement board;
  bool is_goal = false;  // it is the word "solved", and `board` is only the usual goal
  std::optional<std::uint64_t> index;
  std::optional<std::uint64_t> length;
  std::optional<Arrangement> goal;  // if the JSON or the table gives one
  std::string goal_name;            // if it names one instead: "last", "first" or "spiral"
  std::string note;  // for the user: what in the text was taken for no part of the position
  std::vector<Rectangle> possible_sizes;  // those that would mend the fault
  int shift = 0;  // 1 if the text counts from 1 and the puzzle from 0, and -1 for the reverse

  // The fault, led by `place`, with a hint for each possible size.
  Error error(const std::string& place = {}) const;
};

// Every position in the text, good or bad. It is an Error (kBadInput) if there is none.
std::vector<ReadPosition> read_positions(const PositionText& source,
                                         const ExpectedPosition& expected = {});

}  // namespace antipode
