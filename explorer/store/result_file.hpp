// A Result in an HDF5 file, as docs/formats.md describes it. Nothing here starts MPI.
#pragma once

#include <cstdint>

#include "base/file.hpp"
#include "search/result.hpp"
#include "store/hdf5/hdf5.hpp"

namespace antipode {

constexpr std::uint64_t kResultFormatVersion = 1;

// A new file with only the attributes that name the format. A run writes through an Output.
h5::Group create_result_file(const h5::Location& location);
void write_result(const h5::Group& root, const Result& result);

// A file that is missing, foreign, damaged or of a newer format is an Error (kBadInput) that says
// which. Damage is an h5::Damaged.
h5::Group open_result_file(const h5::Location& location);
Result read_result(const h5::Group& root);
inline Result read_result(const Path& path) { return read_result(open_result_file(path)); }

}  // namespace antipode
