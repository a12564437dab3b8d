#include "search/options.hpp"

#include "base/error.hpp"
#include "cluster/cluster.hpp"

namespace antipode {

void require_consistent(const SearchOptions& options) {
  if (options.time_limit && options.checkpoint.empty()) {
    throw SharedError(bad_input("--time-limit needs --checkpoint DIR, to keep the work done"));
  }
  if (options.keep_layer && !options.checkpoint.empty()) {
    throw SharedError(bad_input("--save cannot be resumed, so it does not go with --checkpoint"));
  }
}

}  // namespace antipode
