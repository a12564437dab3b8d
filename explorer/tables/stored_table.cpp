#include "tables/stored_table.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "notation/config.hpp"
#include "store/result_file.hpp"

namespace antipode {

StoredTable::StoredTable(const h5::Location& location) {
  const h5::Group root = open_result_file(location);
  const std::string name = printable(root.file().string(), 1000);
  if (!root.has("table"))
    throw bad_input("{} holds no table", name).hint("save=table", "searching again with {}");
  const h5::Group group = root.group("table");
  if (const std::uint64_t version = group.count("version"); version != kTableVersion) {
    throw bad_input(
        "{}: its table has format version {}, and this program reads up to {}. Use a newer "
        "antipode",
        name, version, kTableVersion);
  }
  const Result result = read_result(root);
  layer_sizes_ = result.layer_sizes();
  complete_ = result.complete();
  puzzle_.emplace(parse_config(result.subject.definition, name).members.front());
  every_move_.emplace(puzzle_->every_move());

  if (group.has("whole_puzzle")) {
    const auto text = group.array("whole_puzzle").read<std::uint8_t>();
    whole_.emplace(parse_config(std::string(text.begin(), text.end()), name).members.front());
    const Sequence& tokens = whole_->model().starts().front().tokens;
    if (tokens.size() != puzzle_->model().length() ||
        whole_->model().controls() != puzzle_->model().controls()) {
      throw h5::Damaged(root.file(), "/table/whole_puzzle does not fit the rest");
    }
    merged_.resize(tokens.size());
    for (std::size_t i = 0; i < tokens.size(); ++i)
      merged_[tokens[i]] = puzzle_->model().starts().front().tokens[i];
  }

  const h5::Mapping mapping = group.array("bytes").map(location);
  distances_.emplace(
      puzzle_->model(), group.array("index").read<std::uint64_t>(),
      DistanceTable::Bytes{mapping.bytes, mapping.owner,
                           group.array("strip_offsets").read<std::uint64_t>(), root.file()});
}

void StoredTable::read_state(std::span<const std::uint32_t> position, State& state) const {
  if (whole_ && whole_->read_state(position, state)) {
    for (Token& token : state.tokens) token = merged_[token];
  } else if (!puzzle_->read_state(position, state)) {
    whole_puzzle().state({position.begin(), position.end()});  // throws
  }
}

}  // namespace antipode
