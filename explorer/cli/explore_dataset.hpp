// `--save`, as `explore` and `plan` see it: its size beforehand, and its gathering in the search.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "cli/explore_request.hpp"
#include "dataset/dataset.hpp"
#include "search/search.hpp"
#include "store/output.hpp"

namespace antipode::cli {

// Nothing without `--save`. With it, also sets aside the data set's memory in `options`.
std::optional<DatasetPlan> plan_save(const Request& request, const Puzzle& puzzle, int ranks,
                                     SearchOptions& options);

// Adds the memory for `--sample` to that set aside, and says their size. Empty without it.
std::string plan_samples(const Puzzle& puzzle, SearchOptions& options);

// Collective. The arguments must outlive it.
class Saver {
 public:
  // Hooks into `observer`. Refuses a data set that is far too large for the output's disk.
  Saver(const Cluster& cluster, const Puzzle& puzzle, const DatasetPlan& plan,
        const SearchOptions& options, Output& output, SearchObserver& observer);
  Saver(const Saver&) = delete;
  Saver& operator=(const Saver&) = delete;

  // Before Output::finish.
  void finish() { std::exchange(dataset_, nullptr)->finish(); }

 private:
  std::unique_ptr<Dataset> dataset_;
};

}  // namespace antipode::cli
