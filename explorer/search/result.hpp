// All that a run found, in the user's terms: what a result file holds and what is printed. It
// needs no Model, so that it also serves spaces defined in C++ and files read back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "antipode/error.hpp"
#include "base/big_count.hpp"
#include "base/file.hpp"
#include "base/types.hpp"
#include "engine/layer.hpp"
#include "search/graph_statistics.hpp"

namespace antipode {

// What was searched.
struct Subject {
  std::string name;
  std::string kind;        // Kind::name(), or "custom"
  std::string definition;  // TOML that `explore` reads, with the metric and every start
  std::string metric;      // "stm" or "mtm" for a board
  std::size_t columns = 0;
  std::size_t rows = 0;
  std::vector<std::size_t> holes;
  std::vector<Position> starts;
  std::vector<std::vector<std::size_t>> blanks;  // for each control value, as Puzzle::blanks
  std::vector<std::uint32_t>
      degrees;  // for each control value, its number of moves, if that is fixed
  std::vector<std::string> move_names;
  bool undirected = false;
  bool alternating = false;
  bool distinct_tokens = false;
  std::optional<BigCount> space_size;  // the reachable states that theory predicts
  bool has_goal = false;

  // As they are shown. A matrix has negative entries, in two's complement.
  std::vector<std::int64_t> entries_of(const Position& position) const {
    std::vector<std::int64_t> entries(position.begin(), position.end());
    for (std::int64_t& entry : entries)
      entry = kind == "matrices" ? static_cast<std::int32_t>(entry) : entry;
    return entries;
  }
};

// How the run was made.
struct Provenance {
  std::string version;
  std::string command;  // quoted for a shell
  std::string started;  // UTC, ISO 8601
  std::string host;
  std::string processor;
  std::string vector_target;
  std::string compiler;
  std::string mpi;
  std::string engine;  // "dense" or "sparse"
  std::string engine_reason;
  // The id and the name of the root's device. Without them the levels ran on the processor.
  std::optional<std::string> device;
  std::optional<std::string> device_name;
  std::optional<std::uint64_t> symmetries;  // how many were used; a file without it had 1
  int ranks = 1;
  std::optional<int> nodes;  // as Cluster::nodes() counts them; older files do not say
  int threads = 1;           // of the root
  std::uint64_t memory_bytes = 0;
  std::uint64_t peak_resident_bytes = 0;  // of the rank with the most
  std::optional<Depth> max_depth;
  std::optional<Depth> resumed_from_depth;
  std::uint64_t seed = 0;
};

struct Check {
  std::string name;
  bool ok = false;
  std::string detail;
};

// A state drawn from a layer. Moves are indexes into Subject::move_names. If the graph is
// undirected they lead from the state to one nearer the start; if not, they are the moves by which
// it is reached from such a state.
struct SampledPosition {
  Position position;
  Depth depth{};
  std::vector<std::uint32_t> moves;
};

enum class Ending : std::uint8_t { kComplete, kMaxDepth, kOutOfMemory };

struct Result {
  Subject subject;
  Provenance run;
  Ending ending = Ending::kComplete;
  // By depth, none empty, with their samples moved to `samples`. A last layer that was cut off has
  // no arcs.
  std::vector<Layer> layers;
  std::string checksum_kind;
  std::vector<Position> antipodes;  // of the last layer, sorted, at most kAntipodeCap
  // If asked for: the moves from a start to each antipode, as indexes into Subject::move_names.
  std::vector<std::vector<std::uint32_t>> antipode_words;
  // If a goal was reached: its distance, and moves from a start to it. A space that is defined in
  // C++ has no names for those.
  std::optional<Depth> goal_depth;
  std::vector<std::uint32_t> goal_word;
  std::vector<SampledPosition> samples;
  std::vector<std::uint64_t> states_per_rank;
  std::vector<Check> checks;  // those the run made on itself
  double seconds = 0;
  std::optional<Statistics> statistics;  // on the root
  std::optional<AllStarts> all_starts;

  // These are not stored.
  std::vector<State> antipode_states;  // as the engine gave them
  std::vector<State> goal_path;        // in the same way
  Path file;                           // where the Result is stored, if it is
  // What failed once there were layers worth having: memory ran out, say, or a file could not be
  // written. A front end shows the layers, and then ends with this.
  std::optional<Error> shortfall;

  bool complete() const { return ending == Ending::kComplete; }
  std::uint64_t states() const {
    std::uint64_t total = 0;
    for (const Layer& layer : layers) total += layer.size;
    return total;
  }
  std::vector<std::uint64_t> layer_sizes() const {
    std::vector<std::uint64_t> sizes;
    sizes.reserve(layers.size());
    for (const Layer& layer : layers) sizes.push_back(layer.size);
    return sizes;
  }
};

constexpr std::size_t kAntipodeCap = 1000;

}  // namespace antipode
