// Reads the definitions of ksolve and twsearch: a command on each line, and blocks that list, for
// some of the sets, a row of pieces and perhaps a row of orientations.
//
// `Solved` and `Move` count pieces from 1, and `StartState` and `MoveTransformation` from 0. In a
// `Move` the twists go by the slot that a piece leaves; everywhere else, by the slot where it is.

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/pieces.hpp"
#include "notation/puzzles/formats.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/validate.hpp"

namespace antipode {
namespace {

class KsolveReader {
 public:
  KsolveReader(std::string_view text, std::size_t& line) : rest_(text), line_(line) { line_ = 0; }

  Definition read() {
    while (next_line()) {
      const std::string_view command = words_[0];
      if (command == "Name") {
        name_ = words_from(1);
        check_name(name_);
      } else if (command == "Set") {
        read_set();
      } else if (command == "Solved" || command == "StartState") {
        read_start(command == "Solved" ? 1 : 0);
      } else if (command == "Move" || command == "MoveTransformation") {
        read_move(command == "Move");
      } else if (command == "MoveSequence" || command == "MoveAlias") {
        require(words_.size() >= 3, "a name and moves");
        derived_.push_back({std::string(words_[1]), words_from(2), line_, command == "MoveAlias"});
      } else if (command == "Block") {
        read_bandage();
      } else if (command == "Illegal") {
        read_illegal();
      } else if (command == "Ignore") {
        // It only says what ksolve's scrambles may leave open, and a position here says that
        // itself.
        read_block([](const OrbitValues&) {});
      } else {
        throw unsupported(command);
      }
    }
    add_derived_moves(generators_, derived_, line_);
    check_turns();
    return {name_, std::move(generators_), {start_}};
  }

 private:
  static Error unsupported(std::string_view command) {
    if (command.starts_with("Forbidden") ||
        is_listed(command, "MoveLimits ParallelMoves Multiplicators"))
      return bad_input("{} is not supported (rules for sequences of moves)",
                       printable(command, 40));
    return bad_input("'{}' is not a command of a ksolve definition", printable(command, 40));
  }

  // Finds the words of the next line that has any. A word that begins with '#' starts a comment.
  bool next_line() {
    for (words_.clear(); words_.empty() && !rest_.empty();) {
      ++line_;
      const std::string_view text = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(rest_.size(), text.size() + 1));
      words_ = split_words(text, " \t");
      const auto is_comment = [](std::string_view word) { return word.front() == '#'; };
      words_.erase(std::ranges::find_if(words_, is_comment), words_.end());
    }
    return !words_.empty();
  }

  std::string words_from(std::size_t first) const {
    std::string text;
    for (std::size_t i = first; i < words_.size(); ++i)
      text.append(i > first ? " " : "").append(words_[i]);
    return text;
  }

  void require(bool holds, const char* wanted) const {
    if (!holds) throw bad_input("{} must be followed by {}", printable(words_[0], 40), wanted);
  }

  void read_set() {
    require(words_.size() == 4 && parse_count(words_[2]) && parse_count(words_[3]),
            "a name and the numbers of pieces and of orientations");
    if (!start_.empty()) throw bad_input("every Set must come before Solved");
    generators_.orbits.push_back({std::string(words_[1]), parse_count(words_[2]).value_or(0),
                                  parse_count(words_[3]).value_or(0)});
    check_piece_orbit(generators_.orbits);
  }

  // Calls `use` for each set that the block has, with the line at the set's pieces. The last
  // End of the text may be missing, as in ksolve, but only if the block has every set.
  void read_block(const std::function<void(OrbitValues&)>& use) {
    const std::string block = printable(words_from(0), 40);
    std::set<std::size_t> seen;
    for (next_line(); !words_.empty() && words_[0] != "End";) {
      if (words_.size() > 1) throw bad_input("{} needs the name of a set here, or End", block);
      OrbitValues values{find_orbit(generators_.orbits, words_[0])};
      const PieceOrbit& orbit = generators_.orbits[values.orbit];
      if (!seen.insert(values.orbit).second)
        throw bad_input("{} has {} twice", block, printable(orbit.name));
      std::size_t first_row = line_;
      while (next_line() && is_among(words_[0].front(), "0123456789?-")) {
        if (words_.size() != orbit.pieces) {
          throw bad_input("{} has {}, but this row has {}", printable(orbit.name),
                          counted(orbit.pieces, "piece"), words_.size());
        }
        if (!values.orientations.empty())
          throw bad_input("{} has a third row", printable(orbit.name));
        if (values.pieces.empty()) first_row = line_;
        for (const std::string_view entry : words_) add_ksolve_entry(entry, orbit, values);
      }
      const std::size_t reached = std::exchange(line_, first_row);
      use(values);
      line_ = reached;
    }
    if (words_.empty() && seen.size() < generators_.orbits.size())
      throw bad_input("the text is cut short: {} has no End", block);
    if (!words_.empty()) require(words_.size() == 1, "nothing");
  }

  void read_start(std::size_t first_piece) {
    require(words_.size() == 1, "nothing");
    if (generators_.orbits.empty()) throw bad_input("a Set must come before Solved");
    if (!start_.empty()) throw bad_input("the solved state is given twice");
    for (PieceOrbit& orbit : generators_.orbits) orbit.first_piece = first_piece;
    const Permutation identity = identity_permutation(count_stickers(generators_.orbits));
    start_.assign(identity.begin(), identity.end());
    read_block([&](const OrbitValues& values) {
      set_stickers(values, generators_.orbits, start_);
      for (std::size_t slot = 0; slot < values.moduli.size(); ++slot) {
        const auto twin =
            std::ranges::find(values.pieces, values.pieces[slot]) - values.pieces.begin();
        if (values.moduli[twin] == values.moduli[slot]) continue;
        throw bad_input("of the identical pieces {}, only some have '?'", values.pieces[slot]);
      }
    });
  }

  void read_move(bool ksolve_style) {
    require(words_.size() == 2, "one name");
    if (start_.empty()) throw bad_input("Solved must come before the moves");
    const std::string name(words_[1]);
    check_name(name);
    if (!names_.insert(name).second) throw bad_input("two moves are named {}", name);
    check_generator_count(names_.size(), start_.size());
    Permutation move = identity_permutation(start_.size());
    read_block([&](OrbitValues& values) {
      take_turns(name, values);
      set_move(values, ksolve_style ? 1 : 0, generators_.orbits, move);  // which checks the pieces
      if (!ksolve_style) return;
      const std::vector<std::size_t> twists = values.orientations;
      for (std::size_t slot = 0; slot < twists.size(); ++slot) {
        values.orientations[slot] = twists[values.pieces[slot] - 1];
      }
      set_move(values, 1, generators_.orbits, move);
    });
    generators_.named.emplace_back(name, std::move(move));
  }

  // A piece with one orientation is twisted only to say that the move turns it, for a Block.
  void take_turns(const std::string& move, OrbitValues& values) {
    if (generators_.orbits[values.orbit].orientations > 1) return;
    for (std::size_t slot = 0; slot < values.orientations.size(); ++slot) {
      if (std::exchange(values.orientations[slot], 0) == 0) continue;
      generators_.bandages.turns[move].push_back(first_sticker(values.orbit, slot));
      if (turn_line_ == 0) turn_line_ = line_;
    }
  }

  void check_turns() {
    if (turn_line_ == 0 || !generators_.bandages.blocks.empty()) return;
    line_ = turn_line_;
    throw bad_input(
        "this set has only the orientation 0, and a twist means something only with a Block");
  }

  std::size_t first_sticker(std::size_t orbit, std::size_t piece) const {
    return count_stickers(std::span(generators_.orbits).first(orbit)) +
           piece * generators_.orbits[orbit].orientations;
  }

  // A piece or a slot, which these two commands count from 1. The result counts from 0.
  std::size_t number_in(std::size_t orbit, std::string_view word) const {
    const PieceOrbit& set = generators_.orbits[orbit];
    const std::size_t number = parse_count(word).value_or(0);
    if (number - 1 >= set.pieces)
      throw bad_input("'{}' is not from 1 to {}, as in {}", printable(word, 30), set.pieces,
                      printable(set.name));
    return number - 1;
  }

  void read_bandage() {
    require(words_.size() == 1, "nothing");
    if (start_.empty()) throw bad_input("Solved must come before a Block");
    Bandages::Numbers& tokens = generators_.bandages.blocks.emplace_back();
    while (next_line() && words_[0] != "End") {
      if (words_.size() > 1) throw bad_input("Block needs the name of a set here, or End");
      const std::size_t orbit = find_orbit(generators_.orbits, words_[0]);
      if (!next_line()) break;
      for (const std::string_view piece : words_)
        tokens.push_back(first_sticker(orbit, number_in(orbit, piece)));
    }
    if (words_.empty()) throw bad_input("the text is cut short: Block has no End");
    require(words_.size() == 1, "nothing");
    generators_.bandages.check(start_.size());
  }

  void read_illegal() {
    require(words_.size() >= 4, "a set, a slot, and the pieces that may not be in it");
    if (start_.empty()) throw bad_input("Solved must come before Illegal");
    const std::size_t orbit = find_orbit(generators_.orbits, words_[1]);
    const std::size_t slot = first_sticker(orbit, number_in(orbit, words_[2]));
    for (const std::string_view piece : std::span(words_).subspan(3)) {
      for (std::size_t side = 0; side < generators_.orbits[orbit].orientations; ++side)
        generators_.bandages.illegal.emplace_back(slot + side,
                                                  first_sticker(orbit, number_in(orbit, piece)));
    }
    generators_.bandages.check(start_.size());
    generators_.bandages.check_start(start_);
  }

  std::string_view rest_;
  std::size_t& line_;
  std::size_t turn_line_ = 0;  // of the first twist that only marks a turn
  std::vector<std::string_view> words_;
  std::string name_;
  Generators generators_;
  Position start_;
  std::set<std::string> names_;
  std::vector<DerivedMove> derived_;
};

}  // namespace

Definition read_ksolve(std::string_view text, std::size_t& line) {
  return KsolveReader(text, line).read();
}

}  // namespace antipode
