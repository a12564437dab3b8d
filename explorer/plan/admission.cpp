// Method: the dense engine's memory is known closely, so a search is refused if it would not fit
// even packed. The sparse engine's, and the disk of both, are rougher estimates: a search is
// refused only when it is far from fitting and would be of no use unfinished.

#include "plan/admission.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "machine/resources.hpp"
#include "plan/device_choice.hpp"
#include "search/disks.hpp"
#include "search/forecast.hpp"

namespace antipode {
namespace {

constexpr double kFarOff = 2;  // how wrong an estimate may be

struct Proposal {
  const Survey& survey;
  const Sizing& sizing;
  const Budget& budget;
  const SearchOptions& options;
  const DeviceChoice& device;
  bool insisted = false;  // the user chose the engine, or the search is under way
  bool resumed = false;   // its files are on the disk already
};

std::string with_process(const Proposal& proposal, double engine_bytes) {
  return format_size(engine_bytes + static_cast<double>(proposal.budget.other_bytes));
}

std::string allowance(const Budget& budget) {
  return fmt::format("{} ({})", format_size(static_cast<double>(budget.process_bytes)),
                     budget.source);
}

[[noreturn]] void refuse_memory(const Cluster& cluster, const Proposal& proposal) {
  const Sizing& sizing = proposal.sizing;
  const auto available = static_cast<double>(proposal.budget.engine_bytes());
  const bool disk_would_do = sizing.least_bytes <= available;
  const std::string needed =
      with_process(proposal, sizing.spills ? sizing.least_bytes : sizing.whole_bytes);
  const char* nearly = sizing.engine->indexes_space && sizing.spills ? "" : "about ";
  if (allowance(proposal.budget).starts_with(needed)) nearly = "just over ";
  constexpr double kLargestTotal = 1e300;  // a greater one is cut down to it
  if (proposal.survey.total >= kLargestTotal && !proposal.options.max_depth) nearly = "more than ";
  Error error =
      no_resources("{} has {}, and the {} engine needs {}{} of memory{}{}, but only {} may be used",
                   printable(proposal.survey.subject.name), states_text(proposal.survey.subject),
                   sizing.engine->name, nearly, needed, cluster.size() > 1 ? " on each rank" : "",
                   sizing.spills ? " even through the disk" : "", allowance(proposal.budget));
  const SearchOptions& options = proposal.options;
  error = error.hint("memory",
                     proposal.budget.source == kMemoryAsAsked ? "a larger {}" : "more memory");
  if (options.keep_layer || options.spool) error = error.hint("save", "leaving out {}");
  if (options.samples > 0 && options.reserved_bytes > proposal.budget.process_bytes / 10) {
    error = error.hint(options.uniform_samples ? "sample-uniform" : "sample", "a smaller {}");
  }
  if (disk_would_do) error = error.hint("scratch", "{} to go through the disk");
  if (available > 0 || options.keep_layer || options.spool) {
    error = error.hint("", "more ranks on more nodes (`plan` says how many)");
    if (!options.max_depth) error = error.hint("max-depth", "{} for the first layers");
  }
  if (options.statistics)
    error = error.hint("statistics", "`plan` with {} for what follows from the moves");
  throw SharedError(error);
}

// Returns a warning, or nothing. `bytes` are those of all ranks together.
std::string check_disk(const Cluster& cluster, const Path& place, double bytes, bool one_for_all,
                       bool must_finish) {
  const Disk disk = disk_of(cluster, place);
  const int sharers = one_for_all ? cluster.size() : disk.sharers;
  const double needed = bytes * sharers / cluster.size();
  const double free = disk.free_bytes;
  if (needed <= free) return "";
  const std::string shortage = fmt::format(
      "{} has {} free, but the search needs about {} there{}", place.string(), format_size(free),
      format_size(needed),
      sharers == cluster.size() ? "" : ", for the " + counted(sharers, "rank") + " on that disk");
  if (!must_finish || needed <= kFarOff * free) return "Warning: " + shortage + '.';
  throw SharedError(no_resources("{}", shortage)
                        .hint("", "a larger disk, more nodes")
                        .hint("max-depth", "{} for the first layers"));
}

std::string symmetry_note(const Proposal& proposal) {
  const std::size_t used = proposal.sizing.symmetries;
  const std::size_t found = proposal.survey.symmetries.order();
  const char* why = proposal.resumed && used != found ? ", as in the checkpoint" : "";
  if (used > 1)
    return fmt::format("Symmetries: {}{}. One state of each orbit is stored.", used, why);
  if (found == 1 || proposal.sizing.engine->indexes_space) return "";
  return fmt::format("Symmetries: none are used{}.",
                     proposal.resumed ? why : ", since a place can hold more than 256 tokens");
}

std::vector<std::string> check_needs(const Cluster& cluster, const Proposal& proposal) {
  const Sizing& sizing = proposal.sizing;
  const Subject& subject = proposal.survey.subject;
  const SearchOptions& options = proposal.options;
  const auto available = static_cast<double>(proposal.budget.engine_bytes());
  const bool must_finish = proposal.survey.total && !options.max_depth &&
                           (sizing.engine->indexes_space || !proposal.insisted);
  const double needed = sizing.spills ? sizing.least_bytes : sizing.whole_bytes;
  const bool is_hopeless =
      sizing.engine->indexes_space && (sizing.spills || sizing.packed_bytes > available);
  if (!sizing.fits &&
      (is_hopeless || available == 0 || (must_finish && needed > kFarOff * available))) {
    refuse_memory(cluster, proposal);
  }

  std::vector<std::string> lines;
  lines.push_back(fmt::format(
      "{}{} has {}{}.", printable(subject.name), subject.metric == "mtm" ? " (mtm)" : "",
      states_text(subject),
      options.max_depth ? fmt::format("; searching to depth {}", raw(*options.max_depth)) : ""));
  lines.push_back(fmt::format("Engine: {} ({}), on {} of {}.", sizing.engine->name, sizing.reason,
                              counted(cluster.size(), "rank"),
                              counted(proposal.budget.threads, "thread")));
  if (proposal.device.bytes > 0 || !proposal.device.reason.empty()) {
    lines.push_back(fmt::format("Device: {}.", device_text(proposal.device)));
  }
  if (const std::string note = symmetry_note(proposal); !note.empty()) lines.push_back(note);
  const char* each = cluster.size() > 1 ? " a rank" : "";
  if ((!sizing.engine->indexes_space || !sizing.fits) &&
      !sizing.spills) {  // a good forecast takes the trial search of `plan`
    lines.push_back(fmt::format("Memory: up to {}{}.", allowance(proposal.budget), each));
  } else if (sizing.spills) {
    lines.push_back(fmt::format("Memory: up to {}{}, and about {} of disk.",
                                allowance(proposal.budget), each,
                                format_size(sizing.disk_bytes())));
  } else {
    lines.push_back(fmt::format("Memory: about {}{}, of {}.",
                                format_size(proposal.budget.peak_bytes(sizing.whole_bytes)), each,
                                allowance(proposal.budget)));
  }
  if (!proposal.resumed && (proposal.survey.total || options.max_depth)) {
    if (sizing.scratch_bytes() > 0) {
      lines.push_back(
          check_disk(cluster, options.scratch, sizing.scratch_bytes(), false, must_finish));
    }
    if (sizing.checkpoint_room_bytes() > 0) {  // a search may well end before its first checkpoint
      lines.push_back(
          check_disk(cluster, options.checkpoint, sizing.checkpoint_room_bytes(), true, false));
    }
    std::erase(lines, "");
  }
  if (!sizing.fits && (proposal.survey.total || options.max_depth)) {
    lines.emplace_back("Warning: memory may run out. The finished layers will then be kept.");
  }
  return lines;
}

// An arrival is a move into the state. In an undirected graph the move that undoes it is reported.
SampledPosition sampled_position(const Puzzle& puzzle, const Sample& sample, Depth depth) {
  const Model& model = puzzle.model();
  SampledPosition sampled{puzzle.position(sample.state), depth};
  std::vector<std::pair<std::uint32_t, State>> arrivals;
  model.for_each_predecessor(sample.state, [&](std::uint32_t name, const State& before) {
    arrivals.emplace_back(name, before);
  });
  for (const std::uint32_t index : sample.arrivals) {
    if (index >= arrivals.size()) {
      throw failed_check("a sample has no such move: a checkpoint or the memory is damaged");
    }
    if (!model.undirected()) {
      sampled.moves.push_back(arrivals[index].first);
      continue;
    }
    model.for_each_successor(sample.state, [&](std::uint32_t name, const State& next) {
      if (next == arrivals[index].second) sampled.moves.push_back(name);
    });
  }
  std::ranges::sort(sampled.moves);
  sampled.moves.erase(std::unique(sampled.moves.begin(), sampled.moves.end()), sampled.moves.end());
  return sampled;
}

}  // namespace

std::string states_text(const Subject& subject) {
  constexpr std::size_t kMostDigits = 21;
  if (!subject.space_size) return "an unknown number of states";
  return format_count(*subject.space_size, kMostDigits) +
         (subject.space_size == 1 ? " state" : " states");
}

Recipe admit(const Context& context, const Puzzle& puzzle, const Survey& survey,
             const SearchOptions& options, const SearchSetup& setup) {
  const Cluster& cluster = context.cluster;
  const bool resumed = !setup.resumed_engine.empty();
  const EngineDescriptor* const saved_by = engine_named(setup.resumed_engine);
  const bool inherits = saved_by != nullptr && options.engine == EngineChoice::kAuto;
  if (options.needs_device() && saved_by != nullptr && saved_by != engine_for(options)) {
    throw SharedError(
        bad_input("{}: the checkpoint was made by the {} engine, which runs on the processor only",
                  options.checkpoint.string(), saved_by->name)
            .hint("device", "leaving out {}"));
  }
  const EngineDescriptor* const asked = inherits ? saved_by : engine_for(options);
  // Ranks may have different numbers of threads, but must come to the same decision.
  EngineSettings settings = setup.settings;
  settings.threads = static_cast<int>(cluster.max(settings.threads));
  Survey followed = survey;  // a checkpoint keeps its symmetries, whatever is asked for now
  if (saved_by != nullptr && !setup.resumed_record.empty()) {
    cluster.together([&] {
      try {
        followed.symmetries = saved_by->saved_symmetries(puzzle.model(), setup.resumed_record);
      } catch (const Error& error) {
        throw error.at(options.checkpoint.string());
      }
    });
  }
  Sizing sizing = size_search(puzzle.model(), followed, asked, cluster.size(), settings);
  if (inherits) sizing.reason = "it made the checkpoint";
  if (!inherits && options.needs_device() && options.engine == EngineChoice::kAuto)
    sizing.reason = "a device was asked for";
  const DeviceChoice device = setup.finished
                                  ? DeviceChoice{}
                                  : choose_device(cluster, options, puzzle.model(), followed,
                                                  sizing, cluster.size(), settings, false);
  if (!setup.finished) {
    const Proposal proposal{survey, sizing,           setup.budget, options,
                            device, asked != nullptr, resumed};
    for (const std::string& line : check_needs(cluster, proposal)) context.note(line);
  }

  Recipe recipe{.engine = sizing.engine->name,
                .reason = sizing.reason,
                .device = device.device,
                .memory_bytes = sizing.whole_bytes,
                .may_run_out_of_memory = !sizing.engine->indexes_space,
                .expected = survey.expected,
                .symmetries = sizing.symmetries,
                .encoding = survey.encoding};
  const auto make = [&, engine = sizing.engine,
                     symmetries = sizing.symmetries > 1 ? followed.symmetries : SymmetryGroup()](
                        const EngineSettings& given, const DeviceChoice& where) {
    return engine->make(puzzle.model(), cluster, on_device(given, where), symmetries);
  };
  recipe.make_engine = [make, device](const EngineSettings& given) { return make(given, device); };
  if (device.device && !options.needs_device()) {
    recipe.make_on_processor = [&, make, held = resident_bytes()](const EngineSettings& given) {
      const std::uint64_t now = resident_bytes();  // with what the driver has not given back
      return make(given, {.driver_bytes = cluster.max(now - std::min(now, held))});
    };
  }
  recipe.level_work = [work = sizing.engine->level_work, total = survey.total](
                          double layer, double before) { return work(layer, before, total); };
  recipe.position = [&](const State& state) { return puzzle.position(state); };
  recipe.sampled_position = [&](const Sample& sample, Depth depth) {
    return sampled_position(puzzle, sample, depth);
  };
  return recipe;
}

}  // namespace antipode
