#include "search/run_log.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/quantities.hpp"
#include "machine/resources.hpp"
#include "search/checkpoint/status.hpp"

namespace antipode {

constexpr double kUnloggedSeconds = 2;

RunLog::RunLog(const Context& context, const Checkpoint* checkpoint, std::size_t earlier_layers)
    : context_(context),
      checkpoint_(checkpoint),
      layers_(earlier_layers),
      resuming_(earlier_layers > 0),
      own_peak_bytes_(peak_resident_bytes()) {
  tell(journal_header());
}

void RunLog::add_layer(std::uint64_t size, double seconds) {
  // Some searches have a million tiny layers. Past this depth, those of one second share a line.
  constexpr std::size_t kLayersWithOwnLine = 1000;
  constexpr std::size_t kMostOnALine = 1000;
  constexpr double kMeasuringPeriod = 0.01;
  if (since_peak_.seconds() >= kMeasuringPeriod) {
    own_peak_bytes_ = peak_resident_bytes();
    since_peak_ = {};
  }
  peak_bytes_ = context_.cluster.max(own_peak_bytes_);
  tell(journal_layer(layers_++, size, seconds));
  waiting_.push_back(size);
  seconds_ = seconds;
  resuming_ = false;
  percent_ = 0;
  if (waiting_.size() == kMostOnALine || since_line_.seconds() >= (begun_ ? 1 : kUnloggedSeconds))
    begin();
  if (layers_ <= kLayersWithOwnLine) flush();
}

void RunLog::begin() {
  begun_ = true;
  flush();
}

void RunLog::flush() {
  if (!begun_ || waiting_.empty()) return;
  const std::string depths =
      waiting_.size() == 1 ? fmt::format("depth {}", layers_ - 1)
                           : fmt::format("depths {} to {}", layers_ - waiting_.size(), layers_ - 1);
  write(fmt::format("{}: {} state{}, after {}; peak memory {}{}", depths, fmt::join(waiting_, " "),
                    waiting_ == std::vector<std::uint64_t>{1} ? "" : "s", format_duration(seconds_),
                    format_size(static_cast<double>(peak_bytes_)),
                    context_.cluster.size() > 1 ? " a rank" : ""));
  waiting_.clear();
  since_line_ = {};
}

void RunLog::level_progress(double fraction_done) {
  const int percent = static_cast<int>(100 * fraction_done);
  const bool taken_up = std::exchange(resuming_, false);
  if (!begun_ && (taken_up || since_line_.seconds() >= kUnloggedSeconds)) begin();
  if (taken_up)
    write(fmt::format("depth {}: resumed with {}% of the level done", layers_, percent));
  if (taken_up || (percent != percent_ && since_percent_.seconds() >= 1)) {
    tell(journal_level(layers_, percent_ = percent));
    since_percent_ = {};
  }
}

void RunLog::add_checkpoint(double bytes, double seconds) {
  begin();
  write(fmt::format("checkpoint at depth {}: {} written, in {}", layers_ - 1, format_size(bytes),
                    format_duration(seconds)));
}

void RunLog::write(const std::string& text) const {
  context_.note(utc_text(std::time(nullptr)) + ' ' + text);
}

void RunLog::tell(const std::string& journal_line) const {
  if (checkpoint_ != nullptr) checkpoint_->add_to_journal(journal_line);
}

}  // namespace antipode
