// A checkpoint directory, held by one run.
//
// Encoding: `manifest` names the one directory `state-N` that holds the engine's files. `spill` is
// for an engine that works in place, and `lock` keeps other runs out. Nothing else is touched.
//
// Method: a new state-N is written in full, then the manifest is replaced in one step, and only
// then is the old state-N removed. A crash at any moment leaves a whole checkpoint.
//
// Every method but the accessors is collective, and fails with a SharedError.
#pragma once

#include <optional>
#include <string>

#include "cluster/cluster.hpp"
#include "engine/engine.hpp"
#include "search/file_lock.hpp"
#include "search/manifest.hpp"

namespace antipode {

class Checkpoint {
 public:
  Checkpoint(const Cluster& cluster, Path directory);  // makes it if need be, and locks it

  const Path& directory() const { return directory_; }
  Path spill_directory() const { return directory_ / "spill"; }
  bool locked() const { return locked_; }  // some file systems have no locks

  // Nothing if no search has got as far as its first checkpoint here.
  std::optional<Manifest> read() const;

  // Before the engine is made: removes what a killed run left half written.
  void prepare(const Manifest& manifest) const;
  void load(Engine& engine, const Manifest& manifest) const;
  // Stores the engine's state, and notes it in `manifest`. A failure leaves the last checkpoint.
  void save(Engine& engine, Manifest& manifest) const;
  // Replaces the manifest, and removes the files that the new one does not need.
  void commit(const Manifest& manifest) const;

 private:
  void lock();
  void on_root(const std::function<void()>& work) const;
  Path state_directory(std::uint64_t generation) const;
  void remove_unneeded(const Manifest& manifest) const;

  const Cluster& cluster_;
  Path directory_;
  std::optional<FileLock> lock_;
  std::string owner_;  // what this run wrote in the lock file
  bool locked_ = true;
};

}  // namespace antipode
