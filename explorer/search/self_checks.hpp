// The checks that a search makes on itself. One that fails is a SharedError (kNo), at once: no
// result is better than a wrong one. They depend only on what all ranks know alike.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/result.hpp"
#include "search/search.hpp"

namespace antipode {

class SelfChecks {
 public:
  // Both must outlive this.
  SelfChecks(const Subject& subject, const Expectations& expected);

  // Checks the layers that are new since the last call.
  void follow(const std::vector<Layer>& layers);
  bool all_predicted_states_found() const { return predicted_ == states_; }
  std::uint64_t states() const { return states_; }

  // Makes the checks that need the whole, and lists all that were made.
  std::vector<Check> finish(const std::vector<Layer>& layers,
                            const std::vector<std::uint64_t>& states_per_rank, bool complete) const;

 private:
  void check_total(std::vector<Check>& checks, const std::vector<Layer>& layers) const;

  const Subject& subject_;
  const Expectations& expected_;
  std::optional<std::uint64_t> predicted_;  // if it is known and has at most 64 bits
  std::size_t followed_ = 0;
  std::uint64_t states_ = 0;
};

}  // namespace antipode
