// Random matrices, sliding blocks, rules and bandaged puzzles. Each is a config for the program,
// beside plain code for its moves that shares nothing with the program's.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "puzzle/puzzle.hpp"

namespace antipode::test {

struct PlainSpace {
  using Entries = std::vector<std::int64_t>;
  using Steps = std::vector<std::pair<std::string, Entries>>;  // a move's name, and where it leads

  std::string config;
  Entries start;
  std::function<Steps(const Entries&)> steps;
  std::function<bool(const Entries&)> is_goal = [](const Entries&) { return false; };
  // From a position of the config's puzzle.
  std::function<Entries(const Definition&, const Position&)> read = [](const Definition&,
                                                                       const Position& position) {
    Entries entries;
    for (const std::uint32_t entry : position) entries.push_back(static_cast<std::int32_t>(entry));
    return entries;
  };
  std::uint32_t max_depth = UINT32_MAX;
};

// A seed gives the same one on every machine.
PlainSpace random_matrices(std::uint64_t seed);
PlainSpace random_blocks(std::uint64_t seed);
PlainSpace random_rules(std::uint64_t seed);
PlainSpace random_bandages(std::uint64_t seed);

}  // namespace antipode::test
