// How far a search has come, as its checkpoint directory shows it to a process that is no part of
// the run, and perhaps on another machine. Such a process can also ask the run to stop.
//
// Encoding: the manifest has the layers up to the last checkpoint. A live run adds the later ones
// to the file `journal` in its Claim, a line at a time. The lines are "antipode journal 1", then
// "layer DEPTH SIZE SECONDS" for a finished layer and "level DEPTH PERCENT" for one being found.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "search/checkpoint/claim.hpp"

namespace antipode {

struct Status {
  Path directory;
  std::string puzzle;  // this and the engine are empty until a run has chosen them
  std::string engine;
  bool running = false;
  std::string owner;  // of a running search: "process 7 on node1"
  bool complete = false;
  // Those found so far or, if the search is not running, those that it would resume with.
  std::vector<std::uint64_t> layer_sizes;
  double seconds = 0;                 // that they took, in all runs
  std::optional<double> level_done;   // the share of the next level, if the run has told it
  std::size_t checkpoint_layers = 0;  // how many of the layers are in the checkpoint
  std::time_t checkpoint_time = 0;    // when that was written
};

// The search in `directory` or, for a range, each of those in the directories within it. Changes
// nothing. If there is none, or a manifest is damaged, it throws an Error (kBadInput).
std::vector<Status> read_status(const Path& directory);

// Asks the run that holds `directory`, or a member or a further start within it, and returns at
// once. If there is no such run, or more than one, it throws an Error (kBadInput).
Claim::Holder ask_to_stop(const Path& directory);

// The journal's lines.
std::string journal_header();
std::string journal_layer(std::size_t depth, std::uint64_t size, double seconds);
std::string journal_level(std::size_t depth, int percent);

}  // namespace antipode
