// Packs the states of a chunk into records, and unpacks them.
//
// Encoding: each slot gives a digit. In a set of distinct pieces it is the number of smaller ones
// after it (the Lehmer code), which needs fewer bits than the piece and is mostly small near the
// start of a search; the orientations follow as digits of their own. In other sets it is the slot's
// code. Digits go set by set, from the last slot to the first, each in the fewest bits that can
// hold it. They fill each word from the top, and none straddles two words. The first word is then
// scrambled, and the tag is put below the last digit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/sparse/states/alphabet.hpp"

namespace antipode::sparse {

class Packing {
 public:
  enum class Kind : std::uint8_t { kCode, kRank, kOrientation };
  // The part of a digit that lies in one byte of a word. Bytes are many to a vector, so a word is
  // put together as eight arrays of them.
  struct Field {
    Kind kind = Kind::kCode;
    std::size_t slot = 0;
    std::size_t set_end = 0;    // the slot after its set's last
    bool continues = false;     // the field before has the digit's higher bits
    std::uint8_t in_digit = 0;  // its lowest bit in the digit
    std::uint8_t in_byte = 0;   // and in the byte
    std::uint8_t mask = 0;
  };
  using WordLayout = std::array<std::vector<Field>, sizeof(Word64)>;  // from the lowest byte
  struct RankedSet {
    std::size_t first = 0;
    std::size_t end = 0;
    unsigned orientation_bits = 0;
  };
  struct Layout {
    std::vector<WordLayout> words = std::vector<WordLayout>(1);
    std::vector<RankedSet> ranked;
    std::size_t width = 1;  // one more than the words, if the tag needs a word of its own
    Scrambler scrambler{0};
    Tags tags;
  };

  // A slot's code in a record that is not scrambled.
  struct Digit {
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    Word64 mask = 0;

    Word64 in(const Word64* record) const { return record[word] >> shift & mask; }
  };

  Packing(const Alphabet& alphabet, unsigned tag_bits);

  Digit digit(std::size_t slot) const { return digits_[slot]; }  // not in a set of distinct pieces
  const Scrambler& scrambler() const { return layout_.scrambler; }
  std::size_t words() const { return layout_.words.size(); }  // those that hold digits

  std::size_t width() const { return layout_.width; }
  std::size_t bits() const { return bits_; }  // of the digits
  unsigned head_bits() const { return layout_.scrambler.bits(); }
  const Tags& tags() const { return layout_.tags; }

  // Takes at most kLanes records.
  void unpack(Records records, Chunk& chunk, Lanes& tags) const;
  // Leaves out the lanes in which `skipped` is not 0. Either array may be null. `words` needs room
  // for every state of the chunk.
  Records pack(const Chunk& chunk, const Lanes* tags, const Lanes* skipped, Word64* words) const;

 private:
  void add_digit(Field field, unsigned bits);

  Layout layout_;
  std::vector<Digit> digits_;  // by slot
  std::size_t bits_ = 0;
  unsigned free_bits_ = kWordBits;  // in the last word
};

}  // namespace antipode::sparse
