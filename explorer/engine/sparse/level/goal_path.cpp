// Method: a step back goes to the first predecessor that is in the layer before. Where the space
// cannot list predecessors, that layer is expanded again, which costs as much as its level did.

#include "engine/sparse/level/goal_path.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "engine/sparse/states/chunk.hpp"

namespace antipode::sparse {
namespace {

Pick as_pick(const Space& space, const State& state) {
  Buffer<Word64> words;
  const Control control = space.pack({&state, 1}, words);
  return {words.front(), control, {words.begin(), words.end()}};
}

std::optional<State> first_in_layer(WorkerPool& pool, const Space& space,
                                    const std::vector<State>& states, const StoredLayer& layer) {
  std::size_t first = states.size();
  pool.together([&] {
    for (std::size_t i = 0; i < first; ++i) {
      const Pick sought = as_pick(space, states[i]);
      const HeadRange head{sought.priority, sought.priority};
      const std::size_t width = sought.record.size();
      pool.workers.front().reader.read(layer.segments(sought.control, head), width, head,
                                       [&](Records alike) {
                                         for (std::size_t k = 0; k < alike.count; ++k) {
                                           if (same_record(alike[k], sought.record.data(), width))
                                             first = i;
                                         }
                                       });
    }
    return Status::kDone;
  });
  first = pool.cluster.min(first);
  return first < states.size() ? std::optional(states[first]) : std::nullopt;
}

class Seeker final : public Sink {
 public:
  Seeker(const Space& space, const Pick& sought) : space_(space), sought_(sought) {}

  bool wants(Control control) const override { return control == sought_.control; }
  void add(Control control, Records records) override {
    for (std::size_t i = 0; wants(control) && i < records.count; ++i)
      seen_ = seen_ || same_record(records[i], sought_.record.data(), records.width);
  }

  bool follows(Control control, Records records) {
    space_.expand(control, records, Pruning::kNone, *this);
    return std::exchange(seen_, false);
  }

 private:
  const Space& space_;
  const Pick& sought_;
  bool seen_ = false;
};

// The space has no symmetries.
std::optional<State> least_parent(WorkerPool& pool, const Space& space, const State& state,
                                  const StoredLayer& layer) {
  const Pick sought = as_pick(space, state);
  SharedPicks parents(1);
  const auto look = [&](Control control, Records records) {
    Seeker seeker(space, sought);
    for (std::size_t first = 0; first < records.count; first += kLanes) {
      const Records some = records.sub(first, kLanes);
      if (!seeker.follows(control, some)) continue;
      for (std::size_t i = 0; i < some.count; ++i) {
        if (seeker.follows(control, some.sub(i, 1)))
          parents.add({some.head(i), control, {some[i], some[i + 1]}});
      }
    }
  };
  pool.read_each(layer.items(space, pool.sizes.item_words()), space, look);
  const std::vector<State> found = states_of(space, parents.picks.winners(pool.cluster, true));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

std::vector<State> path_to(WorkerPool& pool, const Space& space,
                           const std::map<Depth, StoredLayer>& layers, State goal, Depth depth) {
  const StoredLayer none;  // a rank may have no share of a layer
  std::vector<State> path{std::move(goal)};
  for (std::uint32_t before = raw(depth); before-- > 0;) {
    const auto kept = layers.find(Depth{before});
    const StoredLayer& layer = kept == layers.end() ? none : kept->second;
    std::optional<std::vector<State>> candidates;
    pool.cluster.together([&] { candidates = space.predecessors(path.back()); });
    std::optional<State> parent = candidates ? first_in_layer(pool, space, *candidates, layer)
                                             : least_parent(pool, space, path.back(), layer);
    if (!parent)
      throw SharedError(failed_check("no move leads from depth {} towards the goal", before));
    path.push_back(std::move(*parent));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace antipode::sparse
