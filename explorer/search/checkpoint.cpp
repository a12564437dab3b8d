#include "search/checkpoint.hpp"

#include <unistd.h>

#include <chrono>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cluster/resources.hpp"
#include "search/directories.hpp"

namespace antipode {
namespace {

constexpr std::string_view kStatePrefix = "state-";
constexpr std::string_view kOwnerPrefix = "antipode process ";

bool is_state_directory(const std::string& name) {
  return name.starts_with(kStatePrefix) && parse_count(name.substr(kStatePrefix.size()));
}

// As write_durably leaves it when it is killed: manifest.PID.partial.
bool is_partial_manifest(const Path& name) {
  const std::string process = name.stem().extension().string();
  return name.extension() == ".partial" && name.stem().stem() == "manifest" && !process.empty() &&
         parse_count(process.substr(1));
}

}  // namespace

Checkpoint::Checkpoint(const Cluster& cluster, Path directory)
    : cluster_(cluster), directory_(std::move(directory)) {
  cluster_.together([&] {
    if (cluster_.is_root()) lock();
  });
  owner_ = cluster_.broadcast(owner_);
  // Every rank holds the lock, so that one which outlives the root keeps the next run out too.
  cluster_.together([&] {
    if (cluster_.is_root()) return;
    const Path file = directory_ / "lock";
    if (!std::filesystem::exists(file) || read_file(file) != owner_) {
      throw bad_input(
          "{}: rank {} on {} does not see the same directory as rank 0. Put --checkpoint on a file "
          "system that all nodes share",
          directory_.string(), raw(cluster_.rank()), host_name());
    }
    lock_.emplace(file, false).take(FileLock::Mode::kShared);
  });
}

void Checkpoint::lock() {
  constexpr double kPatienceSeconds = 1.5;  // a killed run takes a moment to go
  make_directory(directory_);
  const Path file = directory_ / "lock";
  lock_.emplace(file, true);
  const Stopwatch watch;
  FileLock::Answer answer{};
  while ((answer = lock_->take(FileLock::Mode::kExclusive)) == FileLock::Answer::kBusy) {
    if (watch.seconds() > kPatienceSeconds) {
      const std::string holder = read_file(file);
      throw bad_input(
          "{}: another run is using this checkpoint directory ({}). Wait for it to end, or give "
          "another --checkpoint",
          directory_.string(), printable(holder.substr(0, holder.find('\n'))));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  locked_ = answer == FileLock::Answer::kTaken;
  if (const std::string old = read_file(file); !old.empty() && !old.starts_with(kOwnerPrefix)) {
    throw bad_input(
        "{}: this file is damaged or is not antipode's. Remove it, or give another --checkpoint",
        file.string());
  }
  owner_ = fmt::format("{}{} on {}\n{}\n", kOwnerPrefix, getpid(), host_name(),
                       std::chrono::system_clock::now().time_since_epoch().count());
  const File contents = File::create(file);
  contents.write(0, owner_.data(), owner_.size());
  contents.sync();
  lock_->take(FileLock::Mode::kShared);
}

// Where locks do not reach from node to node, the later run has written its name in the lock file.
void Checkpoint::on_root(const std::function<void()>& work) const {
  cluster_.together([&] {
    if (!cluster_.is_root()) return;
    if (read_file(directory_ / "lock") != owner_) {
      throw bad_input("{}: another run has taken this checkpoint directory, so this one stops",
                      directory_.string());
    }
    work();
  });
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
            "{}: holds '{}' but no manifest, so it is a damaged checkpoint or none of antipode's. "
            "Remove that, or give another --checkpoint",
            directory_.string(), entry.filename().string());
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

void Checkpoint::remove_unneeded(const Manifest& manifest) const {
  const bool has_state = !manifest.finished && !manifest.layers.empty();
  for (const Path& entry : entries_of(directory_)) {
    const bool old_state = is_state_directory(entry.filename()) &&
                           !(has_state && entry == state_directory(manifest.generation));
    if (old_state || is_partial_manifest(entry.filename())) discard(entry);
  }
  if (!has_state) discard(spill_directory());
}

void Checkpoint::prepare(const Manifest& manifest) const {
  on_root([&] {
    if (manifest.layers.empty()) write_durably(directory_ / "manifest", encode_manifest(manifest));
    // A manifest that turns out not to load may be the wrong one, so resuming removes nothing.
    if (manifest.layers.empty() || manifest.finished) remove_unneeded(manifest);
    if (!manifest.finished) make_directory(spill_directory());
  });
}

void Checkpoint::load(Engine& engine, const Manifest& manifest) const {
  try {
    engine.load(state_directory(manifest.generation), manifest.record,
                Depth{static_cast<std::uint32_t>(manifest.layers.size() - 1)});
  } catch (const SharedError& error) {
    throw SharedError(Error(error.code(), fmt::format("cannot resume from the checkpoint in {}: {}",
                                                      directory_.string(), error.what())));
  }
}

void Checkpoint::save(Engine& engine, Manifest& manifest) const {
  const Path state = state_directory(manifest.generation + 1);
  bool committing = false;
  try {
    on_root([&] {
      discard(state);  // what a killed save left
      make_directory(state);
    });
    manifest.record = engine.save(state);
    on_root([&] {
      sync_path(state);
      sync_path(directory_);
    });
    committing = true;
    ++manifest.generation;
    commit(manifest);
  } catch (const SharedError& error) {
    if (error.code() != ExitCode::kNoResources) throw;
    // A commit that fails may still have replaced the manifest: the next run sorts that out.
    if (cluster_.is_root() && !committing) discard(state);
    throw SharedError(no_resources("cannot write a checkpoint: {}. Any earlier one in {} is kept",
                                   error.what(), directory_.string()));
  }
  if (!engine.saves_every_level()) {
    on_root([&] {
      for (const Path& entry : entries_of(spill_directory())) discard(entry);
    });
  }
}

void Checkpoint::commit(const Manifest& manifest) const {
  on_root([&] {
    write_durably(directory_ / "manifest", encode_manifest(manifest));
    remove_unneeded(manifest);
  });
}

}  // namespace antipode
