// Decides where a search runs its levels, and gives each rank a device.
#pragma once

#include <memory>
#include <string>

#include "device/device.hpp"
#include "plan/sizing.hpp"
#include "search/options.hpp"

namespace antipode {

// What a GPU takes to start, and how many threads it is worth while the search fits on it. The
// second is an estimate, from a third of the rate at which an H100 copies.
constexpr double kDeviceStartSeconds = 0.8;
constexpr double kThreadsInADevice = 75;

// All but `device` is the same on every rank.
struct DeviceChoice {
  std::shared_ptr<Device> device;  // this rank's; null for the processor, or if only planned for
  std::string id = kProcessor;     // the root's
  std::string name;
  std::uint64_t bytes = 0;            // of its memory, for each rank; 0 for the processor
  std::string reason;                 // if `auto` looked for a GPU and took none
  std::uint64_t driver_bytes = 0;     // what looking took of the host's memory
  std::uint64_t devices_on_host = 1;  // the most that the ranks of one use
};

// The engine that the options ask for, or null. A device that was asked for needs the dense one.
const EngineDescriptor* engine_for(const SearchOptions& options);

// `sizing` comes in for the processor, on so many ranks, and is replaced if a device is chosen. If
// `is_plan`, a GPU of a given size need not be here. Collective. Throws a SharedError if a device
// was asked for and cannot be had.
DeviceChoice choose_device(const Cluster& cluster, const SearchOptions& options, const Model& model,
                           const Survey& survey, Sizing& sizing, int ranks,
                           const EngineSettings& settings, bool is_plan);

// The settings for an engine that runs there.
EngineSettings on_device(EngineSettings settings, const DeviceChoice& choice);

// "cuda:0 (NVIDIA H100), with up to 75 GiB" or "cpu (why)".
std::string device_text(const DeviceChoice& choice);

}  // namespace antipode
