#include "base/version.hpp"

namespace antipode {

const char* version() { return ANTIPODE_VERSION; }

}  // namespace antipode
