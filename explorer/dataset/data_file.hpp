// Where data sets go. Every method is collective, with the same arguments on all ranks but for the
// rows that are written.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>

namespace antipode {

constexpr std::uint64_t kChunkEntries = 1 << 16;  // small, so that one look-up inflates little

// It grows to hold what is written. Each rank gives whole rows that no other gives, or none.
class DataArray {
 public:
  virtual ~DataArray() = default;
  virtual void write(std::uint64_t first_row, std::span<const std::uint32_t> values) = 0;
  virtual void write(std::uint64_t first_row, std::span<const std::uint64_t> values) = 0;
  // For an array of single bytes, in rising order. `first_row` is a multiple of kChunkEntries.
  virtual void write_bytes(std::uint64_t first_row, std::span<const std::uint8_t> values) = 0;
};

class DataFile {
 public:
  static constexpr std::uint64_t kAnyCount = std::numeric_limits<std::uint64_t>::max();

  virtual ~DataFile() = default;
  // Its entries are no greater than `greatest`. With 0 columns it has one dimension.
  virtual std::unique_ptr<DataArray> create(const std::string& group, const std::string& name,
                                            std::uint64_t greatest, std::uint64_t columns) = 0;
  virtual void set_text(const std::string& group, const std::string& name,
                        const std::string& value) = 0;
  virtual void set_count(const std::string& group, const std::string& name,
                         std::uint64_t value) = 0;
};

}  // namespace antipode
