#include "tables/list_index.hpp"

#include <algorithm>
#include <bit>
#include <boost/iterator/counting_iterator.hpp>

#include "tables/table_index.hpp"

namespace antipode {
namespace {

constexpr std::uint64_t kMostStrips = 1 << 24;
constexpr std::uint64_t kMostPatterns = UINT16_MAX;

std::size_t padded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }

class ListIndex final : public TableIndex {
 public:
  ListIndex(const Model& model, std::uint64_t strips, std::size_t patterns)
      : model_(model),
        strips_(strips),
        patterns_(patterns),
        key_bytes_(key_bytes(model)),
        record_bytes_(key_bytes_ + sizeof(Depth)) {}

  std::uint64_t strips() const override { return strips_; }
  std::size_t patterns() const override { return patterns_; }

  std::uint64_t room_for(SpoolEntries entries) const override {
    std::uint64_t states = 0;
    std::uint64_t tallies = 0;
    for (const Spool::Entry& entry : entries) {
      states += entry.bytes / key_bytes_;
      tallies += std::min<std::uint64_t>(entry.bytes / key_bytes_, patterns_);
    }
    return padded(states * record_bytes_) + 8 * patterns_ +
           sizeof(Tally) * (tallies + states / UINT16_MAX);
  }

  std::size_t build(SpoolEntries entries, const Spool& spool, char* strip, std::size_t at,
                    std::span<BlockHead> heads, std::vector<Tally>& tallies) const override {
    std::vector<std::string> blocks(patterns_);
    std::vector<Tally> latest(patterns_);
    std::string room;
    for (const Spool::Entry& entry : entries) {
      for (std::string_view keys = spool.read(entry, room); keys.size() >= key_bytes_;
           keys.remove_prefix(key_bytes_)) {
        const std::size_t pattern = spot_of(keys.substr(0, key_bytes_)).pattern;
        blocks[pattern]
            .append(keys, 0, key_bytes_)
            .append(reinterpret_cast<const char*>(&entry.depth), sizeof(Depth));
        Tally& tally = latest[pattern];
        if (tally.states == UINT16_MAX || (tally.states > 0 && tally.depth != entry.depth))
          tallies.push_back(std::exchange(tally, {}));
        tally = {entry.depth, static_cast<std::uint16_t>(pattern),
                 static_cast<std::uint16_t>(tally.states + 1)};
      }
    }
    std::vector<std::string_view> records;
    for (std::size_t pattern = 0; pattern < patterns_; ++pattern) {
      const std::string_view block = blocks[pattern];
      if (latest[pattern].states > 0) tallies.push_back(latest[pattern]);
      records.clear();
      for (std::size_t first = 0; first < block.size(); first += record_bytes_)
        records.push_back(block.substr(first, record_bytes_));
      std::ranges::sort(records);
      heads[pattern] = {static_cast<std::uint32_t>(at / 8),
                        static_cast<std::uint32_t>(block.size())};
      for (const std::string_view record : records) at += record.copy(strip + at, record_bytes_);
      at = padded(at);
    }
    return at;
  }

  std::optional<Spot> locate(const State& state) const override { return spot_of(key_of(state)); }
  std::size_t byte_of(const BlockHead& head, const Spot& /*spot*/) const override {
    return head.bytes / 2;
  }

  std::optional<Depth> depth_in(const TableBlock& block, const Spot& /*spot*/,
                                const State& state) const override {
    const std::string_view key = key_of(state);
    using Row = boost::counting_iterator<std::size_t>;
    const std::size_t row = *std::partition_point(
        Row(0), Row(rows_in(block)), [&](std::size_t each) { return key_at(block, each) < key; });
    return row < rows_in(block) && key_at(block, row) == key ? std::optional(depth_at(block, row))
                                                             : std::nullopt;
  }

  void append_states(const TableBlock& block, Depth depth, std::optional<std::size_t> only,
                     StateBatch& batch) const override {
    const bool is_wide = model_.token_bytes() == 2;
    for (std::size_t row = 0, found = 0; row < rows_in(block); ++row) {
      if (depth_at(block, row) != depth || (only && found++ != *only)) continue;
      const char* key = key_at(block, row).data();
      batch.controls.push_back(Control{load<std::uint16_t>(key)});
      for (std::size_t place = 0; place < model_.length(); ++place) {
        batch.tokens.push_back(is_wide ? load<Token>(key + 2, place)
                                       : load<std::uint8_t>(key + 2, place));
      }
    }
  }

  std::size_t count_states(const TableBlock& block, Depth depth) const override {
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows_in(block); ++row)
      count += depth_at(block, row) == depth ? 1 : 0;
    return count;
  }

 private:
  // It lasts until this thread's next call.
  std::string_view key_of(const State& state) const {
    thread_local std::string key;
    key.clear();
    append_key(model_, state.control, state.tokens.data(), key);
    return key;
  }
  Spot spot_of(std::string_view key) const {
    const std::uint64_t hash = checksum(key.data(), key.size());
    return {hash % strips_, (hash >> 32) % patterns_};
  }
  std::size_t rows_in(const TableBlock& block) const { return block.head.bytes / record_bytes_; }
  std::string_view key_at(const TableBlock& block, std::size_t row) const {
    return {block.data + row * record_bytes_, key_bytes_};
  }
  Depth depth_at(const TableBlock& block, std::size_t row) const {
    return load<Depth>(block.data + row * record_bytes_ + key_bytes_);
  }

  const Model& model_;
  std::uint64_t strips_;
  std::size_t patterns_;
  std::size_t key_bytes_;
  std::size_t record_bytes_;
};

}  // namespace

void append_key(const Model& model, Control control, const Token* tokens, std::string& keys) {
  const std::size_t length = model.length();
  keys.append(reinterpret_cast<const char*>(&control), 2);
  if (model.token_bytes() == 2) {
    keys.append(reinterpret_cast<const char*>(tokens), 2 * length);
    return;
  }
  keys.resize(keys.size() + length);
  std::transform(tokens, tokens + length, keys.end() - static_cast<std::ptrdiff_t>(length),
                 [](Token token) { return static_cast<char>(token); });
}

std::size_t key_bytes(const Model& model) { return 2 + model.length() * model.token_bytes(); }

std::uint64_t strip_of_key(std::string_view key, std::uint64_t strips) {
  return checksum(key.data(), key.size()) % strips;
}

// A strip is put together in memory. There are never very few, since a search may be resumed to a
// far greater depth. Their number is a power of 2, so that the checksum's halves stay independent.
std::vector<std::uint64_t> list_index_for(double expected_states) {
  constexpr double kStatesInAStrip = 1 << 18;
  constexpr double kFewestStrips = 256;
  const double strips =
      std::clamp<double>(expected_states / kStatesInAStrip, kFewestStrips, kMostStrips);
  return {raw(IndexKind::kLists), std::bit_ceil(static_cast<std::uint64_t>(strips))};
}

void add_list_patterns(std::vector<std::uint64_t>& words, std::uint64_t states) {
  constexpr std::uint64_t kStatesInABlock = 256;
  if (words.size() != 2 || words[0] != raw(IndexKind::kLists) || words[1] == 0) return;
  words.push_back(std::min(states / words[1] / kStatesInABlock + 1, kMostPatterns));
}

std::unique_ptr<TableIndex> make_list_index(const Model& model,
                                            std::span<const std::uint64_t> words) {
  if (words.size() != 3 || words[1] - 1 >= kMostStrips || words[2] - 1 >= kMostPatterns)
    return nullptr;
  return std::make_unique<ListIndex>(model, words[1], words[2]);
}

}  // namespace antipode
