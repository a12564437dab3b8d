#include "cli/explore_dataset.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "search/directories.hpp"
#include "search/survey.hpp"
#include "store/dataset_file.hpp"

namespace antipode::cli {

std::optional<DatasetPlan> plan_save(const Request& request, const Puzzle& puzzle, int ranks,
                                     SearchOptions& options) {
  if (!request.save) return std::nullopt;
  const DatasetKind kind = request.save == "graph" ? DatasetKind::kGraph : DatasetKind::kDistances;
  DatasetPlan plan =
      plan_dataset(puzzle, kind, survey_puzzle(puzzle, options.max_depth).layers, ranks);
  options.reserved_bytes = static_cast<std::uint64_t>(std::min(plan.memory_bytes, 0x1p62));
  return plan;
}

std::string plan_samples(const Puzzle& puzzle, SearchOptions& options) {
  if (options.samples == 0) return "";
  double count = 0;
  for (const double layer : survey_puzzle(puzzle, options.max_depth).layers) {
    count += std::min(layer, static_cast<double>(options.samples));
  }
  // The root keeps every layer's until the end, as states, as positions and as rows of the file.
  const auto places = static_cast<double>(puzzle.definition().starts.front().size());
  options.reserved_bytes +=
      static_cast<std::uint64_t>(std::min(count * (170 + 9 * places), 0x1p61));
  return fmt::format("Samples: about {} states, {} before compression.",
                     format_count(static_cast<std::uint64_t>(count)),
                     format_size(count * (places + 16)));
}

Saver::Saver(const Cluster& cluster, const Puzzle& puzzle, const DatasetPlan& plan,
             const SearchOptions& options, Output& output, SearchObserver& observer) {
  constexpr double kBestCompression = 8;
  cluster.on_root([&] {
    const double free = free_disk_bytes(output.planned_path());
    if (plan.file_bytes <= kBestCompression * free) return;
    throw no_resources(
        "{}: --save would write about {} before compression, but the disk has {} free. Try "
        "--max-depth D or --sample K",
        output.planned_path().string(), format_size(plan.file_bytes), format_size(free));
  });
  const int threads = make_budget(cluster, options).threads;
  // The data set begins with the first layer, once the search has been admitted.
  observer.layer = [&, threads, this](Depth depth, const Layer& /*layer*/, Engine& engine) {
    if (!dataset_) {
      if (observer.note) observer.note(plan.note);
      dataset_ =
          make_dataset(cluster, puzzle, plan, dataset_file(output.datasets(), threads), threads);
    }
    dataset_->add_layer(depth, engine);
  };
}

}  // namespace antipode::cli
