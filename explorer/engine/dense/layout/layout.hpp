// Gives every state its bit, and says what a move does to strips and blocks. This is all that
// differs between the engine's two layouts, symmetric_layout.hpp and coset_layout.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/dense/layout/classes.hpp"
#include "engine/engine.hpp"
#include "group/symmetry.hpp"
#include "puzzle/model.hpp"

namespace antipode::dense {

struct Location {
  StripId strip{};
  std::uint16_t pattern = 0;
  std::uint16_t bit = 0;
  auto operator<=>(const Location&) const = default;
};

enum class Direction : std::uint8_t { kPredecessors, kSuccessors };

// One move between two strips.
struct StripArc {
  StripId strip{};         // the neighbour
  std::uint64_t key = 0;   // for Layout::link_blocks; many arcs share one
  std::uint32_t move = 0;  // index into Model::arrivals or Model::moves
};

// Strips whose states are counted together.
struct Bin {
  Control control{};
  std::uint32_t degree = 0;  // the arcs that leave each state
  auto operator<=>(const Bin&) const = default;
};

// The free choices in a layout, which a checkpoint records.
struct LayoutChoice {
  // Whether strips have two colours, so that a level reads one and makes the other. The Model must
  // be alternating. Otherwise all strips have colour 0.
  bool coloured = false;
  // Of the symmetric layout: the sizes of A and B, and their tokens followed by the majors.
  std::size_t a = 0;
  std::size_t b = 0;
  Sequence tokens;
  // Of the coset layout: TowerChoice::words(). Empty for the symmetric one.
  std::vector<std::uint64_t> tower;
  std::optional<Symmetry> mirror;  // of the symmetric layout: see mirror.hpp
};

// What is known of a layout as soon as it is made, even of one that is too large to search.
struct Shape {
  std::uint64_t strips = 0;
  std::size_t patterns = 0;         // blocks in a strip
  std::size_t stored_patterns = 0;  // the counts that a strip has in a section of version 1
  double table_bytes = 0;           // what the layout itself takes, on every rank
  bool quick_arcs = true;      // whether Layout::arcs answers without first making large tables
  std::uint64_t mirrored = 0;  // the strips that are not stored, since their images are

  std::uint64_t stored_strips() const { return strips - mirrored; }
};

// Never depends on the ranks, since checksums, samples and antipodes follow it. Any thread may use
// it.
class Layout {
 public:
  virtual ~Layout() = default;

  const Model& model() const { return model_; }
  const LayoutChoice& choice() const { return choice_; }
  const Shape& shape() const { return shape_; }
  const BlockFormat& format() const { return format_; }
  // Differs between layouts that give any state another bit, and between Models.
  std::uint64_t fingerprint() const { return fingerprint_; }

  bool coloured() const { return choice_.coloured; }
  std::size_t colours() const { return coloured() ? 2 : 1; }
  std::size_t colour_at(Depth depth) const { return raw(depth) % colours(); }
  std::size_t patterns() const { return shape_.patterns; }
  std::uint32_t strip_states() const { return format_.states * patterns(); }
  std::size_t strip_bytes() const { return format_.bytes * patterns(); }
  // How many strips fit in 256 KiB, the unit in which buffers are sized.
  std::size_t strips_per_unit() const {
    return std::max<std::size_t>(1, (256 << 10) / strip_bytes());
  }

  // How many strips this one stands for: 2 with its mirror image, and 0 if it is not stored.
  virtual unsigned copies(StripId /*strip*/) const { return 1; }
  virtual std::size_t mirror_bin(std::size_t bin) const { return bin; }  // that of such an image

  // Replaces `arcs`. They have no loops, and no two lead to the same states. A neighbour that is
  // not stored is given as its image, with a key that undoes the mirror.
  virtual void arcs(StripId strip, Direction direction, std::vector<StripArc>& arcs) const = 0;
  virtual void link_blocks(std::uint64_t key, std::span<BlockLink> by_pattern) const = 0;
  double link_tables() const;  // an estimate of the different keys among all arcs
  virtual const std::vector<Bin>& bins() const = 0;
  virtual std::size_t bin_of(StripId strip) const = 0;

  // They hold the strips that are stored.
  virtual std::unique_ptr<Classes> classes(ClassChoice choice) const = 0;

  // Nothing if the state has no bit. No start reaches it then.
  virtual std::optional<Location> locate(const State& state) const = 0;
  virtual void append_states(StripId strip, std::size_t pattern, const Block& bits,
                             StateBatch& batch) const = 0;
  bool has(const Location& location) const {  // whether it is a state's
    return raw(location.strip) < shape_.strips && location.pattern < patterns() &&
           location.bit < 8 * format_.bytes && format_.full.test(location.bit);
  }
  State state(const Location& location) const;

 protected:
  Layout(const Model& model, LayoutChoice choice);

  // Calls visit(index, control, permutation, places) for each of Model::moves or Model::arrivals.
  // The neighbour has that control value, and the token at place i here is at places[i] there.
  template <class Visit>
  void for_each_move(Control control, Direction direction, Visit visit) const {
    const Model& model = *model_.permuting();
    std::uint32_t index = 0;
    if (direction == Direction::kSuccessors) {
      for (const Move& move : model.moves(control))
        visit(index++, move.to, move.permutation, inverses_[move.permutation]);
      return;
    }
    for (const Arrival& arrival : model.arrivals(control)) {
      const std::uint32_t permutation = model.moves(arrival.from)[arrival.move].permutation;
      visit(index++, arrival.from, permutation, model.permutations()[permutation]);
    }
  }

  BlockFormat format_;
  const Model& model_;
  LayoutChoice choice_;
  Shape shape_;
  std::uint64_t fingerprint_ = 0;

 private:
  virtual double count_link_tables() const = 0;

  std::vector<Permutation> inverses_;  // of the Model's permutations
  mutable std::once_flag counted_;
  mutable double link_tables_ = 0;
};

// The layout that suits the model best. Throws an Error (kBadInput) that says why, if neither can
// take it. It has one of the symmetries as its mirror, if that pays. The model must outlive it.
std::unique_ptr<Layout> choose_layout(const Model& model, bool coloured,
                                      const SymmetryGroup& symmetries = {});
// Nothing if the choice cannot be one for this model.
std::unique_ptr<Layout> restore_layout(const Model& model, const LayoutChoice& choice);
// A layout as a table records it: 1, the fingerprint, and the choice. Null if the words are not
// those of a layout for this model.
std::vector<std::uint64_t> words_of(const Layout& layout);
std::unique_ptr<Layout> layout_from_words(const Model& model, std::span<const std::uint64_t> words);

std::size_t most_arcs(const Model& model);  // into or out of any state, and at least 1

}  // namespace antipode::dense
