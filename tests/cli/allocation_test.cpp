// What `plan` says of a cluster: its rates, its disks, a trial on it, and the job script.
#include <fmt/core.h>

#include "cli/explore_support.hpp"
#include "store/result_file.hpp"

namespace antipode::test {
namespace {

using testing::HasSubstr;
constexpr double kGibibyte = 1 << 30;

class Allocations : public InDirectory {
 protected:
  // A copy of a result, as if each level had taken `seconds`, on so many threads.
  void retime(
      const std::string& from, const std::string& to, double seconds, int threads,
      const std::function<void(Result&)>& change = [](Result&) {}) const {
    Result result = read_result(directory / from);
    result.run.threads = threads;
    for (Layer& layer : result.layers) {
      layer.seconds = seconds;
      layer.costs = {.compute_seconds = seconds};
    }
    change(result);
    h5::Group file = create_result_file(directory / to);
    write_result(file, result);
    file.close_file();
  }
  static double part(const Json& plan, const char* name) { return plan["seconds_by_part"][name]; }
};

TEST_F(Allocations, TheTimeFollowsFromTheBytesAndTheRates) {
  const Json plan = json(
      "plan 5x2 --ranks 6 --ranks-per-node 2 --network 8Mbit --checkpoint-disk 1M/s "
      "--checkpoint c --checkpoint-every 0");
  EXPECT_EQ(plan["nodes"], 3);
  EXPECT_GT(plan["traffic_bytes"], 0);
  EXPECT_NEAR(part(plan, "network"), plan["traffic_bytes"].get<double>() / 3 / 1e6, 1e-5);
  EXPECT_NEAR(plan["checkpoint_seconds"], plan["checkpoint_bytes"].get<double>() / (1 << 20), 1e-5);
  EXPECT_GT(plan["checkpoints"], 30);
  EXPECT_GT(part(plan, "checkpoints"), plan["checkpoint_seconds"]);
  const double seconds = plan["seconds"];
  EXPECT_DOUBLE_EQ(seconds,
                   part(plan, "compute") + part(plan, "network") + part(plan, "checkpoints"));
  EXPECT_DOUBLE_EQ(plan["node_hours"], 3 * seconds / 3600);
  EXPECT_LT(plan["seconds_range"][0], seconds);
  EXPECT_GT(plan["seconds_range"][1], seconds);
  EXPECT_LT(plan["search_seconds_range"][1], plan["seconds_range"][1]);
}

TEST_F(Allocations, TheTrafficIsThatOfARealRun) {
  for (const std::string search : {"6x2 --engine dense --max-depth 30", "4x4 --max-depth 20",
                                   "burnt-pancake:9 --engine dense --max-depth 6"}) {
    const Outcome real = run_program(words_of("explore --json --threads 1 " + search),
                                     {.ranks = 3, .environment = {"ANTIPODE_SHARED_MEMORY=0"}});
    const double sent = Json::parse(real.out)["bytes_sent"];
    EXPECT_NEAR(json("plan --ranks 3 " + search)["traffic_bytes"].get<double>() / sent, 1, 0.3)
        << search;
  }
  EXPECT_EQ(json("plan 5x2 --ranks 3 --ranks-per-node 3")["traffic_bytes"], 0);
}

TEST_F(Allocations, SpillFilesGoAtTheRateOfTheDiskThatHoldsThem) {
  json("explore 3x3 --engine dense -o trial.h5");  // saves the plans a calibration
  const std::string line = "plan pancake:13 --memory 400M --scratch s --from trial.h5 ";
  const double slow = part(json(line + "--disk 100M"), "disk");
  // The files are a little larger if the planning process happens to be.
  EXPECT_NEAR(part(json(line + "--disk 400M"), "disk") / slow, 0.25, 0.005);
  const Json with_checkpoint = json(line + "--disk 100M --checkpoint c --checkpoint-disk 50M");
  EXPECT_NEAR(part(with_checkpoint, "disk") / slow, 1, 0.05);
  EXPECT_GT(with_checkpoint["checkpoint_bytes"], 400 << 20);
}

TEST_F(Allocations, ADiskWithTooLittleRoomIsShownWithWhatItLacks) {
  json("explore 3x3 --engine dense -o trial.h5");
  const std::string text =
      run("plan 6x3 --ranks 64 --memory 100T --checkpoint c --from trial.h5").out;
  EXPECT_THAT(text, HasSubstr("the disk has too little room"));
  EXPECT_THAT(text, testing::ContainsRegex("Disk +[0-9.]+ TiB for two checkpoints, where .* free"));
}

TEST_F(Allocations, ATrialSetsTheSpeed) {
  // The larger have 240,240 and 10 times the states. The dense engine's blocks suit 7x2 better.
  for (const auto& [engine, larger_puzzle, least, most] :
       {std::tuple<std::string, std::string, double, double>{"dense", "7x2", 100, 240'240},
        {"sparse", "5x2", 5, 30}}) {
    const std::string search = " 3x3 --engine " + engine;
    json("explore" + search + " -o real.h5 --force");
    retime("real.h5", "trial.h5", 10, 6);
    const Json plan = json("plan" + search + " --threads 3 --from trial.h5");
    EXPECT_NEAR(plan["seconds"], 31 * 10 * 2, 40) << engine;
    const Json larger =
        json(fmt::format("plan {} --threads 3 --from trial.h5 --engine {}", larger_puzzle, engine));
    EXPECT_GT(larger["seconds"], least * plan["seconds"].get<double>()) << engine;
    EXPECT_LT(larger["seconds"], most * plan["seconds"].get<double>()) << engine;
  }
  // The trial's machine is some ten thousand times slower than this one.
  EXPECT_GT(json("plan 3x3 --engine dense --from trial.h5")["seconds"],
            10 * json("plan 3x3 --engine dense")["seconds"].get<double>());
}

TEST_F(Allocations, ATrialOnSeveralNodesSetsTheNetworksRate) {
  json("explore 3x3 --engine dense -o real.h5");
  retime("real.h5", "trial.h5", 3, 1, [](Result& result) {
    result.run.nodes = 2;
    for (Layer& layer : result.layers) {
      layer.costs = {.compute_seconds = 1, .exchange_seconds = 2, .bytes_sent = 1U << 30};
    }
  });
  const std::string line = "plan 4x3 --ranks 4 --from trial.h5";
  const Json plan = json(line);
  EXPECT_NEAR(part(plan, "network"), plan["traffic_bytes"].get<double>() / kGibibyte, 1e-6);
  EXPECT_NEAR(part(json(line + " --network 1G"), "network"), part(plan, "network") / 4, 1e-6);
}

TEST_F(Allocations, ANodeIsAsSlowAsItsCoresOrItsMemory) {
  json("explore 3x3 --engine dense -o real.h5");
  retime("real.h5", "trial.h5", 0.05, 1);
  const std::string line = "plan 6x2 --from trial.h5 --threads 2 --memory-bandwidth ";
  const Json slow = json(line + "1K");
  EXPECT_EQ(slow["bound_by"], "memory");
  EXPECT_NEAR(json(line + "2K")["seconds"].get<double>() / slow["seconds"].get<double>(), 0.5,
              0.01);
  const Json fast = json(line + "1T");
  EXPECT_EQ(fast["bound_by"], "cores");
  const auto width = [](const Json& plan) {
    return plan["seconds_range"][1].get<double>() / plan["seconds_range"][0].get<double>();
  };
  const Json untried = json("plan 6x2 --threads 2 --ranks 100");
  EXPECT_LE(width(untried), 5);
  EXPECT_LT(width(fast), width(untried));
}

TEST_F(Allocations, GpusHoldTheSearchOrStreamItOrCannotWork) {
  const std::string line = "plan 7x2 --gpus-per-node 2 --device-memory ";
  const Json streamed = json(line + "400M");
  EXPECT_EQ(streamed["ranks"], 2);
  EXPECT_EQ(streamed["device"], "gpu");
  EXPECT_THAT(run(line + "400M").out, testing::ContainsRegex("Fits +yes, but .* streams"));
  const int fewest = streamed["fewest_device_nodes"];
  const Json held = json(fmt::format("{}400M --ranks {}", line, 2 * fewest));
  EXPECT_EQ(held["nodes"], fewest);
  EXPECT_LE(held["device_bytes_per_rank"], 400 << 20);
  EXPECT_LT(held["seconds"], streamed["seconds"]);
  EXPECT_THAT(run(line + "1M").out, testing::ContainsRegex("Fits +no: each GPU needs at least"));

  expect_refusal("plan 3x3 --gpus-per-node 2", 2, "--device-memory", 2);
  expect_refusal(line + "1G --ranks-per-node 3", 2, "each GPU has one rank");
  expect_refusal(line + "1G --device cpu", 2, "--device");
}

TEST_F(Allocations, ATrialOnGpusSetsTheirSpeedAndNoOtherDoes) {
  json("explore 3x3 --engine dense -o real.h5");
  retime("real.h5", "cpu.h5", 100, 1);
  retime("real.h5", "gpu.h5", 100, 1, [](Result& result) { result.run.device = "cuda:0"; });
  const std::string line = "plan 3x3 --gpus-per-node 1 --device-memory 1G --from ";
  EXPECT_NEAR(json(line + "gpu.h5")["seconds"], 31 * 100, 800);
  EXPECT_LT(json(line + "cpu.h5")["seconds"], 10);
}

TEST_F(Allocations, TheProposedTrialIsASmallerSearchOnTwoOfTheNodes) {
  EXPECT_THAT(
      json("plan pancake:16 --ranks 96 --gpus-per-node 4 --device-memory 80G")["trial_command"],
      testing::ContainsRegex("^srun .*--nodes=2 --ntasks-per-node=4 .*--gpus-per-node=4 .* explore "
                             "pancake:14 .*--device gpu -o trial.h5$"));
  EXPECT_EQ(json("plan 3x3")["trial_command"], nullptr);
}

TEST_F(Allocations, BadRatesAndTrialsAreRefused) {
  for (const char* rate :
       {"--network 0", "--disk fast", "--checkpoint-disk=-1G", "--network Gbit"}) {
    expect_refusal(fmt::format("plan 3x3 {}", rate), 2, "is not a rate");
  }
  expect_refusal("explore 3x3 --checkpoint-disk 1G", 2, "needs a checkpoint");
  expect_refusal("plan 3x3 --from none.h5", 2, "--from", 2);
  json("explore 3x3 --max-depth 0 -o empty.h5");
  expect_refusal("plan 3x3 --from empty.h5", 2, "timed no whole level");
}

// Slurm is stood in for by a script that starts one rank. tests/jobs has the real one.
class JobScripts : public InDirectory {
 protected:
  int submit(const std::string& script) const {
    make_directory(directory / "slurm");
    put("slurm/srun", "#!/bin/bash\nwhile [[ $1 == --* ]]; do shift; done\nexec \"$@\"\n");
    put("slurm/squeue", "#!/bin/bash\n");
    const std::string command = fmt::format(
        "cd '{}/slurm' && chmod +x srun squeue && PATH=$PWD:$PATH SLURM_JOB_ID=1 "
        "SLURM_JOB_CPUS_PER_NODE=1 SLURM_NTASKS_PER_NODE=1 bash ../{} >../log 2>&1",
        directory.path().string(), script);
    return std::system(command.c_str());
  }
};

TEST_F(JobScripts, AskForWhatWasPlanned) {
  const std::string line = "plan 3x3 --ranks 7 --ranks-per-node 2 --job j --time-limit 5400";
  EXPECT_EQ(json(line)["job"], "j");
  EXPECT_THAT(read_file(directory / "j"),
              HasSubstr("#SBATCH --time=01:30:00\n#SBATCH --nodes=4\n#SBATCH --ntasks=7\n"
                        "#SBATCH --ntasks-per-node=2\n"));
  expect_refusal(line, 2, "--force", 2);
  json(line + " --force");
  expect_refusal("plan lrx:4..6 --job k", 2, "one puzzle");
  EXPECT_THAT(entries_of(directory.path()), testing::ElementsAre(directory / "j"));
}

TEST_F(JobScripts, TakeNothingFromTheMachineThatWritesThem) {
  const auto plan_with = [&](const std::vector<std::string>& environment) {
    const Outcome outcome =
        run_program(words_of("plan 4x4 --ranks 8 --checkpoint c --job j --force --json"),
                    {.directory = directory.path(), .environment = environment});
    return Json::parse(outcome.out);
  };
  const Json plain = plan_with({});
  const Json small = plan_with({"OMP_NUM_THREADS=1", "SLURM_MEM_PER_NODE=900"});
  for (const char* key : {"threads", "memory_limit_bytes", "fewest_nodes"})
    EXPECT_EQ(small[key], plain[key]) << key;
  const std::string script = read_file(directory / "j");
  EXPECT_THAT(script, HasSubstr("yes, if the disk has that room"));
  EXPECT_THAT(script, testing::Not(testing::AnyOf(HasSubstr("is free"), HasSubstr("GPU"))));
  // Checkpoints that only a stop would write leave the range as it is.
  EXPECT_EQ(plain["seconds_range"], plain["search_seconds_range"]);
  expect_refusal("plan 3x3 --device gpu --job k", 2, "--device-memory");
}

TEST_F(JobScripts, ForGpusAskForThemAndSearchOnThem) {
  json("plan 3x3 --ranks 8 --gpus-per-node 4 --device-memory 1G --job j");
  EXPECT_THAT(read_file(directory / "j"),
              testing::AllOf(HasSubstr("#SBATCH --nodes=2\n#SBATCH --ntasks=8\n"),
                             HasSubstr("#SBATCH --gpus-per-node=4\n"), HasSubstr("--device gpu")));
}

TEST_F(JobScripts, RunTheSearchAndKeepUsersTextAsText) {
  const std::string odd = "a b'\"$(touch made)`touch made`;*\\\r\n#SBATCH --nodes=9\n";
  put(odd + ".toml", "name = \"x $(touch made)\"\n[board]\nsize = '3x3'\n");
  const Outcome planned =
      run_program({"plan", odd + ".toml", "--start", "1 2 3/4 0 5/6 7 8", "--max-depth", "3",
                   "--statistics", "--checkpoint=-" + odd, "-o", odd + ".h5", "--job", "j"},
                  {.directory = directory.path()});
  ASSERT_EQ(planned.code, 0) << planned.err;
  EXPECT_THAT(read_file(directory / "j"),
              testing::Not(testing::AnyOf(HasSubstr("\r"), HasSubstr("\n#SBATCH --nodes=9"))));
  ASSERT_EQ(submit("j"), 0) << read_file(directory / "log");
  const Result result = read_result(directory / (odd + ".h5"));
  EXPECT_THAT(result.layer_sizes(), testing::ElementsAre(1, 4, 8, 8));
  EXPECT_TRUE(result.statistics.has_value());
  EXPECT_TRUE(exists("-" + odd + "/manifest"));
  EXPECT_FALSE(exists("made") || exists("slurm/made"));
}

TEST_F(JobScripts, SaveADataSetWithoutACheckpoint) {
  json("plan 3x2 --save graph --job j");
  ASSERT_EQ(submit("j"), 0) << read_file(directory / "log");
  EXPECT_TRUE(open_result_file(directory / "3x2.h5").has("graph"));
}

}  // namespace
}  // namespace antipode::test
