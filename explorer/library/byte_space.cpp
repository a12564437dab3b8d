#include "library/byte_space.hpp"

#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace antipode {
namespace {

using sparse::Buffer;
using sparse::Records;
using sparse::Word64;

constexpr std::size_t kMaxWidth = kMaxStateBytes / sizeof(Word64);
constexpr sparse::Scrambler kScrambler(sparse::kWordBits);

void write_record(const void* bytes, std::size_t size, std::size_t width, Word64* record) {
  std::fill_n(record, width, 0);
  if (size > 0) std::memcpy(record, bytes, size);
  kScrambler.scramble(record, width);
}

void read_record(const Word64* record, std::size_t width, void* bytes) {
  const Word64 first = kScrambler.first_word(record, width);
  std::memcpy(bytes, record, width * sizeof(Word64));
  std::memcpy(bytes, &first, sizeof first);
}

// Whether the last record is the same as one before it, from word `first` on.
bool repeats(const Buffer<Word64>& records, std::size_t first, std::size_t width) {
  const Word64* last = records.data() + records.size() - width;
  for (const Word64* other = records.data() + first; other != last; other += width) {
    if (*other == *last && sparse::same_record(other, last, width)) return true;
  }
  return false;
}

}  // namespace

ByteSpace::ByteSpace(const std::vector<std::string>& starts, detail::Expand expand,
                     detail::IsGoal is_goal, bool undirected)
    : expand_(std::move(expand)), is_goal_(std::move(is_goal)) {
  // 1, 2, 3, 4, 6, 8, 12, ...
  for (std::size_t width = 1; width <= kMaxWidth; width += (std::bit_floor(width) + 1) / 2) {
    inflows_.push_back({Control{static_cast<std::uint32_t>(traits_.widths.size())}});
    traits_.widths.push_back(width);
  }
  traits_.undirected = undirected;
  traits_.moves_known = false;
  traits_.has_goal = is_goal_ != nullptr;
  traits_.successor_words = 4 * kMaxWidth;
  traits_.format.packing = "bytes-1";

  std::vector<std::string> sorted = starts;
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  for (const std::string& bytes : sorted) starts_.push_back(state_of(bytes));
}

State ByteSpace::state_of(std::string_view bytes) const {
  State state{control_for(bytes.size()), {}};
  for (const unsigned char byte : bytes) state.tokens.push_back(byte);
  return state;
}

std::uint64_t ByteSpace::starts_checksum() const {
  std::uint64_t hash = 0;
  for (const State& start : starts_) {
    const std::string bytes(start.tokens.begin(), start.tokens.end());
    hash = checksum(bytes.data(), bytes.size(), hash);
  }
  return hash;
}

Control ByteSpace::control_for(std::size_t bytes) const {
  if (bytes > kMaxStateBytes) {
    throw bad_input("a state takes {} bytes when serialized, and the limit is {}", bytes,
                    kMaxStateBytes);
  }
  std::uint32_t control = 0;
  while (traits_.widths[control] * sizeof(Word64) < bytes) ++control;
  return Control{control};
}

Control ByteSpace::pack(std::span<const State> states, Buffer<Word64>& appended) const {
  const Control control = states.front().control;
  for (const State& state : states) {
    const std::string bytes(state.tokens.begin(), state.tokens.end());
    write_record(bytes.data(), bytes.size(), width(control),
                 sparse::extend(appended, width(control)));
  }
  return control;
}

void ByteSpace::unpack(Records records, Sequence& appended) const {
  std::vector<std::uint8_t> bytes(records.width * sizeof(Word64));
  for (std::size_t i = 0; i < records.count; ++i) {
    read_record(records[i], records.width, bytes.data());
    appended.insert(appended.end(), bytes.begin(), bytes.end());
  }
}

void ByteSpace::expand(Control from, Records records, sparse::Pruning, sparse::Sink& sink) const {
  std::vector<Buffer<Word64>> made(controls());
  std::vector<std::size_t> firsts(controls());  // where the present state's successors begin
  const Word64* source = nullptr;
  const std::function<void(std::string_view)> emit = [&](std::string_view bytes) {
    const Control to = control_for(bytes.size());
    Buffer<Word64>& successors = made[raw(to)];
    Word64* const record = sparse::extend(successors, width(to));
    write_record(bytes.data(), bytes.size(), width(to), record);
    if ((to == from && sparse::same_record(record, source, records.width)) ||
        repeats(successors, firsts[raw(to)], width(to))) {
      successors.resize(successors.size() - width(to));
    }
  };
  std::string bytes(records.width * sizeof(Word64), '\0');
  for (std::size_t i = 0; i < records.count; ++i) {
    source = records[i];
    read_record(source, records.width, bytes.data());
    expand_(bytes, emit);
    for (std::size_t c = 0; c < made.size(); ++c) firsts[c] = made[c].size();
  }
  for (std::uint32_t c = 0; c < made.size(); ++c) {
    if (!made[c].empty()) sink.add(Control{c}, sparse::as_records(made[c], traits_.widths[c]));
  }
}

std::optional<std::vector<State>> ByteSpace::predecessors(const State& state) const {
  if (!traits_.undirected) return std::nullopt;
  std::vector<State> neighbours;
  expand_(std::string(state.tokens.begin(), state.tokens.end()),
          [&](std::string_view bytes) { neighbours.push_back(state_of(bytes)); });
  return neighbours;
}

void ByteSpace::select_goals(Control /*control*/, Records records, Buffer<Word64>& appended) const {
  std::string bytes(records.width * sizeof(Word64), '\0');
  for (std::size_t i = 0; i < records.count; ++i) {
    read_record(records[i], records.width, bytes.data());
    if (is_goal_(bytes)) sparse::append(appended, records.sub(i, 1));
  }
}

}  // namespace antipode
