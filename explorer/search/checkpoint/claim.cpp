#include "search/checkpoint/claim.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <fstream>
#include <mutex>
#include <random>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "machine/resources.hpp"

namespace antipode {
namespace {

constexpr std::chrono::milliseconds kGlance{20};

// Empty if it cannot be read. The file is opened anew, which makes NFS ask its server.
std::string first_line_of(const Path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

// Hosts may share a name, but not a running kernel.
std::string this_machines_prefix() {
  const std::string machine = host_name() + first_line_of("/proc/sys/kernel/random/boot_id");
  return fmt::format("run-{:016x}-", checksum(machine.data(), machine.size()));
}

// `kind` is "run", or "old" for those that were taken away.
std::vector<Path> claims_in(const Path& parent, const std::string& kind = "run") {
  const std::string pattern = kind + "-################-################";
  const auto fits = [](char form, char c) {
    return form == '#' ? (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f') : form == c;
  };
  std::vector<Path> claims = entries_of(parent);
  std::erase_if(claims, [&](const Path& entry) {
    return !std::ranges::equal(pattern, entry.filename().string(), fits);
  });
  return claims;
}

// kUnsupported if the lock proves nothing. One that is held elsewhere may be a lost node's.
FileLock::Answer try_lock_of(const Path& claim) {
  const Path owner = claim / "owner";
  if (!claim.filename().string().starts_with(this_machines_prefix()) ||
      first_line_of(owner).empty()) {
    return FileLock::Answer::kUnsupported;
  }
  try {
    return FileLock(owner, false).take(FileLock::Mode::kShared);
  } catch (const Error&) {
    return FileLock::Answer::kUnsupported;
  }
}

bool is_live(const Path& claim, double silent_seconds, double dying_seconds) {
  const std::string pulse = first_line_of(claim / "pulse");
  for (const Stopwatch watch; std::filesystem::exists(claim);
       std::this_thread::sleep_for(kGlance)) {
    const FileLock::Answer answer = try_lock_of(claim);
    if (answer == FileLock::Answer::kTaken) return false;
    if (answer == FileLock::Answer::kBusy) {
      if (watch.seconds() > dying_seconds) return true;
      continue;
    }
    const bool last_look = watch.seconds() > silent_seconds;
    const std::string now = first_line_of(claim / "pulse");
    if (!now.empty() && now != pulse) return true;
    if (last_look) return false;
  }
  return false;
}

// In one step, since a run that woke beside a half-emptied claim would commit what was left in it.
void take_away(const Path& claim) {
  const Path old = claim.parent_path() / claim.filename().string().replace(0, 3, "old");
  std::error_code error;
  std::filesystem::rename(claim, old, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    throw no_resources("{}: cannot remove what an earlier run left: {}", claim.string(),
                       error.message());
  }
}

}  // namespace

Claim::Claim(const Path& parent, std::atomic<bool>& stop_asked, double pulse_seconds,
             int silent_pulses)
    : stop_asked_(stop_asked) {
  constexpr double kDyingSeconds = 1.5;
  make_directory(parent);
  std::random_device random;
  for (;;) {
    for (const Path& other : claims_in(parent)) {
      if (is_live(other, pulse_seconds * silent_pulses, kDyingSeconds)) {
        throw bad_input("{}: another run is using this checkpoint directory ({})", parent.string(),
                        printable(first_line_of(other / "owner")))
            .hint("", "waiting for it to end")
            .hint("checkpoint", "another {}");
      }
      take_away(other);
    }
    for (const Path& old : claims_in(parent, "old")) discard(old);
    directory_ = parent / fmt::format("{}{:08x}{:08x}", this_machines_prefix(), random(), random());
    make_directory(directory_);
    // Of two runs that begin together at least one sees the other here, and steps back.
    if (claims_in(parent).size() <= 1) break;
    withdraw();
    std::this_thread::sleep_for(kGlance * (random() % 16));
  }
  try {
    sign(pulse_seconds);
  } catch (...) {
    withdraw();
    throw;
  }
}

Claim::~Claim() { withdraw(); }

void Claim::sign(double pulse_seconds) {
  File::create(directory_ / "stop").write(0, "0", 1);
  lock_.emplace(directory_ / "owner", true).take(FileLock::Mode::kExclusive);
  const std::string owner = fmt::format("process {} on {}\n", getpid(), host_name());
  File::create(directory_ / "owner").write(0, owner.data(), owner.size());
  File::create(directory_ / "pulse");
  pulse_ = std::jthread([this, pulse_seconds](const std::stop_token& stop) {
    constexpr int kTicksAPulse = 10;
    std::mutex mutex;
    std::unique_lock held(mutex);
    std::condition_variable_any stopped;
    for (std::uint64_t tick = 0; !stop.stop_requested(); ++tick) {
      write_journal();
      look_for_stop();
      // In place, so that it goes on when the disk is full. Closing makes NFS send it.
      if (tick % kTicksAPulse == 0) std::fstream(directory_ / "pulse") << tick << '\n';
      stopped.wait_for(held, stop, std::chrono::duration<double>(pulse_seconds / kTicksAPulse),
                       [] { return false; });
    }
  });
}

void Claim::add_to_journal(const std::string& text) const {
  const std::scoped_lock lock(journal_mutex_);
  if (!journal_failed_) unwritten_ += text;
}

// The search does not need the journal. After a write that failed, perhaps in the middle of a
// number, nothing more is added, since the line that would then form could pass for a whole one.
void Claim::write_journal() {
  std::unique_lock lock(journal_mutex_);
  const std::string text = std::exchange(unwritten_, {});
  if (text.empty() || journal_failed_) return;
  lock.unlock();
  std::ofstream journal(directory_ / "journal", std::ios::app);
  journal << text;
  journal.close();
  lock.lock();
  journal_failed_ = !journal;
}

void Claim::look_for_stop() {
  if (first_line_of(directory_ / "stop") == "1") stop_asked_ = true;
}

void Claim::Holder::ask_to_stop() const {
  std::fstream file(claim / "stop");  // makes none
  if (file.is_open() && file.put('1').flush()) return;
  const bool is_missing = errno == ENOENT;
  throw no_resources(
      "{}: cannot ask {} to stop: {}", claim.parent_path().string(), printable(owner),
      is_missing ? "it has just ended, or is of an earlier version" : std::strerror(errno))
      .hint("", "sending it SIGUSR1");
}

// A user waits for this answer, and a wrong one does no harm, so it waits less long than a run.
std::optional<Claim::Holder> Claim::holder(const Path& parent, double dying_seconds) {
  constexpr double kSilentSeconds = 5 * kPulseSeconds;
  for (const Path& claim : claims_in(parent)) {
    if (is_live(claim, kSilentSeconds, dying_seconds)) {
      return Holder{first_line_of(claim / "owner"), claim};
    }
  }
  return std::nullopt;
}

// NFS cannot remove a directory with an open file in it.
void Claim::withdraw() {
  pulse_ = {};
  look_for_stop();
  lock_.reset();
  discard(directory_);
}

}  // namespace antipode
