#include "support/temporary_directory.hpp"

#include <cstdlib>
#include <exception>

#include "base/error.hpp"

namespace antipode::test {
namespace {

std::string make_directory() {
  std::string name = (std::filesystem::temp_directory_path() / "antipode-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw no_resources("cannot create {}", name);
  return name;
}

}  // namespace

TemporaryDirectory::TemporaryDirectory() : path_(make_directory()) {}

TemporaryDirectory::TemporaryDirectory(const Cluster& cluster)
    : cluster_(&cluster), path_(cluster.broadcast(cluster.is_root() ? make_directory() : "")) {}

TemporaryDirectory::~TemporaryDirectory() {
  if (cluster_ != nullptr && std::uncaught_exceptions() == 0) cluster_->barrier();
  std::error_code ignored;
  if (cluster_ == nullptr || cluster_->is_root()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace antipode::test
