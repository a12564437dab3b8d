// Sequences of tokens as records, and permutations of them.
//
// Encoding: each token takes the fewest bits that hold every kind. Tokens fill each word from the
// top, and none straddles two words. The first word is then scrambled.
//
// Method: all tokens that a permutation sends the same way, from one word to another, move with one
// mask and one shift. Records are worked on a chunk at a time, turned so that word w of all of
// them is one array, which lets the compiler vectorise every loop at any width.
#pragma once

#include <cstddef>
#include <vector>

#include "puzzle/model.hpp"
#include "sparse/records.hpp"
#include "sparse/scrambler.hpp"

namespace antipode::sparse {

class Packing {
 public:
  static constexpr std::size_t kChunkWords = 1024;

  struct Step {
    std::size_t from = 0;
    std::size_t to = 0;
    int left = 0;   // a shift to the right is negative
    Word mask = 0;  // before the shift
  };
  using Shuffle = std::vector<Step>;

  Packing(std::size_t length, std::size_t token_kinds);

  std::size_t width() const { return width_; }
  unsigned bits() const { return static_cast<unsigned>(length_) * token_bits_; }

  void pack(const Sequence& tokens, Word* record) const;
  void unpack(const Word* record, Sequence& appended) const;

  Shuffle shuffle(const Permutation& permutation) const;
  // Unscrambles and turns at most kChunkWords words.
  void open(Records chunk, Word* turned) const;
  // Writes `count` finished records.
  void apply(const Shuffle& shuffle, const Word* turned, std::size_t count, Word* records) const;

 private:
  std::size_t word(std::size_t place) const { return place / per_word_; }
  int shift(std::size_t place) const {
    return static_cast<int>(kWordBits - token_bits_ * (place % per_word_ + 1));
  }
  Word token_mask() const { return (Word{1} << token_bits_) - 1; }

  std::size_t length_;
  unsigned token_bits_;
  std::size_t per_word_;
  std::size_t width_;
  Scrambler scrambler_;
};

}  // namespace antipode::sparse
