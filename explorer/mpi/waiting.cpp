#include "mpi/waiting.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

namespace antipode {
namespace {

std::optional<Stopwatch> since_slow_yield;

// Returns the setting before. Other MPI libraries lack the function.
bool let_mpi_yield(bool yields) {
  static const auto set =
      reinterpret_cast<bool (*)(bool)>(dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle"));
  return set != nullptr && set(yields);
}

}  // namespace

void Backoff::pause() {
  constexpr double kSlowYield = 1e-3;
  constexpr double kBusySeconds = 0.1;  // for which one slow yield is remembered
  constexpr double kLongWait = 0.02;
  constexpr double kSpinSeconds = 20e-6;  // in which a rank that is running answers
  constexpr double kLongestSleep = 200e-6;
  const double waited = waited_.seconds();
  const bool is_busy = since_slow_yield && since_slow_yield->seconds() < kBusySeconds;
  if (!is_busy && waited < kLongWait) {
    std::this_thread::yield();
    if (waited_.seconds() - waited > kSlowYield) since_slow_yield.emplace();
  } else if (waited > kSpinSeconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited / 8, kLongestSleep)));
  }
}

NoYield::NoYield() : yielded_(let_mpi_yield(false)) {}
NoYield::~NoYield() { let_mpi_yield(yielded_); }

}  // namespace antipode
