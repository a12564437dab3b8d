// Replays the fuzzer's corpus. A file whose name starts with "bad" must be refused.

#include <gtest/gtest.h>

#include <random>

#include "base/text.hpp"
#include "fuzz/readers.hpp"
#include "support/program.hpp"

namespace antipode::test {
namespace {

TEST(FuzzCorpus, IsReadOrRefusedCleanlyEvenWhenDamaged) {
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/fuzz/corpus"))) {
    const std::string name = entry.path().filename();
    const std::string bytes = read_file(entry.path());
    EXPECT_EQ(feed_reader(bytes), !name.starts_with("bad")) << name;
    std::mt19937 random(bytes.size());
    const int trials = bytes.starts_with('k') ? 10 : 200;  // a checkpoint takes a search
    for (int trial = 0; trial < trials; ++trial) {
      std::string damaged = bytes;
      damaged[1 + random() % (bytes.size() - 1)] =
          trial % 2 == 0 ? bytes[random() % bytes.size()] : static_cast<char>(random());
      EXPECT_NO_THROW(feed_reader(damaged)) << printable(damaged);
    }
    ++files;
  }
  EXPECT_GT(files, 10U);
}

}  // namespace
}  // namespace antipode::test
