#include "store/published.hpp"

#include "base/error.hpp"

namespace antipode {

const Published& published(const std::string& puzzle) {
  for (const Published& entry : all_published()) {
    if (entry.puzzle == puzzle) return entry;
  }
  throw bad_input("no published layer sizes are known for {}", puzzle);
}

}  // namespace antipode
