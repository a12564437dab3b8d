// All that planning knows of an engine: what it needs, what it costs, and how to make it.
#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/footprint.hpp"
#include "plan/trial.hpp"
#include "search/survey.hpp"

namespace antipode {

// How far off a time may be: the truth should lie between so many times it, and so many.
struct Doubt {
  double low = 1;
  double high = 1;

  // Errors of different causes seldom all go one way, so their logarithms add in quadrature.
  Doubt with(Doubt other) const {
    return {std::exp(-std::hypot(std::log(low), std::log(other.low))),
            std::exp(std::hypot(std::log(high), std::log(other.high)))};
  }
};

constexpr Doubt kRoughly{0.5, 2.3};  // for whatever has not been measured at its real size

struct Calibration {
  double thread_seconds = 0;             // of the whole search, in memory, summed over all threads
  std::vector<std::string> assumptions;  // sentences, of which the first gives the method
  Doubt doubt = kRoughly;
  // The rest comes from a trial on the real nodes.
  double trial_threads = 0;            // of one of them, if it tells their speed
  double device_slowness = 1;          // its time on devices, over what was expected
  bool is_enough = false;              // whether another trial would add little
  std::optional<double> network_rate;  // in bytes a second for each node, if they were measured
  std::optional<double> disk_rate;
};

// In each function `survey.layers` are the ones to be found.
struct EngineDescriptor {
  const char* name;
  // Whether it gives every state of the space a place. Its needs then follow from the space's size,
  // and are known closely. Otherwise they follow from the layers, which are only forecast.
  bool indexes_space;
  double spill_passes;   // how often a search reads or writes its spill files' largest size
  int most_ranks_sized;  // its needs on more ranks are scaled from those on this many

  Footprint (*footprint)(const Model&, const Survey&, int ranks, const EngineSettings&);
  std::unique_ptr<Engine> (*make)(const Model&, const Cluster&, const EngineSettings&,
                                  const SymmetryGroup&);
  // Those that a checkpoint was made with. Throws an Error if the record is damaged.
  SymmetryGroup (*saved_symmetries)(const Model&, const std::string& record);

  // A rough time for one thread, with a price on memory. It compares engines.
  double (*cost)(const Model&, const Survey&, const Footprint&);
  // The work of the search, in a unit that compares searches on this engine.
  double (*work)(const Model&, const Survey&, const Footprint&);
  // What finding a layer costs, in any one unit, from its size, that of the layer before, and the
  // size of the space.
  double (*level_work)(double layer, double before, std::optional<double> total);
  // A checkpoint's size after each layer, over that of the largest.
  std::vector<double> (*checkpoint_shares)(const Survey&);
  // Times a short search on this machine. `trial` is one that has been made, or null. Collective.
  Calibration (*calibrate)(const Cluster&, const Puzzle&, const Survey&, const Footprint&,
                           const EngineSettings&, const Trial* trial);

  std::vector<double> work_by_level(const Survey& survey) const {
    std::vector<double> levels(survey.layers.size());
    for (std::size_t depth = 1; depth < levels.size(); ++depth) {
      levels[depth] = level_work(survey.layers[depth], survey.layers[depth - 1], survey.total);
    }
    return levels;
  }
};

constexpr double kSecondsPerByte = 4e-9;  // the price of memory

extern const EngineDescriptor kDenseEngine;
extern const EngineDescriptor kSparseEngine;

}  // namespace antipode
