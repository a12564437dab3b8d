#include "engine/sparse/states/model_space.hpp"

#include <bit>
#include <utility>

#include "base/error.hpp"
#include "engine/sparse/storage/slices.hpp"

namespace antipode::sparse {
namespace {

constexpr const char* kByPlaces = "digits-1";
constexpr const char* kByPieces = "pieces-1";

bool may_have_pieces(const Model& model) {
  return model.controls() == 1 && model.action() == nullptr;
}

Format choose_format(const Model& model, const SymmetryGroup& symmetries,
                     const EngineSettings& settings) {
  // Every stored state pays for its last move with some bits, so that must save this much work.
  constexpr double kMostShareMade = 0.8;
  const auto bits = [&](bool by_pieces) { return Packing(Alphabet(model, by_pieces), 0).bits(); };
  const bool by_pieces = may_have_pieces(model) && bits(true) < bits(false);
  const Alphabet alphabet(model, by_pieces);
  Format format{by_pieces ? kByPieces : kByPlaces};
  if (alphabet.renamable()) format.symmetries = symmetries.generators();
  if (!format.symmetries.empty() || !LastMoves::possible(model)) return format;

  const LastMoves last_moves(model);
  const bool only_counts_last = settings.max_depth && may_only_count(settings);
  const Pruning most = allowed_pruning(model.undirected(), settings.statistics, only_counts_last);
  format.last_moves =
      last_moves.share_made(most) <= kMostShareMade &&
      Packing(alphabet, last_moves.tag_bits()).width() == Packing(alphabet, 0).width();
  return format;
}

}  // namespace

std::unique_ptr<ModelSpace> best_space(const Model& model, const SymmetryGroup& symmetries,
                                       const EngineSettings& settings) {
  const Format format = choose_format(model, symmetries, settings);
  return make_space(model, format, format.symmetries.empty() ? SymmetryGroup() : symmetries);
}

SymmetryGroup symmetries_of(const Model& model, const Format& format) {
  SymmetryGroup group;
  for (const Symmetry& symmetry : format.symmetries) {
    if (!group.add(model, symmetry)) {
      throw no_resources("the checkpoint is damaged: one of its symmetries is not this puzzle's");
    }
  }
  return group;
}

std::unique_ptr<ModelSpace> make_space(const Model& model, const Format& format,
                                       SymmetryGroup symmetries) {
  const auto make = model.action() != nullptr ? make_action_space : make_permutation_space;
  return make(model, format, std::move(symmetries));
}

ModelSpace::ModelSpace(const Model& model, const Format& format, SymmetryGroup symmetries)
    : model_(model),
      symmetries_(std::move(symmetries)),
      alphabet_(model, format.packing == kByPieces),
      orbits_(model, symmetries_, alphabet_),
      last_moves_(format.last_moves ? std::optional<LastMoves>(model) : std::nullopt),
      packing_(alphabet_,
               last_moves_ ? last_moves_->tag_bits() : std::bit_width(orbits_.sizes().size() - 1)),
      inflows_(model.controls()) {
  traits_.widths.assign(model.controls(), packing_.width());
  traits_.undirected = model.undirected();
  traits_.alternating = model.alternating();
  traits_.format = format;
  traits_.symmetries = orbits_.order();
  traits_.tags = packing_.tags();
  traits_.tags.stored = format.last_moves;
  std::ranges::copy(orbits_.sizes(), traits_.tags.arcs.begin());
  traits_.table_bytes = orbits_.table_bytes();
  traits_.thread_bytes =
      static_cast<double>(kLanes * (4 * alphabet_.slots() + packing_.width() * sizeof(Word64)));
}

Control ModelSpace::pack(std::span<const State> states, Buffer<Word64>& appended) const {
  const Control control = states.front().control;
  Chunk chunk(alphabet_.slots());
  Chunk room(alphabet_.slots());
  for (std::size_t i = 0; i < states.size(); ++i) {
    alphabet_.write(states[i].tokens, i % kLanes, chunk);
    if (chunk.count < kLanes && i + 1 < states.size()) continue;
    packing_.pack(orbits_.least(control, chunk, room), nullptr, nullptr,
                  extend(appended, chunk.count * packing_.width()));
  }
  return stored_control(control);
}

void ModelSpace::unpack(Records records, Sequence& appended) const {
  Chunk chunk(alphabet_.slots());
  Lanes tags;
  for (std::size_t first = 0; first < records.count; first += kLanes) {
    packing_.unpack(records.sub(first, kLanes), chunk, tags);
    alphabet_.read(chunk, appended);
  }
}

void ModelSpace::unfold(Control control, Records records, const Visitor& visit) const {
  orbits_.unfold(control, records, packing_, visit);
}

double ModelSpace::share_stored(Control control) const {
  return stored_control(control) == control ? 1 / static_cast<double>(orbits_.keeping(control)) : 0;
}

std::unique_ptr<Space> ModelSpace::in_format(const Format& format) const {
  const bool by_pieces = format.packing == kByPieces && may_have_pieces(model_);
  const bool symmetric = !format.symmetries.empty();
  if ((!by_pieces && format.packing != kByPlaces) ||
      (format.last_moves && (symmetric || !LastMoves::possible(model_))) ||
      (symmetric && !Alphabet(model_, by_pieces).renamable())) {
    return nullptr;
  }
  return make_space(model_, format, symmetries_of(model_, format));
}

std::optional<std::vector<State>> ModelSpace::predecessors(const State& state) const {
  if (model_.action() != nullptr && !model_.action()->facts().reversible) return std::nullopt;
  std::vector<State> states;
  model_.for_each_predecessor(
      state, [&](std::uint32_t, const State& before) { states.push_back(before); });
  return states;
}

}  // namespace antipode::sparse
