#include "search/checkpoint/status.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "search/checkpoint/manifest.hpp"

namespace antipode {
namespace {

void add_manifest(const Path& file, Status& status) {
  struct stat attributes{};
  if (stat(file.c_str(), &attributes) != 0) return;
  const Manifest manifest = decode_manifest(read_file(file), file.string());
  status.puzzle = manifest.name;
  status.engine = manifest.engine;
  status.complete = manifest.finished;
  for (const Layer& layer : manifest.layers) status.layer_sizes.push_back(layer.size);
  status.seconds = manifest.seconds;
  status.checkpoint_layers = manifest.layers.size();
  status.checkpoint_time = attributes.st_mtime;
}

// A last line without its line break is still being written, and its number may be cut short.
void add_journal(const Path& file, Status& status) {
  std::ifstream journal(file);
  std::string line;
  if (!std::getline(journal, line) || line + '\n' != journal_header()) return;
  while (std::getline(journal, line) && !journal.eof()) {
    std::istringstream words(line);
    words.imbue(std::locale::classic());
    std::string kind;
    std::size_t depth = 0;
    std::uint64_t amount = 0;
    if (!(words >> kind >> depth >> amount) || depth != status.layer_sizes.size()) continue;
    if (kind == "level") status.level_done = static_cast<double>(amount) / 100;
    if (double seconds = 0; kind == "layer" && words >> seconds) {
      status.layer_sizes.push_back(amount);
      status.seconds = seconds;
      status.level_done.reset();
    }
  }
}

std::vector<Path> directories_in(const Path& parent) {
  std::vector<Path> entries = entries_of(parent);
  std::erase_if(entries, [](const Path& entry) {
    std::error_code ignored;
    return !std::filesystem::is_directory(entry, ignored);
  });
  std::ranges::sort(entries);
  return entries;
}

// Nothing if no search has used the directory.
std::optional<Status> status_of(const Path& directory) {
  const std::optional<Claim::Holder> holder = Claim::holder(directory);
  Status status{.directory = directory, .running = holder.has_value()};
  add_manifest(directory / "manifest", status);
  if (holder) {
    status.owner = holder->owner;
    add_journal(holder->journal(), status);
  } else if (status.engine.empty()) {
    return std::nullopt;
  } else if (status.complete) {  // the searches from further starts may be going on
    for (const Path& further : directories_in(directory)) {
      if (const auto other = Claim::holder(further)) {
        status.running = true;
        status.owner = other->owner;
      }
    }
  }
  return status;
}

// Returns its name for a message.
std::string require_readable(const Path& directory) {
  std::string name = printable(directory.string(), 1000);
  std::error_code error;
  const std::filesystem::directory_iterator opened(directory, error);
  if (error) {
    throw bad_input("{}: cannot read it as a checkpoint directory: {}", name, error.message());
  }
  return name;
}

// A request to a dying run does no harm, so none is waited for.
void add_holders(const Path& directory, int levels_within, std::vector<Claim::Holder>& holders) {
  if (auto holder = Claim::holder(directory, 0)) return holders.push_back(std::move(*holder));
  if (levels_within == 0) return;
  for (const Path& within : directories_in(directory))
    add_holders(within, levels_within - 1, holders);
}

}  // namespace

Claim::Holder ask_to_stop(const Path& directory) {
  const std::string name = require_readable(directory);
  std::vector<Claim::Holder> holders;
  add_holders(directory, 2, holders);  // a range's member, and its further start
  if (holders.empty()) throw bad_input("{}: no search is running there", name);
  if (holders.size() > 1) {
    throw bad_input("{}: {} searches are running within it. Name the directory of one, such as {}",
                    name, holders.size(),
                    printable(holders.front().claim.parent_path().string(), 1000));
  }
  holders.front().ask_to_stop();
  return holders.front();
}

std::vector<Status> read_status(const Path& directory) {
  const std::string name = require_readable(directory);
  if (auto own = status_of(directory)) return {std::move(*own)};
  std::vector<Status> members;
  for (const Path& member : directories_in(directory)) {
    if (auto status = status_of(member)) members.push_back(std::move(*status));
  }
  if (members.empty()) {
    throw bad_input("{}: holds no checkpoint, and no search is running there", name)
        .hint("checkpoint", "the directory that the search was given with {}");
  }
  return members;
}

std::string journal_header() { return "antipode journal 1\n"; }

std::string journal_layer(std::size_t depth, std::uint64_t size, double seconds) {
  return fmt::format("layer {} {} {:.3f}\n", depth, size, seconds);
}

std::string journal_level(std::size_t depth, int percent) {
  return fmt::format("level {} {}\n", depth, percent);
}

}  // namespace antipode
