// What does the work of a level: it makes each strip of the new set as the OR of its neighbours in
// the last set, with their lanes and bits reordered as the moves require.
#pragma once

#include <memory>

#include "engine/dense/level/new_set.hpp"

namespace antipode::dense {

class Expander {
 public:
  virtual ~Expander() = default;

  // Adds to the set those strips of the sweep's batch that it lacks, unless the sweep stops first.
  // Offers them to the sweep, and tells it of each that is done reading.
  virtual void expand(Sweep& sweep, SlotRange batch, NewSet& set) = 0;
  // May make strips of the set after this one, as long as the pool holds less than so many bytes.
  virtual void work_ahead(Sweep& /*sweep*/, NewSet& /*set*/, std::size_t /*bytes*/) {}
  // Keeps a strip of a checkpoint on the device, if expand() would have, and returns whether it
  // did. For any thread.
  virtual bool take_up(Version /*version*/, StripView /*strip*/) { return false; }
};

std::unique_ptr<Expander> make_processor_expander(Store& store, int threads);

// The device has room for `copies` of neighbours that it does not keep. If an observer `watches`,
// it keeps none, since observers work on the host.
std::unique_ptr<Expander> make_device_expander(Store& store, DevicePool& pool, const Links& links,
                                               std::size_t copies, bool watches);
// The strips that a device's pool must have room for beside those that it keeps.
constexpr std::size_t working_strips(std::size_t copies) { return copies + (copies + 1) / 2; }

}  // namespace antipode::dense
