#include "cli/common_options.hpp"

#include <random>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "cli/print.hpp"

namespace antipode::cli {

Option result_file_option() { return {"FILE", "FILE.h5", "A file that `explore` wrote", true}; }

Option json_option() { return {"--json", "", "Print one JSON object"}; }

Option position_option(bool required) {
  return {"POSITION", "TEXT", "The tiles, a file of one or more positions, or - for stdin",
          required};
}

Option goal_option() {
  return {"--goal", "GOAL", "last (the blank last; the default), first, spiral, or a position"};
}

Option size_option() { return {"--size", "WxH", "Columns by rows, where the text does not tell"}; }

Option metric_option() {
  return {"--metric", "stm|mtm", "A move slides one tile (the default), or any part of a line"};
}

Option notation_option() {
  return {"--notation", "tile|blank", "Whose direction a letter gives; the tile's by default"};
}

Option json_lines_option() { return {"--json", "", "Print a line of JSON for each position"}; }

std::optional<Rectangle> read_board_size(const Arguments& arguments, const std::string& name) {
  const std::optional<std::string> text = arguments.text(name);
  if (!text) return std::nullopt;
  if (const std::optional<Rectangle> size = parse_rectangle(*text)) return size;
  throw bad_input("{}: '{}' is not a size such as 4x3 (columns by rows) of 1 to {} cells", name,
                  printable(*text), format_count(kMaxPositionCells));
}

Metric read_metric(const Arguments& arguments) {
  return arguments.pick<Metric>("--metric", {"stm", "mtm"}).value_or(Metric::kSingleTile);
}

solve::Notation read_notation(const Arguments& arguments) {
  return arguments.pick<solve::Notation>("--notation", {"tile", "blank"})
      .value_or(solve::Notation::kTile);
}

std::uint64_t read_seed(const Arguments& arguments) {
  if (const std::optional<std::uint64_t> seed = arguments.count("--seed")) return *seed;
  std::random_device device;
  const std::uint64_t seed = std::uint64_t{device()} << 20 ^ device();
  warn(fmt::format("drawing with --seed {}", seed));
  return seed;
}

}  // namespace antipode::cli
