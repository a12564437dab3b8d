#include "base/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/error.hpp"

namespace antipode {
namespace {

Error cannot(const char* action, const Path& path) {
  const char* cause = std::strerror(errno);
  return no_resources("{}: cannot {}: {}", path.string(), action, cause);
}

}  // namespace

File::File(Path path, int flags, const char* action)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw cannot(action, path_);
}

File File::open(const Path& path) { return {path, O_RDONLY, "open"}; }

File File::create(const Path& path) { return {path, O_RDWR | O_CREAT | O_TRUNC, "create"}; }

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  path_.swap(other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::read(std::uint64_t offset, void* data, std::size_t bytes) const {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t got = pread(descriptor_, static_cast<char*>(data) + done, bytes - done,
                              static_cast<off_t>(offset + done));
    if (got == 0) throw no_resources("{}: the file is cut short", path_.string());
    if (got < 0 && errno != EINTR) throw cannot("read", path_);
    if (got > 0) done += static_cast<std::size_t>(got);
  }
}

void File::write(std::uint64_t offset, const void* data, std::size_t bytes) const {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t put = pwrite(descriptor_, static_cast<const char*>(data) + done, bytes - done,
                               static_cast<off_t>(offset + done));
    if (put < 0 && errno != EINTR) throw cannot("write", path_);
    if (put > 0) done += static_cast<std::size_t>(put);
  }
}

void File::read_ahead(std::uint64_t offset, std::size_t bytes) const {
  posix_fadvise(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(bytes),
                POSIX_FADV_WILLNEED);
}

void File::sync() const {
  // EINVAL: some file systems have nothing to flush for a directory.
  if (fsync(descriptor_) != 0 && errno != EINVAL) throw cannot("write", path_);
}

std::uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw cannot("read", path_);
  return static_cast<std::uint64_t>(status.st_size);
}

void sync_path(const Path& path) { File::open(path).sync(); }

void rename_file(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw cannot("replace", to);
}

void rename_durably(const Path& from, const Path& to) {
  sync_path(from);
  rename_file(from, to);
  sync_path(to.has_parent_path() ? to.parent_path() : Path("."));
}

std::string read_file(const Path& path) {
  const File file = File::open(path);
  std::string bytes(file.size(), '\0');
  file.read(0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace antipode
