// The whole graph, written a layer behind the search.
//
// Method: a layer's states are sorted by key across the ranks, which numbers them. Once the next
// layer is numbered too, each state asks the owners of its successors for their numbers. A question
// carries the asker's count of shortest paths, which a successor in the next layer adds to its own.
#include <algorithm>
#include <cstring>
#include <deque>

#include "dataset/routing.hpp"
#include "dataset/state_list.hpp"
#include "dataset/writers.hpp"

namespace antipode {
namespace {

constexpr std::uint64_t kNotVisited = UINT64_MAX;
constexpr std::size_t kCountBytes = sizeof(std::uint64_t);

void append_count(std::string& bytes, std::uint64_t count) {
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
}

std::uint64_t count_at(const char* bytes) {
  std::uint64_t count = 0;
  std::memcpy(&count, bytes, sizeof count);
  return count;
}

// This rank's part of a layer. Labels are control values.
struct Vertices {
  StateList states;
  std::uint64_t first = 0;  // the number of the first
  std::vector<std::uint64_t> paths;
};

// The arcs that leave some Vertices.
struct OwnArcs {
  std::vector<std::uint64_t> ends;  // by vertex, counting from this rank's first arc
  std::vector<std::uint64_t> targets;
  std::vector<std::uint32_t> moves;
};

class GraphWriter : public Dataset {
 public:
  explicit GraphWriter(const DatasetContext& context)
      : cluster_(context.cluster),
        threads_(context.threads),
        model_(context.puzzle.model()),
        codec_(context.puzzle),
        states_(
            context.file.create_array("graph", "states", codec_.greatest_tile(), codec_.places())),
        distances_(context.file.create_array("graph", "distances", UINT32_MAX)),
        path_counts_(context.file.create_array("graph", "path_counts", UINT64_MAX)),
        offsets_(context.file.create_array("graph", "offsets", UINT64_MAX)),
        targets_(context.file.create_array("graph", "targets", UINT64_MAX)),
        moves_(context.file.create_array("graph", "moves", model_.move_names().size())) {
    offsets_.write(0, std::vector<std::uint64_t>(cluster_.is_root() ? 1 : 0));
  }

  void add_layer(Depth depth, const Engine& engine) override {
    Vertices& layer = layers_.emplace_back(Vertices{StateList(codec_)});
    layer.states.add(cluster_, newest_layer(engine), threads_);
    layer.states.sort();
    const OwnRows rows = number_rows(cluster_, layer.states.size());
    layer.first = vertices_ + rows.first;
    vertices_ += rows.all;
    layer.paths.assign(layer.states.size(), depth == Depth{0} ? 1 : 0);
    layer.states.write_positions(cluster_, states_, layer.first);
    distances_.write(layer.first, std::vector<std::uint32_t>(layer.states.size(), raw(depth)));
    if (depth != Depth{0}) write_arcs(layers_[layers_.size() - 2], &layer);
    path_counts_.write(layer.first, layer.paths);
    if (model_.undirected() && layers_.size() > 2) layers_.pop_front();
  }

  void finish(const std::vector<std::uint64_t>& /*layer_sizes*/,
              const std::function<void(double)>& /*progress*/) override {
    if (!layers_.empty()) write_arcs(layers_.back(), nullptr);
  }

 private:
  // An arc whose target is being asked for.
  struct Question {
    std::size_t vertex;
    std::size_t owner;
    std::uint32_t move;
  };

  std::size_t greatest_degree() const {
    std::size_t greatest = 1;
    for (std::uint32_t control = 0; control < model_.controls(); ++control) {
      greatest = std::max(greatest, model_.moves(Control{control}).size());
    }
    return greatest;
  }

  void write_arcs(Vertices& from, Vertices* deeper) {
    constexpr std::size_t kSliceBytes = std::size_t{8} << 20;
    const std::size_t degree = greatest_degree();
    const std::size_t slice = kSliceBytes / degree / (codec_.record_bytes() + sizeof(Question)) + 1;
    OwnArcs arcs;
    in_slices(cluster_, from.states.size(), slice, [&](std::size_t first, std::size_t end) {
      find_arcs(from, first, end, deeper, arcs);
    });
    const OwnRows rows = number_rows(cluster_, arcs.targets.size());
    const std::uint64_t first_arc = arcs_ + rows.first;
    arcs_ += rows.all;
    for (std::uint64_t& end : arcs.ends) end += first_arc;
    offsets_.write(from.first + 1, arcs.ends);
    targets_.write(first_arc, arcs.targets);
    moves_.write(first_arc, arcs.moves);
    from.paths = std::vector<std::uint64_t>();
  }

  void find_arcs(const Vertices& from, std::size_t first, std::size_t end, Vertices* deeper,
                 OwnArcs& arcs) {
    const auto ranks = static_cast<std::size_t>(cluster_.size());
    Outgoing asked(ranks);
    std::vector<Question> questions;
    ask(from, first, end, asked, questions);

    const std::size_t question_bytes = codec_.record_bytes() + kCountBytes;
    Outgoing answers(ranks);
    route(cluster_, asked, question_bytes, [&](std::size_t asker, std::string_view bytes) {
      for (std::size_t at = 0; at < bytes.size(); at += question_bytes) {
        append_count(answers[asker], answer(&bytes[at], deeper));
      }
    });
    std::vector<std::string> told(ranks);
    route(cluster_, answers, kCountBytes,
          [&](std::size_t owner, std::string_view bytes) { told[owner] += bytes; });

    std::vector<std::size_t> taken(ranks);
    auto question = questions.begin();
    for (std::size_t vertex = first; vertex < end; ++vertex) {
      for (; question != questions.end() && question->vertex == vertex; ++question) {
        const std::size_t owner = question->owner;
        const std::uint64_t target = count_at(&told[owner][kCountBytes * taken[owner]++]);
        if (target == kNotVisited) continue;
        arcs.targets.push_back(target);
        arcs.moves.push_back(question->move);
      }
      arcs.ends.push_back(arcs.targets.size());
    }
  }

  void ask(const Vertices& from, std::size_t first, std::size_t end, Outgoing& asked,
           std::vector<Question>& questions) const {
    State state{{}, Sequence(model_.length())};
    std::string successor(codec_.record_bytes(), '\0');
    std::vector<std::string> met;  // only repeated tokens give loops and parallel arcs
    for (std::size_t vertex = first; vertex < end; ++vertex) {
      const char* record = from.states.record(vertex);
      state.control = Control{codec_.label(record)};
      codec_.decode(record, state.control, state.tokens.data());
      if (!model_.distinct_tokens()) met = {std::string(record, successor.size())};
      model_.for_each_successor(state, [&](std::uint32_t name, const State& next) {
        codec_.encode(next.control, next.tokens.data(), raw(next.control), successor.data());
        if (!model_.distinct_tokens()) {
          if (std::find(met.begin(), met.end(), successor) != met.end()) return;
          met.push_back(successor);
        }
        const std::size_t owner = codec_.owner(successor.data(), asked.size());
        append_count(asked[owner] += successor, from.paths[vertex]);
        questions.push_back({vertex, owner, name});
      });
    }
  }

  std::uint64_t answer(const char* question, Vertices* deeper) const {
    const std::uint32_t key = codec_.key(question);
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
      const std::optional<std::size_t> index = layer->states.find(question, key);
      if (!index) continue;
      if (&*layer == deeper) {
        std::uint64_t& paths = deeper->paths[*index];
        paths += std::min(count_at(question + codec_.record_bytes()), UINT64_MAX - paths);
      }
      return layer->first + *index;
    }
    return kNotVisited;
  }

  const Cluster& cluster_;
  int threads_;
  const Model& model_;
  RecordCodec codec_;
  SharedArray &states_, &distances_, &path_counts_, &offsets_, &targets_, &moves_;
  std::deque<Vertices> layers_;  // those that an arc can still lead to
  std::uint64_t vertices_ = 0;
  std::uint64_t arcs_ = 0;
};

}  // namespace

std::unique_ptr<Dataset> make_graph(const DatasetContext& context) {
  return std::make_unique<GraphWriter>(context);
}

}  // namespace antipode
