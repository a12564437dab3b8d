// Advances a search one level over the sorted layers that this rank owns.
//
// Method: expand the newest layer, remove the successors that are in an earlier layer, and store
// the rest. In an undirected space only the last two layers can hold a successor, and in an
// alternating one only those of the new layer's colour. Every successor is counted by where it
// fell, which gives the arcs and a check on each level.

#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "engine/sparse/checkpoint.hpp"
#include "engine/sparse/level/goal_path.hpp"
#include "engine/sparse/level/layer_facts.hpp"
#include "engine/sparse/sparse.hpp"
#include "engine/sparse/states/model_space.hpp"

namespace antipode::sparse {
namespace {

class SparseEngine final : public Engine {
 public:
  SparseEngine(std::unique_ptr<Space> space, const Cluster& cluster, const EngineSettings& settings)
      : space_(std::move(space)),
        cluster_(cluster),
        settings_(settings),
        pool_(std::in_place, *space_, cluster, settings) {}

  Layer start() override;
  void load(const Path& directory, const std::string& record, Depth depth) override;
  std::optional<Level> advance(const LevelHooks& hooks) override;
  std::string save(const Path& directory) override;
  double bytes_to_save() const override;
  bool kept_part_of_level() const override { return state_.cursor != taken_up_at_; }
  std::vector<State> antipodes() override;
  std::size_t portions() const override { return portions_.size(); }
  void read_portion(std::size_t portion, StateBatch& batch) const override;
  std::uint64_t own_states() const override { return state_.own_states; }
  std::string checksum_kind() const override { return "sparse-" + space_->traits().format.packing; }

 private:
  using Digest = std::unique_ptr<LayerDigest>;

  void change_format(const Format& format, const Path& directory);
  Pruning pruning() const;
  Status find_next_layer(const LevelHooks& hooks);
  void commit(std::vector<BucketResult>& results, Cursor end);
  Arcs checked_arcs() const;
  Digest digest_stored(Depth depth);
  std::vector<State> path_to_goal(LayerDigest& digest, Depth depth);
  void make_newest(Digest digest, const Layer& layer);
  Depth oldest_needed() const;
  void account_for_indexes();
  [[noreturn]] void run_out_of_memory(Depth depth) const;

  std::unique_ptr<Space> space_;
  const Cluster& cluster_;
  EngineSettings settings_;
  std::optional<WorkerPool> pool_;
  Snapshot state_;
  Cursor taken_up_at_;
  Digest next_;

  // The newest finished layer.
  std::vector<std::uint64_t> sizes_;  // by control value, over all ranks
  std::uint64_t size_ = 0;
  std::uint64_t size_before_ = 0;
  Digest newest_;
  std::vector<WorkItem> portions_;
  // Of the layers that are kept only for the way to the goal: where they end, and their indexes.
  Depth trail_end_{};
  double trail_bytes_ = 0;
  std::optional<Depth> unstored_;  // a last layer that is counted and not kept
};

Layer SparseEngine::start() {
  std::map<Control, std::vector<State>> starts;
  for (const State& state : space_->starts()) starts[state.control].push_back(state);
  std::map<Control, Buffer<Word64>> own;
  for (const auto& [given, states] : starts) {
    Buffer<Word64> words;
    const Control control = space_->pack(states, words);
    select_records(as_records(words, space_->width(control)), kLastHead, 1,
                   pool_->partition.heads(cluster_.rank()), own[control]);
  }
  const Status status = pool_->together([&] {
    Worker& worker = pool_->workers.front();
    for (const auto& [control, words] : own) {
      if (words.empty()) continue;
      worker.candidates->assign(as_records(words, space_->width(control)), {});
      std::vector<Segment> segments;
      worker.writer.write(worker.candidates->remaining(), segments);
      state_.layers[Depth{0}].append(control, std::move(segments));
    }
    return Status::kDone;
  });
  if (status == Status::kFull) run_out_of_memory(Depth{0});
  Digest digest = digest_stored(Depth{0});
  Layer layer = digest->total(cluster_);
  layer.samples = make_samples(*pool_, *space_, digest->samples.picks, {});
  layer.goal_path = path_to_goal(*digest, Depth{0});
  state_.own_states = digest->own_states();
  next_ = std::make_unique<LayerDigest>(*space_, settings_);
  make_newest(std::move(digest), layer);
  if (!settings_.audit) layer.checksum.reset();
  return layer;
}

void SparseEngine::load(const Path& directory, const std::string& record, Depth depth) {
  CheckpointHeader header;
  cluster_.together([&] { header = parse_header(record); });
  if (header.format != space_->traits().format) change_format(header.format, directory);
  state_ = load_snapshot(*pool_, *space_, directory, header);
  Digest digest = digest_stored(depth);
  const Layer layer = digest->total(cluster_);
  if (state_.depth != depth || layer.checksum != state_.checksum) {
    throw SharedError(no_resources("{}: the checkpoint is damaged: it does not hold layer {}",
                                   directory.string(), raw(depth)));
  }
  make_newest(std::move(digest), layer);
  next_ = digest_stored(next(depth));
}

void SparseEngine::change_format(const Format& format, const Path& directory) {
  pool_.reset();
  cluster_.together([&] {
    std::unique_ptr<Space> space = space_->in_format(format);
    if (!space) {
      throw bad_input("{}: the checkpoint packs its states as '{}', which this search cannot",
                      directory.string(), printable(format.packing));
    }
    space_ = std::move(space);
  });
  pool_.emplace(*space_, cluster_, settings_);
}

// Arcs are given up only where that saves much.
Pruning SparseEngine::pruning() const {
  const bool undirected = space_->traits().undirected;
  const bool saves =
      space_->share_made(Pruning::kAll) < 0.9 * space_->share_made(Pruning::kUndoing);
  return allowed_pruning(undirected, settings_.statistics, unstored_ && saves);
}

std::optional<Level> SparseEngine::advance(const LevelHooks& hooks) {
  const Stopwatch watch;
  const Depth depth = state_.depth;
  if (unstored_ == depth) run_out_of_memory(next(depth));
  if (next(depth) == settings_.max_depth &&
      may_skip_storing(*space_, pool_->sizes, settings_, static_cast<double>(size_before_),
                       static_cast<double>(size_))) {
    unstored_ = next(depth);
  }
  taken_up_at_ = state_.cursor;
  if (!space_->traits().undirected && !seeks_goal(*space_, settings_)) {
    pool_->together([&] {  // layers that there is no room to merge stay as they are
      merge_old_layers(*pool_, *space_, depth, state_.layers, hooks);
      return Status::kDone;
    });
  }
  const double finding = settings_.statistics ? 0.4 : 1;

  Level level;
  std::uint64_t parents = 0;
  Status status = find_next_layer(hooks_between(hooks, 0, finding));
  if (status == Status::kDone) level.layer = next_->total(cluster_);
  if (status == Status::kDone && settings_.statistics) {
    status = count_parents(*pool_, *space_, state_.layers[depth], size_, state_.layers[next(depth)],
                           level.layer.by_control, hooks_between(hooks, finding, 1), parents);
  }
  const Space::Traits& traits = space_->traits();
  const bool reports_arcs = pruning() != Pruning::kAll &&
                            (settings_.statistics || (settings_.audit && traits.moves_known));
  std::vector<std::uint64_t> degrees;
  if (status == Status::kDone && reports_arcs) {
    status = count_degrees(*pool_, *space_, state_.layers[depth], sizes_, hooks, degrees);
  }
  if (status == Status::kFull) run_out_of_memory(next(depth));
  if (status == Status::kStopped) return std::nullopt;

  Arcs arcs = checked_arcs();
  arcs.dead_ends = settings_.statistics ? size_ - parents : 0;
  arcs.degree_counts = std::move(degrees);
  if (reports_arcs) level.previous_arcs = arcs;
  if (level.layer.size > 0) {
    level.layer.samples = make_samples(*pool_, *space_, next_->samples.picks, state_.layers[depth]);
    level.layer.goal_path = path_to_goal(*next_, next(depth));
    state_.depth = next(depth);
    state_.own_states += next_->own_states();
    state_.arcs_arrived = arcs.forward;
    state_.cursor = {};
    state_.settled_arcs = {};
    if (!seeks_goal(*space_, settings_)) {
      state_.layers.erase(state_.layers.begin(), state_.layers.lower_bound(oldest_needed()));
      trail_bytes_ = 0;
    }
    make_newest(std::exchange(next_, std::make_unique<LayerDigest>(*space_, settings_)),
                level.layer);
  }
  if (!settings_.audit) level.layer.checksum.reset();
  level.layer.costs = pool_->take_costs(watch.seconds());
  return level;
}

Status SparseEngine::find_next_layer(const LevelHooks& hooks) {
  const StoredLayer& source = state_.layers[state_.depth];
  std::vector<const StoredLayer*> earlier;
  for (auto old = state_.layers.lower_bound(oldest_needed()); old != state_.layers.end(); ++old) {
    const auto& [depth, layer] = *old;
    const bool same_colour = (raw(state_.depth) - raw(depth)) % 2 == 1;
    if (depth <= state_.depth && (same_colour || !space_->traits().alternating)) {
      earlier.push_back(&layer);
    }
  }
  Expansion expansion{*space_, source, sizes_, state_.cursor, !unstored_, pruning()};
  expansion.process = [&](const BucketPart& part, Worker& worker, BucketResult& result) {
    result.arcs.forward += part.arcs;
    for (const StoredLayer* layer : earlier) {
      const std::uint64_t arcs = part.remove(*layer, worker);
      (layer == &source ? result.arcs.within : result.arcs.backward) += arcs;
      result.arcs.forward -= arcs;
    }
    const Records fresh = worker.candidates->remaining();
    next_->observe(part.control, fresh, result.states);
    if (!unstored_) worker.writer.write(fresh, result.segments);
  };
  expansion.commit = [&](std::vector<BucketResult>& results, Cursor end) { commit(results, end); };
  return run_expansion(*pool_, expansion, hooks);
}

void SparseEngine::commit(std::vector<BucketResult>& results, Cursor end) {
  if (end.control != state_.cursor.control) {
    state_.settled_arcs.add(std::exchange(state_.partial_arcs, {}));
  }
  state_.cursor = end;
  StoredLayer& layer = state_.layers[next(state_.depth)];
  for (BucketResult& result : results) {
    next_->add(result.states);
    (result.control == end.control ? state_.partial_arcs : state_.settled_arcs).add(result.arcs);
    layer.append(result.control, std::move(result.segments));
  }
  if (space_->traits().undirected && state_.depth != Depth{0} && !seeks_goal(*space_, settings_)) {
    state_.layers[Depth{raw(state_.depth) - 1}].drop_before(end.control);
  }
  account_for_indexes();
}

// In an undirected space, the arcs that led into a layer must all be found to lead back out.
Arcs SparseEngine::checked_arcs() const {
  ArcCounts all = state_.settled_arcs.total(cluster_);
  if (pruning() != Pruning::kUndoing) return {all.forward, all.within, all.backward};
  if (space_->traits().format.last_moves && state_.depth != Depth{0}) all.backward += size_;
  if (all.backward != state_.arcs_arrived) {
    throw SharedError(failed_check(
        "{} edges arrive at depth {} but {} lead back from it: either some move has no inverse, or "
        "the machine is at fault",
        state_.arcs_arrived, raw(state_.depth), all.backward));
  }
  return {all.forward, all.within, all.backward};
}

SparseEngine::Digest SparseEngine::digest_stored(Depth depth) {
  Digest digest = std::make_unique<LayerDigest>(*space_, settings_);
  std::mutex mutex;
  const auto observe = [&](Control control, Records records) {
    StateCounts counts;
    digest->observe(control, records, counts);
    const std::lock_guard lock(mutex);
    digest->add(counts);
  };
  pool_->read_each(state_.layers[depth].items(*space_, pool_->sizes.item_words()), *space_,
                   observe);
  return digest;
}

std::vector<State> SparseEngine::path_to_goal(LayerDigest& digest, Depth depth) {
  const std::vector<State> goals = states_of(*space_, digest.goal.picks.winners(cluster_, true));
  if (goals.empty()) return {};
  settings_.goal_found = true;
  return path_to(*pool_, *space_, state_.layers, goals.front(), depth);
}

// Of the layers that may hold a successor of the newest.
Depth SparseEngine::oldest_needed() const {
  return Depth{space_->traits().undirected ? std::max(raw(state_.depth), 1U) - 1 : 0};
}

void SparseEngine::make_newest(Digest digest, const Layer& layer) {
  const std::size_t item_words =
      kMaxPortionStates / std::max<std::size_t>(8, space_->traits().symmetries);
  sizes_ = layer.by_control;
  size_before_ = std::exchange(size_, layer.size);
  state_.checksum = *layer.checksum;
  newest_ = std::move(digest);
  if (settings_.lists_layers()) portions_ = state_.layers[state_.depth].items(*space_, item_words);
  account_for_indexes();
}

void SparseEngine::account_for_indexes() {
  double bytes = trail_bytes_;
  for (auto at = state_.layers.lower_bound(trail_end_); at != state_.layers.end(); ++at) {
    bytes += at->second.index_bytes();
    if (at->first < oldest_needed()) trail_bytes_ = bytes;
  }
  trail_end_ = oldest_needed();
  pool_->together([&] {
    pool_->store.set_aside(bytes);
    return Status::kDone;
  });
}

void SparseEngine::run_out_of_memory(Depth depth) const {
  throw OutOfMemory(pool_->with_memory_hints(
      no_resources("the layer at depth {} does not fit in memory", raw(depth))));
}

// The next layer is about as much larger than the newest as that is than the one before.
double SparseEngine::bytes_to_save() const {
  double records = 0;
  for (const auto& [depth, layer] : state_.layers) records += static_cast<double>(layer.count());
  const double growth =
      static_cast<double>(size_) / std::max(1.0, static_cast<double>(size_before_));
  records += growth * static_cast<double>(size_) /
             static_cast<double>(space_->traits().symmetries) / cluster_.size();
  return records *
         static_cast<double>(space_->width(space_->starts().front().control) * sizeof(Word64));
}

std::string SparseEngine::save(const Path& directory) {
  if (unstored_) throw SharedError(bad_input("this search was not set up for checkpoints"));
  return save_snapshot(*pool_, *space_, state_, directory);
}

std::vector<State> SparseEngine::antipodes() {
  std::vector<State> states = states_of(*space_, newest_->antipodes.picks.winners(cluster_));
  std::ranges::sort(states);
  return states;
}

void SparseEngine::read_portion(std::size_t portion, StateBatch& batch) const {
  const auto [control, segments] = portions_.at(portion);
  Buffer<Word64> words;
  SegmentReader reader(pool_->partition.head_mask());
  batch.controls.clear();
  batch.tokens.clear();
  space_->unfold(control, reader.read_all(segments, space_->width(control), words),
                 [&](Control own, Records states) {
                   batch.controls.insert(batch.controls.end(), states.count, own);
                   space_->unpack(states, batch.tokens);
                 });
}

}  // namespace

std::unique_ptr<Engine> make_engine(std::unique_ptr<Space> space, const Cluster& cluster,
                                    const EngineSettings& settings) {
  return std::make_unique<SparseEngine>(std::move(space), cluster, settings);
}

std::unique_ptr<Engine> make_engine(const Model& model, const Cluster& cluster,
                                    const EngineSettings& settings,
                                    const SymmetryGroup& symmetries) {
  return make_engine(best_space(model, symmetries, settings), cluster, settings);
}

SymmetryGroup saved_symmetries(const Model& model, const std::string& record) {
  return symmetries_of(model, parse_header(record).format);
}

}  // namespace antipode::sparse
