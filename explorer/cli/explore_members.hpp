// The puzzles that one `explore` searches, and the file and checkpoint directory of each.
#pragma once

#include <vector>

#include "cli/explore_request.hpp"
#include "store/output.hpp"

namespace antipode::cli {

struct Member {
  const Definition& definition;
  SearchOptions options;
  OutputRequest output;
  bool stored = false;  // by an earlier run of the same command
};

// Collective. For a range, every file's place is tried, so that none fails after the first search.
std::vector<Member> members_of(const Cluster& cluster, const Request& request);

}  // namespace antipode::cli
