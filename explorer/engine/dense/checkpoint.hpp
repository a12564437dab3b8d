// The dense engine's part of a checkpoint: its sections, and a record in the manifest.
//
// The record gives the sections' layout, their classes and where each lies, so any number of ranks
// can load them. A section is stored as it is in the last set of its colour, without the bits that
// are no longer needed. In the middle of a level a second copy holds the strips made so far.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/dense/level/visited_set.hpp"

namespace antipode::dense {

constexpr std::uint64_t kRecordVersion = 4;

struct Record {
  std::uint64_t version = kRecordVersion;
  LayoutChoice layout;
  std::uint64_t fingerprint = 0;
  ClassChoice classes;
  bool in_spill_directory = false;  // before version 3, if the search went through the disk
  std::uint64_t states = 0;
  std::uint64_t forward_arcs = 0;  // of the newest layer
  std::vector<Location> antipodes;
  // In version 2 only. The least that each section's file must hold, by class and then by colour.
  std::vector<std::uint64_t> section_states;
  // LayerCounts::words() of the unfinished level, less what old files count for themselves.
  std::vector<std::uint64_t> carried;
  // Three numbers for each stored section, which are the rank whose file holds it, and where it
  // begins and ends there; all 0 if it is not stored. From version 3 each section has two of these.
  std::vector<std::uint64_t> extents;
};

std::string to_text(Record record);
Record parse_record(const std::string& stored);
// The record's Layout. Throws if the record does not suit the model and the run.
std::unique_ptr<Layout> layout_of(const Record& record, const Model& model,
                                  const EngineSettings& settings);

// Collective. Returns Record::extents.
std::vector<std::uint64_t> write_sections(const VisitedSet& visited, const Path& directory,
                                          const Cluster& cluster, int threads);

// Not collective. Fills a set after its resume_at().
void read_sections(VisitedSet& visited, const Record& record, const Path& directory, int threads);

}  // namespace antipode::dense
