// What a kind of puzzle must say about itself. The kinds are in puzzle/kinds.
//
// Code that serves every puzzle uses only this interface. Code that is about one kind, such as a
// reader of GAP's groups, asks for it with Rules::as.
#pragma once

#include <any>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "puzzle/model.hpp"
#include "puzzle/position.hpp"

namespace antipode {

enum class Metric : std::uint8_t { kSingleTile, kMultiTile };
constexpr std::array<const char*, 2> kMetricNames{"stm", "mtm"};
constexpr const char* metric_name(Metric metric) { return kMetricNames[raw(metric)]; }

using Places = std::vector<std::size_t>;  // indexes into a Position

class Kind {
 public:
  virtual ~Kind() = default;

  // The name of its table in a config, and the `kind` in a result file.
  virtual const char* name() const = 0;
  virtual std::size_t places() const = 0;  // the entries of a Position
  // These throw an Error (kBadInput) for what is not valid, or is past a limit.
  virtual void check() const = 0;
  virtual void check_start(const Position& start) const = 0;
  // Its table in a config, without the heading. Checkpoints are known by this text.
  virtual std::string config(const std::vector<Position>& starts) const = 0;
  // Every move, without the starts. The sets of blank places are sorted, and give the control
  // values.
  virtual Model::Parts moves(const std::vector<Places>& blank_sets) const = 0;

  // The rest has defaults, which suit a puzzle whose moves permute tokens.

  // Puts valid rules into the one form that a Puzzle keeps.
  virtual void complete() {}
  virtual bool has_blank() const { return false; }  // whether 0 in a Position is a blank
  virtual Position usual_start() const;  // tiles in order with the blank last, or the identity
  // Whether every position is an arrangement of the start's tokens. If not, check_start says what
  // is one, and read() reads it.
  virtual bool arranges_tokens() const { return true; }
  // If so, tokens cannot be made alike. A blank does not count.
  virtual bool moves_depend_on_tokens() const { return !arranges_tokens(); }
  // From a word for each place. `plain_numbers` says that they stood in a list without quotes.
  virtual Position read(const std::vector<std::string>& words, bool plain_numbers) const;
  virtual bool has_short_values() const { return false; }    // so that they need no spaces between
  virtual bool has_signed_entries() const { return false; }  // in two's complement
  // The goal that a search looks for, as the user writes it. It may leave places open.
  virtual std::string goal() const { return ""; }
  virtual std::vector<Position> whole_goals() const { return {}; }  // none if it does
  // The places in the order in which a state's sequence lists them.
  virtual Places sequence_order() const;
  // If tiles slide: for each place, those one step away, sorted.
  virtual std::vector<Places> neighbours() const { return {}; }
  // Each is the image of every place. A search proves them before it uses them.
  virtual std::vector<Places> likely_symmetries() const { return {}; }
  // Symmetries that are sure to take moves to moves, in the same form.
  virtual std::vector<Places> symmetries() const { return {}; }
  virtual std::optional<Metric> counted_in() const { return {}; }  // if there is a choice
  virtual bool count_in(Metric /*metric*/) { return false; }       // returns whether it can

  virtual std::optional<Rectangle> rectangle() const { return {}; }  // if positions fill one
  virtual std::string show(const Position& position) const;  // on one line, which can be read back
  virtual std::string draw(const Position& /*position*/) const { return ""; }  // in several lines
  virtual std::string token_name(std::uint32_t token) const { return std::to_string(token); }
  // A text that puzzles share only if their state graphs from the start are the same, or nothing.
  // Published counts are found by it.
  virtual std::string graph_key(const Position& /*start*/) const { return ""; }

 protected:
  Kind() = default;
  Kind(const Kind&) = default;
  Kind& operator=(const Kind&) = default;

  // "start = [...]" or "starts = [...]" for config(). Token t is labels[t], if there are any.
  static std::string starts_config(const std::vector<Position>& starts,
                                   const std::vector<std::string>& labels = {});
  std::string shown_starts_config(const std::vector<Position>& starts) const;  // as show() has them
};

// The tiles 1, 2, ... in order, with the blank in the given place.
Position tiles_in_order(std::size_t places, std::size_t blank);

// A name or a label as a string of TOML.
std::string in_quotes(const std::string& text);

// The rules of a puzzle of any kind, as a value.
class Rules {
 public:
  Rules() = default;  // of no kind, until one is assigned
  template <std::derived_from<Kind> Some>
  Rules(Some kind)  // NOLINT(google-explicit-constructor)
      : kind_(std::move(kind)),
        as_kind_([](const std::any& held) -> const Kind* { return std::any_cast<Some>(&held); }) {}

  const Kind* operator->() const { return as_kind_(kind_); }
  Kind* operator->() { return const_cast<Kind*>(as_kind_(kind_)); }

  // Null if they are of another kind.
  template <class Some>
  const Some* as() const {
    return std::any_cast<Some>(&kind_);
  }
  template <class Some>
  Some* as() {
    return std::any_cast<Some>(&kind_);
  }

 private:
  std::any kind_;
  const Kind* (*as_kind_)(const std::any&) = nullptr;
};

}  // namespace antipode
