// One run's hold on a checkpoint directory. It needs no lock that reaches from node to node.
//
// Encoding: a directory run-MACHINE-RANDOM, with 16 hexadecimal digits for each. Its file `owner`
// names the process, which keeps it locked. Its file `pulse` changes every second, and its file
// `journal` grows by what the run has to tell. Its file `stop` holds 0, which any process may
// change to 1. That file is there from the start, since NFS is slow to show a new name.
//
// Method: a claim is live if it is this machine's and locked, or else if its pulse changes. One
// that is not is renamed old-MACHINE-RANDOM, and then removed. Its run may only have been paused,
// so a run changes the checkpoint by renaming files into or out of its claim, which it then no
// longer can.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/file.hpp"

namespace antipode {

class Claim {
 public:
  static constexpr double kPulseSeconds = 1;

  // Throws an Error (kBadInput) if another run is using `parent`. Takes the place of one that has
  // had no pulse for `silent_pulses` times `pulse_seconds`. Sets `stop_asked` after ask_to_stop().
  Claim(const Path& parent, std::atomic<bool>& stop_asked, double pulse_seconds = kPulseSeconds,
        int silent_pulses = 20);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();  // removes the directory

  const Path& directory() const { return directory_; }

  // Returns at once. Another thread writes the text soon, so a slow disk does not hold up the run.
  void add_to_journal(const std::string& text) const;

  // The run that is using `parent`, if one is. It changes nothing, and may take a few seconds.
  struct Holder {
    std::string owner;  // "process 7 on node1"
    Path claim;

    Path journal() const { return claim / "journal"; }
    void ask_to_stop() const;  // returns at once; throws an Error if the run cannot be asked
  };
  // A killed run takes a moment to go, so a lock counts only if it is held for `dying_seconds`.
  static std::optional<Holder> holder(const Path& parent, double dying_seconds = 0.3);

 private:
  void write_journal();
  void look_for_stop();
  void sign(double pulse_seconds);
  void withdraw();

  Path directory_;
  std::atomic<bool>& stop_asked_;
  std::optional<FileLock> lock_;
  mutable std::mutex journal_mutex_;
  mutable std::string unwritten_;  // of the journal
  bool journal_failed_ = false;
  std::jthread pulse_;
};

}  // namespace antipode
