// Decides when a search writes a checkpoint, and when it stops: when it is asked to, or ahead of a
// time limit, early enough to write one.
#pragma once

#include <optional>

#include "base/stopwatch.hpp"
#include "process/context.hpp"
#include "search/options.hpp"

namespace antipode {

// The bytes a second that the checkpoint disk is unlikely to fall below, before any is measured.
double safe_checkpoint_rate(std::optional<double> given, int nodes);

class Schedule {
 public:
  // What all ranks have agreed to do before the next level.
  struct Decision {
    bool save = false;
    bool out_of_time = false;
    int signal = 0;
    bool stop() const { return out_of_time || signal != 0; }
  };

  Schedule(const Context& context, const SearchOptions& options);

  // Keeps back the time for a checkpoint of so many bytes, all ranks together. `longest_seconds` is
  // that of the slowest so far, in any run.
  void expect_save(double bytes, double longest_seconds);
  void saved(double bytes, double seconds);

  bool stop_requested() const;  // of this rank; cheap

  // `level_seconds` is how much time must be left for the next level to be worth beginning.
  // Collective.
  Decision decide(double level_seconds) const;

 private:
  int stop_signal() const;
  bool short_of(double seconds) const;

  const Context& context_;
  std::optional<double> period_;
  std::optional<double> deadline_;  // on Context::clock
  double safe_bytes_per_second_;    // a rate that the checkpoint disk is unlikely to fall below
  double save_seconds_ = 0;
  Stopwatch since_save_;
};

}  // namespace antipode
