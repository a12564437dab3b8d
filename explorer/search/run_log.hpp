// What a run tells of itself as it goes: dated lines for its log, through Context::note, and the
// journal that `status` reads.
//
// The log begins once the run has taken two seconds, found a thousand layers, or has a checkpoint
// to tell of. So a small search has none, and a larger one's first layers share a line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "search/checkpoint/checkpoint.hpp"

namespace antipode {

class RunLog {
 public:
  // `checkpoint` may be null. `earlier_layers` is the number that earlier runs found.
  RunLog(const Context& context, const Checkpoint* checkpoint, std::size_t earlier_layers);

  // `seconds` is the time of the whole search so far. Collective.
  void add_layer(std::uint64_t size, double seconds);
  // How far the next level has got. The first such call of a resumed run says where it is taken up.
  void level_progress(double fraction_done);
  void add_checkpoint(double bytes, double seconds);
  // Writes the lines of the layers that still lack one, if the log has begun.
  void flush();

 private:
  void begin();
  void write(const std::string& text) const;
  void tell(const std::string& journal_line) const;

  const Context& context_;
  const Checkpoint* checkpoint_;
  std::size_t layers_;
  bool resuming_;
  bool begun_ = false;
  std::vector<std::uint64_t> waiting_;  // the sizes of the last layers, which have no line yet
  double seconds_ = 0;
  std::uint64_t own_peak_bytes_;
  std::uint64_t peak_bytes_ = 0;  // of the rank with the most
  int percent_ = 0;               // as the journal has it
  Stopwatch since_line_;
  Stopwatch since_percent_;
  Stopwatch since_peak_;
};

}  // namespace antipode
