// Method: Open MPI puts the rank, the number of command lines and its own command line in
// the environment. Other launchers do not say what they started.

#include "cluster/launcher.hpp"

#include <cstdlib>

#include "base/file.hpp"
#include "base/quantities.hpp"

namespace antipode {

bool is_copy_of_first_rank(std::span<const std::string> words) {
  const auto variable = [](const char* name) -> std::string {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  std::string joined;
  for (const std::string& argument : words.subspan(1))
    joined += (joined.empty() ? "" : " ") + argument;
  return parse_count(variable("OMPI_COMM_WORLD_RANK")) > 0U &&
         variable("OMPI_NUM_APP_CTX") == "1" &&
         Path(variable("OMPI_COMMAND")).filename() == Path(words.front()).filename() &&
         variable("OMPI_ARGV") == joined;
}

}  // namespace antipode
