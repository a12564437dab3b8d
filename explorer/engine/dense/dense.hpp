// The dense engine: whole spaces, at half a bit to two bits a state.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "engine/engine.hpp"
#include "engine/footprint.hpp"
#include "group/symmetry.hpp"
#include "puzzle/model.hpp"

namespace antipode::dense {

// `visited` is for a search that stops early: the states that it is expected to find.
Footprint footprint(const Model& model, int ranks, const EngineSettings& settings,
                    std::optional<double> visited = {}, const SymmetryGroup& symmetries = {});

// What outgrows settings.memory_bytes goes to the disk, or else ends the search with OutOfMemory.
// It uses one of the symmetries if it can, and still reports on the whole graph. The model must
// outlive the engine.
std::unique_ptr<Engine> make_engine(const Model& model, const Cluster& cluster,
                                    const EngineSettings& settings,
                                    const SymmetryGroup& symmetries = {});

// Those that a checkpoint was made with. Throws an Error if the record is damaged.
SymmetryGroup saved_symmetries(const Model& model, const std::string& record);

}  // namespace antipode::dense
