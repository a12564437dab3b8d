#include "store/dataset_file.hpp"

#include <algorithm>

namespace antipode {
namespace {

class StoredArray : public DataArray {
 public:
  StoredArray(const SharedArray& array, int threads) : array_(array), threads_(threads) {}

  void write(std::uint64_t first_row, std::span<const std::uint32_t> values) override {
    array_.write(first_row, values);
  }
  void write(std::uint64_t first_row, std::span<const std::uint64_t> values) override {
    array_.write(first_row, values);
  }

  void write_bytes(std::uint64_t first_row, std::span<const std::uint8_t> values) override {
    array_.write(first_row, values);
  }

 private:
  SharedArray array_;
  int threads_;
};

class StoredFile : public DataFile {
 public:
  StoredFile(SharedFile& file, int threads) : file_(file), threads_(threads) {}

  std::unique_ptr<DataArray> create(const std::string& group, const std::string& name,
                                    std::uint64_t greatest, std::uint64_t columns) override {
    const h5::Layout layout{.element = h5::element_for(greatest),
                            .columns = columns,
                            .chunk_rows = kChunkEntries / std::max<std::uint64_t>(columns, 1),
                            .deflate_level = 1};
    return std::make_unique<StoredArray>(file_.create_array(group, name, layout), threads_);
  }
  void set_text(const std::string& group, const std::string& name,
                const std::string& value) override {
    file_.set_text(group, name, value);
  }
  void set_count(const std::string& group, const std::string& name, std::uint64_t value) override {
    file_.set_count(group, name, value);
  }

 private:
  SharedFile& file_;
  int threads_;
};

}  // namespace

std::unique_ptr<DataFile> dataset_file(SharedFile& file, int threads) {
  return std::make_unique<StoredFile>(file, threads);
}

}  // namespace antipode
