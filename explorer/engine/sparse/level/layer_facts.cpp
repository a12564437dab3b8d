#include "engine/sparse/level/layer_facts.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "base/hash.hpp"

namespace antipode::sparse {
namespace {

constexpr Word64 kSalt = 0x2545f4914f6cdd1d;

// A predecessor of a sample, to be looked for in the layer before.
struct Question {
  Control control{};
  std::vector<Word64> record;
  std::size_t bit = 0;  // of the answers
};

// Goes in sorted order, so that no segment is decoded twice.
void answer(std::vector<Question>& questions, const StoredLayer& layer, const Tags& tags,
            Worker& worker, std::vector<std::uint64_t>& answers) {
  std::sort(questions.begin(), questions.end(), [](const Question& a, const Question& b) {
    return std::pair(a.control, a.record[0]) < std::pair(b.control, b.record[0]);
  });
  const Segment* decoded = nullptr;
  Records records;
  for (const Question& question : questions) {
    const HeadRange head{question.record[0], question.record[0]};
    const std::size_t width = question.record.size();
    for (const Segment& segment : layer.segments(question.control, head)) {
      if (&segment != decoded)
        records = worker.reader.read_all({&segment, 1}, width, worker.records);
      decoded = &segment;
      const Records alike = records.within(head, tags.head_mask);
      for (std::size_t i = 0; i < alike.count; ++i) {
        if (!same_record(alike[i], question.record.data(), width, tags.mask)) continue;
        answers[question.bit / kWordBits] |= Word64{1} << question.bit % kWordBits;
      }
    }
  }
}

// Counts the states of `layer` that the expansion reaches.
Status count_reached(WorkerPool& pool, Expansion expansion, const StoredLayer& layer,
                     const LevelHooks& hooks, std::uint64_t& reached) {
  const Space& space = expansion.space;
  std::uint64_t own = 0;
  expansion.process = [&](const BucketPart& part, Worker& worker, BucketResult& result) {
    Buffer<Word64> found;
    part.remove(layer, worker, &found);
    space.unfold(part.control, as_records(found, part.candidates.width),
                 [&](Control control, Records states) {
                   result.states.by_control[control] += states.count;
                 });
  };
  expansion.commit = [&](const std::vector<BucketResult>& results, Cursor) {
    for (const BucketResult& result : results) {
      for (const auto& [control, count] : result.states.by_control) own += count;
    }
  };
  const Status status = run_expansion(pool, expansion, hooks);
  reached = pool.cluster.sum(own);
  return status;
}

}  // namespace

void Pick::write(std::vector<Word64>& words) const {
  words.insert(words.end(), {priority, raw(control), record.size()});
  words.insert(words.end(), record.begin(), record.end());
}

Pick Pick::read(std::span<const Word64>& words) {
  Pick pick{take_word(words), static_cast<Control>(take_word(words))};
  pick.record.resize(take_word(words));
  for (Word64& word : pick.record) word = take_word(words);
  return pick;
}

std::vector<State> states_of(const Space& space, std::span<const Pick> picks) {
  std::map<Control, std::vector<std::size_t>> by_control;
  for (std::size_t i = 0; i < picks.size(); ++i) by_control[picks[i].control].push_back(i);
  std::vector<State> states(picks.size());
  for (const auto& [control, numbers] : by_control) {
    Buffer<Word64> words;
    for (const std::size_t i : numbers)
      append(words, {picks[i].record.data(), 1, space.width(control)});
    Sequence tokens;
    space.unpack(as_records(words, space.width(control)), tokens);
    const std::size_t length = tokens.size() / numbers.size();
    const Token* next = tokens.data();
    for (const std::size_t i : numbers) {
      states[i] = {control, {next, next + length}};
      next += length;
    }
  }
  return states;
}

void SharedPicks::add(Pick pick) {
  const std::lock_guard lock(mutex_);
  picks.add(std::move(pick));
  if (picks.k() > 0) bound_ = picks.bound();
}

// Returns the sum of the priorities.
template <class Priority>
Word64 LayerDigest::offer(Control control, Records records, Priority priority_of,
                          SharedPicks& picks) const {
  const Tags& tags = space_.traits().tags;
  const Word64 head_mask = tags.head_mask;
  const Word64 salt = mix(raw(control) + kSalt);
  Word64 sum = 0;
  Word64 bound = picks.bound();
  for (std::size_t i = 0; i < records.count; ++i) {
    const Word64 priority = priority_of(mix((records.head(i) & head_mask) ^ salt));
    sum += priority;
    if (priority > bound) [[likely]]
      continue;
    Pick pick{priority, control, {records[i], records[i + 1]}};
    pick.record.back() &= ~tags.mask;
    picks.add(std::move(pick));
    bound = picks.bound();
  }
  return sum;
}

void LayerDigest::observe(Control control, Records records, StateCounts& counts) {
  const auto with_seed = [key = mix(seed_ + kSalt)](Word64 fingerprint) {
    return mix(fingerprint ^ key);
  };
  space_.unfold(control, records, [&](Control own, Records states) {
    counts.by_control[own] += states.count;
    counts.checksum += offer(own, states, std::identity(), antipodes);
    if (samples.picks.k() > 0) offer(own, states, with_seed, samples);
    if (goal.picks.k() == 0) return;
    Buffer<Word64> goals;
    space_.select_goals(own, states, goals);
    offer(own, as_records(goals, states.width), std::identity(), goal);
  });
}

void LayerDigest::add(const StateCounts& counts) {
  for (const auto& [control, count] : counts.by_control) by_control_[raw(control)] += count;
  checksum_ += counts.checksum;
}

std::uint64_t LayerDigest::own_states() const {
  return std::reduce(by_control_.begin(), by_control_.end());
}

Layer LayerDigest::total(const Cluster& cluster) const {
  Layer layer{.by_control = by_control_, .checksum = cluster.sum(checksum_)};
  cluster.sum(layer.by_control);
  layer.size = std::reduce(layer.by_control.begin(), layer.by_control.end());
  return layer;
}

// Every rank works out the predecessors of all the samples, and looks up those that it owns.
std::vector<Sample> make_samples(WorkerPool& pool, const Space& space, TopK<Pick>& picks,
                                 const StoredLayer& layer_before) {
  if (picks.k() == 0) return {};
  const std::vector<Pick> winners = picks.winners(pool.cluster, true);
  std::vector<Sample> samples;
  std::vector<std::size_t> first_bits{0};
  std::vector<std::uint64_t> answers;
  pool.together([&] {
    std::vector<Question> questions;
    std::size_t bit = 0;
    // Predecessors are packed many at a time, and those must have one control value.
    constexpr std::size_t kPackedAtOnce = 128;
    constexpr std::size_t kUnpackedAtOnce = 1024;
    std::map<Control, std::pair<std::vector<State>, std::vector<std::size_t>>> waiting;
    const auto ask = [&](std::vector<State>& states, std::vector<std::size_t>& bits) {
      if (states.empty()) return;
      Buffer<Word64> words;
      const Control control = space.pack(states, words);
      const Records records = as_records(words, space.width(control));
      for (std::size_t i = 0; i < records.count; ++i) {
        if (pool.owns(records.head(i)))
          questions.push_back({control, {records[i], records[i + 1]}, bits[i]});
      }
      states.clear();
      bits.clear();
    };
    std::vector<State> unpacked;
    for (std::size_t i = 0; i < winners.size(); ++i) {
      if (i % kUnpackedAtOnce == 0)
        unpacked = states_of(
            space, std::span(winners).subspan(i, std::min(kUnpackedAtOnce, winners.size() - i)));
      State& state = unpacked[i % kUnpackedAtOnce];
      std::vector<State> predecessors = space.predecessors(state).value();
      for (State& before : predecessors) {
        auto& [states, bits] = waiting[before.control];
        states.push_back(std::move(before));
        bits.push_back(bit++);
        if (states.size() == kPackedAtOnce) ask(states, bits);
      }
      first_bits.push_back(bit);
      if (pool.cluster.is_root()) samples.push_back({std::move(state)});
    }
    for (auto& [control, rest] : waiting) ask(rest.first, rest.second);
    answers.resize(bit / kWordBits + 1);
    answer(questions, layer_before, space.traits().tags, pool.workers.front(), answers);
    return Status::kDone;
  });
  pool.cluster.sum(answers);  // each bit has one owner

  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (std::size_t bit = first_bits[i]; bit < first_bits[i + 1]; ++bit) {
      if ((answers[bit / kWordBits] >> bit % kWordBits & 1) == 0) continue;
      samples[i].arrivals.push_back(static_cast<std::uint32_t>(bit - first_bits[i]));
    }
  }
  return samples;
}

Status count_degrees(WorkerPool& pool, const Space& space, const StoredLayer& layer,
                     const std::vector<std::uint64_t>& sizes, const LevelHooks& hooks,
                     std::vector<std::uint64_t>& counts) {
  const auto add = [&](std::size_t degree, std::uint64_t states) {
    if (degree >= counts.size()) counts.resize(degree + 1);
    counts[degree] += states;
  };
  std::vector<WorkItem> items;
  for (std::uint32_t c = 0; c < sizes.size(); ++c) {
    if (sizes[c] == 0) continue;
    const Control control{c};
    if (const std::optional<std::size_t> degree = space.degree(control)) {
      if (pool.cluster.is_root()) add(*degree, sizes[c]);
    } else {
      layer.add_items(control, pool.sizes.item_words() / space.width(control), items);
    }
  }
  std::mutex mutex;
  const auto count = [&](Control control, Records records) {
    std::vector<std::uint64_t> own;
    space.count_degrees(control, records, own);
    const std::lock_guard lock(mutex);
    for (std::size_t degree = 0; degree < own.size(); ++degree) add(degree, own[degree]);
  };
  const Status status = pool.read_each(items, space, count, hooks);
  counts.resize(pool.cluster.max(counts.size()));
  if (!counts.empty()) pool.cluster.sum(counts);
  return status;
}

Status count_parents(WorkerPool& pool, const Space& space, const StoredLayer& layer,
                     std::uint64_t size, const StoredLayer& next,
                     const std::vector<std::uint64_t>& next_sizes, const LevelHooks& hooks,
                     std::uint64_t& parents) {
  const std::unique_ptr<Space> reversed = space.traits().undirected ? nullptr : space.reversed();
  const Space& backwards = reversed ? *reversed : space;
  const auto children = static_cast<double>(std::reduce(next_sizes.begin(), next_sizes.end()));
  const double share = share_tried_for_parents(static_cast<double>(size), children);
  if (share < 1) {
    StoredLayer part;
    std::vector<std::uint64_t> sizes = next_sizes;
    for (std::uint64_t& count : sizes)
      count = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count)));
    for (const auto& [control, segments] : next.items(space, SIZE_MAX)) {
      const Segments first = segments.first(
          static_cast<std::size_t>(std::ceil(share * static_cast<double>(segments.size()))));
      part.append(control, {first.begin(), first.end()});
    }
    const Status status =
        count_reached(pool, {backwards, part, sizes}, layer, hooks_between(hooks, 0, 0), parents);
    if (status != Status::kDone || parents == size) return status;
  }
  return count_reached(pool, {backwards, next, next_sizes}, layer, hooks, parents);
}

}  // namespace antipode::sparse
