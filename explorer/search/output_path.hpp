// Where a result file goes. The place is tried before the search, and the name is taken after it,
// so that a file which appeared meanwhile is not replaced either.
//
//   OutputPath output(cluster, subject.name, requested, force);
//   ... search, and write the file at output.staging() ...
//   const Path written = output.publish();
#pragma once

#include <string>

#include "base/file.hpp"
#include "cluster/cluster.hpp"

namespace antipode {

// A name that is safe in any file system and shell: "pancake:8" becomes "pancake-8".
std::string file_stem(const std::string& name);

class OutputPath {
 public:
  // Without `requested`, a free name made from `name` in the working directory. Throws a
  // SharedError if the file cannot be written, or exists and `force` is not set. Collective.
  OutputPath(const Cluster& cluster, const std::string& name, const Path& requested, bool force);
  OutputPath(const OutputPath&) = delete;
  OutputPath& operator=(const OutputPath&) = delete;
  ~OutputPath();  // removes a staged file that was not published

  const Path& intended() const { return intended_; }
  const Path& staging() const { return staging_; }  // beside it; the same on every rank

  // Gives the staged file its name, or the next free one. Collective.
  Path publish();

 private:
  const Cluster& cluster_;
  Path intended_;
  Path staging_;
  bool replace_;
};

}  // namespace antipode
