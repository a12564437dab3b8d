// `antipode export`: a result file's layers, samples or graph for other tools.

#include "store/export.hpp"

#include "base/error.hpp"
#include "cli/common_options.hpp"
#include "cli/print.hpp"
#include "store/staged_file.hpp"

namespace antipode::cli {
namespace {

// Without --format, the output's ending decides, if it is a format's name.
ExportFormat format_of(const Arguments& arguments, const Path& output) {
  const std::vector<std::string> names{"csv", "bfile", "edgelist", "mtx", "graphml"};
  if (const auto format = arguments.pick<ExportFormat>("--format", names)) return *format;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (output.extension() == '.' + names[i]) return static_cast<ExportFormat>(i);
  }
  return ExportFormat::kCsv;
}

ExitCode export_file(const Arguments& arguments) {
  const Path input = *arguments.text("FILE");
  const Path output = arguments.text("--output").value_or("-");
  const ExportFormat format = format_of(arguments, output);
  const ExportData data =
      arguments.pick<ExportData>("--data", {"layers", "samples", "vertices", "edges"})
          .value_or(usual_data(format));
  if (!can_hold(format, data)) {
    throw bad_input("this format cannot hold the {}. Use --format csv", *arguments.text("--data"));
  }
  if (output == "-") {
    export_result(input, format, data, print);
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
    warn(fmt::format("{} was taken meanwhile; wrote {}", output.string(), written.string()));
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
      .options = {result_file_option(),
                  {"--format", "FORMAT",
                   "csv, bfile, edgelist, mtx or graphml. Default: the ending of -o, or csv"},
                  {"--data", "DATA", "For csv: layers (the default), samples, vertices or edges"},
                  {"-o,--output", "FILE", "Where to write. Default: standard output"},
                  {"--force", "", "Replace that file if it exists"}},
      .run = export_file};
}

}  // namespace antipode::cli
