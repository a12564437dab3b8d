// Method: launchers put the rank in the environment. If the parent process has the same entry, the
// parent is the rank, and this process has only inherited it.

#include "cluster/launcher.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "base/quantities.hpp"

namespace antipode {
namespace {

bool parent_has(const std::string& entry) {
  std::ifstream environment(fmt::format("/proc/{}/environ", getppid()));
  for (std::string found; std::getline(environment, found, '\0');) {
    if (found == entry) return true;
  }
  return false;
}

}  // namespace

bool launched_as_later_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}) {
    if (const char* rank = std::getenv(name)) {
      return parse_count(rank) > 0U && !parent_has(fmt::format("{}={}", name, rank));
    }
  }
  return false;
}

}  // namespace antipode
