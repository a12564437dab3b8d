// The dense engine as the level loop sees it: each rank's VisitedSet, and the sums over ranks.

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/stopwatch.hpp"
#include "engine/dense/checkpoint.hpp"
#include "engine/dense/dense.hpp"
#include "engine/dense/footprint.hpp"

namespace antipode::dense {
namespace {

// With alike tokens, several moves can lead from one state to another, and the layout has one arc
// for them. This completes a list of arrivals with the others.
std::vector<std::uint32_t> with_parallel_moves(const Model& model, const State& state,
                                               const std::vector<std::uint32_t>& some) {
  if (model.distinct_tokens()) return some;
  const std::span<const Arrival> arrivals = model.arrivals(state.control);
  std::set<State> sources;
  for (const std::uint32_t index : some) {
    if (index >= arrivals.size())
      throw no_resources("the counts stored with a checkpoint are damaged");
    sources.insert(model.undo(state, arrivals[index]));
  }
  std::vector<std::uint32_t> all;
  for (std::uint32_t index = 0; index < arrivals.size(); ++index) {
    if (sources.contains(model.undo(state, arrivals[index]))) all.push_back(index);
  }
  return all;
}

// It is the same on every rank, and so is its failure.
std::unique_ptr<Layout> usual_layout(const Model& model, const EngineSettings& settings,
                                     const SymmetryGroup& symmetries) {
  try {
    return layout_for(model, settings, symmetries);
  } catch (const Error& error) {
    throw SharedError(error.at("the dense engine cannot search this puzzle"));
  }
}

class DenseEngine final : public Engine {
 public:
  DenseEngine(const Model& model, const Cluster& cluster, EngineSettings settings,
              const SymmetryGroup& symmetries)
      : layout_(usual_layout(model, settings, symmetries)),
        model_(model),
        cluster_(cluster),
        settings_(std::move(settings)),
        deepest_(settings_.antipodes) {}

  Layer start() override {
    set_up();
    cluster_.together([&] { visited_->seed(); });
    Costs costs;
    return summarise({}, costs).value();
  }

  void load(const Path& directory, const std::string& text, Depth depth) override {
    Record record;
    cluster_.together([&] {
      record = parse_record(text);
      layout_ = layout_of(record, model_, settings_);
    });
    set_up();
    cluster_.together([&] {
      visited_->resume_at(depth);
      read_sections(*visited_, record, directory, settings_.threads);
      if (cluster_.is_root() && !record.carried.empty())
        visited_->found().merge_words(record.carried, *layout_);
    });
    states_ = record.states;
    const std::uint64_t held = cluster_.sum(visited_->states(true));
    if (const std::uint64_t due = states_ + cluster_.sum(visited_->found().states()); held != due) {
      throw SharedError(no_resources(
          "{}: files of the checkpoint are missing or out of date: they hold {} states, not {}",
          directory.string(), format_count(held), format_count(due)));
    }
    shares_are_known_ = cluster_.sum(visited_->states(false)) == states_;
    forward_arcs_ = record.forward_arcs;
    if (!cluster_.is_root()) return;
    for (const Location& at : record.antipodes) deepest_.add({0, at, {}});
  }

  std::optional<Level> advance(const LevelHooks& hooks) override {
    const Stopwatch watch;
    visited_->take_disk_costs();
    const std::uint64_t found_before = is_mid_level() ? visited_->found().states() : 0;
    Costs costs;
    std::optional<Layer> layer;
    try {
      const bool is_last = next(visited_->depth()) == settings_.max_depth;
      if (visited_->expand(hooks, costs, is_last)) layer = summarise(hooks, costs);
    } catch (const SharedError& error) {
      if (cluster_.any(visited_->store().has_overflowed())) throw OutOfMemory(error);
      throw;
    }
    if (!layer) {
      kept_part_ = cluster_.any(visited_->found().states() > found_before);
      return std::nullopt;
    }
    layer->costs = total_costs(cluster_, watch.seconds(), costs, visited_->take_disk_costs(),
                               settings_.threads);
    return Level{std::move(*layer), {}};
  }

  std::string save(const Path& directory) override {
    Record record{.layout = layout_->choice(),
                  .fingerprint = layout_->fingerprint(),
                  .classes = visited_->store().local_strips().partition().choice(),
                  .states = states_,
                  .forward_arcs = forward_arcs_,
                  .extents = write_sections(*visited_, directory, cluster_, settings_.threads)};
    if (is_mid_level()) {
      LayerCounts ahead = visited_->found();
      ahead.reduce(cluster_);
      record.carried = ahead.words();
    }
    for (const Pick& pick : deepest_.winners(cluster_)) record.antipodes.push_back(pick.location);
    return cluster_.broadcast(cluster_.is_root() ? to_text(record) : "");
  }

  // Only partly filled blocks are stored, and each has both a visited and an unvisited state.
  double bytes_to_save() const override {
    const double strip = static_cast<double>(layout_->strip_bytes());
    const double block = static_cast<double>(layout_->format().bytes);
    double bytes = 0;
    const Store& store = visited_->store();
    const SlotRange slots = store.local_strips().slots_at(visited_->depth());
    for (std::uint32_t slot = slots.first; slot < slots.end; ++slot) {
      const std::uint32_t states = store.holding({Slot{slot}, visited_->depth()}).states;
      bytes += std::min(strip, block * std::min(states, layout_->strip_states() - states));
    }
    return 2 * bytes + 1;  // for the last set and the new one
  }
  bool kept_part_of_level() const override { return kept_part_; }

  std::vector<State> antipodes() override {
    std::vector<State> states;
    for (const Pick& pick : deepest_.winners(cluster_)) {
      states.push_back(layout_->state(pick.location));
      if (layout_->choice().mirror && layout_->copies(pick.location.strip) == 2)
        states.push_back((*layout_->choice().mirror)(states.back()));
    }
    states.resize(std::min(states.size(), settings_.antipodes));
    std::ranges::sort(states);
    return states;
  }

  std::size_t portions() const override { return portions_.size(); }
  void read_portion(std::size_t portion, StateBatch& batch) const override {
    batch.controls.clear();
    batch.tokens.clear();
    visited_->read_portion(portions_[portion], batch);
  }
  std::uint64_t own_states() const override {
    if (shares_are_known_) return visited_->states(false);
    return (states_ + raw(cluster_.rank())) / cluster_.size();  // an estimate
  }
  std::string checksum_kind() const override {
    return fmt::format("dense-1-{:016x}", layout_->fingerprint());
  }

 private:
  bool is_mid_level() const { return visited_->new_depth() != visited_->depth(); }

  void set_up() {
    if (settings_.spool) settings_.spool->index = words_of(*layout_);
    // Ranks must agree on whether a pool may overflow, since each reads the others'.
    EngineSettings of_any_rank = settings_;
    of_any_rank.threads = static_cast<int>(cluster_.max(settings_.threads));
    cluster_.together([&] {
      const Partition partition = Partition::usual(*layout_, nodes_of(cluster_));
      visited_ = std::make_unique<VisitedSet>(
          partition, cluster_, settings_.threads, plan_memory(partition, of_any_rank),
          observer_for(*layout_, settings_), keeps_layer(*layout_, settings_));
    });
  }

  // Adds up the layer over all ranks, and finishes the level. A stop or an empty layer leaves the
  // level under way, with all its strips done.
  std::optional<Layer> summarise(const LevelHooks& hooks, Costs& costs) {
    const LayerObserver& observer = visited_->observer();
    LayerCounts found = visited_->found();
    found.antipodes = TopK<Pick>();  // gathered when needed
    found.reduce(cluster_);
    if (!observer.watches && found.states() > 0 && states_ + found.states() == settings_.space_size)
      cluster_.together([&] { visited_->pick_antipodes(); });
    Layer layer{found.states(), std::vector<std::uint64_t>(model_.controls())};
    for (std::size_t bin = 0; bin < found.by_bin.size(); ++bin) {
      layer.by_control[raw(layout_->bins()[bin].control)] += found.by_bin[bin];
    }
    if (observer.checksum) layer.checksum = found.checksum;
    if (observer.arcs) {
      layer.arcs = count_arcs(found, hooks, costs);
      if (!layer.arcs) return std::nullopt;
      forward_arcs_ = layer.arcs->forward;
    }
    for (const Pick& pick : found.samples.candidates()) {
      const State state = layout_->state(pick.location);
      layer.samples.push_back({state, with_parallel_moves(model_, state, pick.arrivals)});
    }
    portions_.clear();
    if (layer.size == 0) return layer;
    deepest_ = visited_->found().antipodes;
    if (settings_.keep_layer) portions_ = visited_->portions();
    visited_->finish_level();
    states_ += layer.size;
    shares_are_known_ = true;
    return layer;
  }

  // `arriving` compares the layer with its predecessors in the layer before. With two colours the
  // graph is undirected and no layer has an arc within it, so those are all its visited neighbours.
  std::optional<Arcs> count_arcs(const LayerCounts& found, const LevelHooks& hooks, Costs& costs) {
    const Overlap arriving{found.arriving, found.enclosed};
    if (arriving.each != forward_arcs_) {
      throw SharedError(failed_check("{} arcs leave the layer before depth {}, but {} arrive there",
                                     format_count(forward_arcs_), raw(visited_->new_depth()),
                                     format_count(arriving.each)));
    }
    const auto along = [&](Direction direction) {
      return visited_->overlap_with_layer(direction, hooks, costs);
    };
    const std::optional<Overlap> in =
        layout_->coloured() ? arriving : along(Direction::kPredecessors);
    const std::optional<Overlap> out =
        in && !model_.undirected() ? along(Direction::kSuccessors) : in;
    if (!in || !out) return std::nullopt;
    Arcs arcs;
    for (std::size_t bin = 0; bin < found.by_bin.size(); ++bin) {
      if (found.by_bin[bin] == 0) continue;
      const std::size_t degree = layout_->bins()[bin].degree;
      arcs.degree_counts.resize(std::max(arcs.degree_counts.size(), degree + 1));
      arcs.degree_counts[degree] += found.by_bin[bin];
      arcs.forward += degree * found.by_bin[bin];
    }
    arcs.forward -= out->each;
    arcs.within = in->each - arriving.each;
    arcs.backward = out->each - arcs.within;
    arcs.dead_ends = out->all;
    return arcs;
  }

  std::unique_ptr<Layout> layout_;
  const Model& model_;
  const Cluster& cluster_;
  EngineSettings settings_;
  std::unique_ptr<VisitedSet> visited_;
  std::vector<Portion> portions_;
  TopK<Pick> deepest_;
  std::uint64_t states_ = 0;  // in the finished layers
  std::uint64_t forward_arcs_ = 0;
  bool shares_are_known_ = true;  // an old checkpoint in mid-level has lost the counts before it
  bool kept_part_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Model& model, const Cluster& cluster,
                                    const EngineSettings& settings,
                                    const SymmetryGroup& symmetries) {
  return std::make_unique<DenseEngine>(model, cluster, settings, symmetries);
}

SymmetryGroup saved_symmetries(const Model& model, const std::string& record) {
  SymmetryGroup group;
  if (const std::optional<Symmetry> mirror = parse_record(record).layout.mirror)
    group.add(model, *mirror);  // load() refuses one that is no symmetry
  return group;
}

}  // namespace antipode::dense
