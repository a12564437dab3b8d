// `--save`: data about every state, gathered layer by layer from any engine and written into the
// result file as docs/formats.md describes.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "mpi/cluster.hpp"
#include "puzzle/puzzle.hpp"
#include "store/shared_file.hpp"

namespace antipode {

enum class DatasetKind : std::uint8_t { kDistances, kGraph, kTable };
constexpr std::array<const char*, 3> kDatasetNames{"distances", "graph", "table"};

// Estimates, made before the search.
struct DatasetPlan {
  DatasetKind kind = DatasetKind::kDistances;
  bool ranked = false;      // distances go into the ranked index
  double file_bytes = 0;    // before compression
  double memory_bytes = 0;  // on each rank, beside the engine's
  double states = 0;
  double table_bytes = 0;
  std::string note;  // says both to the user
};

// `layers` is a forecast of the layer sizes (Survey::layers), and `table_bytes` of the table.
DatasetPlan plan_dataset(const Puzzle& puzzle, DatasetKind kind, const std::vector<double>& layers,
                         int ranks, double table_bytes = 0);

// The memory on each rank, once so many states are found and the largest layer has `widest`.
double dataset_memory(const Puzzle& puzzle, const DatasetPlan& plan, double states, double widest,
                      int ranks);

// Every method is collective. The engine needs EngineSettings::keep_layer for a graph, and else the
// spool.
class Dataset {
 public:
  virtual ~Dataset() = default;
  // For each layer that is not empty, in order, while it is the engine's newest.
  virtual void add_layer(Depth depth, const Engine& engine) = 0;
  // After the last layer, however the search ended. It needs no engine. `progress` gets the share
  // that is done, and may throw a SharedError to end the work.
  virtual void finish(const std::vector<std::uint64_t>& layer_sizes,
                      const std::function<void(double)>& progress) = 0;
};

// What a Dataset works with, all of which must outlive it.
struct DatasetContext {
  const Cluster& cluster;
  const Puzzle& puzzle;
  SharedFile& file;
  int threads = 1;  // this rank's
  Spool* spool = nullptr;
  std::string whole_puzzle;  // its config, if --keep has made some of its tokens alike
};

// Collective.
std::unique_ptr<Dataset> make_dataset(const DatasetContext& context, const DatasetPlan& plan);

}  // namespace antipode
