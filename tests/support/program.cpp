#include "support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "support/temporary_directory.hpp"

namespace antipode::test {
namespace {

std::string shell_word(const std::string& word) {
  std::string text = " '";
  for (const char c : word) text += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return text + '\'';
}

}  // namespace

std::vector<std::string> program_words(int ranks) {
  if (ranks == 0) return {PROGRAM};
  return {MPIEXEC, "-n", std::to_string(ranks), PROGRAM};
}

Outcome run_program(const std::vector<std::string>& arguments, const Launch& launch) {
  const TemporaryDirectory streams;
  write_file(streams / "in", launch.input);
  std::string command = "cd";
  command += shell_word(launch.directory.empty() ? streams.path() : launch.directory) + " && env";
  for (const auto& words : {launch.environment, program_words(launch.ranks), arguments}) {
    for (const std::string& word : words) command += shell_word(word);
  }
  command += " <" + shell_word(streams / "in") + " >" + shell_word(streams / "out") + " 2>" +
             shell_word(streams / "err");
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(streams / "out"),
          read_file(streams / "err")};
}

Path source_path(const Path& relative) { return Path(SOURCE_DIR) / relative; }

}  // namespace antipode::test
