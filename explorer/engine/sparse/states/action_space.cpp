// The moves of a Model that has an Action.
//
// Method: a Stepper makes the successors of unscrambled records. With symmetries they are then
// unpacked, a chunk at a time, to find the state that stands for each.

#include <algorithm>
#include <cmath>

#include "engine/sparse/states/model_space.hpp"
#include "engine/sparse/states/steppers.hpp"

namespace antipode::sparse {
namespace {

class ActionSpace final : public ModelSpace {
 public:
  // With a model of `moves`, it makes those in place of the model's own.
  ActionSpace(const Model& model, const Format& format, SymmetryGroup symmetries,
              std::optional<Model> moves = {})
      : ModelSpace(model, format, std::move(symmetries)), other_moves_(std::move(moves)) {
    PlaceDigits digits(model.length());
    for (std::size_t place = 0; place < model.length(); ++place) {
      for (const std::size_t slot : alphabet_.slots_of(place))
        digits[place].push_back(packing_.digit(slot));
    }
    const auto make = model.is_guarded() ? make_guarded_stepper : make_matrix_stepper;
    stepper_ = make(other_moves_ ? *other_moves_ : model, digits, packing_.width());

    // Guarded moves may come to several times their mean near the start.
    const auto mean = static_cast<std::uint32_t>(std::ceil(mean_moves(model)));
    const std::size_t most_moves = model.is_guarded() ? 3 * mean + 1 : std::max(mean, 1U);
    inflows_.front().push_back({Control{0}, mean});
    traits_.moves_known = !model.is_guarded();
    traits_.has_goal = model.has_goal();
    traits_.successor_words = most_moves * packing_.width();
    traits_.table_bytes += stepper_->table_bytes();
    traits_.thread_bytes +=
        static_cast<double>(2 * kLanes * traits_.successor_words * sizeof(Word64));
  }

  void expand(Control from, Records records, Pruning /*pruning*/, Sink& sink) const override {
    Chunk chunk(alphabet_.slots());
    Chunk room(alphabet_.slots());
    Buffer<Word64> words(kLanes * packing_.width());
    Steps steps;
    for (std::size_t first = 0; first < records.count; first += kLanes) {
      const Records successors = step(records.sub(first, kLanes), steps);
      for (Word64* record = steps.successors.data(); record != successors[successors.count];
           record += successors.width)
        packing_.scrambler().scramble(record, packing_.words());
      if (orbits_.order() == 1) {
        if (successors.count > 0) sink.add(from, successors);
        continue;
      }
      const Lanes sizes = orbit_classes(records.sub(first, kLanes), chunk);
      for (std::size_t done = 0; done < successors.count; done += kLanes) {
        Lanes tags{};
        packing_.unpack(successors.sub(done, kLanes), chunk, tags);
        for (std::size_t i = 0; i < chunk.count; ++i) tags[i] = sizes[steps.parents[done + i]];
        sink.add(from,
                 packing_.pack(orbits_.least(from, chunk, room), &tags, nullptr, words.data()));
      }
    }
  }

  void count_degrees(Control /*from*/, Records records,
                     std::vector<std::uint64_t>& counts) const override {
    Chunk chunk(alphabet_.slots());
    Steps steps;
    for (std::size_t first = 0; first < records.count; first += kLanes) {
      const Records some = records.sub(first, kLanes);
      step(some, steps);
      std::array<std::size_t, kLanes> degrees{};
      for (const std::uint8_t parent : steps.parents) ++degrees[parent];
      const Lanes sizes = orbit_classes(some, chunk);
      for (std::size_t i = 0; i < some.count; ++i) {
        counts.resize(std::max(counts.size(), degrees[i] + 1));
        counts[degrees[i]] += orbits_.sizes()[sizes[i]];
      }
    }
  }

  std::optional<std::size_t> degree(Control from) const override {
    return model_.is_guarded() ? std::nullopt : std::optional(model_.moves(from).size());
  }

  std::unique_ptr<Space> reversed() const override {
    return std::make_unique<ActionSpace>(model_, traits_.format, symmetries_,
                                         model_.reversed(model_.starts()));
  }

  void select_goals(Control /*control*/, Records records, Buffer<Word64>& appended) const override {
    Buffer<Word64> plain;
    const Records states = unscrambled(records, plain);
    for (std::size_t i = 0; i < states.count; ++i) {
      if (stepper_->is_goal(states[i])) append(appended, records.sub(i, 1));
    }
  }

 private:
  struct Steps {
    Buffer<Word64> states;
    Buffer<Word64> successors;
    Buffer<std::uint8_t> parents;
  };

  Records unscrambled(Records records, Buffer<Word64>& room) const {
    room.clear();
    append(room, records);
    for (std::size_t i = 0; i < records.count; ++i)
      room[i * records.width] = packing_.scrambler().first_word(records[i], packing_.words());
    return as_records(room, records.width);
  }

  Records step(Records records, Steps& steps) const {
    steps.successors.clear();
    steps.parents.clear();
    stepper_->step(unscrambled(records, steps.states), steps.successors, steps.parents);
    return as_records(steps.successors, records.width);
  }

  // As Orbits::classify gives them.
  Lanes orbit_classes(Records records, Chunk& chunk) const {
    Lanes classes{};
    packing_.unpack(records, chunk, classes);
    orbits_.classify(Control{0}, chunk, classes);
    return classes;
  }

  std::optional<Model> other_moves_;
  std::unique_ptr<Stepper> stepper_;
};

}  // namespace

std::unique_ptr<ModelSpace> make_action_space(const Model& model, const Format& format,
                                              SymmetryGroup symmetries) {
  return std::make_unique<ActionSpace>(model, format, std::move(symmetries));
}

}  // namespace antipode::sparse
