#include "cli/parse.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/build.hpp"
#include "base/error.hpp"

namespace antipode::cli {
namespace {

using commands::Arguments;
using commands::Command;
using commands::Option;

constexpr const char* kExamples = R"(Examples:
  antipode explore 4x3               search all 239,500,800 states of the 4x3 board
  antipode explore --help            the options of one command, with more examples
  antipode-report 4x3.h5             a page of tables and figures; it comes with the Python package
)";

void declare(CLI::App& app, const Command& command) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary);
  parser->footer("Examples:\n" + command.examples);
  for (const Option& option : command.options) {
    if (option.value.name.empty()) {
      parser->add_flag(option.names)->description(option.help);
      continue;
    }
    CLI::Option* added = parser->add_option(option.names)->description(option.help);
    added->type_name(option.value.name)->required(option.required);
    if (option.value.repeated) added->take_all();
    if (option.value.repeated && option.is_positional()) added->expected(1, -1)->allow_extra_args();
  }
}

}  // namespace

std::optional<Arguments> parse(const std::vector<Command>& all, const Command* chosen,
                               const std::vector<std::string>& words, std::string& answer) {
  if (words.size() > 1 && words[1] == "report") {
    throw bad_input(
        "reports are made by the command `antipode-report`, which comes with the Python package. "
        "In a checkout, `./run report FILE.h5` installs and runs it");
  }
  CLI::App app("Breadth-first search of whole puzzle state spaces and Cayley graphs.", "antipode");
  app.set_version_flag("--version", fmt::format("antipode {}", version()));
  app.footer(kExamples);
  app.require_subcommand(0, 1);
  for (const Command& command : all) declare(app, command);
  // CLI11 splits a repeated positional such as "[1,2]" at its commas, unless a space follows it.
  std::vector<std::string> reversed(words.rbegin(), words.rend() - 1);
  for (std::string& word : reversed)
    word += word.starts_with('[') && word.ends_with(']') ? " " : "";
  try {
    app.parse(reversed);
  } catch (const CLI::CallForVersion& call) {
    answer = std::string(call.what()) + '\n';
    return std::nullopt;
  } catch (const CLI::Success&) {
    answer = app.help();
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}. See 'antipode {}--help'", error.what(), chosen ? chosen->name + ' ' : "");
  }
  if (chosen == nullptr) throw bad_input("give a command\n\n{}", app.help());

  Arguments arguments(words);
  std::ptrdiff_t from_stdin = 0;
  const CLI::App* parser = app.get_subcommand(chosen->name);
  for (const Option& option : chosen->options) {
    const std::string name = option.name();
    std::vector<std::string> values = parser->get_option(name)->results();
    for (std::string& value : values) {
      if (value.starts_with('[') && value.ends_with("] ")) value.pop_back();
    }
    from_stdin += std::ranges::count(values, "-");
    arguments.offer(name, values, name);
  }
  if (from_stdin > 1) throw bad_input("only one argument can be '-', standard input");
  return arguments;
}

}  // namespace antipode::cli
