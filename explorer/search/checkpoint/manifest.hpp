// What a checkpoint knows beside the engine's own files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/layer.hpp"

namespace antipode {

constexpr std::uint64_t kCheckpointVersion = 4;

struct Manifest {
  // Which search this is.
  std::string name;
  std::string kind;
  std::string definition;
  std::string engine;
  std::uint64_t encoding = 0;
  bool audit = false;
  bool statistics = false;
  std::uint64_t samples = 0;  // as sampling_of() gives it
  std::uint64_t seed = 0;

  // How far it has come. With no layers, the manifest only marks the directory as a checkpoint's.
  std::vector<Layer> layers;
  std::string checksum_kind;
  std::uint64_t symmetries = 1;  // that the engine uses; from version 2 on
  std::uint64_t generation = 0;  // numbers the directory of the engine's files
  std::string record;            // from Engine::save
  double seconds = 0;            // of all runs so far
  double longest_save_seconds = 0;
  std::uint32_t fruitless_runs = 0;  // in a row
  // Spool::index, if the search is for a table. Each generation then has a spool. From version 3
  // on.
  std::vector<std::uint64_t> table_index;
  std::vector<State> goal_path;  // once a goal has been reached; from version 4 on

  // A finished search keeps its answer, and none of the engine's files.
  bool finished = false;
  std::vector<State> antipodes;
  std::vector<std::uint64_t> states_per_rank;
};

// The number of samples, with this bit set if they are from all states and not from each layer.
constexpr std::uint64_t kUniformSampling = std::uint64_t{1} << 63;
constexpr std::uint64_t sampling_of(std::size_t samples, bool uniform) {
  return samples | (uniform ? kUniformSampling : 0);
}

std::string encode_manifest(const Manifest& manifest);

// Text that is foreign, damaged or of a newer version is an Error (kBadInput) led by `file`.
Manifest decode_manifest(const std::string& text, const std::string& file);

}  // namespace antipode
