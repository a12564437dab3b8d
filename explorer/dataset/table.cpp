// `--save table` and `--save distances`: spools the layers, and in the end puts the table together
// and writes it, a few strips at a time. The group /distances is made from those strips as they
// pass.

#include <algorithm>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/quantities.hpp"
#include "dataset/writers.hpp"
#include "tables/assembly.hpp"
#include "tables/list_index.hpp"

namespace antipode {
namespace {

constexpr std::size_t kBytesInARound = std::size_t{2} << 20;  // for each thread
constexpr std::size_t kMostWaitingKeys = std::size_t{16} << 20;

class TableWriter final : public Dataset {
 public:
  TableWriter(const DatasetContext& context, const DatasetPlan& plan)
      : context_(context),
        cluster_(context.cluster),
        model_(context.puzzle.model()),
        spool_(*context.spool),
        plan_(plan) {}

  // The dense engine has spooled its layer by itself.
  void add_layer(Depth depth, const Engine& engine) override {
    if (spool_.index.empty()) spool_.index = list_index_for(plan_.states);
    if (spool_.index[0] == raw(IndexKind::kLists)) spool_keys(depth, engine);
  }

  void finish(const std::vector<std::uint64_t>& layer_sizes,
              const std::function<void(double)>& progress) override {
    std::vector<std::uint64_t> words = spool_.index;
    add_list_patterns(words,
                      std::accumulate(layer_sizes.begin(), layer_sizes.end(), std::uint64_t{0}));
    std::optional<Assembly> assembly;
    cluster_.together([&] {
      index_ = make_index(model_, words);
      if (!index_) throw no_resources("the layers kept for the table are of another puzzle");
      assembly.emplace(*index_, words, spool_, layer_sizes.size());
    });
    if (plan_.kind == DatasetKind::kDistances) {
      distances_ = plan_.ranked ? make_ranked_distances(context_, layer_sizes.size())
                                : make_listed_distances(context_, layer_sizes.size());
    }
    const OwnRows own = number_rows(cluster_, assembly->bytes());
    describe(*assembly, own.first, words);
    SharedArray& bytes = context_.file.create_mappable_bytes("table", "bytes", own.all);
    found_.assign(layer_sizes.size(), 0);
    std::span<const Assembly::Strip> rest = assembly->strips();
    while (cluster_.any(!rest.empty())) {
      progress(1 - static_cast<double>(rest.size()) /
                       std::max(1.0, static_cast<double>(assembly->strips().size())));
      const std::span<const Assembly::Strip> round = rest.first(strips_in_round(rest));
      rest = rest.subspan(round.size());
      cluster_.together([&] { build(*assembly, round); });
      bytes.write_bytes(own.first + (round.empty() ? 0 : round.front().offset),
                        {reinterpret_cast<const std::uint8_t*>(built_.data()), built_.size()},
                        context_.threads);
      if (distances_)
        distances_->add({tallied_.size(), std::bind_front(&TableWriter::read_block, this)});
    }
    cluster_.sum(found_);
    if (found_ != layer_sizes)
      throw SharedError(
          no_resources("the layers kept for the table are not those that were counted"));
    if (distances_) distances_->finish();
  }

 private:
  // A strip's keys go to one rank, and wait there until they make parts of a good size.
  void spool_keys(Depth depth, const Engine& engine) {
    const std::uint64_t strips = spool_.index.at(1);
    const std::size_t bytes = key_bytes(model_);
    std::map<std::uint64_t, std::string> waiting;
    std::size_t waiting_bytes = 0;
    std::exception_ptr failure;  // is reported once all ranks have ended their rounds
    const auto flush = [&] {
      try {
        for (const auto& [strip, keys] : waiting)
          spool_.append({strip, depth, static_cast<std::uint32_t>(keys.size() / bytes)}, keys);
      } catch (const Error&) {
        failure = std::current_exception();
      }
      waiting.clear();
      waiting_bytes = 0;
    };
    const auto address = [&](const StateBatch& batch, Outgoing& outgoing) {
      std::string key;
      for (std::size_t i = 0; i < batch.controls.size(); ++i) {
        key.clear();
        append_key(model_, batch.controls[i], batch.tokens.data() + i * model_.length(), key);
        outgoing[strip_of_key(key, strips) % outgoing.size()] += key;
      }
    };
    route_states(cluster_, newest_layer(engine), context_.threads, bytes, address,
                 [&](std::size_t, std::string_view keys) {
                   waiting_bytes += keys.size();
                   for (; !keys.empty(); keys.remove_prefix(bytes))
                     waiting[strip_of_key(keys.substr(0, bytes), strips)].append(keys, 0, bytes);
                   if (waiting_bytes >= kMostWaitingKeys) flush();
                 });
    flush();
    cluster_.together([&] {
      if (failure) std::rethrow_exception(failure);
    });
  }

  void describe(const Assembly& assembly, std::uint64_t first_byte,
                const std::vector<std::uint64_t>& words) const {
    std::vector<std::uint64_t> offsets(index_->strips());  // plus 1, so that they can be summed
    for (const Assembly::Strip& strip : assembly.strips())
      offsets[strip.id] = first_byte + strip.offset + 1;
    cluster_.sum(offsets);
    for (std::uint64_t& offset : offsets) --offset;
    const auto is_elsewhere_too = [&](const Assembly::Strip& strip) {
      return offsets[strip.id] != first_byte + strip.offset;
    };
    if (cluster_.any(std::ranges::any_of(assembly.strips(), is_elsewhere_too))) {
      throw SharedError(no_resources("the table needs the checkpoint that could not be written"));
    }
    SharedFile& file = context_.file;
    const std::vector<std::uint64_t> none;
    file.set_count("table", "version", kTableVersion);
    file.create_array("table", "index", UINT64_MAX).write(0, cluster_.is_root() ? words : none);
    file.create_array("table", "strip_offsets", UINT64_MAX)
        .write(0, cluster_.is_root() ? offsets : none);
    const std::string& whole = context_.whole_puzzle;
    if (whole.empty()) return;
    file.create_array("table", "whole_puzzle", UINT8_MAX)
        .write(0, std::vector<std::uint8_t>(whole.begin(),
                                            cluster_.is_root() ? whole.end() : whole.begin()));
  }

  std::size_t strips_in_round(std::span<const Assembly::Strip> rest) const {
    const auto threads = static_cast<std::size_t>(context_.threads);
    std::size_t count = 0;
    while (count < rest.size() &&
           (count % threads != 0 || rest[count].offset - rest[0].offset < threads * kBytesInARound))
      ++count;
    return count;
  }

  void build(const Assembly& assembly, std::span<const Assembly::Strip> round) {
    const std::uint64_t first = round.empty() ? 0 : round.front().offset;
    built_.resize(round.empty() ? 0 : round.back().offset + round.back().bytes - first);
    parallel_for(context_.threads, round.size(), [&](std::size_t item, int) {
      char* const out = built_.data() + (round[item].offset - first);
      std::fill_n(out, round[item].bytes, 0);
      assembly.build(round[item], out);
    });
    tallied_.clear();
    for (const Assembly::Strip& strip : round)
      count(strip.id, built_.data() + (strip.offset - first));
  }

  void count(std::uint64_t strip, const char* bytes) {
    const auto block = [&](std::size_t pattern) {
      const auto head = load<BlockHead>(bytes, pattern);
      return TableBlock{strip, pattern, head, bytes + 8 * std::size_t{head.offset}};
    };
    const TableBlock tallies = block(index_->patterns());
    const std::size_t first = tallied_.size();
    for (std::size_t pattern = 0; distances_ && pattern < index_->patterns(); ++pattern)
      tallied_.push_back({block(pattern)});
    for (std::size_t row = 0; row < tallies.head.bytes / sizeof(Tally); ++row) {
      const auto tally = load<Tally>(tallies.data, row);
      found_[raw(tally.depth)] += tally.states;
      if (!distances_) continue;
      std::vector<Depth>& depths = tallied_[first + tally.pattern].depths;
      if (depths.empty() || depths.back() != tally.depth) depths.push_back(tally.depth);
    }
  }

  void read_block(std::size_t item, StateBatch& batch) const {
    batch.controls.clear();
    batch.tokens.clear();
    batch.depths.clear();
    for (const Depth depth : tallied_[item].depths) {
      index_->append_states(tallied_[item].block, depth, {}, batch);
      batch.depths.resize(batch.controls.size(), depth);
    }
  }

  struct TalliedBlock {
    TableBlock block;
    std::vector<Depth> depths;  // at which it has states
  };

  DatasetContext context_;
  const Cluster& cluster_;
  const Model& model_;
  Spool& spool_;
  DatasetPlan plan_;

  std::unique_ptr<TableIndex> index_;
  std::unique_ptr<DistanceWriter> distances_;
  std::vector<std::uint64_t> found_;   // the states at each depth, in this rank's strips so far
  std::vector<char> built_;            // the strips of a round
  std::vector<TalliedBlock> tallied_;  // and their blocks, for distances_
};

}  // namespace

std::unique_ptr<Dataset> make_table(const DatasetContext& context, const DatasetPlan& plan) {
  return std::make_unique<TableWriter>(context, plan);
}

}  // namespace antipode
