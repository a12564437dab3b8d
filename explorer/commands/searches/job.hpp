// The Slurm script that `plan --job` writes, and the command for the trial that a plan proposes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/searches/options.hpp"

namespace antipode::commands {

// What a job script needs to know beside the Plan.
struct Job {
  std::string stem;  // names the job; as file_stem() gives it
  Path program;
  std::vector<std::string> arguments;  // of `explore`, but for the two paths below
  Path checkpoint;                     // empty for a search that cannot be resumed
  Path result;
  std::optional<double> time_limit;  // seconds; by default it follows from the plan
  std::optional<double> checkpoint_rate;
};

Job read_job(const Arguments& arguments, const Searches& asked);
std::string job_script(const Plan& plan, const Job& job);

// For a plan that has a trial. It is one line for a shell, and writes trial.h5.
std::string trial_command(const Plan& plan, const Allocation& allocation,
                          const SearchOptions& options, const Arguments& arguments);

}  // namespace antipode::commands
