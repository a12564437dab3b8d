// A checkpoint directory, held by one run.
//
// Encoding: `manifest` names the one directory `state-N` that holds the engine's files.
// A search for a table also has `spool-1` to `spool-N`, which stay when it is finished.
// `last-scratch` names the last run's scratch directory, and a Claim keeps other runs out. Before
// version 3 of its record, the dense engine could keep its files in `spill`. Nothing else is
// touched.
//
// Method: a new state-N is written in full, then the manifest is replaced in one step, and only
// then is the old state-N removed. A crash at any moment leaves a whole checkpoint. Whatever is
// added or removed passes through the Claim, so a run that has lost it can do neither. The root
// moves what is no longer needed into the Claim, and all ranks share its removal from there.
//
// Every method but the accessors is collective, and fails with a SharedError.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "engine/engine.hpp"
#include "mpi/cluster.hpp"
#include "search/checkpoint/claim.hpp"
#include "search/checkpoint/manifest.hpp"
#include "search/search.hpp"

namespace antipode {

class Checkpoint {
 public:
  // Makes it if need be, and claims it. The root's `stop_asked` is set if `antipode stop` asks.
  Checkpoint(const Cluster& cluster, Path directory, std::atomic<bool>& stop_asked);

  const Path& directory() const { return directory_; }

  // For `status`. Not collective, and it does nothing off the root.
  void add_to_journal(const std::string& line) const;

  // If another run has taken the directory, which may be all that is behind `error`, throws that
  // instead. Collective only for a SharedError.
  void explain(const Error& error) const;

  // Nothing if no search has got as far as its first checkpoint here.
  std::optional<Manifest> read() const;

  // Notes where this run keeps its scratch files, if anywhere, and returns where the run before
  // did.
  Path exchange_scratch(const Path& scratch) const;

  // Before the engine is made: removes what a killed run left half written.
  void prepare(const Manifest& manifest) const;
  void load(Engine& engine, const Manifest& manifest) const;
  void adopt(Spool& spool, const Manifest& manifest) const;  // not collective
  // Stores the engine's state and what is new in the spool, either of which may be null, and notes
  // them in `manifest`. A failure leaves the last checkpoint. Returns the bytes of the state.
  double save(Engine* engine, Spool* spool, Manifest& manifest) const;
  // Replaces the manifest, and removes the files that the new one does not need.
  void commit(const Manifest& manifest) const;

 private:
  bool held() const;
  void on_root(const std::function<void()>& work) const;
  Path spill_directory() const { return directory_ / "spill"; }
  Path state_directory(std::uint64_t generation) const;
  Path spool_directory(std::uint64_t generation) const;
  void set_aside(const Path& entry) const;  // for remove_set_aside(); on the root
  void remove_set_aside() const;
  double bytes_in(const Path& directory) const;
  void replace_manifest(const Manifest& manifest) const;
  void set_aside_unneeded(const Manifest& manifest) const;

  const Cluster& cluster_;
  Path directory_;
  std::optional<Claim> claim_;  // on the root
  Path staging_;                // its directory, on every rank
};

// Each refuses a checkpoint that is not of the search asked for. The SharedError (kBadInput) says
// what differs, and the checkpoint is left as it is.
void require_same_search(const Manifest& manifest, const Subject& subject,
                         const SearchOptions& options);
void require_same_method(const Manifest& manifest, const Recipe& recipe, const Path& directory);

}  // namespace antipode
