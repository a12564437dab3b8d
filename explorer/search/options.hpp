// What the user asks of a search, whatever the space and the engine.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "base/types.hpp"

namespace antipode {

class Spool;

constexpr std::uint32_t kDepthLimit = 1'000'000'000;
constexpr double kDefaultCheckpointSeconds = 1800;

enum class EngineChoice : std::uint8_t { kAuto, kDense, kSparse };
constexpr std::array<const char*, 3> kEngineNames{"auto", "dense", "sparse"};

// The values of SearchOptions::device that are not the id of one.
constexpr const char* kAnyDevice = "auto";
constexpr const char* kProcessor = "cpu";
constexpr const char* kAnyGpu = "gpu";

// The same on every rank, but for `scratch`.
struct SearchOptions {
  EngineChoice engine = EngineChoice::kAuto;
  bool symmetry = true;                 // whether the engine may use the puzzle's symmetries
  std::optional<int> threads;           // by default, the rank's share of the cores
  std::optional<std::uint64_t> memory;  // bounds each process's peak resident memory
  std::uint64_t reserved_bytes = 0;     // of that, for data sets and samples
  std::uint64_t late_bytes = 0;         // of those, what is needed only once the engine is gone
  std::optional<Depth> max_depth;
  Path scratch;     // lets the engine spill
  Path checkpoint;  // a directory that all ranks see
  double checkpoint_seconds = kDefaultCheckpointSeconds;
  std::optional<double> checkpoint_rate;  // bytes a second that all nodes together can write there
  std::optional<double> time_limit;       // seconds on Context::clock; needs `checkpoint`

  // As in EngineSettings.
  bool statistics = false;
  bool keep_layer = false;       // not with `checkpoint`: the layers before it would be missed
  std::shared_ptr<Spool> spool;  // a checkpoint keeps it
  std::size_t samples = 0;
  bool uniform_samples = false;  // keep that many in all, drawn evenly from all states
  std::uint64_t seed = 0;

  std::vector<std::string> command;  // for the provenance; by default the process's own

  std::string device = kAnyDevice;
  std::optional<std::uint64_t> device_memory;  // bounds what each rank takes of its device

  bool keeps_files() const { return !checkpoint.empty() || !scratch.empty(); }
  bool needs_device() const { return device != kAnyDevice && device != kProcessor; }
};

// Throws a SharedError (kBadInput) for options that are out of range or do not go together.
void require_consistent(const SearchOptions& options);

}  // namespace antipode
