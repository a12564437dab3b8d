// A Model as a Space, with the reductions that its Format names: pieces in place of stickers, and
// one state for each orbit of symmetries. This part stores the states. The moves are made by a
// PermutationSpace or an ActionSpace.
//
// Encoding of tags: with symmetries, a successor's tag tells the size of its parent's orbit, which
// is the number of arcs that it stands for. Without them a tag may be the last move (pruning.hpp).
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/sparse/states/orbits.hpp"
#include "engine/sparse/states/pruning.hpp"
#include "engine/sparse/states/space.hpp"

namespace antipode::sparse {

// The group that the format names, proved again. Throws an Error if that fails.
SymmetryGroup symmetries_of(const Model& model, const Format& format);

class ModelSpace : public Space {
 public:
  const Packing& packing() const { return packing_; }
  Control stored_control(Control control) const { return orbits_.least_control(control); }

  const std::vector<State>& starts() const override { return model_.starts(); }
  Control pack(std::span<const State> states, Buffer<Word64>& appended) const override;
  void unpack(Records records, Sequence& appended) const override;
  std::span<const Inflow> inflows(Control to) const override { return inflows_[raw(to)]; }
  void unfold(Control control, Records records, const Visitor& visit) const override;
  double share_stored(Control control) const override;
  std::unique_ptr<Space> in_format(const Format& format) const override;
  std::optional<std::vector<State>> predecessors(const State& state) const override;

 protected:
  // The model must outlive this. The symmetries must be those of the format.
  ModelSpace(const Model& model, const Format& format, SymmetryGroup symmetries);

  const Model& model_;
  SymmetryGroup symmetries_;
  Alphabet alphabet_;
  Orbits orbits_;
  std::optional<LastMoves> last_moves_;
  Packing packing_;
  std::vector<std::vector<Inflow>> inflows_;
};

// As the constructor above.
std::unique_ptr<ModelSpace> make_space(const Model& model, const Format& format,
                                       SymmetryGroup symmetries);
// The two that it chooses from.
std::unique_ptr<ModelSpace> make_permutation_space(const Model& model, const Format& format,
                                                   SymmetryGroup symmetries);
std::unique_ptr<ModelSpace> make_action_space(const Model& model, const Format& format,
                                              SymmetryGroup symmetries);

// In the best format for a search with these settings. It goes without the symmetries if a place
// can hold more than 256 tokens.
std::unique_ptr<ModelSpace> best_space(const Model& model, const SymmetryGroup& symmetries,
                                       const EngineSettings& settings);

}  // namespace antipode::sparse
