// How a run's settings shape the search, and how a rank then spends its memory. Planning and the
// engine use the same figures.
#pragma once

#include "engine/dense/level/visited_set.hpp"
#include "engine/engine.hpp"

namespace antipode::dense {

bool counts_arcs(const Model& model, const EngineSettings& settings);
bool can_use_colours(const Model& model, const EngineSettings& settings);
// Not if the run wants more of each layer than its counts: those who take them know no mirror.
bool can_use_mirror(const EngineSettings& settings);
// As choose_layout, with the colours and the mirror that the run allows.
std::unique_ptr<Layout> layout_for(const Model& model, const EngineSettings& settings,
                                   const SymmetryGroup& symmetries);
// Whether the newest layer is read after its level, as the difference between two sets.
bool keeps_layer(const Layout& layout, const EngineSettings& settings);
LayerObserver observer_for(const Layout& layout, const EngineSettings& settings);

// For the rank with the most strips. Throws an Error (kNoResources) if settings.memory_bytes is
// less than the tables and the smallest buffers take.
MemoryPlan plan_memory(const Partition& partition, const EngineSettings& settings);

}  // namespace antipode::dense
