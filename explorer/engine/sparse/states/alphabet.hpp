// Translates a Model's sequences into slots and codes (chunk.hpp), and its permutations into
// Transforms.
//
// Encoding: the slots fall into sets, one for each orbit of pieces. A set numbers all that its
// slots can hold: the tuples of tokens that the starts have there, in every orientation. If each
// kind of piece occurs once, a code is the kind and then the orientation, in its low bits. A set
// with more than 256 codes is taken place by place, and if it has more still, a place takes two
// slots.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "engine/sparse/states/chunk.hpp"
#include "group/pieces.hpp"
#include "puzzle/model.hpp"

namespace antipode::sparse {

class Alphabet {
 public:
  struct SlotSet {
    std::vector<std::vector<Place>> pieces;
    std::size_t first_slot = 0;
    std::vector<Sequence> tuples;  // by code; one that is not in use repeats another
    std::map<Sequence, std::size_t> codes;
    bool distinct = false;          // each kind occurs once
    unsigned orientation_bits = 0;  // if distinct
    bool free = false;              // any change to the set's places changes its codes

    std::size_t slots_per_piece() const { return tuples.size() > kCodes ? 2 : 1; }
  };

  // Without `by_pieces` there is one set, with a slot for each place and the tokens as codes. With
  // an Action there is such a set for each number of tokens that a place can hold.
  Alphabet(const Model& model, bool by_pieces);
  Alphabet(const Alphabet&) = delete;
  Alphabet& operator=(const Alphabet&) = delete;

  const std::vector<SlotSet>& sets() const { return sets_; }
  std::size_t slots() const { return slots_; }
  std::vector<std::size_t> slots_of(std::size_t place) const;  // from the low byte
  bool free() const;       // whether different moves always take a state to different states
  bool renamable() const;  // whether transform() can rename tokens

  void write(const Sequence& tokens, std::size_t lane, Chunk& chunk) const;
  void read(const Chunk& chunk, Sequence& appended) const;

  // The permutation must take pieces to pieces. The Transform lasts as long as this does.
  Transform transform(const Permutation& permutation, const Sequence& renaming = {});

 private:
  struct Home {
    std::size_t set = 0;
    std::size_t piece = 0;
    Place sticker = 0;
  };

  void add_set(SlotSet set);
  void add_sets_of_values(const Action& action);
  SlotSet number_tuples(const Model& model, const PieceSet& orbit);
  void settle(const std::vector<std::vector<Place>>& pieces);
  const CodeMap* code_map(const SlotSet& from, const SlotSet& to, const Permutation& stickers,
                          const Sequence& renaming);

  std::vector<SlotSet> sets_;
  std::size_t slots_ = 0;
  std::vector<Home> homes_;  // by place
  std::set<CodeMap> maps_;
  // By renaming, and then by the two sets and where each sticker comes from.
  std::map<Sequence, std::map<Sequence, const CodeMap*>> known_maps_;
};

}  // namespace antipode::sparse
