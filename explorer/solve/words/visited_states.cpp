// Threads make the children of a run of the frontier and drop those that are stored already. One
// thread then stores the rest in order, so the records do not depend on the number of threads.

#include "solve/words/visited_states.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <limits>
#include <mutex>

#include "base/hash.hpp"
#include "base/parallel.hpp"

namespace antipode::solve {
namespace {

constexpr int kChunkBits = 14;
constexpr std::size_t kChunkMask = (std::size_t{1} << kChunkBits) - 1;
constexpr std::uint64_t kNumberMask = 0xFFFFFFFF;
constexpr std::size_t kMostStates = std::size_t{1} << 30;
constexpr std::size_t kSlotsPerPoll = std::size_t{1} << 20;
constexpr double kBytesPerTask = 64 << 10;
constexpr std::size_t kTasksPerThread = 32;
constexpr std::size_t kPrefetchDistance = 24;

// The table is at most five eighths full.
int slot_bits_for(std::size_t states) {
  return static_cast<int>(std::bit_width(std::max<std::size_t>(states * 8 / 5, 511)));
}

}  // namespace

VisitedStates::VisitedStates(const Model& model, std::span<const State> roots)
    : model_(&model), moves_(std::max(1.0, mean_moves(model))), token_bytes_(model.length()) {
  const auto wide = [](Token token) { return token > 0xFF; };
  if (model.action() != nullptr ? model.token_bytes() == 2
                                : std::ranges::any_of(roots[0].tokens, wide))
    token_bytes_ *= 2;
  record_bytes_ = token_bytes_ + (model.controls() > 1 ? sizeof(Control) : 0);
  reserve(roots.size(), {});
  insert(encode(roots));
  layer_ends_ = {stored_};
}

std::size_t VisitedStates::layer_size(std::size_t depth) const {
  return layer_ends_[depth] - (depth == 0 ? 0 : layer_ends_[depth - 1]);
}

const std::uint8_t* VisitedStates::record(std::size_t number) const {
  return chunks_[number >> kChunkBits].data() + (number & kChunkMask) * record_bytes_;
}

Control VisitedStates::control_of(const std::uint8_t* record) const {
  Control control{};
  if (record_bytes_ > token_bytes_) std::memcpy(&control, record + token_bytes_, sizeof control);
  return control;
}

VisitedStates::Records VisitedStates::encode(std::span<const State> states) const {
  Records records{std::vector<std::uint8_t>(states.size() * record_bytes_),
                  std::vector<std::uint64_t>(states.size())};
  std::uint8_t* out = records.bytes.data();
  for (const State& state : states) {
    for (std::size_t byte = 0; byte * state.tokens.size() < token_bytes_; ++byte) {
      for (const Token token : state.tokens) *out++ = static_cast<std::uint8_t>(token >> 8 * byte);
    }
    out = std::copy_n(reinterpret_cast<const std::uint8_t*>(&state.control),
                      record_bytes_ - token_bytes_, out);
  }
  hash(records);
  return records;
}

void VisitedStates::decode(const std::uint8_t* record, State& state) const {
  const std::size_t length = model_->length();
  state.control = control_of(record);
  state.tokens.assign(record, record + length);
  for (std::size_t i = length; i < token_bytes_; ++i) state.tokens[i - length] |= record[i] << 8;
}

void VisitedStates::hash(Records& records) const {
  for (std::size_t i = 0; i < records.hashes.size(); ++i) {
    records.hashes[i] = checksum(records.bytes.data() + i * record_bytes_, record_bytes_);
  }
}

void VisitedStates::make_children(std::size_t first, std::size_t end, Records& children) const {
  if (model_->action() != nullptr) {
    std::vector<State> successors;
    State state;
    for (std::size_t i = first; i < end; ++i) {
      decode(record(i), state);
      if (!model_->for_each_successor(
              state, [&](std::uint32_t, const State& next) { successors.push_back(next); }))
        throw overflow();
    }
    children = encode(successors);
    return;
  }
  std::size_t count = 0;
  for (std::size_t i = first; i < end; ++i) count += model_->moves(control_of(record(i))).size();
  children.bytes.resize(count * record_bytes_);
  children.hashes.resize(count);
  const std::size_t length = model_->length();
  const std::size_t token_bytes = token_bytes_;
  const bool with_control = record_bytes_ > token_bytes;
  std::uint8_t* out = children.bytes.data();
  for (std::size_t i = first; i < end; ++i) {
    const std::uint8_t* parent = record(i);
    for (const Move& move : model_->moves(control_of(parent))) {
      const Place* from = model_->permutations()[move.permutation].data();
      for (const std::uint8_t* in = parent; in != parent + token_bytes; in += length) {
#pragma GCC unroll 4
        for (std::size_t place = 0; place < length; ++place) out[place] = in[from[place]];
        out += length;
      }
      if (!with_control) continue;
      std::memcpy(out, &move.to, sizeof move.to);
      out += sizeof move.to;
    }
  }
  hash(children);
}

std::size_t VisitedStates::parents_per_task() const {
  return 1 +
         static_cast<std::size_t>(kBytesPerTask / moves_ / static_cast<double>(record_bytes_ + 8));
}

// The record's slot, or else the empty one where it belongs.
std::uint64_t* VisitedStates::find_slot(const std::uint8_t* record, std::uint64_t hash) const {
  const std::size_t mask = (std::size_t{1} << slot_bits_) - 1;
  for (std::size_t i = hash >> (64 - slot_bits_);; i = (i + 1) & mask) {
    std::uint64_t* slot = slots_.as<std::uint64_t>() + i;
    if (*slot == 0) return slot;
    if ((*slot ^ hash) > kNumberMask) continue;
    if (std::memcmp(this->record((*slot & kNumberMask) - 1), record, record_bytes_) == 0)
      return slot;
  }
}

// Calls visit(record, hash, slot) for each.
template <class Visit>
void VisitedStates::find_each(const Records& records, const Visit& visit) const {
  const std::size_t count = records.hashes.size();
  const auto home = [&](std::size_t i) {
    return slots_.as<std::uint64_t>() + (records.hashes[i] >> (64 - slot_bits_));
  };
  for (std::size_t i = 0; i < count; ++i) {
    // First fetch the slot, and later the record that it seems to name.
    if (i + kPrefetchDistance < count) __builtin_prefetch(home(i + kPrefetchDistance));
    if (const std::size_t soon = i + kPrefetchDistance / 3; soon < count) {
      const std::uint64_t slot = *home(soon);
      if (slot != 0 && (slot ^ records.hashes[soon]) <= kNumberMask) {
        __builtin_prefetch(record((slot & kNumberMask) - 1));
      }
    }
    const std::uint8_t* bytes = records.bytes.data() + i * record_bytes_;
    visit(bytes, records.hashes[i], *find_slot(bytes, records.hashes[i]));
  }
}

void VisitedStates::insert(const Records& records) {
  find_each(records, [&](const std::uint8_t* bytes, std::uint64_t hash, std::uint64_t& slot) {
    if (slot != 0) return;
    if ((stored_ & kChunkMask) == 0) {
      chunks_.emplace_back().reserve(stored_ == 0 ? 1 : record_bytes_ << kChunkBits);
    }
    chunks_.back().insert(chunks_.back().end(), bytes, bytes + record_bytes_);
    slot = (hash & ~kNumberMask) | ++stored_;
  });
}

// While the table doubles, the old one is still there.
double VisitedStates::bytes_for(double states) const {
  if (states > kMostStates) return std::numeric_limits<double>::infinity();
  const int bits = slot_bits_for(static_cast<std::size_t>(states));
  return states * static_cast<double>(record_bytes_) +
         static_cast<double>(std::size_t{bits > slot_bits_ ? 12U : 8U} << bits);
}

double VisitedStates::bytes_each(const Model& model) {
  return static_cast<double>(model.length()) + 32;
}

void VisitedStates::reserve(std::size_t states, const Workers& workers) {
  const int bits = slot_bits_for(states);
  if (bits <= slot_bits_) return;
  Pages larger(sizeof(std::uint64_t) << bits);
  auto* slots = larger.as<std::uint64_t>();
  const std::size_t mask = (std::size_t{1} << bits) - 1;
  for (std::size_t old = 0; old < slots_.bytes() / sizeof *slots; ++old) {
    if (old % kSlotsPerPoll == 0) workers.count(0);
    const std::uint64_t slot = slots_.as<std::uint64_t>()[old];
    if (slot == 0) continue;
    std::size_t i = slot >> (64 - bits);
    while (slots[i] != 0) i = (i + 1) & mask;
    slots[i] = slot;
  }
  slots_ = std::move(larger);
  slot_bits_ = bits;
}

void VisitedStates::for_each(const std::function<void(const State&, std::size_t)>& visit) const {
  State state;
  for (std::size_t depth = 0, number = 0; depth <= radius(); ++depth) {
    for (; number < layer_ends_[depth]; ++number) {
      decode(record(number), state);
      visit(state, depth);
    }
  }
}

void VisitedStates::for_each_in_frontier(const std::function<void(const State&)>& visit) const {
  State state;
  for (std::size_t number = size() - frontier(); number < size(); ++number) {
    decode(record(number), state);
    visit(state);
  }
}

std::optional<std::size_t> VisitedStates::depth(const State& state) const {
  const Records one = encode({&state, 1});
  const std::uint64_t slot = *find_slot(one.bytes.data(), one.hashes[0]) & kNumberMask;
  if (slot == 0 || slot > size()) return std::nullopt;
  return std::ranges::lower_bound(layer_ends_, slot) - layer_ends_.begin();
}

double VisitedStates::frontier_nodes() const { return static_cast<double>(frontier()) * moves_; }

double VisitedStates::bytes_after_layer() const {
  const auto last = static_cast<double>(frontier());
  const double growth =
      radius() == 0 ? moves_ : last / static_cast<double>(layer_size(radius() - 1));
  return bytes_for(static_cast<double>(size()) + last * growth);
}

bool VisitedStates::add_layer(const Workers& workers, double most_bytes) {
  const std::size_t per_task = parents_per_task();
  const auto threads = static_cast<std::size_t>(workers.threads);
  std::vector<Records> tasks;
  while (expanded_ < size()) {
    const std::size_t end = std::min(size(), expanded_ + per_task * kTasksPerThread * threads);
    tasks.resize((end - expanded_ + per_task - 1) / per_task);
    std::atomic<std::size_t> unseen = 0;
    parallel_for(workers.threads, tasks.size(), [&](std::size_t task, int) {
      Records& children = tasks[task];
      const std::size_t first = expanded_ + task * per_task;
      make_children(first, std::min(end, first + per_task), children);
      workers.count(children.hashes.size());
      std::size_t kept = 0;
      find_each(children, [&](const std::uint8_t* bytes, std::uint64_t hash, std::uint64_t slot) {
        if (slot != 0) return;
        std::memmove(children.bytes.data() + kept * record_bytes_, bytes, record_bytes_);
        children.hashes[kept++] = hash;
      });
      children.hashes.resize(kept);
      unseen += kept;
    });
    if (bytes_for(static_cast<double>(stored_ + unseen)) > most_bytes) return false;
    reserve(stored_ + unseen, workers);
    for (const Records& children : tasks) insert(children);
    expanded_ = end;
  }
  layer_ends_.push_back(stored_);
  return true;
}

std::optional<State> VisitedStates::meet(const VisitedStates& other, const Workers& workers) const {
  const std::size_t per_task = parents_per_task();
  const std::size_t tasks = (frontier() + per_task - 1) / per_task;
  std::vector<Records> buffers(static_cast<std::size_t>(workers.threads));
  std::atomic<std::size_t> first_to_meet = tasks;
  std::mutex mutex;
  std::optional<State> met;
  parallel_for(workers.threads, tasks, [&](std::size_t task, int thread) {
    if (task > first_to_meet) return;
    Records& children = buffers[static_cast<std::size_t>(thread)];
    const std::size_t first = size() - frontier() + task * per_task;
    make_children(first, std::min(size(), first + per_task), children);
    workers.count(children.hashes.size());
    other.find_each(children, [&](const std::uint8_t* bytes, std::uint64_t, std::uint64_t slot) {
      if (slot == 0 || (slot & kNumberMask) > other.size()) return;
      const std::scoped_lock lock(mutex);
      if (task >= first_to_meet) return;
      first_to_meet = task;
      decode(bytes, met.emplace());
    });
  });
  return met;
}

}  // namespace antipode::solve
