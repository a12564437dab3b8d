// Method: the ranks of a host take its GPUs in turn. A launcher may instead show each rank only its
// own, which comes to the same. Ranks that end up on one device divide its memory.

#include "plan/device_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "machine/resources.hpp"

namespace antipode {
namespace {

// The files through which the drivers of NVIDIA, of AMD, of any other maker and of WSL reach a GPU.
bool may_have_gpu() {
  return std::ranges::any_of(std::array{"/dev/nvidiactl", "/dev/kfd", "/dev/dri", "/dev/dxg"},
                             [](const char* file) {
                               std::error_code ignored;
                               return std::filesystem::exists(file, ignored);
                             });
}

// Throws an Error that says what there is instead.
std::shared_ptr<Device> find_device(const std::string& wanted, std::size_t rank_on_host) {
  const bool by_id = wanted != kAnyDevice && wanted != kAnyGpu;  // or by its driver's name
  std::vector<std::string> causes;
  for (const auto& [driver, find] :
       {std::pair("cuda", &cuda_devices), {"opencl", &opencl_devices}}) {
    if (by_id && !wanted.starts_with(driver)) continue;
    // Asking OpenCL loads every driver, and one for the processor takes 50 MB.
    if (wanted == kAnyDevice && find == opencl_devices && !may_have_gpu()) continue;
    try {
      std::vector<std::shared_ptr<Device>> devices = find();
      const bool has_gpu =
          std::ranges::any_of(devices, [](const auto& device) { return device->info().is_gpu; });
      std::erase_if(devices, [&](const auto& device) {
        const DeviceInfo& info = device->info();
        if (wanted == driver) return has_gpu && !info.is_gpu;
        if (by_id ? info.id == wanted
                  : info.is_gpu && (wanted == kAnyGpu || !info.uses_host_memory))
          return false;
        const char* what = by_id         ? "another device"
                           : info.is_gpu ? "a GPU without memory of its own"
                                         : "not a GPU";
        causes.push_back(fmt::format("{} is {}", info.id, what));
        return true;
      });
      if (!devices.empty()) return devices[rank_on_host % devices.size()];
    } catch (const Error& error) {
      causes.emplace_back(error.what());
    }
  }
  throw no_resources("{}: {}", by_id ? "there is no device " + wanted : "no GPU was found",
                     fmt::join(causes, "; "));
}

// Threads that share a memory gain less than their number.
bool is_worth_a_gpu(const Sizing& sizing, int ranks, int threads) {
  const double seconds = sizing.search_seconds / ranks;
  return seconds / std::pow(threads, 0.8) > kDeviceStartSeconds + seconds / kThreadsInADevice;
}

// Copying a strip there and back takes longer than the processor takes to make it. It is still
// quicker than the disk.
bool holds_enough(const Sizing& sizing, double bytes) {
  return bytes >= 0.9 * sizing.device_bytes ||
         ((sizing.spills || !sizing.fits) && bytes >= 0.25 * sizing.device_bytes);
}

}  // namespace

const EngineDescriptor* engine_for(const SearchOptions& options) {
  return options.needs_device() ? &kDenseEngine
                                : engine_named(kEngineNames.at(raw(options.engine)));
}

DeviceChoice choose_device(const Cluster& cluster, const SearchOptions& options, const Model& model,
                           const Survey& survey, Sizing& sizing, int ranks,
                           const EngineSettings& settings, bool is_plan) {
  const bool is_optional = !options.needs_device();
  if (options.device == kProcessor || sizing.device_bytes == 0) return {};
  if (is_optional && (sizing.observes || !is_worth_a_gpu(sizing, ranks, settings.threads)))
    return {};
  // The driver's memory is not given back, so this comes before any device is looked for.
  if (is_optional) {
    const Sizing at_best = size_search(
        model, survey, sizing.engine, ranks,
        on_device(settings, {.bytes = static_cast<std::uint64_t>(sizing.device_bytes)}));
    if (!at_best.fits && (sizing.fits || at_best.whole_bytes > sizing.whole_bytes))
      return {.reason = "a GPU's driver would not fit in the memory"};
  }
  const auto take = [&](DeviceChoice choice) {
    const std::string reason = sizing.reason;
    sizing = size_search(model, survey, sizing.engine, ranks, on_device(settings, choice));
    sizing.reason = reason;
    return choice;
  };
  if (is_plan && options.device == kAnyGpu && options.device_memory) {
    return take({.id = kAnyGpu, .bytes = *options.device_memory});
  }

  DeviceChoice choice;
  const std::string own_rank = std::to_string(raw(cluster.rank()));
  const std::vector<std::string> on_host = cluster.all_gather_on_host(own_rank);
  const std::uint64_t held = resident_bytes();
  const auto stay_on_processor = [&](std::string reason) {
    const std::uint64_t now = resident_bytes();
    return DeviceChoice{.reason = std::move(reason),
                        .driver_bytes = cluster.max(now - std::min(now, held))};
  };
  try {
    cluster.together([&] {
      choice.device =
          find_device(options.device, std::ranges::find(on_host, own_rank) - on_host.begin());
    });
  } catch (const SharedError& error) {
    if (is_optional) return stay_on_processor(error.what());
    const Error hinted =
        error.hint("", "`antipode devices` for those that there are").hint("device=cpu");
    throw SharedError(is_plan && options.device == kAnyGpu
                          ? hinted.hint("device-memory", "{} to plan for a GPU elsewhere")
                          : hinted);
  }

  const DeviceInfo& info = choice.device->info();
  const std::vector<std::string> addresses = cluster.all_gather_on_host(info.address);
  const std::uint64_t sharers = std::ranges::count(addresses, info.address);
  std::uint64_t bytes = info.memory_bytes / sharers;
  // A rank that is alone takes no more than is free. Several cannot tell what the others' drivers
  // are about to take.
  constexpr std::uint64_t kContextBytes = 768 << 20;
  if (sharers > 1 && !info.uses_host_memory) bytes -= std::min(bytes / 2, kContextBytes);
  if (info.uses_host_memory && !options.device_memory)
    bytes = std::min(bytes, settings.memory_bytes / 2);
  choice.bytes = std::max<std::uint64_t>(
      1, cluster.min(std::min(bytes, options.device_memory.value_or(bytes))));
  if (is_optional && cluster.any(sharers > 1))
    return stay_on_processor("there is not a GPU for each rank");
  if (is_optional && !holds_enough(sizing, static_cast<double>(choice.bytes))) {
    return stay_on_processor(fmt::format(
        "the search needs about {} of a GPU's memory, and may use {}",
        format_size(sizing.device_bytes), format_size(static_cast<double>(choice.bytes))));
  }
  choice.id = cluster.broadcast(info.id);
  choice.name = cluster.broadcast(printable(info.name, 200));
  const std::set different(addresses.begin(), addresses.end());
  choice.devices_on_host = cluster.max(different.size());
  return take(choice);
}

EngineSettings on_device(EngineSettings settings, const DeviceChoice& choice) {
  settings.device = choice.device;
  settings.device_bytes = choice.bytes;
  settings.memory_bytes -= std::min(settings.memory_bytes, choice.driver_bytes);
  return settings;
}

std::string device_text(const DeviceChoice& choice) {
  const std::string& detail = choice.bytes > 0 ? choice.name : choice.reason;
  return choice.id + (detail.empty() ? "" : " (" + detail + ')') +
         (choice.bytes > 0 ? ", with up to " + format_size(static_cast<double>(choice.bytes))
                           : "") +
         (choice.devices_on_host > 1
              ? fmt::format("; the ranks of a host use {} devices", choice.devices_on_host)
              : "");
}

}  // namespace antipode
