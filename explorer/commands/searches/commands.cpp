// explore, plan, status and stop.

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string_view>

#include "base/error.hpp"
#include "commands/command.hpp"
#include "commands/searches/job.hpp"
#include "plan/earlier_run.hpp"
#include "render/summary.hpp"
#include "store/result_file.hpp"
#include "store/staged_file.hpp"

namespace antipode::commands {
namespace {

std::vector<Searches> read_with_notes(const Call& call) {
  std::vector<Searches> all = read_searches(call.context.cluster, call.arguments);
  std::set<std::string> told;
  for (const Searches& asked : all) {
    for (const std::string& note : asked.notes) {
      if (told.insert(note).second) call.warn(note);
    }
  }
  return all;
}

Context context_for(const Searches& asked, const Call& call) {
  return asked.quiet ? quietened(call.context) : call.context;
}

void run_explore(Call& call) {
  std::vector<Searches> all = read_with_notes(call);
  std::vector<ExploreRequest*> requests;
  requests.reserve(all.size());
  for (Searches& asked : all) requests.push_back(&asked.request);
  call.before_searching(requests);
  for (const Searches& asked : all) {
    const auto found = [&](const Result& result) {
      call.reply({.text = [&] { return result_text(result) + (asked.range ? "\n" : ""); },
                  .json = [&] { return result_json(result); },
                  .one_of_many = asked.range,
                  .took_long = true,
                  .as_json = asked.json,
                  .result = &result});
    };
    const Context context = context_for(asked, call);
    if (asked.range) {
      explore_each(asked.members, asked.request, context, found);
    } else {
      found(explore(asked.members.front(), asked.request, context));
    }
  }
}

struct PlanRequest {
  Allocation allocation;
  std::optional<int> gpus_per_node;
  std::optional<Path> trial;
  std::optional<Path> script;
};

Options plan_options(PlanRequest& request) {
  using namespace value;
  Allocation& nodes = request.allocation;
  return {{"--ranks", count("N", nodes.ranks, 1, kMaxPlannedRanks),
           "Plan for this many ranks, by default on nodes like this one"},
          {"--ranks-per-node", count("N", nodes.ranks_per_node, 1, kMaxThreads),
           "The ranks that divide a node; 1 by default"},
          {"--gpus-per-node", count("N", request.gpus_per_node, 1, kMaxThreads),
           "Plan for nodes with this many GPUs of --device-memory, and a rank for each"},
          {"--memory-bandwidth", rate(nodes.memory_rate),
           "What a node's memory can stream in a second, such as 400G; with GPUs, that of each"},
          {"--network", rate(nodes.network_rate),
           "What a node can send in a second, such as 12G or 100Gbit"},
          {"--disk", rate(nodes.disk_rate),
           "What a node can read or write in a second in its scratch directory"},
          {"--from", path("TRIAL.h5", request.trial),
           "Take the speed from this result of a search on the real nodes"},
          {"--job", path("FILE", request.script),
           "Write a Slurm script that runs the search; --force replaces it"}};
}

// What a node has, as far as --threads and --memory do not say.
Resources planned_node(const Allocation& allocation) {
  if (allocation.trial && !allocation.as_running()) {
    const Provenance& run = allocation.trial->run;
    const int nodes = run.nodes.value_or(run.ranks);
    const int ranks = std::clamp(run.ranks / nodes, 1, kMaxThreads);
    return {std::min(run.threads, kMaxThreads) * ranks, run.memory_bytes * ranks,
            "a node of the trial"};
  }
  if (allocation.elsewhere) return {32, std::uint64_t{120} << 30, "a usual node, as a guess"};
  Resources own = own_resources();
  own.memory_source = "a node like this one";
  return own;
}

void read_gpus(const Arguments& arguments, int gpus, Allocation& allocation) {
  if (arguments.has("--ranks-per-node") && allocation.ranks_per_node != gpus) {
    throw bad_input("{} differs from {}, but each GPU has one rank",
                    arguments.origin("--ranks-per-node"), arguments.origin("--gpus-per-node"));
  }
  allocation.ranks_per_node = gpus;
  if (!allocation.ranks) allocation.ranks = gpus;
}

PlanRequest read_plan_request(const Arguments& arguments) {
  PlanRequest request = read(arguments, plan_options);
  Allocation& allocation = request.allocation;
  if (request.gpus_per_node) read_gpus(arguments, *request.gpus_per_node, allocation);
  const char* shared_memory = std::getenv("ANTIPODE_SHARED_MEMORY");
  allocation.shared_memory = shared_memory == nullptr || std::string_view(shared_memory) != "0";
  allocation.elsewhere = request.script || request.gpus_per_node;
  if (request.trial) {
    try {
      allocation.trial = read_result(*request.trial);
      allocation.trial->file = *request.trial;
      require_timed(*allocation.trial);
    } catch (const Error& error) {
      throw error.at(arguments.origin("--from"));
    }
  }
  allocation.node = planned_node(allocation);
  return request;
}

void settle_device(const PlanRequest& request, SearchOptions& options) {
  if (request.gpus_per_node && options.device == kProcessor) {
    throw SharedError(bad_input("a plan for GPUs cannot be for the processor too")
                          .hint("device", "leaving out {}"));
  }
  if (request.gpus_per_node && !options.needs_device()) options.device = kAnyGpu;
  if (request.allocation.elsewhere && options.needs_device() && !options.device_memory) {
    throw SharedError(
        bad_input("the memory of the nodes' GPUs is not known here").hint("device-memory=80G"));
  }
}

void run_plan(Call& call) {
  const Cluster& cluster = call.context.cluster;
  std::vector<Searches> all = read_with_notes(call);
  if (all.empty()) return;
  const bool force = all.front().request.output->force;
  PlanRequest request;
  std::optional<Job> job;
  cluster.together([&] {
    request = read_plan_request(call.arguments);
    if (request.script) job = read_job(call.arguments, all.front());
    if (!job || !cluster.is_root()) return;
    require_ending(*request.script,
                   {"sbatch", "sh", "bash", "slurm", "sl", "job", "batch", "sub", "txt"},
                   "a Slurm script");
    require_result_ending(job->result);
    call.arguments.protect_inputs("--job");
    checked_destination(*request.script, force);
  });
  for (Searches& asked : all) {
    SearchOptions& options = asked.request.search;
    settle_device(request, options);
    request.allocation.saves_distances = asked.request.save == DatasetKind::kDistances;
    // A job has checkpoints, and a rate for them asks for their cost, even with no directory named.
    request.allocation.checkpoint_named = !options.checkpoint.empty();
    if (job) options.time_limit.reset();  // it is the job's
    if (job) options.checkpoint = job->checkpoint;
    if (options.checkpoint_rate && options.checkpoint.empty()) {
      options.checkpoint = file_stem(output_name(asked.members.front())) + ".checkpoint";
    }
    for (const Definition& definition : asked.members) {
      Plan planned = plan(definition, asked.request, request.allocation, context_for(asked, call));
      cluster.on_root([&] {
        if (planned.trial && (!asked.range || !planned.trial->depth))
          planned.trial_command =
              trial_command(planned, request.allocation, options, call.arguments);
        if (!job) return;
        planned.job = write_whole(*request.script, force, [&](const WriteText& write) {
          write(job_script(planned, *job));
        });
      });
      call.reply({.text = [&] { return plan_text(planned) + (asked.range ? "\n" : ""); },
                  .json = [&] { return plan_json(planned); },
                  .one_of_many = asked.range,
                  .as_json = asked.json});
    }
  }
}

Options status_options(Path& directory) {
  return {{"DIRECTORY", value::path("DIR", directory),
           "What the search was given as its checkpoint", true},
          json_option("Print one JSON object for each search")};
}

void run_status(Call& call) {
  const Path directory = read(call.arguments, status_options);
  const char* gap = "";
  for (const Status& found : read_status(directory)) {
    call.reply({.text = [&] { return gap + status_text(found); },
                .json = [&] { return status_json(found); },
                .one_of_many = found.directory != directory});
    gap = "\n";
  }
}

void run_stop(Call& call) {
  const Claim::Holder asked = ask_to_stop(read(call.arguments, status_options));
  call.reply({.text = [&] { return stop_text(asked); }, .json = [&] { return stop_json(asked); }});
}

}  // namespace

std::vector<Command> search_commands() {
  return {
      {.name = "explore",
       .summary = "Search a puzzle's states breadth-first, and count them by depth",
       .examples =
           R"(  antipode explore 4x3                      all 239,500,800 states of the 4x3 board
  antipode explore 3x3 --metric mtm --blank 2,2 --statistics
  antipode explore 5x5 --max-depth 20 --json
  antipode explore lrx:4..10 -o results/    each member of a family
  antipode explore "[(1,2,3,4), (1,2)]" --closure inverses
  antipode explore 3x3x3.tws --moves U,R    a ksolve, KPuzzle or GAP file
  antipode explore configs/4x3.toml -o 4x3.h5 --force
  antipode explore 7x2 --memory 2G --scratch /tmp --checkpoint 7x2.checkpoint
  antipode explore 5x3 --device gpu
  mpirun -np 4 antipode explore 7x2 --threads 1
)",
       .options = listed(explore_options),
       .run = run_explore,
       .needs = Needs::kAllRanks},
      {.name = "plan",
       .summary = "Say what a search would need: memory, disk, traffic, time and nodes",
       .examples = R"(  antipode plan 7x2                         on this machine
  antipode plan 7x2 --memory 2G --scratch /tmp
  antipode plan 4x4 --ranks 16 --ranks-per-node 2 --memory 120G --threads 32
  antipode plan 4x4 --ranks 8 --memory 240G --network 100Gbit --from 7x2.h5 --job 4x4.sbatch
  antipode plan pancake:16 --ranks 96 --gpus-per-node 4 --device-memory 80G --memory 120G
  antipode plan 5x5 --max-depth 33 --memory 240G
  antipode plan 10x10 --max-depth 20 --statistics
)",
       .options = listed(explore_options) + listed(plan_options),
       .run = run_plan,
       .needs = Needs::kAllRanks},
      {.name = "status",
       .summary = "Say how far a running or stopped search has come",
       .examples =
           R"(  antipode status 4x4.checkpoint            from any machine that sees the directory
  antipode status 4x4.checkpoint --json
)",
       .options = listed(status_options),
       .run = run_status},
      {.name = "stop",
       .summary = "Ask a running search to write a checkpoint and end",
       .examples =
           R"(  antipode stop 4x4.checkpoint              from any machine that sees the directory
)",
       .options = listed(status_options),
       .run = run_stop}};
}

}  // namespace antipode::commands
