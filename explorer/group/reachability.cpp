#include "group/reachability.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "puzzle/matrices/matrix_action.hpp"

namespace antipode {
namespace {

template <class Work>
auto unless_too_costly(Work work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const TooCostly&) {
    return std::nullopt;
  }
}

}  // namespace

Reachability::Reachability(const Model& model, Effort effort) : model_(model) {
  if (model.permuting() != nullptr) regions_.emplace(*model.permuting(), std::move(effort));
}

Regions& Reachability::regions() const {
  if (!regions_) throw TooCostly();
  return *regions_;
}

std::optional<BigCount> Reachability::space_size() const {
  const auto sizes = size_by_control();
  if (!sizes) return std::nullopt;
  return std::accumulate(sizes->begin(), sizes->end(), BigCount());
}

std::optional<std::vector<BigCount>> Reachability::size_by_control() const {
  return unless_too_costly([&] {
    std::vector<BigCount> by_region(regions().size());
    for (const Component& component : regions().components_of_starts()) {
      by_region[component.region] +=
          regions().group(component.region).arrangements(component.tokens);
    }
    std::vector<BigCount> sizes;
    sizes.reserve(regions().model().controls());
    for (std::uint32_t control = 0; control < regions().model().controls(); ++control) {
      sizes.push_back(by_region[regions().of(Control{control})]);
    }
    return sizes;
  });
}

std::optional<BigCount> Reachability::components() const {
  if (model_.action() != nullptr) return std::nullopt;
  return unless_too_costly([&] {
    BigCount total;
    for (std::size_t region = 0; region < regions().size(); ++region) {
      total += regions().group(region).classes(regions().model().starts().front().tokens);
    }
    return total;
  });
}

std::optional<GroupFacts> Reachability::group() const {
  return unless_too_costly(
      [&] { return GroupFacts{regions().group(0).order(), regions().group(0).name()}; });
}

std::optional<bool> Reachability::connected(const State& from, const State& to) const {
  const auto* matrices = dynamic_cast<const MatrixAction*>(model_.action());
  if (matrices != nullptr && matrices->keeps_apart(from.tokens, to.tokens)) return false;
  if (!regions_) return std::nullopt;
  const std::optional<State> one = model_.to_permuting(from);
  const std::optional<State> other = model_.to_permuting(to);
  if (!one && !other) return std::nullopt;
  if (!one || !other) return false;
  const std::size_t region = regions_->of(from.control);
  if (region != regions_->of(to.control)) return false;
  return unless_too_costly([&] {
    return regions_->group(region).connects(regions_->at_home(*one), regions_->at_home(*other));
  });
}

State Reachability::random_state(const State& from, const RandomBelow& below) const {
  const std::optional<State> start = regions_ ? model_.to_permuting(from) : std::nullopt;
  if (!start) {
    throw bad_input("the states of this puzzle cannot be drawn evenly without listing them")
        .hint("table", "{} with the result of a search that saved a table");
  }
  const std::size_t region = regions_->of(from.control);
  const Control control = regions_->members(region)[below(regions_->members(region).size())];
  const Permutation loop = regions_->group(region).chain().random_element(below);
  return model_.from_permuting(
      {control, permuted(permuted(regions_->at_home(*start), loop), regions_->path(control))});
}

bool Reachability::states_alike() const {
  if (model_.action() != nullptr) return model_.action()->facts().is_group;
  const auto acts_freely = [&](const Component& component) {
    Group& moves = regions().group(component.region);
    return moves.arrangements(component.tokens) == moves.order();
  };
  return regions().model().distinct_tokens() ||
         unless_too_costly([&] {
           return std::ranges::all_of(regions().components_of_starts(), acts_freely);
         }).value_or(false);
}

// A closed walk of odd length exists if marking the odd loops doubles the group.
std::optional<bool> Reachability::bipartite() const {
  if (!regions_) return std::nullopt;
  const Model& model = regions().model();
  if (model.alternating()) return true;
  std::set<std::size_t> reached;
  for (const State& start : model.starts()) reached.insert(regions().of(start.control));
  for (const std::size_t region : reached) {
    if (!regions().has_odd_loops(region)) continue;
    if (!states_alike()) return std::nullopt;
    const std::optional<bool> even = unless_too_costly([&] {
      return Group(model.length() + 2, regions().loops(region, true), regions().effort()).order() ==
             regions().group(region).order();
    });
    if (even != true) return even;
  }
  return true;
}

}  // namespace antipode
