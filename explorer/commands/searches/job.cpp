// A Slurm script for a planned search: jobs/requeue.sbatch, with the plan's settings at its top,
// and for GPUs the part of jobs/gpu-nodes.sbatch that gives each a rank.
//
// Users' text goes only into shell words, which are quoted, and into comments, where it is made
// printable. It never goes into an #SBATCH line, which has no way to quote it.
#include "commands/searches/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string_view>

#include "base/error.hpp"
#include "commands/command.hpp"
#include "render/summary.hpp"
#include "search/provenance.hpp"
#include "search/schedule.hpp"
#include "store/staged_file.hpp"

namespace antipode::commands {
namespace {

constexpr std::string_view kRequeueScript =
#include "requeue.sbatch.inc"
    ;

constexpr std::size_t kOwnSettings = kRequeueScript.find("MPI_PLUGIN=");
constexpr std::size_t kOwnNames = kRequeueScript.find("puzzle=");
constexpr std::size_t kCommonPart = kRequeueScript.find("# ---- What follows needs");
static_assert(kOwnSettings < kOwnNames && kOwnNames < kCommonPart &&
              kCommonPart != std::string_view::npos);

constexpr std::string_view kGpuScript =
#include "gpu-nodes.sbatch.inc"
    ;

constexpr std::size_t kGpuPart = kGpuScript.find("# ---- A rank for each GPU");
constexpr std::size_t kAfterGpuPart = kGpuScript.find("# ---- The rest is");
static_assert(kGpuPart < kAfterGpuPart && kAfterGpuPart != std::string_view::npos);

// On one line, since sbatch refuses a script that has a carriage return before a line break.
std::string bash_word(const std::string& word) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  if (std::ranges::none_of(word, is_control)) return shell_word(word);
  std::string text = "$'";
  for (const unsigned char c : word) {
    text += is_control(c) || c == '\'' || c == '\\' ? fmt::format("\\x{:02x}", c)
                                                    : std::string(1, static_cast<char>(c));
  }
  return text + '\'';
}

// A job that can requeue itself asks for no more than most sites allow. A search stops early enough
// to write a checkpoint, though not in the first half of its time.
std::int64_t job_minutes(const Plan& plan, const Job& job) {
  constexpr double kSecondsToStartAndEnd = 600;
  const double longest = job.checkpoint.empty() ? 365 * 24 * 60 : 12 * 60;
  double minutes = 12 * 60;
  if (plan.timing) {
    const double seconds = plan.timing->all().most + kSecondsToStartAndEnd;
    const double kept_back =
        plan.sizing.checkpoint_bytes / safe_checkpoint_rate(job.checkpoint_rate, plan.nodes);
    minutes = std::min((seconds + std::min(seconds, kept_back)) / 60, longest);
  }
  if (job.time_limit) minutes = std::min(*job.time_limit / 60, 365.0 * 24 * 60);
  return std::max<std::int64_t>(1, std::llround(std::ceil(minutes)));  // 0 would mean no limit
}

// What `explore` is to be given, but for those options and the ones that say where its results go.
std::vector<std::string> explore_words(const Arguments& arguments,
                                       std::vector<std::string> left_out = {}) {
  left_out.insert(left_out.end(),
                  {"--checkpoint", "--time-limit", "--output", "--force", "--json"});
  std::vector<std::string> words;
  for (const Option& option : listed(explore_options)) {
    const std::string name = option.name();
    if (!arguments.has(name) || std::ranges::count(left_out, name) > 0) continue;
    if (option.value.name.empty()) {
      words.push_back(arguments.is_set(name) ? name : name + "=false");
      continue;
    }
    for (const std::string& value : arguments.all(name)) {
      if (name == "PUZZLE") {
        words.push_back(value.starts_with('-') && value != "-" ? "./" + value : value);
      } else if (value.starts_with('-')) {
        words.push_back(fmt::format("{}={}", name, value));
      } else {
        words.insert(words.end(), {name, value});
      }
    }
  }
  return words;
}

// Python has the search, but need not have the program.
Path own_program(const Arguments& arguments) {
  std::error_code error;
  const Path path = std::filesystem::read_symlink("/proc/self/exe", error);
  return error || arguments.words().at(0) == "python" ? "antipode" : path;
}

}  // namespace

Job read_job(const Arguments& arguments, const Searches& asked) {
  if (asked.range) {
    throw bad_input("{}: a job is for one puzzle. Plan each by itself", arguments.origin("--job"));
  }
  for (const Option& option : listed(explore_options)) {
    for (const std::string& value : arguments.all(option.name())) {
      if (value != "-" && value != "/dev/stdin" && !value.starts_with("/dev/fd/")) continue;
      throw bad_input("{}: a job cannot read this process's input. Give a file",
                      arguments.origin(option.name()));
    }
  }
  const ExploreRequest& request = asked.request;
  Job job{.stem = file_stem(output_name(asked.members.front())),
          .program = own_program(arguments),
          .arguments = explore_words(arguments),
          .checkpoint = request.search.checkpoint,
          .time_limit = request.search.time_limit,
          .checkpoint_rate = request.search.checkpoint_rate};
  if (job.checkpoint.empty() && request.save != DatasetKind::kGraph)
    job.checkpoint = job.stem + ".checkpoint";
  job.result = request.output->path.value_or(free_name(job.stem + ".h5"));
  for (Path* path : {&job.checkpoint, &job.result}) {  // no program may take them for options
    if (path->string().starts_with('-')) *path = "." / *path;
  }
  return job;
}

std::string job_script(const Plan& plan, const Job& job) {
  std::string text = "#!/bin/bash\n# Written by `antipode plan`. Submit it with sbatch.\n#\n";
  std::istringstream summary(plan_text(plan));
  for (std::string line; std::getline(summary, line) && !line.empty();)
    text += "#   " + line + '\n';

  const std::int64_t minutes = job_minutes(plan, job);
  text += fmt::format(R"(#
# ---- Site settings: edit them here, or override them on sbatch's command line ----
##SBATCH --account=YOUR_ACCOUNT
##SBATCH --partition=YOUR_PARTITION
#SBATCH --job-name={}
#SBATCH --time={:02}:{:02}:00
#SBATCH --nodes={}
#SBATCH --ntasks={}
#SBATCH --ntasks-per-node={}
#SBATCH --exclusive
#SBATCH --mem=0
)",
                      job.stem, minutes / 60, minutes % 60, plan.nodes, plan.ranks,
                      (plan.ranks + plan.nodes - 1) / plan.nodes);
  if (plan.device.bytes > 0)
    text += fmt::format("#SBATCH --gpus-per-node={}\n", (plan.ranks + plan.nodes - 1) / plan.nodes);
  if (!job.checkpoint.empty()) {
    text += fmt::format("#SBATCH --signal=B:USR1@{}\n#SBATCH --requeue\n",
                        std::min<std::int64_t>(120, minutes * 60 / 8));
  }
  text += fmt::format("#SBATCH --open-mode=append\n# module load gcc openmpi hdf5{}\n",
                      plan.device.bytes > 0 ? " cuda" : "");
  text += "ANTIPODE=${ANTIPODE:-" + bash_word(job.program) + "}\n";
  text += kRequeueScript.substr(kOwnSettings, kOwnNames - kOwnSettings);

  text += "cd " + bash_word(std::filesystem::current_path()) + '\n';
  text += "checkpoint=" + bash_word(job.checkpoint) + " # all nodes must see it\n";
  text += "result=" + bash_word(job.result) + '\n';
  text += "# The arguments of `antipode explore`, and then any that this script is given.\nset --";
  for (const std::string& word : job.arguments) text += ' ' + bash_word(word);
  text += " \"$@\"\n\n";
  if (plan.device.bytes > 0) text += kGpuScript.substr(kGpuPart, kAfterGpuPart - kGpuPart);
  text += kRequeueScript.substr(kCommonPart);
  return text;
}

std::string trial_command(const Plan& plan, const Allocation& allocation,
                          const SearchOptions& options, const Arguments& arguments) {
  const ProposedTrial& trial = plan.trial.value();
  const bool has_devices = plan.device.bytes > 0;
  std::string text;
  if (!allocation.as_running()) {
    // Slurm gives a task one core unless it is told more.
    const int each = trial.ranks / trial.nodes;
    text = fmt::format(
        "srun --mpi=pmix --exclusive --mem=0 --time=15 --nodes={} --ntasks-per-node={} "
        "--cpus-per-task={} ",
        trial.nodes, each, plan.budget.threads);
    if (has_devices) text += fmt::format("--gpus-per-node={} ", each);
  } else if (trial.ranks > 1) {
    text = fmt::format("mpirun -np {} --map-by ppr:{}:node --bind-to none ", trial.ranks,
                       trial.ranks / trial.nodes);
  }
  std::vector<std::string> words{trial.relative};
  if (trial.depth) {
    words = explore_words(arguments, {"--max-depth", "--engine", "--device", "--device-memory",
                                      "--threads", "--memory", "--scratch", "--checkpoint-every",
                                      "--checkpoint-disk", "--all-starts", "--words", "--save"});
    words.insert(words.end(), {"--max-depth", std::to_string(raw(*trial.depth))});
  } else {
    if (plan.survey.subject.metric == "mtm") words.insert(words.end(), {"--metric", "mtm"});
    if (options.statistics || options.max_depth) words.emplace_back("--statistics");
  }
  const std::string device = options.needs_device() ? options.device : kAnyGpu;
  words.insert(words.end(), {"--engine", plan.sizing.engine->name, "--device",
                             has_devices ? device : kProcessor});
  if (allocation.as_running() && options.threads)
    words.insert(words.end(), {"--threads", std::to_string(*options.threads)});
  text += bash_word(own_program(arguments)) + " explore";
  for (const std::string& word : words) text += ' ' + bash_word(word);
  return text + " -o trial.h5";
}

}  // namespace antipode::commands
