#include "search/checkpoint/checkpoint.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "engine/spool.hpp"
#include "machine/resources.hpp"
#include "notation/config.hpp"
#include "search/disks.hpp"

namespace antipode {
namespace {

constexpr std::string_view kStatePrefix = "state-";
constexpr std::string_view kAsidePrefix = "unneeded-";

bool is_state_directory(const std::string& name) {
  return name.starts_with(kStatePrefix) && parse_count(name.substr(kStatePrefix.size()));
}

Error taken_over(const Path& directory) {
  return bad_input("{}: another run has taken this checkpoint directory, so this one stops",
                   directory.string());
}

}  // namespace

Checkpoint::Checkpoint(const Cluster& cluster, Path directory, std::atomic<bool>& stop_asked)
    : cluster_(cluster), directory_(std::move(directory)) {
  cluster_.on_root([&] { claim_.emplace(directory_, stop_asked); });
  staging_ = directory_ / cluster_.broadcast(claim_ ? claim_->directory().filename() : "");
  cluster_.together([&] {
    if (held()) return;
    throw bad_input("{}: rank {} on {} does not see the same directory as rank 0",
                    directory_.string(), raw(cluster_.rank()), host_name())
        .hint("checkpoint", "{} on a file system that all nodes share");
  });
}

bool Checkpoint::held() const {
  std::error_code error;
  return std::filesystem::exists(staging_, error) || error;
}

void Checkpoint::explain(const Error& error) const {
  // The root decides for all, as it gives up its claim as soon as it has left.
  if (dynamic_cast<const SharedError*>(&error) != nullptr) {
    on_root([] {});
  } else if (!held()) {
    throw taken_over(directory_);
  }
}

void Checkpoint::on_root(const std::function<void()>& work) const {
  cluster_.on_root([&] {
    if (!held()) throw taken_over(directory_);
    work();
  });
}

void Checkpoint::add_to_journal(const std::string& line) const {
  if (claim_) claim_->add_to_journal(line);
}

void Checkpoint::set_aside(const Path& entry) const {
  std::error_code error;
  std::filesystem::rename(entry, (staging_ / kAsidePrefix).concat(entry.filename().string()),
                          error);
  // A full disk may have no room for even a name.
  if (error && held()) discard(entry);
}

void Checkpoint::remove_set_aside() const {
  std::vector<Path> aside;
  const auto list_contents = [&] {
    std::vector<Path> contents;
    for (const Path& entry : entries_of(staging_)) {
      if (!entry.filename().string().starts_with(kAsidePrefix)) continue;
      aside.push_back(entry);
      if (std::error_code error; std::filesystem::is_symlink(entry, error) || error) continue;
      std::ranges::move(entries_of(entry), std::back_inserter(contents));
    }
    return contents;
  };
  for (const Path& path : divide_paths(cluster_, list_contents)) discard(path);
  cluster_.barrier();
  for (const Path& entry : aside) discard(entry);
}

double Checkpoint::bytes_in(const Path& directory) const {
  std::uint64_t bytes = 0;
  for (const Path& file : divide_paths(cluster_, [&] { return entries_of(directory); })) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (!error) bytes += size;
  }
  return static_cast<double>(cluster_.sum(bytes));
}

void Checkpoint::replace_manifest(const Manifest& manifest) const {
  const std::string text = encode_manifest(manifest);
  File file = File::create(staging_ / "manifest");
  file.write(0, text.data(), text.size());
  file.finish();
  rename_durably(staging_ / "manifest", directory_ / "manifest");
}

Path Checkpoint::state_directory(std::uint64_t generation) const {
  return directory_ / fmt::format("{}{}", kStatePrefix, generation);
}

std::optional<Manifest> Checkpoint::read() const {
  const Path file = directory_ / "manifest";
  std::string text;
  Manifest manifest;
  on_root([&] {
    if (std::filesystem::exists(file)) {
      text = read_file(file);
      manifest = decode_manifest(text, file.string());
      return;
    }
    for (const Path& entry : entries_of(directory_)) {
      if (is_state_directory(entry.filename()) || entry == spill_directory()) {
        throw bad_input(
            "{}: holds '{}' but no manifest, so it is a damaged checkpoint or none of antipode's",
            directory_.string(), entry.filename().string())
            .hint("", "removing that")
            .hint("checkpoint", "another {}");
      }
    }
  });
  text = cluster_.broadcast(std::move(text));
  if (!cluster_.is_root() && !text.empty()) {
    manifest = decode_manifest(text, file.string());
    for (Layer& layer : manifest.layers) layer.samples.clear();
    manifest.antipodes.clear();
  }
  if (manifest.layers.empty()) return std::nullopt;
  return manifest;
}

void Checkpoint::set_aside_unneeded(const Manifest& manifest) const {
  const bool has_state = !manifest.finished && !manifest.layers.empty();
  for (const Path& entry : entries_of(directory_)) {
    const bool old_state = is_state_directory(entry.filename()) &&
                           !(has_state && entry == state_directory(manifest.generation));
    if (old_state) set_aside(entry);
  }
  if (!has_state) set_aside(spill_directory());
}

Path Checkpoint::exchange_scratch(const Path& scratch) const {
  const Path note = directory_ / "last-scratch";
  std::string earlier;
  on_root([&] {
    if (std::filesystem::exists(note)) earlier = read_file(note);
    if (scratch.empty()) return discard(note);
    const std::string path = std::filesystem::absolute(scratch);
    File file = File::create(note);
    file.write(0, path.data(), path.size());
    file.finish();
  });
  return cluster_.broadcast(earlier);
}

void Checkpoint::prepare(const Manifest& manifest) const {
  on_root([&] {
    if (manifest.layers.empty()) replace_manifest(manifest);
    // A manifest that turns out not to load may be the wrong one, so resuming removes nothing.
    if (manifest.layers.empty() || manifest.finished) set_aside_unneeded(manifest);
  });
  remove_set_aside();
}

void Checkpoint::load(Engine& engine, const Manifest& manifest) const {
  try {
    engine.load(state_directory(manifest.generation), manifest.record,
                Depth{static_cast<std::uint32_t>(manifest.layers.size() - 1)});
  } catch (const SharedError& error) {
    throw SharedError(error.at("cannot resume from the checkpoint in " + directory_.string()));
  }
}

Path Checkpoint::spool_directory(std::uint64_t generation) const {
  return directory_ / fmt::format("spool-{}", generation);
}

void Checkpoint::adopt(Spool& spool, const Manifest& manifest) const {
  std::vector<Path> saved;
  for (std::uint64_t each = 1; each <= manifest.generation; ++each)
    saved.push_back(spool_directory(each));
  spool.index = manifest.table_index;
  spool.keep_for_checkpoint(cluster_, staging_ / "spool", std::move(saved));
}

double Checkpoint::save(Engine* engine, Spool* spool, Manifest& manifest) const {
  const Path state = state_directory(manifest.generation + 1);
  const Path spooled = spool_directory(manifest.generation + 1);
  const Path staged = staging_ / state.filename();
  try {
    on_root([&] {  // what a killed save left
      set_aside(state);
      if (spool != nullptr) set_aside(spooled);
    });
    remove_set_aside();
    if (engine != nullptr) {
      on_root([&] {
        // Without its parents: a claim that was taken away must not come back.
        std::error_code error;
        std::filesystem::create_directory(staged, error);
        if (error) throw no_resources("{}: cannot create it: {}", staged.string(), error.message());
      });
      manifest.record = engine->save(staged);
    }
    if (spool != nullptr) {
      cluster_.together([&] { spool->seal(); });
      manifest.table_index = spool->index;
    }
    on_root([&] {
      const auto take_over = [](const Path& from, const Path& to) {
        sync_path(from);
        rename_durably(from, to);
      };
      if (engine != nullptr) take_over(staged, state);
      if (spool != nullptr) take_over(staging_ / "spool", spooled);
    });
    ++manifest.generation;
    commit(manifest);
    if (spool != nullptr) spool->note_saved(spooled);
  } catch (const SharedError& error) {
    if (error.code() != ExitCode::kNoResources) throw;
    // A commit that fails may still have replaced the manifest, so `state` stays for the next run.
    if (cluster_.is_root()) set_aside(staged);
    remove_set_aside();
    throw SharedError(no_resources("cannot write a checkpoint: {}. Any earlier one in {} is kept",
                                   error.what(), directory_.string()));
  }
  on_root([&] { set_aside(spill_directory()); });
  remove_set_aside();
  return bytes_in(state);
}

void Checkpoint::commit(const Manifest& manifest) const {
  on_root([&] {
    replace_manifest(manifest);
    set_aside_unneeded(manifest);
  });
  remove_set_aside();
}

namespace {

[[noreturn]] void refuse(const Path& directory, const std::string& difference,
                         const std::string& option, const std::string& advice) {
  throw SharedError(bad_input("{}: the checkpoint {}", directory.string(), difference)
                        .hint(option, advice)
                        .hint("checkpoint", "another {}"));
}

}  // namespace

void require_same_search(const Manifest& manifest, const Subject& subject,
                         const SearchOptions& options) {
  const Path& directory = options.checkpoint;
  if (manifest.kind != subject.kind || !same_puzzle(manifest.definition, subject.definition)) {
    refuse(directory,
           fmt::format("is of another puzzle: {}{}", printable(manifest.name),
                       manifest.name == subject.name ? " with another start, metric or moves" : ""),
           "", "removing it if it is no longer needed");
  }
  if (manifest.statistics != options.statistics) {
    refuse(directory, manifest.statistics ? "has statistics" : "has no statistics", "statistics",
           manifest.statistics ? "{}" : "leaving out {}");
  }
  if (const bool has_table = !manifest.table_index.empty();
      has_table != (options.spool != nullptr)) {
    refuse(directory,
           has_table ? "is of a search for a table" : "has not kept the layers that a table needs",
           has_table ? "save=table" : "save", has_table ? "{}" : "leaving out {}");
  }
  if (manifest.samples == 0 && options.samples > 0) {
    refuse(directory, "has no samples", options.uniform_samples ? "sample-uniform" : "sample",
           "leaving out {}");
  }
  if (manifest.samples != sampling_of(options.samples, options.uniform_samples)) {
    const char* option = (manifest.samples & kUniformSampling) != 0 ? "sample-uniform" : "sample";
    refuse(directory, "has other samples",
           fmt::format("{}={}", option, manifest.samples & ~kUniformSampling), "{}");
  }
  if (options.samples > 0 && manifest.seed != options.seed) {
    refuse(directory, "has samples of another seed", fmt::format("seed={}", manifest.seed), "{}");
  }
  const std::size_t depth = manifest.layers.size() - 1;
  if (options.max_depth && raw(*options.max_depth) < depth) {
    refuse(directory, fmt::format("is at depth {}, past the depth asked for", depth), "max-depth",
           "a larger {}");
  }
}

void require_same_method(const Manifest& manifest, const Recipe& recipe, const Path& directory) {
  if (manifest.engine != recipe.engine) {
    refuse(directory, fmt::format("was made by the {} engine", printable(manifest.engine)),
           "engine", "leaving out {}");
  }
  if (manifest.encoding != recipe.encoding) {
    refuse(directory, "was made by a version of antipode that encodes this puzzle differently", "",
           "finishing the search with that version");
  }
}

}  // namespace antipode
