#include "sparse/packing.hpp"

#include <array>
#include <bit>

#include "sparse/kernel.hpp"

namespace antipode::sparse {

Packing::Packing(std::size_t length, std::size_t token_kinds)
    : length_(length),
      token_bits_(std::bit_width(std::max<std::size_t>(token_kinds, 2) - 1)),
      per_word_(kWordBits / token_bits_),
      width_(std::max<std::size_t>(1, (length + per_word_ - 1) / per_word_)),
      scrambler_(static_cast<unsigned>(std::min(length, per_word_)) * token_bits_) {}

void Packing::pack(const Sequence& tokens, Word* record) const {
  std::fill_n(record, width_, 0);
  for (std::size_t place = 0; place < length_; ++place) {
    record[word(place)] |= Word{tokens[place]} << shift(place);
  }
  scrambler_.scramble(record, width_);
}

void Packing::unpack(const Word* record, Sequence& appended) const {
  std::size_t place = 0;
  for (std::size_t w = 0; w < width_; ++w) {
    Word tokens = w == 0 ? scrambler_.first_word(record, width_) : record[w];
    for (std::size_t i = 0; i < per_word_ && place < length_; ++i, ++place) {
      appended.push_back(static_cast<Token>(tokens >> (kWordBits - token_bits_)));
      tokens <<= token_bits_;
    }
  }
}

Packing::Shuffle Packing::shuffle(const Permutation& permutation) const {
  Shuffle steps;
  for (std::size_t place = 0; place < length_; ++place) {
    const std::size_t source = permutation[place];
    const Step step{word(source), word(place), shift(place) - shift(source)};
    auto same = std::find_if(steps.begin(), steps.end(), [&](const Step& other) {
      return other.from == step.from && other.to == step.to && other.left == step.left;
    });
    if (same == steps.end()) same = steps.insert(same, step);
    same->mask |= token_mask() << shift(source);
  }
  return steps;
}

void Packing::open(Records chunk, Word* turned) const {
  run_kernel(width_, [chunk, turned, scrambler = scrambler_](auto width) {
    const std::size_t count = chunk.count;
    const Word* words = chunk.words;
    Word* hashes = turned;
    std::fill_n(hashes, count, 0);
    for (std::size_t w = 1; w < width; ++w) {
      Word* column = turned + w * count;
      for (std::size_t i = 0; i < count; ++i) column[i] = words[i * width + w];
      for (std::size_t i = 0; i < count; ++i) hashes[i] = Scrambler::absorb(hashes[i], column[i]);
    }
    const Scrambler local = scrambler;
    for (std::size_t i = 0; i < count; ++i) {
      turned[i] = local.unscramble(words[i * width], hashes[i]);
    }
  });
}

void Packing::apply(const Shuffle& shuffle, const Word* turned, std::size_t count,
                    Word* records) const {
  run_kernel(width_, [&](auto width) {
    const std::size_t n = count;
    std::array<Word, kChunkWords> moved;
    std::fill_n(moved.data(), n * width, 0);
    for (const Step step : shuffle) {
      const Word* from = turned + step.from * n;
      Word* to = moved.data() + step.to * n;
      if (step.left >= 0) {
        for (std::size_t i = 0; i < n; ++i) to[i] |= (from[i] & step.mask) << step.left;
      } else {
        for (std::size_t i = 0; i < n; ++i) to[i] |= (from[i] & step.mask) >> -step.left;
      }
    }
    std::array<Word, kChunkWords> hashes;
    std::fill_n(hashes.data(), n, 0);
    Word* out = records;
    for (std::size_t w = 1; w < width; ++w) {
      const Word* column = moved.data() + w * n;
      for (std::size_t i = 0; i < n; ++i) hashes[i] = Scrambler::absorb(hashes[i], column[i]);
      for (std::size_t i = 0; i < n; ++i) out[i * width + w] = column[i];
    }
    const Scrambler scrambler = scrambler_;
    for (std::size_t i = 0; i < n; ++i) out[i * width] = scrambler.scramble(moved[i], hashes[i]);
  });
}

}  // namespace antipode::sparse
