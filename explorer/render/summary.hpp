// What `explore`, `show`, `plan`, `status`, `stop` and `verify` print. Each text ends with a line
// break, and each JSON text is one object on one line.
#pragma once

#include <string>

#include "plan/plan.hpp"
#include "search/checkpoint/status.hpp"
#include "search/result.hpp"
#include "verify/verify.hpp"

namespace antipode {

// The histogram as a plot, the eccentricity, the mean, the antipodes and any statistics.
std::string result_text(const Result& result);
std::string result_json(const Result& result);

// How many moves there are, and whether the graph is directed.
std::string moves_text(const Subject& subject);

// What `show` adds: the command, the machine and the program.
std::string provenance_text(const Provenance& run);

std::string statistics_text(const Statistics& statistics);
std::string all_starts_text(const AllStarts& all_starts);

std::string plan_text(const Plan& plan);
std::string plan_json(const Plan& plan);

std::string status_text(const Status& status);
std::string status_json(const Status& status);
std::string stop_text(const Claim::Holder& asked);
std::string stop_json(const Claim::Holder& asked);

std::string verification_text(const Verification& verification);
std::string verification_json(const Verification& verification);

std::string device_text(const DeviceInfo& device);
std::string device_json(const DeviceInfo& device);

}  // namespace antipode
