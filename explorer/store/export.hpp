// A result file's data in the forms that other tools read. docs/export.md describes them.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/file.hpp"

namespace antipode {

enum class ExportFormat : std::uint8_t { kCsv, kBfile, kEdgeList, kMatrixMarket, kGraphMl };
enum class ExportData : std::uint8_t { kLayers, kSamples, kVertices, kEdges };

// CSV holds any of the data, a b-file the layers, and the others the edges.
bool can_hold(ExportFormat format, ExportData data);
ExportData usual_data(ExportFormat format);

// Hands the text to `write` in pieces; a graph is never in memory as a whole. A file that lacks the
// data is an Error (kBadInput) that gives the command to make it, before anything is written.
void export_result(const Path& file, ExportFormat format, ExportData data,
                   const std::function<void(std::string_view)>& write);

}  // namespace antipode
