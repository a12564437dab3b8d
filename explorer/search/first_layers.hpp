// A plain breadth-first search of a Model, which shares no code with the engines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

// The sizes of the layers that `most_moves` moves are enough to find. A last 0 says that there are
// no more.
std::vector<std::uint64_t> first_layers(const Model& model, std::size_t most_moves,
                                        std::optional<Depth> max_depth);

}  // namespace antipode
