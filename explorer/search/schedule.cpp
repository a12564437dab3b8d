#include "search/schedule.hpp"

#include <algorithm>

#include "search/disks.hpp"

namespace antipode {
namespace {

// Other jobs use the disk too. A rate that is only a guess gets a wider margin.
constexpr double kKnownRateMargin = 2;
constexpr double kGuessedRateMargin = 5;

}  // namespace

double safe_checkpoint_rate(std::optional<double> given, int nodes) {
  return given ? *given / kKnownRateMargin : usual_checkpoint_rate(nodes) / kGuessedRateMargin;
}

Schedule::Schedule(const Context& context, const SearchOptions& options)
    : context_(context),
      safe_bytes_per_second_(
          safe_checkpoint_rate(options.checkpoint_rate, context.cluster.nodes())) {
  if (options.checkpoint.empty()) return;
  period_ = options.checkpoint_seconds;
  deadline_ = options.time_limit ? options.time_limit : context.deadline;
}

// Checkpoints grow as the search goes on, so the earlier ones' times are not enough to go by.
void Schedule::expect_save(double bytes, double longest_seconds) {
  save_seconds_ = std::max(kKnownRateMargin * longest_seconds, bytes / safe_bytes_per_second_);
}

void Schedule::saved(double bytes, double seconds) {
  // The time of a small checkpoint is that of making files, and tells nothing of the rate.
  constexpr double kTellingBytes = 1 << 30;
  if (bytes >= kTellingBytes) safe_bytes_per_second_ = bytes / seconds / kKnownRateMargin;
  since_save_ = {};
}

bool Schedule::short_of(double seconds) const {
  if (!deadline_) return false;
  constexpr double kLeavingSeconds = 30;  // to come to a halt and let the job script act
  const double margin =
      std::min(save_seconds_ + std::min(kLeavingSeconds, *deadline_ / 10), *deadline_ / 2);
  return context_.clock.seconds() + seconds + margin >= *deadline_;
}

int Schedule::stop_signal() const {
  if (const int signal = context_.stop_signal()) return signal;
  return period_ && *context_.stop_asked ? kStopRequest : 0;
}

bool Schedule::stop_requested() const { return stop_signal() != 0 || short_of(0); }

Schedule::Decision Schedule::decide(double level_seconds) const {
  // One number, whose greatest over the ranks is the most pressing of their wishes.
  enum Wish : std::uint8_t { kGoOn, kSave, kOutOfTime, kSignal };
  std::uint64_t wish = period_ && since_save_.seconds() >= *period_ ? kSave : kGoOn;
  if (short_of(level_seconds)) wish = kOutOfTime;
  if (const int signal = stop_signal()) wish = kSignal + signal;
  wish = context_.cluster.max(wish);
  return {period_ && wish != kGoOn, wish == kOutOfTime,
          wish > kSignal ? static_cast<int>(wish - kSignal) : 0};
}

}  // namespace antipode
