// `--save` and `--sample`: their sizes beforehand, and the gathering of a data set in the search.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "cli/explore_request.hpp"
#include "dataset/dataset.hpp"
#include "search/search.hpp"
#include "store/output.hpp"

namespace antipode::cli {

struct Extras {
  std::optional<DatasetPlan> dataset;  // with `--save`
  std::string sample_note;             // with `--sample`: says their size
  std::uint64_t memory_bytes = 0;      // for both, as SearchOptions::reserved_bytes
};

Extras plan_extras(const Request& request, const Puzzle& puzzle, const Survey& survey, int ranks);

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
