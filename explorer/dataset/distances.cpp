// Follows docs/formats.md and uses nothing but the group /distances, so that a file stays readable
// whatever becomes of the engines' encodings.
#include "antipode/distances.hpp"

#include <algorithm>
#include <boost/iterator/counting_iterator.hpp>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dataset/index.hpp"
#include "puzzle/validate.hpp"
#include "store/result_file.hpp"

namespace antipode {
namespace {

h5::Group open_distances(const h5::Group& root) {
  if (!root.has("distances")) {
    throw bad_input("{} holds no distances", printable(root.file().string()))
        .hint("save=distances", "searching again with {}");
  }
  return root.group("distances");
}

}  // namespace

class Distances::Reader {
 public:
  explicit Reader(const h5::Group& root)
      : depths_(root.array("layer_sizes").rows()),
        group_(open_distances(root)),
        values_(column("values")),
        tiles_(short_list("tiles")) {
    expect(std::is_sorted(tiles_.begin(), tiles_.end()), "tiles");
    const std::string index = group_.text("index");
    if (index == "ranked") {
      open_ranked();
    } else if (index == "listed") {
      keys_ = column("keys");
      states_ = group_.array("states");
      expect(keys_->rows() == values_.rows() && states_->rows() == values_.rows(), "keys");
    } else {
      throw bad_input(R"({} has an index "{}", which needs a newer antipode)",
                      printable(root.file().string()), printable(index));
    }
  }

  std::optional<std::uint32_t> find(const Position& position) const {
    Position sorted = position;
    std::sort(sorted.begin(), sorted.end());
    if (sorted != tiles_) throw bad_input("the position does not have the puzzle's tiles");
    const auto entry = keys_ ? listed_entry(position) : ranked_entry(position);
    if (!entry) return std::nullopt;
    const std::uint32_t value = values_.read<std::uint32_t>(*entry, 1).front();
    if (!keys_ && value == not_reached_) return std::nullopt;
    return value;
  }

 private:
  void expect(bool sound, const char* name) const {
    if (sound) return;
    throw h5::Damaged(group_.file(), fmt::format("/distances/{} does not fit the rest", name));
  }

  h5::Array column(const char* name) const {
    h5::Array array = group_.array(name);
    expect(array.width() == 1, name);
    return array;
  }

  Position short_list(const char* name) const {
    const h5::Array array = column(name);
    expect(array.rows() > 0 && array.rows() <= kMaxPlaces, name);
    return array.read<std::uint32_t>();
  }

  void open_ranked() {
    blanks_ = group_.count("blanks");
    const auto zeros = static_cast<std::uint64_t>(std::count(tiles_.begin(), tiles_.end(), 0U));
    expect(blanks_ == 0 || blanks_ == zeros, "tiles");
    order_ = short_list("order");
    Position places(tiles_.size());
    std::iota(places.begin(), places.end(), 0U);
    expect(std::is_permutation(order_.begin(), order_.end(), places.begin(), places.end()),
           "order");
    std::unique_copy(tiles_.begin() + static_cast<std::ptrdiff_t>(blanks_), tiles_.end(),
                     std::back_inserter(kinds_));
    blank_ranks_ = ArrangementRanks::of(blank_pattern(tiles_));
    tile_ranks_ = ArrangementRanks::of(tokens(tiles_));
    expect(blank_ranks_ && tile_ranks_ && blank_ranks_->count() <= kMaxControls, "tiles");
    if (group_.has("parities")) {
      const h5::Array parities = column("parities");
      expect(parities.rows() == blank_ranks_->count(), "parities");
      parities_ = parities.read<std::uint8_t>();
    }
    each_pattern_ = parities_.empty() ? tile_ranks_->count() : tile_ranks_->count() / 2;
    expect(values_.rows() == blank_ranks_->count() * each_pattern_, "values");
    // Values are wider than a byte only if some depth is 255 or more.
    not_reached_ = depths_ <= UINT8_MAX ? UINT8_MAX : UINT32_MAX;
  }

  bool is_blank(std::uint32_t tile) const { return blanks_ > 0 && tile == 0; }

  // Where all places are alike they are all 0, since tokens are numbered without gaps.
  Sequence blank_pattern(const Position& position) const {
    Sequence pattern;
    for (const std::uint32_t tile : position) pattern.push_back(blanks_ > 0 && tile != 0 ? 1 : 0);
    return pattern;
  }

  Sequence tokens(const Position& position) const {
    Sequence sequence;
    for (const std::uint32_t place : order_) {
      if (is_blank(position[place])) continue;
      const auto kind = std::lower_bound(kinds_.begin(), kinds_.end(), position[place]);
      sequence.push_back(static_cast<Token>(kind - kinds_.begin()));
    }
    return sequence;
  }

  std::optional<std::uint64_t> ranked_entry(const Position& position) const {
    const std::uint64_t pattern = blank_ranks_->rank(blank_pattern(position).data());
    const Sequence sequence = tokens(position);
    const std::uint64_t rank = tile_ranks_->rank(sequence.data());
    if (parities_.empty()) return pattern * each_pattern_ + rank;
    if (is_odd(sequence) != (parities_[pattern] == 1)) return std::nullopt;
    return pattern * each_pattern_ + rank / 2;
  }

  std::optional<std::uint64_t> listed_entry(const Position& position) const {
    PositionKey sought;
    for (const std::uint32_t tile : position) sought.add(tile);
    const auto key = [&](std::uint64_t row) { return keys_->read<std::uint32_t>(row, 1).front(); };
    const std::uint64_t rows = keys_->rows();
    using Row = boost::counting_iterator<std::uint64_t>;
    std::uint64_t row = *std::partition_point(
        Row(0), Row(rows), [&](std::uint64_t each) { return key(each) < sought.value(); });
    for (; row < rows && key(row) == sought.value(); ++row) {
      if (states_->read<std::uint32_t>(row, 1) == position) return row;
    }
    return std::nullopt;
  }

  std::uint64_t depths_;
  h5::Group group_;
  h5::Array values_;
  Position tiles_;

  // The listed index.
  std::optional<h5::Array> keys_;
  std::optional<h5::Array> states_;

  // The ranked index.
  std::uint64_t blanks_ = 0;
  Position order_;
  Position kinds_;  // the different tiles
  std::optional<ArrangementRanks> blank_ranks_;
  std::optional<ArrangementRanks> tile_ranks_;
  std::vector<std::uint8_t> parities_;
  std::uint64_t each_pattern_ = 0;
  std::uint32_t not_reached_ = 0;
};

Distances::Distances(const std::filesystem::path& result_file)
    : reader_(std::make_unique<const Reader>(open_result_file(result_file))) {}
Distances::Distances(Distances&&) noexcept = default;
Distances& Distances::operator=(Distances&&) noexcept = default;
Distances::~Distances() = default;

std::optional<std::uint32_t> Distances::find(const std::vector<std::uint32_t>& position) const {
  return reader_->find(position);
}

}  // namespace antipode
