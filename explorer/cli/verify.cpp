// `antipode verify`: rechecks a result file, or two against each other.

#include "store/verify.hpp"

#include <cstdio>

#include "cli/command.hpp"
#include "terminal/summary.hpp"

namespace antipode::cli {
namespace {

ExitCode verify(const Arguments& arguments) {
  std::vector<Path> files{*arguments.text("FILE")};
  if (const auto other = arguments.text("OTHER")) files.emplace_back(*other);
  const Verdict verdict = verify_files(files);
  const auto print = arguments.flag("--json") ? checks_json : checks_text;
  std::fputs(print(verdict.checks, verdict.notes).c_str(), stdout);
  return verdict.ok() ? ExitCode::kDone : ExitCode::kNo;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Recheck a result file, and compare it with published counts or another run",
      .examples =
          R"(  antipode verify 4x3.h5              its invariants, and the published distribution
  antipode verify first.h5 second.h5  both files, and then one against the other, layer by layer

The exit code is 1 if a check fails.
)",
      .options = {{"FILE", "FILE.h5", "A file that `explore` wrote", true},
                  {"OTHER", "OTHER.h5", "Another run of the same puzzle"},
                  {"--json", "", "Print one JSON object"}},
      .run = verify};
}

}  // namespace antipode::cli
