// A space of serialized states, for the sparse engine.
//
// Encoding: a state's bytes are padded with zeros to the next of a few widths, and its control
// value says which. An archive knows where it ends, so the padding never makes two states alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "antipode/antipode.hpp"
#include "engine/sparse/states/space.hpp"

namespace antipode {

class ByteSpace final : public sparse::Space {
 public:
  // Throws an Error if a start is too large.
  ByteSpace(const std::vector<std::string>& starts, detail::Expand expand, detail::IsGoal is_goal,
            bool undirected);

  // Of the set of starts.
  std::uint64_t starts_checksum() const;

  const std::vector<State>& starts() const override { return starts_; }
  Control pack(std::span<const State> states,
               sparse::Buffer<sparse::Word64>& appended) const override;
  void unpack(sparse::Records records, Sequence& appended) const override;
  std::span<const sparse::Inflow> inflows(Control) const override { return inflows_; }
  void expand(Control from, sparse::Records records, sparse::Pruning pruning,
              sparse::Sink& sink) const override;
  std::optional<std::vector<State>> predecessors(const State& state) const override;
  void select_goals(Control control, sparse::Records records,
                    sparse::Buffer<sparse::Word64>& appended) const override;

 private:
  Control control_for(std::size_t bytes) const;
  State state_of(std::string_view bytes) const;

  std::vector<State> starts_;  // sorted and each once; the tokens are the bytes
  detail::Expand expand_;
  detail::IsGoal is_goal_;
  std::vector<sparse::Inflow> inflows_;
};

}  // namespace antipode
