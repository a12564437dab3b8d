#pragma once

#include <memory>

#include "dataset/data_file.hpp"
#include "store/shared_file.hpp"

namespace antipode {

// Puts data sets into a result file, which must outlive what is returned. `threads` may compress.
std::unique_ptr<DataFile> dataset_file(SharedFile& file, int threads);

}  // namespace antipode
