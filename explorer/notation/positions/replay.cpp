#include "notation/positions/replay.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"
#include "notation/word.hpp"
#include "puzzle/kinds/generators.hpp"

namespace antipode::solve {
namespace {

constexpr double kMostMovesInAll = 1e15;
constexpr std::uint64_t kMostRepeatedSlides = 20'000'000;

// A solution can list 40 million tiles, so they are turned into text as the parser meets them.
MoveText moves_in_json(const std::string& text) {
  std::string tiles;
  bool in_tiles = false;
  const auto keep = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth == 1 && event == Json::parse_event_t::key) in_tiles = value == "tiles";
    if (depth > 3) return false;  // deeper than a goal's tiles
    if (depth != 2 || !in_tiles || event != Json::parse_event_t::value) return true;
    tiles += value.is_number_unsigned() ? std::to_string(value.get<std::uint64_t>()) : value.dump();
    tiles += ' ';
    return false;
  };
  const Json json = Json::parse(text, keep, false);
  const auto value = [&](const char* key) { return json.contains(key) ? json[key] : Json(); };
  MoveText moves;
  const auto is_text = [](const Json& entry) { return entry.is_string(); };
  if (const Json word = value("word"); word.is_array() && std::ranges::all_of(word, is_text))
    moves.word = spell_word(word.get<std::vector<std::string>>());
  if (const Json letters = value("moves"); letters.is_string()) {
    // The tiles mean the same whatever notation the letters were written in.
    moves.single_steps = !tiles.empty();
    moves.text = tiles.empty() ? letters.get<std::string>() : std::move(tiles);
  } else if (moves.word) {
    moves.text = *moves.word;
  } else {
    throw bad_input("the JSON must hold the moves of exactly one solution");
  }
  if (const Json goal = value("goal"); goal.is_array() && !goal.empty()) {
    moves.goal = Json{{"position", goal}}.dump();
    if (goal[0].is_array() && !goal[0].empty()) moves.size = {goal[0].size(), goal.size()};
  }
  for (const std::string_view name : kGoalNames) {
    if (value("goal_name") == name) moves.goal = name;
  }
  for (const Metric metric : {Metric::kSingleTile, Metric::kMultiTile}) {
    if (value("metric") == metric_name(metric)) moves.metric = metric;
  }
  if (json.contains("metric") && !moves.metric) {
    throw bad_input("the metric in the solution's JSON is neither stm nor mtm");
  }
  return moves;
}

// Where tiles slide, the moves are made one by one. So what counts and brackets add is limited.
void make_each_move(std::string_view text, const MoveNames& names, bool undo,
                    const std::function<void(const WordItem& move, bool inverted)>& make) {
  const std::string plain = plain_punctuation(text);
  std::uint64_t made = 0;
  const std::function<void(const WordItem&, bool)> counted_make = [&](const WordItem& move,
                                                                      bool inverted) {
    if (++made > kMostRepeatedSlides + 4 * plain.size()) {
      throw move.fault(
          fmt::format("is past the limit of {} repeated moves", format_count(kMostRepeatedSlides)));
    }
    make(move, inverted);
  };
  std::vector<WordItem> to_undo;
  read_word(plain, names, [&](WordItem&& item) {
    undo ? to_undo.push_back(std::move(item)) : unroll(item, false, counted_make);
  });
  for (; !to_undo.empty(); to_undo.pop_back()) unroll(to_undo.back(), true, counted_make);
}

// A move is the index of a direction in kAllSlides, or kFirstTile plus a tile's number.
constexpr std::array<std::string_view, 4> kDirections{"up", "down", "left", "right"};
constexpr std::uint32_t kFirstTile = kDirections.size();

class BoardNames : public MoveNames {
 public:
  std::optional<std::uint32_t> take(std::string_view& text) const override {
    if (is_digit(text.front())) {
      const std::string_view written = text.substr(0, text.find_first_of(" \t\n,;:()[]\"'#/"));
      const std::optional<std::uint64_t> tile = field_number(written);
      if (!tile) return std::nullopt;
      text.remove_prefix(written.size());
      return kFirstTile + std::min<std::uint64_t>(*tile, kMaxPositionCells);
    }
    for (std::uint32_t i = 0; i < kDirections.size(); ++i) {
      const std::string_view word = kDirections[i];
      if ((text.front() | 0x20) != word.front()) continue;
      text.remove_prefix(lower_case(text.substr(0, word.size())) == word ? word.size() : 1);
      return i;
    }
    return std::nullopt;
  }

  bool numbers_are_tiles() const override { return true; }
  std::string why_unknown(std::string_view /*text*/) const override {
    return "is not U, D, L, R or a tile's number";
  }
};

class BoardReplay {
 public:
  BoardReplay(const Arrangement& start, Notation notation, Metric metric, bool single_steps)
      : board_(start),
        cells_(start.cells_by_tile()),
        notation_(notation),
        metric_(metric),
        single_steps_(single_steps) {}

  void make(const WordItem& move, bool inverted) {
    const bool letter = move.move < kFirstTile;
    if (std::exchange(letters_, letter) == !letter)
      throw move.fault("mixes letters and tiles; a count follows its letter: R2");
    if (letter) {
      const Slide slide = kAllSlides[move.move];
      return step(move, inverted == (notation_ == Notation::kBlank) ? slide : opposite(slide));
    }
    if (inverted && metric_ == Metric::kMultiTile && !single_steps_)
      throw move.fault("cannot be undone: a tile's number does not say how many slid with it");
    slide_tile(move, move.move - kFirstTile);
  }

  Replay finish() const { return {board_.now(), length_}; }

 private:
  std::string blank_place() const {
    const Rectangle size = board_.now().size;
    return fmt::format("the blank at row {}, column {}", size.row(board_.blank()) + 1,
                       size.column(board_.blank()) + 1);
  }

  void step(const WordItem& move, Slide slide) {
    const std::size_t filled = board_.blank();
    const std::optional<std::uint32_t> tile = board_.slide(slide);
    if (!tile && notation_ == Notation::kBlank) {
      throw move.fault(fmt::format("is illegal: {} would leave the board", blank_place()));
    }
    if (!tile) {
      const auto direction = std::ranges::find(kAllSlides, slide) - kAllSlides.begin();
      throw move
          .fault(fmt::format("is illegal: no tile can slide {} into {}", kDirections[direction],
                             blank_place()))
          .hint("notation=blank", "{} for letters that move the blank");
    }
    cells_[*tile] = static_cast<std::uint32_t>(filled);
    if (metric_ == Metric::kSingleTile || slide != previous_) ++length_;
    previous_ = slide;
  }

  void slide_tile(const WordItem& move, std::uint32_t tile) {
    if (tile == 0 || tile >= cells_.size()) throw move.fault("is not a tile of this board");
    slides_.clear();
    walk_blank(board_.now().size, board_.blank(), cells_[tile], slides_);
    if (count_moves(slides_, metric_) != 1) {
      throw move.fault(fmt::format("is illegal: tile {} is not {} {}", tile,
                                   metric_ == Metric::kSingleTile ? "next to" : "in line with",
                                   blank_place()));
    }
    for (const Slide slide : slides_) step(move, slide);
  }

  SlidingBoard board_;
  Position cells_;  // by tile
  Notation notation_;
  Metric metric_;
  bool single_steps_;
  std::optional<bool> letters_;  // whether the moves so far are letters
  Slides slides_;                // of the move that is being made
  std::optional<Slide> previous_;
  std::size_t length_ = 0;
};

// Makes the move, or takes it back.
void make_by_name(const Puzzle& puzzle, const Moves& moves, State& state, const WordItem& move,
                  bool back) {
  std::set<State> reached;
  const auto visit = [&](std::uint32_t name, const State& next) {
    if (name == move.move) reached.insert(next);
  };
  const bool all =
      back ? moves.for_each_predecessor(state, visit) : moves.for_each_successor(state, visit);
  if (reached.empty() && !all) throw overflow();
  if (reached.empty())
    throw move.fault(puzzle.definition().rules->has_blank() ? "is illegal where the blank is"
                                                            : "cannot be made there");
  if (reached.size() > 1)
    throw move.fault("cannot be undone: it may have come from several states");
  state = *reached.begin();
}

// A rotation counts as no move.
Replay replay_permutations(const Generators& generators, const Arrangement& start,
                           std::string_view text, bool undo) {
  const NamedPermutations moves = usable_moves(generators);
  std::set<Permutation> inverses;
  for (const auto& [name, move] : generators.named) inverses.insert(inverse(move));
  const auto weigh = [&](const WordItem& move, bool inverted) {
    if (move.move >= generators.named.size())
      return move.move < generators.named.size() + generators.rotations.size() ? 0.0 : 1.0;
    if (!inverted || inverses.contains(moves[move.move].second)) return 1.0;
    throw move.fault("is an inverse that is not among the puzzle's moves").hint("closure=inverses");
  };
  Permutation whole = identity_permutation(start.tiles.size());
  double length = 0;
  read_word(plain_punctuation(text), ListedNames(names_of(moves)), [&](WordItem&& item) {
    length += length_of(item, weigh);
    if (length > kMostMovesInAll) throw item.fault("is past the limit of 10^15 moves");
    whole = permuted(
        whole, permutation_of(item, [&](const WordItem& move) { return moves[move.move].second; }));
  });
  Replay replay{{start.size, {}}, static_cast<std::size_t>(length)};
  for (const Place from : undo ? inverse(whole) : whole)
    replay.end.tiles.push_back(start.tiles[from]);
  return replay;
}

}  // namespace

MoveText load_moves(const std::string& argument) {
  std::error_code ignored;
  const bool only_moves = argument.find_first_not_of("UDLRudlr0123456789 ,") == std::string::npos;
  const bool file = argument == "-" || argument.ends_with(".txt") || argument.ends_with(".json") ||
                    (!only_moves && std::filesystem::exists(argument, ignored));
  return parse_moves(file ? read_text(argument, kMaxMoveBytes)
                          : decode_text(argument, "the moves"));
}

MoveText parse_moves(std::string text) {
  const std::string_view bare = trimmed(text, " \t\n");
  if (bare.starts_with('{') && bare.ends_with('}') && is_among('"', bare))
    return moves_in_json(text);
  constexpr std::string_view kLabel = "\nMoves:  ";
  const std::size_t label = text.find(kLabel);
  if (label == std::string::npos) return {std::move(text)};
  if (text.rfind(kLabel) != label) throw bad_input("give the moves of exactly one solution");
  const std::size_t begin = label + kLabel.size();
  return {text.substr(begin, text.find('\n', begin) - begin)};
}

Replay replay_moves(const Arrangement& start, const MoveText& moves, Notation notation,
                    Metric metric, bool undo) {
  BoardReplay replay(start, notation, metric, moves.single_steps);
  make_each_move(moves.text, BoardNames(), undo, std::bind_front(&BoardReplay::make, &replay));
  return replay.finish();
}

WordReplay::WordReplay(const Puzzle& puzzle) : puzzle_(puzzle) {
  const auto* generators = puzzle.definition().rules.as<Generators>();
  if (generators == nullptr || generators->bandages.any())
    listed_.emplace(Listed{puzzle.every_move()});
}

Replay WordReplay::replay(const Arrangement& start, const MoveText& moves, bool undo) const {
  const std::string& text = moves.word ? *moves.word : moves.text;
  if (!listed_)
    return replay_permutations(*puzzle_.definition().rules.as<Generators>(), start, text, undo);
  State state = puzzle_.state(start.tiles);
  std::size_t length = 0;
  make_each_move(text, listed_->names, undo, [&](const WordItem& move, bool inverted) {
    if (inverted != undo && !puzzle_.model().undirected())
      throw move.fault("is an inverse, and the puzzle is directed");
    make_by_name(puzzle_, listed_->moves, state, move, inverted);
    ++length;
  });
  return {{start.size, puzzle_.position(state)}, length};
}

}  // namespace antipode::solve
