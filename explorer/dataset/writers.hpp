// The three kinds of Dataset, and what they share.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "dataset/dataset.hpp"

namespace antipode {

struct DatasetContext {
  const Cluster& cluster;
  const Puzzle& puzzle;
  std::unique_ptr<DataFile> file;
  int threads = 1;

  // Collective: a short array of /distances that every rank knows.
  void write_list(const std::string& name, const std::vector<std::uint32_t>& values) const;
  // Collective: what /distances has with either index.
  void describe_distances(const std::string& index) const;
};

std::unique_ptr<Dataset> make_ranked_distances(DatasetContext context);
std::unique_ptr<Dataset> make_listed_distances(DatasetContext context);
std::unique_ptr<Dataset> make_graph(DatasetContext context);

}  // namespace antipode
