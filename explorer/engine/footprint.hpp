// What a search needs of an engine, worked out without searching.
#pragma once

#include <cstddef>
#include <string>

namespace antipode {

struct Footprint {
  std::string objection;  // why no machine would do; if there is one, the rest is not filled in

  // The memory of the busiest rank.
  double whole_bytes = 0;  // an estimate of its peak, without the disk
  double least_bytes = 0;  // with which it can run through the disk
  // Estimates for all ranks together.
  double spill_bytes = 0;       // the spill files at their largest
  double checkpoint_bytes = 0;  // the largest checkpoint
  double traffic_bytes = 0;     // all that is sent between nodes
  double table_bytes = 0;       // a table of every distance, if one were asked for
  double largest_share = 1;     // the busiest rank's states over the mean
  std::size_t symmetries = 1;   // how many of those given it will use

  // The rest is only for an engine that indexes the whole space.
  double index_states = 0;  // reachable or not
  double pool_bytes = 0;    // the part of `whole_bytes` that holds states
  double most_bytes = 0;    // what the memory cannot exceed, whatever the estimate
  double packed_bytes = 0;  // with which it may just do without the disk, by packing its strips
  double device_bytes = 0;  // an estimate of what a device needs to hold a rank's whole share
  double least_device_bytes = 0;  // about what a device needs to work at all
  bool observes = false;  // whether the host looks at every new state, even if a device finds it
  // These do not depend on the ranks. The times are rough, and for one thread.
  double total_bytes = 0;  // a bit for every state of the index, or two with one colour, and tables
  double set_up_seconds = 0;
  double level_seconds = 0;   // of a level with nothing to do
  double search_seconds = 0;  // of the rest of a complete search
  double moved_bytes = 0;     // that its levels read from the memory and write to it
};

}  // namespace antipode
