// `antipode export`: a result file's layers, samples or graph for other tools.

#include "store/export.hpp"

#include <algorithm>
#include <cstdio>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "store/staged_file.hpp"

namespace antipode::cli {
namespace {

// The position in `names` of the option's value.
template <class Enum>
std::optional<Enum> chosen(const Arguments& arguments, const std::string& option,
                           const std::vector<std::string>& names) {
  const auto name = arguments.choice(option, names);
  if (!name) return std::nullopt;
  return static_cast<Enum>(std::ranges::find(names, *name) - names.begin());
}

// Without --format, the output's ending decides, if it is a format's name.
ExportFormat format_of(const Arguments& arguments, const Path& output) {
  const std::vector<std::string> names{"csv", "bfile", "edgelist", "mtx", "graphml"};
  if (const auto format = chosen<ExportFormat>(arguments, "--format", names)) return *format;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (output.extension() == '.' + names[i]) return static_cast<ExportFormat>(i);
  }
  return ExportFormat::kCsv;
}

void write_to_standard_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw no_resources("cannot write to standard output");
  }
}

ExitCode run(const Arguments& arguments) {
  const Path input = *arguments.text("FILE");
  const Path output = arguments.text("--output").value_or("-");
  const ExportFormat format = format_of(arguments, output);
  const ExportData data =
      chosen<ExportData>(arguments, "--data", {"layers", "samples", "vertices", "edges"})
          .value_or(usual_data(format));
  if (!can_hold(format, data)) {
    throw bad_input("this format cannot hold the {}. Use --format csv", *arguments.text("--data"));
  }
  if (output == "-") {
    export_result(input, format, data, write_to_standard_output);
    return ExitCode::kDone;
  }

  if (std::error_code ignored; std::filesystem::equivalent(input, output, ignored)) {
    throw bad_input("{} is the result file itself. Give -o another name", output.string());
  }
  const bool force = arguments.flag("--force");
  StagedFile staged(checked_destination(output, force));
  staged.work_on([&] {
    const File file = File::create(staged.path());
    std::uint64_t offset = 0;
    export_result(input, format, data, [&](std::string_view text) {
      file.write(offset, text.data(), text.size());
      offset += text.size();
    });
  });
  const Path written = staged.publish(force);
  if (!force && written != output) {
    std::fprintf(stderr, "%s was taken meanwhile; wrote %s\n", output.c_str(), written.c_str());
  }
  return ExitCode::kDone;
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Write a result's layers, samples or graph in a form that other tools read",
      .examples = R"(  antipode export 4x3.h5                      the layer sizes, as CSV
  antipode export 4x3.h5 --format bfile       the same for the OEIS
  antipode export 4x3.h5 --data samples       after `explore 4x3 --sample 100`
  antipode export 3x3.h5 -o 3x3.graphml       after `explore 3x3 --save graph`
)",
      .options = {{"FILE", "FILE.h5", "A file that `explore` wrote", true},
                  {"--format", "FORMAT",
                   "csv, bfile, edgelist, mtx or graphml. Default: the ending of -o, or csv"},
                  {"--data", "DATA", "For csv: layers (the default), samples, vertices or edges"},
                  {"-o,--output", "FILE", "Where to write. Default: standard output"},
                  {"--force", "", "Replace that file if it exists"}},
      .run = run};
}

}  // namespace antipode::cli
