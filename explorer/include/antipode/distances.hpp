// Looks up distances in a result file that `antipode explore --save distances` wrote.
//
//   const antipode::Distances distances("3x3.h5");
//   distances.find({8, 6, 7, 2, 5, 4, 3, 0, 1});  // 31
//
// It reads only the parts of the file that it needs, and does not start MPI. Like HDF5 itself, it
// is for one thread at a time. Every fault is an antipode::Error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "antipode/error.hpp"

namespace antipode {

class Distances {
 public:
  explicit Distances(const std::filesystem::path& result_file);
  Distances(Distances&&) noexcept;
  Distances& operator=(Distances&&) noexcept;
  ~Distances();

  // The fewest moves from a start to the position, or nothing if the search did not reach it. The
  // position has the puzzle's tiles in reading order, with 0 for a blank.
  std::optional<std::uint32_t> find(const std::vector<std::uint32_t>& position) const;

 private:
  class Reader;
  std::unique_ptr<const Reader> reader_;
};

}  // namespace antipode
