// Drives the dense engine as the level loop does, and collects what it reports.
#pragma once

#include <algorithm>
#include <vector>

#include "base/hash.hpp"
#include "engine/dense/dense.hpp"
#include "group/reachability.hpp"
#include "notation/source.hpp"
#include "puzzle/kinds/board.hpp"
#include "puzzle/kinds/generators.hpp"
#include "puzzle/puzzle.hpp"
#include "support/devices.hpp"

namespace antipode::test {

inline EngineSettings roomy_settings() {
  return {.threads = 2, .memory_bytes = std::uint64_t{4} << 30, .antipodes = 50};
}

// Those of a run that asks for nothing but the counts and the antipodes.
inline EngineSettings plain_settings(const Model& model) {
  EngineSettings settings = roomy_settings();
  settings.space_size = Reachability(model).space_size().value().small();
  return settings;
}

// Where a search keeps its strips.
enum class Placing : std::uint8_t {
  kMemory,
  kDevice,
  kShort,     // in a pool that is too small, and on the disk
  kStreamed,  // on a device that is too small, and on the host
  kDisk,
};
constexpr std::size_t kPlacings = 5;

inline Placing placing_for(std::size_t turn) { return static_cast<Placing>(turn % kPlacings); }
inline bool is_on_device(Placing placing) {
  return (placing == Placing::kDevice || placing == Placing::kStreamed) && test_device();
}

inline EngineSettings placed(const Model& model, EngineSettings settings, Placing placing,
                             const Path& scratch, const SymmetryGroup& symmetries = {}) {
  const Cluster& cluster = Cluster::world();
  settings.nodes = cluster.nodes();
  if (is_on_device(placing)) {
    settings.device = test_device();
    settings.device_bytes = placing == Placing::kDevice ? 128 << 20 : 12 << 20;
  }
  const Footprint needs = dense::footprint(model, cluster.size(), settings, {}, symmetries);
  if (placing != Placing::kShort && placing != Placing::kDisk) return settings;
  settings.scratch = scratch / std::to_string(raw(cluster.rank()));
  settings.memory_bytes = static_cast<std::uint64_t>(
      needs.least_bytes + 1 + (placing == Placing::kShort ? needs.pool_bytes / 8 : 0));
  return settings;
}

// Appends layers until there are `count`, or the search is complete.
inline void advance_to(Engine& engine, std::vector<Layer>& layers,
                       std::size_t count = ~std::size_t{0}) {
  if (layers.empty()) layers.push_back(engine.start());
  while (layers.size() < count) {
    Layer layer = engine.advance({}).value().layer;
    if (layer.size == 0) return;
    layers.push_back(std::move(layer));
  }
}

inline std::vector<Layer> search(const Model& model, const EngineSettings& settings) {
  std::vector<Layer> layers;
  advance_to(*dense::make_engine(model, Cluster::world(), settings), layers);
  return layers;
}

inline std::vector<std::uint64_t> sizes(const std::vector<Layer>& layers) {
  std::vector<std::uint64_t> result;
  result.reserve(layers.size());
  for (const Layer& layer : layers) result.push_back(layer.size);
  return result;
}

// The positions of every rank's states, sorted.
inline std::vector<Position> on_all_ranks(const StateBatch& batch, const Puzzle& puzzle) {
  std::string own;
  const std::size_t length = puzzle.model().length();
  for (std::size_t i = 0; i < batch.controls.size(); ++i) {
    const Token* tokens = batch.tokens.data() + i * length;
    for (const auto tile : puzzle.position({batch.controls[i], {tokens, tokens + length}})) {
      own += static_cast<char>(tile);
    }
  }
  const std::size_t places = puzzle.definition().starts.front().size();
  std::vector<Position> all;
  for (const std::string& part : Cluster::world().all_gather(own)) {
    for (const char* at = part.data(); at != part.data() + part.size(); at += places) {
      all.emplace_back(at, at + places);
    }
  }
  std::ranges::sort(all);
  return all;
}

inline Definition named(const std::string& name) { return load_puzzle(name).members.front(); }

// 4x4 with holes that lie alike on both sides of the diagonal, and 11 or 13 tiles. The first must
// be a torus, or one cell would part it.
inline Definition square_of_11() { return {"square", Board(4, 4, true, {2, 3, 8, 12}), {}}; }
inline Definition square_of_13() { return {"square", Board(4, 4, false, {3, 12}), {}}; }

inline SymmetryGroup symmetries_of(const Puzzle& puzzle) { return find_symmetries(puzzle, 1); }

// Two random moves of so many tokens, and their images under a mirror that fixes two or three.
inline Definition mirrored_moves(std::size_t tokens, std::uint64_t seed) {
  Permutation mirror = identity_permutation(tokens);
  for (std::size_t i = 0; i + 4 <= tokens; i += 2) std::swap(mirror[i], mirror[i + 1]);
  Generators generators;
  const auto add = [&](const Permutation& move) {
    generators.named.emplace_back("m" + std::to_string(generators.named.size()), move);
    generators.named.emplace_back("m" + std::to_string(generators.named.size()),
                                  permuted(mirror, permuted(move, mirror)));
  };
  for (std::uint64_t draw = 100 * seed; generators.named.size() < 4;) {
    Permutation move = identity_permutation(tokens);
    for (std::size_t i = 1; i < tokens; ++i) std::swap(move[i], move[mix(++draw) % (i + 1)]);
    if (seed % 2 == 0 && !is_odd(move)) continue;  // so that there are two colours
    add(move);
    if (seed % 3 == 0) add(inverse(move));
  }
  return {"mirrored", generators, {}};
}

inline Definition pancakes(std::size_t count) {
  Generators generators;
  for (std::size_t k = 2; k <= count; ++k) {
    Permutation flip = identity_permutation(count);
    std::reverse(flip.begin(), flip.begin() + static_cast<std::ptrdiff_t>(k));
    generators.named.emplace_back("flip" + std::to_string(k), flip);
  }
  return {"pancakes", generators, {}};
}

}  // namespace antipode::test
