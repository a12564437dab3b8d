#include "process/context.hpp"

#include <csignal>

namespace antipode {

Context quietened(Context context) {
  context.progress = [](const Progress&) {};
  context.note = [note = context.note](const std::string& line) {
    if (line.starts_with("Warning")) note(line);
  };
  return context;
}

Resources rank_resources(const Cluster& cluster) {
  return shared_resources(
      [&](const std::string& text) { return cluster.all_gather_on_host(text); });
}

Error stopped_by(int signal, const std::string& where) {
  constexpr int kSignalExit = 128;  // as a shell reports it
  return {ExitCode{kSignalExit + signal}, "stopped on " + signal_name(signal) + where};
}

std::string signal_name(int signal) {
  if (signal == kStopRequest) return "request";
  if (signal == SIGUSR1) return "SIGUSR1";
  return signal == SIGTERM ? "SIGTERM" : "SIGINT";
}

}  // namespace antipode
