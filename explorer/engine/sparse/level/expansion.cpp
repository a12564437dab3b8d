#include "engine/sparse/level/expansion.hpp"

#include <array>
#include <atomic>

#include "base/error.hpp"

namespace antipode::sparse {
namespace {

constexpr int kTries = 4;                // of one slice
constexpr double kLeastRoom = 1.0 / 32;  // of the pool: smaller slices would be too many
constexpr double kScatterShare = 0.3;    // of a slice's time

class SampleSink final : public Sink {
 public:
  explicit SampleSink(std::vector<std::uint64_t>& bytes) : bytes_(bytes) {}
  bool wants(Control) const override { return true; }
  void add(Control control, Records records) override {
    bytes_[raw(control)] += records.word_count() * sizeof(Word64) * weight;
  }

  std::uint64_t weight = 1;  // the states that each one in the sample stands for

 private:
  std::vector<std::uint64_t>& bytes_;
};

// Records are in the order of their hashes, so the first few are a fair sample.
std::vector<Demand> demand_from_sample(WorkerPool& pool, const Expansion& expansion) {
  std::vector<std::uint64_t> bytes(expansion.space.controls());
  pool.together([&] {
    SampleSink sink(bytes);
    Worker& worker = pool.workers.front();
    for (std::uint32_t c = 0; c < bytes.size(); ++c) {
      const Segments segments = expansion.source.segments(Control{c});
      if (segments.empty()) continue;
      const auto own = static_cast<std::uint64_t>(static_cast<double>(expansion.source_sizes[c]) *
                                                  expansion.space.share_stored(Control{c}) /
                                                  pool.cluster.size());
      const Records sample =
          worker.reader
              .read_all(segments.first(1), expansion.space.width(Control{c}), worker.records)
              .sub(0, std::min<std::uint64_t>(own / 16, 256));
      if (sample.count == 0) continue;
      sink.weight = own / sample.count + 1;
      expansion.space.expand(Control{c}, sample, expansion.pruning, sink);
    }
    return Status::kDone;
  });
  pool.cluster.sum(bytes);
  std::vector<Demand> demand;
  demand.reserve(bytes.size());
  for (const std::uint64_t all : bytes) {
    demand.push_back({static_cast<double>(all) / pool.cluster.size()});
  }
  return demand;
}

std::vector<Demand> expected_demand(WorkerPool& pool, const Expansion& expansion) {
  if (!expansion.space.traits().moves_known) return demand_from_sample(pool, expansion);
  std::vector<double> sizes(expansion.source_sizes.begin(), expansion.source_sizes.end());
  for (std::uint32_t c = 0; c < sizes.size(); ++c)
    sizes[c] *= expansion.space.share_stored(Control{c});
  return demand_from_inflows(expansion.space, sizes, expansion.pruning, pool.cluster.size());
}

double demand_before(const std::vector<Demand>& demand, Cursor cursor) {
  double bytes = 0;
  for (std::size_t c = 0; c < demand.size() && c <= raw(cursor.control); ++c) {
    const double done = c < raw(cursor.control) ? 1 : static_cast<double>(cursor.offset) / kOffsets;
    bytes += done * (demand[c].sent + demand[c].carried);
  }
  return bytes;
}

TrafficSum process_bucket(const WorkerPool& pool, const Expansion& expansion, const Slice& slice,
                          const Buckets& buckets, std::size_t bucket, Worker& worker,
                          BucketResult& result) {
  const Destination& destination = slice.destination_of(bucket);
  const std::uint64_t from =
      destination.from + ((bucket - destination.first_bucket) << destination.shift);
  const std::uint64_t to = std::min(destination.to, from + (std::uint64_t{1} << destination.shift));
  const HeadRange whole = pool.partition.heads(pool.cluster.rank(), from, to);
  result.control = destination.control;

  std::vector<Control> carried;
  std::size_t words = buckets.words(bucket);
  for (const Inflow& inflow : expansion.space.inflows(destination.control)) {
    if (!inflow.carries) continue;
    carried.push_back(inflow.from);
    words += expansion.source.estimate_count(inflow.from, whole) * destination.width;
  }

  TrafficSum received;
  const std::size_t parts =
      (words + pool.sizes.most_bucket_words - 1) / pool.sizes.most_bucket_words;
  for (std::size_t part = 0; part < parts; ++part) {
    const HeadRange heads = whole.part(part, parts);
    worker.records.clear();
    buckets.gather(bucket, parts > 1 ? &heads : nullptr, worker.records);
    received.add(as_records(worker.records, destination.width));
    for (const Control control : carried) {
      worker.reader.read(expansion.source.segments(control, heads), destination.width, heads,
                         [&](Records records) { append(worker.records, records); });
    }
    const Records candidates = as_records(worker.records, destination.width);
    if (candidates.count == 0) continue;
    const std::uint64_t arcs = worker.candidates->assign(candidates, heads);
    expansion.process({destination.control, heads, candidates, arcs}, worker, result);
  }
  return received;
}

Status run_slice(WorkerPool& pool, const Expansion& expansion, const Slice& slice,
                 const LevelHooks& hooks, std::vector<BucketResult>& results) {
  Buckets buckets(expansion.space, slice, pool.partition, pool.store);
  TrafficSum sent;
  Status status = scatter_successors(pool, expansion, slice, hooks_between(hooks, 0, kScatterShare),
                                     buckets, sent);
  if (status != Status::kDone) return status;

  results.resize(slice.buckets);
  std::atomic<std::uint64_t> missing_words = sent.words;
  std::atomic<std::uint64_t> missing_sum = sent.sum;
  status = pool.together([&] {
    std::atomic<bool> stopped = false;
    pool.for_each(slice.buckets, [&](std::size_t bucket, Worker& worker) {
      if (stopped) return;
      const TrafficSum received =
          process_bucket(pool, expansion, slice, buckets, bucket, worker, results[bucket]);
      missing_words -= received.words;
      missing_sum -= received.sum;
      if (!pool.is_main(worker)) return;
      const double done = static_cast<double>(bucket) / static_cast<double>(slice.buckets);
      hooks.progress(kScatterShare + (1 - kScatterShare) * done);
      stopped = hooks.stop_requested();
    });
    return stopped ? Status::kStopped : Status::kDone;
  });
  if (status != Status::kDone) return status;

  std::array<std::uint64_t, 2> missing{missing_words, missing_sum};
  pool.cluster.sum(missing);
  if (missing[0] != 0 || missing[1] != 0) {
    throw SharedError(failed_check(
        "the states received differ from those sent: the memory, disk or network is at fault"));
  }
  return Status::kDone;
}

}  // namespace

ArcCounts ArcCounts::total(const Cluster& cluster) const {
  std::array counts{forward, within, backward};
  cluster.sum(counts);
  return {counts[0], counts[1], counts[2]};
}

std::uint64_t BucketPart::remove(const StoredLayer& layer, Worker& worker,
                                 Buffer<Word64>* found) const {
  std::uint64_t removed = 0;
  const auto remove_within = [&](HeadRange range) {
    worker.reader.read(layer.segments(control, range), candidates.width, range,
                       [&](Records seen) { removed += worker.candidates->remove(seen, found); });
  };
  // A few candidates are looked up one by one, so that most of a large layer is not read.
  if (2 * candidates.count < layer.segments(control, heads).size()) {
    for (std::size_t i = 0; i < candidates.count; ++i) {
      const Word64 head = candidates.head(i) & worker.reader.head_mask();
      remove_within({head, head});
    }
  } else {
    remove_within(heads);
  }
  return removed;
}

Status run_expansion(WorkerPool& pool, const Expansion& expansion, const LevelHooks& hooks) {
  const std::vector<Demand> demand = expected_demand(pool, expansion);
  const Cursor end{Control{static_cast<std::uint32_t>(demand.size())}};
  const double total = demand_before(demand, end) + 1;
  const bool has_disk = !pool.cluster.any(!pool.store.can_spill());
  Cursor cursor = expansion.from;
  double done = demand_before(demand, cursor);
  hooks.progress(done / total);  // the first report tells how far an earlier run had got
  while (cursor != end) {
    const auto free =
        static_cast<double>(pool.cluster.min(static_cast<std::uint64_t>(pool.store.free_bytes())));
    double room = std::max(free * bucket_share(expansion.writes_layer && !has_disk),
                           pool.sizes.pool_bytes * kLeastRoom);
    for (int tries = 1;; ++tries) {
      const Slice slice = plan_slice(expansion.space, pool.sizes, demand, cursor, room, has_disk);
      const LevelHooks slice_hooks =
          hooks_between(hooks, done / total, (done + slice.all_bytes) / total);
      std::vector<BucketResult> results;
      const Status status = slice.destinations.empty()
                                ? Status::kDone
                                : run_slice(pool, expansion, slice, slice_hooks, results);
      if (status == Status::kDone) {
        cursor = slice.end;
        done += slice.all_bytes;
        expansion.commit(results, cursor);
        break;
      }
      if (status != Status::kFull || tries == kTries) return status;
      room = std::min(room, slice.sent_bytes) / 2;
    }
  }
  return Status::kDone;
}

}  // namespace antipode::sparse
