// Files whose every failure is an Error (kNoResources) that names the path and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace antipode {

using Path = std::filesystem::path;

// Reads and writes name their offset, so threads may share a File.
class File {
 public:
  static File open(const Path& path);    // for reading
  static File create(const Path& path);  // empty, for reading and writing
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  void read(std::uint64_t offset, void* data, std::size_t bytes) const;  // all, or an Error
  void write(std::uint64_t offset, const void* data, std::size_t bytes) const;
  void read_ahead(std::uint64_t offset, std::size_t bytes) const;  // a hint; returns at once
  void sync() const;
  std::uint64_t size() const;
  const Path& path() const { return path_; }

 private:
  File(Path path, int flags, const char* action);

  Path path_;
  int descriptor_;
};

// Flushes a closed file, or a directory's list of names, to the disk.
void sync_path(const Path& path);

void rename_file(const Path& from, const Path& to);
// Gives a finished file its name, so that a crash leaves the whole of the old one or of the new.
void rename_durably(const Path& from, const Path& to);

std::string read_file(const Path& path);

}  // namespace antipode
