// Distances in the listed index: every state, labelled with its depth, sorted once at the end.
#include <utility>

#include "dataset/routing.hpp"
#include "dataset/state_list.hpp"
#include "dataset/writers.hpp"

namespace antipode {
namespace {

class ListedDistances : public Dataset {
 public:
  explicit ListedDistances(DatasetContext context)
      : context_(std::move(context)), codec_(context_.puzzle), states_(codec_) {}

  void add_layer(Depth depth, const Engine& engine) override {
    states_.add_layer(context_.cluster, engine, context_.threads, raw(depth));
    deepest_ = depth;
  }

  void finish() override {
    context_.describe_distances("listed");
    states_.sort();
    DataFile& file = *context_.file;
    const std::uint64_t first = share_rows(context_.cluster, states_.size()).first;
    const auto positions =
        file.create("distances", "states", codec_.greatest_tile(), codec_.places());
    states_.write_positions(context_.cluster, *positions, first);
    file.create("distances", "keys", UINT32_MAX, 0)->write(first, states_.keys());
    std::vector<std::uint32_t> depths(states_.size());
    for (std::size_t i = 0; i < depths.size(); ++i) depths[i] = codec_.label(states_.record(i));
    // The greatest value of the type is no distance.
    file.create("distances", "values", raw(next(deepest_)), 0)->write(first, depths);
  }

 private:
  DatasetContext context_;
  RecordCodec codec_;
  StateList states_;
  Depth deepest_{};
};

}  // namespace

std::unique_ptr<Dataset> make_listed_distances(DatasetContext context) {
  return std::make_unique<ListedDistances>(std::move(context));
}

}  // namespace antipode
