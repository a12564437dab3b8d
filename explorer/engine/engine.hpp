// What the level loop asks of an engine. Every method that is not const is collective.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "engine/layer.hpp"
#include "mpi/cluster.hpp"

namespace antipode {

class Device;
class Spool;

// All but `threads`, `scratch` and `device` are the same on every rank.
struct EngineSettings {
  int threads = 1;
  // How many nodes the ranks are spread over, as Cluster::nodes() counts them; 0 stands for a node
  // for each rank. A footprint goes by this, since it may be asked about ranks that do not exist.
  int nodes = 0;
  std::uint64_t memory_bytes = 0;  // the most that the engine may keep resident on one rank
  Path scratch;  // an empty directory of this rank's own; without one, no spilling
  // Where the dense engine is to run its levels, if not on the processor, and how much of that
  // device's memory it may take. A footprint goes by `device_bytes` alone.
  std::shared_ptr<Device> device;
  std::uint64_t device_bytes = 0;
  bool checkpoints = false;                 // save() may be called
  std::optional<std::uint64_t> space_size;  // the states that a complete search finds, if known
  std::optional<Depth> max_depth;           // no level will go deeper in this run

  bool audit = false;         // fill Layer::checksum; if undirected, fill and cross-check the arcs
  bool statistics = false;    // fill the arcs
  bool keep_layer = false;    // make read_portion work
  std::size_t samples = 0;    // states to draw evenly from each layer
  std::uint64_t seed = 0;     // for the samples
  std::size_t antipodes = 0;  // the most that Engine::antipodes returns
  // If below 1, the caller keeps only as many of a layer's samples as there would be if each state
  // were drawn with this chance. An engine then need not draw far more than that.
  double sample_chance = 1;
  // For a table. An engine either spools its layers there, and gives their index, or else makes
  // read_portion work, so that its caller can.
  std::shared_ptr<Spool> spool;
  bool goal_found = false;  // by an earlier run of this search

  bool lists_layers() const { return keep_layer || spool; }  // for an engine that does not spool
};

// An engine calls these from its main thread while it works on a level.
struct LevelHooks {
  std::function<void(double fraction_done)> progress = [](double) {};
  // Whether this rank has been asked to stop. Ranks may be asked at different moments. The engine
  // asks several times a second.
  std::function<bool()> stop_requested = [] { return false; };
};

struct Level {
  Layer layer;  // of size 0 when the search is complete
  // A layer's arcs come either with it, or here, with the level that expands it.
  std::optional<Arcs> previous_arcs;
};

// Collective. The costs of a level that took `seconds`, from this rank's `own` for messages and its
// `disk`'s, whose time is summed over `threads`.
inline Costs total_costs(const Cluster& cluster, double seconds, const Costs& own,
                         const Costs& disk, int threads) {
  const double io = disk.io_seconds / threads;
  const double compute = std::max(0.0, seconds - own.exchange_seconds - own.wait_seconds - io);
  std::array times{compute, own.exchange_seconds, own.wait_seconds, io};
  std::array bytes{own.bytes_sent, disk.bytes_read, disk.bytes_written};
  cluster.mean(times);
  cluster.sum(bytes);
  return {times[0], times[1], times[2], times[3], bytes[0], bytes[1], bytes[2]};
}

// States side by side: state i has controls[i] and the i-th run of Model::length() tokens.
struct StateBatch {
  std::vector<Control> controls;
  std::vector<Token> tokens;
  std::vector<Depth> depths;  // only if they differ
};

// Thrown by advance() on every rank when the next layer does not fit. The finished ones stand.
class OutOfMemory : public SharedError {
  using SharedError::SharedError;
};

class Engine {
 public:
  virtual ~Engine() = default;

  // A search begins with one of these two. `record` is from save(), on any number of
  // ranks. Damaged files are a SharedError.
  virtual Layer start() = 0;
  virtual void load(const Path& directory, const std::string& record, Depth depth) = 0;

  // Finds the next layer; the loop fills in its `seconds`. Returns nothing, on every rank, if it
  // left the level because a rank was asked to stop. Then only save() may follow, which stores the
  // finished layers and as much of the unfinished one as the engine can take up again.
  virtual std::optional<Level> advance(const LevelHooks& hooks) = 0;

  // Writes all that load() needs into a new, empty directory that all ranks see, and returns when
  // it is on the disk. Returns the record for load(), which is the same on every rank. Failure is a
  // SharedError.
  virtual std::string save(const Path& directory) = 0;
  // An estimate of what save() would write on this rank during the next level.
  virtual double bytes_to_save() const = 0;
  // Whether the level that was left got further than it had been when it was taken up.
  virtual bool kept_part_of_level() const = 0;

  // Some or all of the deepest layer that is not empty, sorted, on the root only. If the search is
  // complete, or has run to its max_depth from the start, the choice does not depend on the ranks.
  // Otherwise there may be none.
  virtual std::vector<State> antipodes() = 0;

  // This rank's share of the newest layer, in portions of at most kMaxPortionStates. read_portion
  // replaces the batch's contents, and may be called from several threads at once.
  static constexpr std::size_t kMaxPortionStates = std::size_t{1} << 17;
  virtual std::size_t portions() const = 0;
  virtual void read_portion(std::size_t portion, StateBatch& batch) const = 0;

  // How many of the states visited so far belong to this rank. After a load() on another number of
  // ranks the shares of the earlier layers may be estimates, but they keep their sum.
  virtual std::uint64_t own_states() const = 0;
  // Checksums can be compared when this is the same.
  virtual std::string checksum_kind() const = 0;
};

}  // namespace antipode
