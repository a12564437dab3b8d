// families and devices.

#include <fmt/core.h>

#include "base/json.hpp"
#include "commands/command.hpp"
#include "puzzle/families.hpp"
#include "render/summary.hpp"

namespace antipode::commands {
namespace {

Options list_options() { return {json_option("Print one JSON object for each")}; }

void list_families(Call& call) {
  call.arguments.read(list_options());
  for (const Family& family : families()) {
    const bool single = family.most == 0;
    const auto text = [&] {
      const std::string name = fmt::format("{}{}{}", family.name,
                                           family.parameters.empty() ? "" : ":", family.parameters);
      const std::string sizes =
          single ? ""
                 : fmt::format("{} {}..{}", family.first_parameter(), family.least, family.most);
      return fmt::format("{:<31}{:<11}{}\n", name, sizes, family.moves);
    };
    const auto json = [&] {
      return json_line({{"name", family.name},
                        {"parameters", family.parameters},
                        {"least", single ? Json() : Json(family.least)},
                        {"most", single ? Json() : Json(family.most)},
                        {"moves", family.moves}});
    };
    call.reply({text, json});
  }
}

void list_devices(Call& call) {
  call.arguments.read(list_options());
  const DeviceList list = find_devices();
  for (const auto& device : list.devices) {
    call.reply(
        {[&] { return device_text(device->info()); }, [&] { return device_json(device->info()); }});
  }
  for (const std::string& note : list.notes) call.context.note(note);
}

}  // namespace

std::vector<Command> list_commands() {
  return {
      {.name = "families",
       .summary = "List the puzzles that have a name, with their parameters and moves",
       .examples = R"(  antipode families                         K=1 means that K may be left out
  antipode explore consecutive-k-cycles:9,4
  antipode explore consecutive-k-cycles:5..8,4
)",
       .options = list_options(),
       .run = list_families},
      {.name = "devices",
       .summary = "List the GPUs and other devices that CUDA and OpenCL offer",
       .examples = R"(  antipode devices
  antipode explore 7x2 --device cuda:0
)",
       .options = list_options(),
       .run = list_devices}};
}

}  // namespace antipode::commands
