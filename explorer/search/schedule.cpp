#include "search/schedule.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "base/quantities.hpp"

namespace antipode {
namespace {

const Stopwatch kSinceProcessBegan;

std::optional<double> deadline_of(const SearchOptions& options) {
  if (options.time_limit) return options.time_limit;
  const char* text = std::getenv("SLURM_JOB_END_TIME");
  const auto end = parse_number(text == nullptr ? "" : text);
  if (!end) return std::nullopt;
  const double left = *end - static_cast<double>(std::time(nullptr));
  if (left <= 0) return std::nullopt;  // the job is still here, so its limit has been raised
  return kSinceProcessBegan.seconds() + left;
}

}  // namespace

Schedule::Schedule(const Cluster& cluster, const SearchOptions& options) : cluster_(cluster) {
  // With nothing to save and nothing to clean up, a signal may as well end the process.
  if (!options.checkpoint.empty() || !options.scratch.empty()) signals_.emplace();
  if (options.checkpoint.empty()) return;
  period_ = options.checkpoint_seconds;
  deadline_ = deadline_of(options);
}

bool Schedule::short_of(double seconds) const {
  if (!deadline_) return false;
  constexpr double kLeavingSeconds = 30;  // to come to a halt and let the job script act
  const double margin =
      std::min(save_seconds_ + std::min(kLeavingSeconds, *deadline_ / 10), *deadline_ / 2);
  return kSinceProcessBegan.seconds() + seconds + margin >= *deadline_;
}

bool Schedule::stop_requested() const {
  return (signals_ && signals_->received() != 0) || short_of(0);
}

Schedule::Decision Schedule::decide(double level_seconds) const {
  if (!signals_) return {};
  // One number, whose greatest over the ranks is the most pressing of their wishes.
  enum Wish : std::uint8_t { kGoOn, kSave, kOutOfTime, kSignal };
  std::uint64_t wish = period_ && since_save_.seconds() >= *period_ ? kSave : kGoOn;
  if (short_of(level_seconds)) wish = kOutOfTime;
  if (const int signal = signals_->received()) wish = kSignal + signal;
  wish = cluster_.max(wish);
  return {period_ && wish != kGoOn, wish == kOutOfTime,
          wish > kSignal ? static_cast<int>(wish - kSignal) : 0};
}

}  // namespace antipode
