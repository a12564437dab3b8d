#include "engine/dense/level/links.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace antipode::dense {
namespace {

// Throws if slots and links could outgrow their 32 bits.
std::size_t most_links(const LocalStrips& local, Direction direction) {
  const Layout& layout = local.layout();
  std::size_t most = Links::to_itself(layout) * local.slots();
  for (std::uint32_t slot = 0; slot < local.slots(); ++slot) {
    const Control control = layout.bins()[layout.bin_of(local.strip(Slot{slot}))].control;
    most += direction == Direction::kSuccessors ? layout.model().moves(control).size()
                                                : layout.model().arrivals(control).size();
  }
  if (!std::in_range<std::int32_t>(most + local.slots())) {
    throw no_resources("the dense engine needs more ranks for a space of this size");
  }
  return most;
}

struct FoundArc : StripArc {
  std::optional<Slot> slot;  // if this rank owns the neighbour
  Rank owner{};              // if not
};

// A ghost is read again only while it is among those of the last half window. The other half is
// then free for those that come next.
class GhostNumbers {
 public:
  GhostNumbers(const LocalStrips& local, Window window, std::vector<Ghost>& ghosts)
      : local_(local), window_(window), ghosts_(ghosts) {}

  Slot slot_for(const FoundArc& arc, Slot reader) {
    auto [last, is_new] = last_of_.try_emplace(arc.strip);
    if (is_new || is_forgotten(ghosts_[last->second])) {
      const Nodes& nodes = local_.partition().nodes();
      const bool is_sent =
          window_.siblings_send || nodes[raw(arc.owner)] != nodes[raw(local_.rank())];
      last->second = ghosts_.size();
      ghosts_.push_back({arc.strip, arc.owner, is_sent ? turns_++ : Ghost::kNoRoom, reader});
    }
    ghosts_[last->second].last_reader = reader;
    return static_cast<Slot>(local_.slots() + last->second);
  }

 private:
  bool is_forgotten(const Ghost& ghost) const {
    return ghost.turn != Ghost::kNoRoom && turns_ - ghost.turn > window_.rooms / 2;
  }

  const LocalStrips& local_;
  Window window_;
  std::vector<Ghost>& ghosts_;
  std::unordered_map<StripId, std::uint32_t> last_of_;
  std::uint32_t turns_ = 0;
};

}  // namespace

Links::Links(const LocalStrips& local, Direction direction, Window window, int threads)
    : patterns_(local.layout().patterns()),
      firsts_{0},
      readers_(local.slots(), to_itself(local.layout())) {
  const Layout& layout = local.layout();
  links_.reserve(most_links(local, direction));
  moves_.reserve(links_.capacity());
  firsts_.reserve(local.slots() + 1);
  std::unordered_map<std::uint64_t, std::uint32_t> table_of;
  std::vector<std::uint64_t> keys{0};  // the first table is that of a link to itself
  GhostNumbers numbers(local, window, ghosts_);
  // The threads find the arcs of a round of strips, and this one numbers their keys and ghosts.
  std::vector<std::vector<FoundArc>> round(std::min(
      local.slots() + 1, std::max<std::size_t>(threads, 65536 / most_arcs(layout.model()))));
  for (std::size_t first = 0; first < local.slots(); first += round.size()) {
    const std::size_t count = std::min(round.size(), local.slots() - first);
    parallel_for(threads, threads, [&](std::size_t part, int) {
      std::vector<StripArc> arcs;
      for (std::size_t i = part * count / threads; i < (part + 1) * count / threads; ++i) {
        layout.arcs(local.strip(static_cast<Slot>(first + i)), direction, arcs);
        round[i].clear();
        round[i].reserve(arcs.size());
        for (const StripArc& arc : arcs) {
          const std::optional<Slot> slot = local.find(arc.strip);
          round[i].push_back({arc, slot, slot ? local.rank() : local.partition().owner(arc.strip)});
        }
      }
    });
    for (std::size_t i = 0; i < count; ++i) {
      const auto reader = static_cast<Slot>(first + i);
      links_.insert(links_.end(), to_itself(layout), {reader, 0});
      moves_.insert(moves_.end(), to_itself(layout), kNoMove);
      for (const FoundArc& arc : round[i]) {
        const auto [table, is_new] = table_of.try_emplace(arc.key, keys.size());
        if (is_new) keys.push_back(arc.key);
        if (arc.slot) ++readers_[raw(*arc.slot)];
        links_.push_back({arc.slot ? *arc.slot : numbers.slot_for(arc, reader), table->second});
        moves_.push_back(arc.move);
      }
      firsts_.push_back(links_.size());
    }
  }
  tables_.resize(keys.size() * patterns_);
  for (std::size_t pattern = 0; pattern < patterns_; ++pattern) tables_[pattern].pattern = pattern;
  parallel_for(threads, keys.size() - 1, [&](std::size_t item, int) {
    layout.link_blocks(keys[item + 1], {&tables_[(item + 1) * patterns_], patterns_});
  });
}

}  // namespace antipode::dense
