#include "dataset/state_list.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "dataset/index.hpp"
#include "dataset/routing.hpp"

namespace antipode {

RecordCodec::RecordCodec(const Puzzle& puzzle)
    : places_(puzzle.definition().rules->places()),
      length_(puzzle.model().length()),
      tiles_(puzzle.definition().starts.front()),
      first_token_(length_ < places_ ? 1 : 0) {
  std::sort(tiles_.begin(), tiles_.end());
  tiles_.erase(std::unique(tiles_.begin(), tiles_.end()), tiles_.end());
  if (puzzle.model().action() != nullptr) {  // a token is then its own tile
    tiles_.resize(puzzle.model().token_kinds());
    std::iota(tiles_.begin(), tiles_.end(), 0U);
  }
  const std::vector<std::size_t> order = puzzle.definition().rules->sequence_order();
  for (std::uint32_t control = 0; control < puzzle.model().controls(); ++control) {
    const Places& blanks = puzzle.blanks(Control{control});
    for (const std::size_t place : order) {
      if (std::binary_search(blanks.begin(), blanks.end(), place)) continue;
      token_places_.push_back(static_cast<Place>(place));
    }
  }
}

void RecordCodec::encode(Control control, const Token* tokens, std::uint32_t label,
                         char* record) const {
  const Place* where = token_places_.data() + raw(control) * length_;
  std::memset(record, 0, places_);
  for (std::size_t i = 0; i < length_; ++i) {
    record[where[i]] = static_cast<char>(tokens[i] + first_token_);
  }
  std::memcpy(record + places_, &label, sizeof label);
}

void RecordCodec::decode(const char* record, Control control, Token* tokens) const {
  const Place* where = token_places_.data() + raw(control) * length_;
  for (std::size_t i = 0; i < length_; ++i) {
    tokens[i] = static_cast<Token>(static_cast<std::uint8_t>(record[where[i]]) - first_token_);
  }
}

std::uint32_t RecordCodec::label(const char* record) const {
  std::uint32_t value = 0;
  std::memcpy(&value, record + places_, sizeof value);
  return value;
}

std::uint32_t RecordCodec::key(const char* record) const {
  PositionKey key;
  for (std::size_t place = 0; place < places_; ++place) key.add(tile(record, place));
  return key.value();
}

void StateList::add(const Cluster& cluster, const States& states, int threads) {
  const auto address = [&](const StateBatch& batch, Outgoing& outgoing) {
    std::string record(codec_->record_bytes(), '\0');
    for (std::size_t i = 0; i < batch.controls.size(); ++i) {
      const Control control = batch.controls[i];
      codec_->encode(control, batch.tokens.data() + i * codec_->length(),
                     batch.depths.empty() ? raw(control) : raw(batch.depths[i]), record.data());
      outgoing[codec_->owner(record.data(), outgoing.size())] += record;
    }
  };
  route_states(cluster, states, threads, codec_->record_bytes(), address,
               [&](std::size_t, std::string_view records) { records_ += records; });
}

void StateList::sort() {
  const std::size_t bytes = codec_->record_bytes();
  std::vector<std::pair<std::uint32_t, const char*>> order(records_.size() / bytes);
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {codec_->key(record(i)), record(i)};
  std::sort(order.begin(), order.end(), [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::memcmp(a.second, b.second, codec_->places()) < 0;
  });
  std::string sorted;
  sorted.reserve(records_.size());
  keys_.resize(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    keys_[i] = order[i].first;
    sorted.append(order[i].second, bytes);
  }
  records_ = std::move(sorted);
}

std::optional<std::size_t> StateList::find(const char* sought, std::uint32_t key) const {
  std::size_t index = std::lower_bound(keys_.begin(), keys_.end(), key) - keys_.begin();
  for (; index < size() && keys_[index] == key; ++index) {
    if (std::memcmp(record(index), sought, codec_->places()) == 0) return index;
  }
  return std::nullopt;
}

void StateList::write_positions(const Cluster& cluster, SharedArray& array,
                                std::uint64_t first_row) const {
  constexpr std::size_t kSliceTiles = std::size_t{1} << 21;
  const std::size_t places = codec_->places();
  in_slices(cluster, size(), kSliceTiles / places, [&](std::size_t first, std::size_t end) {
    std::vector<std::uint32_t> tiles;
    tiles.reserve((end - first) * places);
    for (std::size_t i = first; i < end; ++i) {
      for (std::size_t place = 0; place < places; ++place) {
        tiles.push_back(codec_->tile(record(i), place));
      }
    }
    array.write(first_row + first, tiles);
  });
}

}  // namespace antipode
