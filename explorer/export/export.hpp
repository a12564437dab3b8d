// The data of result files in the forms that other tools read. docs/explore.md describes them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/hdf5/hdf5.hpp"
#include "store/staged_file.hpp"

namespace antipode {

std::vector<std::string> export_format_names();
std::vector<std::string> export_data_names();

struct ExportRequest {
  std::vector<h5::Location> inputs;   // at least one
  std::optional<std::string> format;  // by default the one that the output's ending names, or CSV
  std::optional<std::string> data;    // by default the first that the format holds
  bool multigraph = false;            // an edge for every move, with loops and parallel edges
  std::optional<Path> output;
  bool force = false;  // the output may be replaced
};

using Warn = std::function<void(const std::string&)>;

// Writes the output file, which appears whole or not at all, and returns its path. That is the next
// free name if another process took it meanwhile. Without an output, `write` gets the bytes in
// pieces. A graph is never in memory as a whole.
//
// A request that cannot be met is an Error (kBadInput), before anything is written.
std::optional<Path> export_results(const ExportRequest& request, const WriteText& write,
                                   const Warn& warn);

}  // namespace antipode
