// `devices` and `--device`, as a user meets them.

#include "cli/explore_support.hpp"
#include "store/result_file.hpp"
#include "support/devices.hpp"

namespace antipode::test {
namespace {

using testing::HasSubstr;

using Devices = InDirectory;

// Hides every GPU and every OpenCL driver.
Outcome run_without_drivers(const std::string& line, const Path& empty) {
  return run_program(words_of(line), {.environment = {"CUDA_VISIBLE_DEVICES=",
                                                      "OCL_ICD_VENDORS=" + empty.string()}});
}

TEST_F(Devices, WithoutOneAutoSaysWhyAndGpuIsRefused) {
  const Outcome listed = run_without_drivers("devices", directory.path());
  EXPECT_EQ(listed.code, 0);
  EXPECT_EQ(listed.out, "");
  EXPECT_THAT(listed.err, HasSubstr("OpenCL"));
  const Outcome planned =
      run_without_drivers("plan 5x3 --memory 60G --threads 2", directory.path());
  EXPECT_THAT(planned.out, testing::ContainsRegex("Device +cpu \\(no GPU was found"));
  const Outcome refused = run_without_drivers("explore 3x3 --device gpu", directory.path());
  EXPECT_EQ(refused.code, 3);
  EXPECT_THAT(refused.err,
              testing::AllOf(HasSubstr("no GPU was found"), HasSubstr("--device cpu")));
  EXPECT_EQ(json("explore 3x3")["device"], "cpu");
}

TEST_F(Devices, AutoLooksForNoneIfOnlyTheSearchFitsInTheMemory) {
  const std::string plan = run("plan 5x3 --memory 500M --scratch s --threads 2").out;
  EXPECT_THAT(plan, HasSubstr("driver would not fit"));
}

TEST_F(Devices, BadOptionsAreRefusedByName) {
  expect_refusal("explore 3x3 --device tpu", 2, "not 'tpu'");
  expect_refusal("explore 3x3 --device opencl:99", 3, "no device opencl:99", 2);
  expect_refusal("explore 3x3 --device gpu --engine sparse", 2, "processor only");
  expect_refusal("explore 3x3 --device-memory 0", 2, "above 0");
  expect_refusal("explore 5x5 --device gpu --max-depth 5", 2, "dense engine cannot");
}

TEST_F(Devices, APlanMayBeForAGpuElsewhere) {
  const Json on_gpu = json("plan 5x3 --device gpu --device-memory 80G --memory 60G --threads 2");
  const Json on_cpu = json("plan 5x3 --device cpu --memory 60G --threads 2");
  EXPECT_EQ(on_gpu["device"], "gpu");
  EXPECT_EQ(on_cpu["device"], "cpu");
  EXPECT_LT(on_gpu["memory_bytes_per_rank"], 2e9);
  EXPECT_GT(on_cpu["memory_bytes_per_rank"], 30e9);
  EXPECT_GT(on_cpu["most_memory_bytes_per_rank"], on_cpu["memory_bytes_per_rank"]);
  EXPECT_GT(on_gpu["device_bytes_per_rank"], 30e9);
}

TEST_F(Devices, OneThatIsListedSearchesAndIsRecorded) {
  if (!test_device()) GTEST_SKIP();
  const std::string id = test_device()->info().id;
  EXPECT_THAT(run("devices --json").out, HasSubstr(R"({"id":")" + id + R"(","name":")"));
  const Json plain = json("explore 5x2");
  const Json found = json("explore 5x2 -o a.h5 --device-memory 2M --device " + id);
  EXPECT_EQ(found["device"], id);
  EXPECT_EQ(found["layer_sizes"], published("5x2").layer_sizes);
  EXPECT_EQ(found["antipodes"], plain["antipodes"]);
  EXPECT_EQ(json("show a.h5")["device"], id);
  expect_refusal("explore 4x3 --device-memory 100K --device " + id, 3, "a larger --device-memory");
  EXPECT_EQ(json("explore 3x3 --memory 900M --device " + id)["device"], id);
}

// PoCL offers a device for each word of its setting.
TEST_F(Devices, TheRanksOfAHostTakeThoseOfADriverInTurn) {
  if (!test_device() || test_device()->info().is_gpu) GTEST_SKIP();
  const Outcome found = run_program(
      words_of("explore 3x3 --device opencl --device-memory 8M --threads 1 --json -o a.h5"),
      {.ranks = 3, .directory = directory.path(), .environment = {"POCL_DEVICES=basic basic"}});
  ASSERT_EQ(found.code, 0) << found.err;
  EXPECT_THAT(found.err, HasSubstr("the ranks of a host use 2 devices"));
  EXPECT_EQ(Json::parse(found.out)["layer_sizes"], published("3x3").layer_sizes);
}

}  // namespace
}  // namespace antipode::test
