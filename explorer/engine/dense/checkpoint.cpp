#include "engine/dense/checkpoint.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "engine/dense/footprint.hpp"
#include "engine/dense/storage/stored_section.hpp"
#include "engine/record_text.hpp"

namespace antipode::dense {
namespace {

Error damaged_record() {
  return no_resources("the checkpoint's record of the dense engine is damaged");
}

Path rank_path(const Path& directory, std::uint64_t rank) {
  return directory / fmt::format("dense-{}.bits", rank);
}

// Version 1 has a file for each section, and so has version 2 of a search through the disk. With
// one colour such a search has two, which its levels wrote in turn.
Path section_path(const Path& directory, ClassChoice classes, SectionId section, std::size_t turn) {
  constexpr std::uint64_t kClassesInDirectory = 128;
  const std::uint64_t group = classes.version_1 ? 0 : raw(section.of) / kClassesInDirectory;
  return (group == 0 ? directory : directory / std::to_string(group)) /
         fmt::format("class-{}-{}.bits", raw(section.of), section.colour + turn);
}

// Reads the sections of a checkpoint, which may have other classes than the search that reads them.
//
// Before version 3 a level with two colours edited its strips in place, so a strip that the
// unfinished level had reached has no earlier version. With one colour, that level is done again.
class SectionLoader {
 public:
  SectionLoader(VisitedSet& visited, const Record& record, const Path& directory, int threads)
      : visited_(visited),
        local_(visited.store().local_strips()),
        layout_(local_.layout()),
        record_(record),
        directory_(record.in_spill_directory ? directory.parent_path() / "spill" : directory),
        classes_(layout_.classes(record.classes)),
        ahead_(visited.new_depth()),
        threads_(threads),
        rooms_(visited.store().format(), threads) {
    const std::uint64_t sections = classes_->count() * layout_.colours();
    if ((!record.section_states.empty() && record.section_states.size() != sections) ||
        ((is_current() || !record.extents.empty()) &&
         record.extents.size() != 3 * copies() * sections) ||
        (is_current() && record.in_spill_directory)) {
      throw damaged_record();
    }
    for (std::uint32_t slot = 0; slot < local_.slots(); ++slot) {
      slots_[classes_->section_of(local_.strip(Slot{slot}))].push_back(Slot{slot});
    }
  }

  // Which bits are needed follows from the counts, so those come first.
  void load() {
    for_each_stored(&SectionLoader::take_counts);
    visited_.finish_counts();
    for_each_stored(&SectionLoader::take_bits);
  }

 private:
  struct Stored {
    StoredSection section;
    Depth last{};  // the set that its strips are of, unless they are ahead
    std::vector<std::pair<Slot, std::size_t>> strips;  // this rank's, each with its index
  };

  bool is_current() const { return record_.version >= 3; }
  std::size_t copies() const { return is_current() ? 2 : 1; }

  void for_each_stored(void (SectionLoader::*take)(const Stored&)) {
    for (const auto& [id, slots] : slots_) {
      const std::vector<StripId> strips = classes_->strips(id);
      Stored stored{.last = visited_.last_set_of(id.colour)};
      for (const Slot slot : slots) {
        stored.strips.emplace_back(
            slot, std::ranges::lower_bound(strips, local_.strip(slot)) - strips.begin());
      }
      for (StoredSection& section : open(id, strips)) {
        stored.section = std::move(section);
        (this->*take)(stored);
      }
    }
  }

  std::vector<Extent> extents_of(SectionId section, std::uint64_t number) const {
    std::vector<Extent> extents;
    for (std::size_t copy = 0; copy < copies() && !record_.extents.empty(); ++copy) {
      const std::uint64_t* extent = &record_.extents[3 * (copies() * number + copy)];
      if (extent[2] != 0)
        extents.push_back({rank_path(directory_, extent[0]), extent[1], extent[2]});
    }
    const std::size_t turns = record_.in_spill_directory && !layout_.coloured() ? 2 : 1;
    for (std::size_t turn = 0; turn < turns && record_.extents.empty(); ++turn) {
      extents.push_back({section_path(directory_, record_.classes, section, turn)});
    }
    return extents;
  }

  std::vector<StoredSection> open(SectionId id, std::span<const StripId> strips) const {
    const std::uint64_t number = raw(id.of) * layout_.colours() + id.colour;
    std::vector<StoredSection> found;
    Path suspect;
    for (const Extent& extent : extents_of(id, number)) {
      auto stored = open_section(extent, {layout_, record_.classes, id, strips});
      if (suspect.empty() || (!stored && std::filesystem::exists(suspect))) suspect = extent.path;
      if (!stored && is_current()) throw missing(extent.path);
      const Depth deepest = is_current() || layout_.coloured() ? ahead_ : visited_.depth();
      if (stored && (is_current() || stored->depth <= deepest)) found.push_back(std::move(*stored));
    }
    if (!is_current() && found.size() == 2)
      found.erase(std::ranges::min_element(found, {}, &StoredSection::depth));
    if (record_.section_states.empty()) return found;
    std::uint64_t states = 0;
    for (const StoredSection& section : found) {
      for (const Entry& entry : section.entries) states += entry.states;
    }
    if (states >= record_.section_states[number]) return found;
    throw suspect.empty() ? damaged_record() : missing(suspect);
  }

  static Error missing(const Path& file) {
    return no_resources("{}: the file is missing or out of date", file.string());
  }

  // Nothing if the section is of the unfinished level, which has not made this strip.
  std::optional<Version> version_of(const Stored& stored, Slot slot, const Entry& entry) const {
    if (entry.made_at == ahead_ && layout_.colour_at(ahead_) == layout_.colour_at(stored.last))
      return Version{slot, ahead_};
    if (is_current() && stored.section.depth == ahead_) return std::nullopt;
    return Version{slot, stored.last};
  }

  void take_counts(const Stored& stored) {
    for (const auto& [slot, index] : stored.strips) {
      const Entry& entry = stored.section.entries[index];
      const std::optional<Version> version = version_of(stored, slot, entry);
      if (!version) continue;
      if (entry.states > layout_.strip_states()) {
        throw no_resources("{}: the file is damaged", stored.section.extent.path.string());
      }
      visited_.restore_count(*version, entry.states);
      if (version->set == ahead_ && !is_current())
        visited_.restore_count({slot, stored.last}, entry.states);
    }
    // Only one rank has the section's first strip.
    if (!is_current() && stored.section.depth == ahead_ && stored.strips.front().second == 0) {
      visited_.found().merge_words(stored.section.counts, layout_);
    }
  }

  void take_bits(const Stored& stored) {
    const File file = File::open(stored.section.extent.path);
    parallel_for(threads_, stored.strips.size(), [&](std::size_t item, int thread) {
      const auto [slot, index] = stored.strips[item];
      const Entry& entry = stored.section.entries[index];
      const std::optional<Version> version = version_of(stored, slot, entry);
      if (!version || entry.bytes == 0 || !visited_.needs_bits(*version)) return;
      visited_.restore_bits(
          *version, read_strip(file, stored.section, index, layout_, rooms_[thread]), thread);
    });
  }

  VisitedSet& visited_;
  const LocalStrips& local_;
  const Layout& layout_;
  const Record& record_;
  Path directory_;
  std::unique_ptr<const Classes> classes_;
  Depth ahead_;  // the set that the next level makes
  int threads_;
  StripRooms rooms_;
  std::map<SectionId, std::vector<Slot>> slots_;
};

// Returns where the section ends. If it has no strips to store, that is `begin`.
std::uint64_t write_section(const VisitedSet& visited, SectionId id, Depth set, const File& file,
                            std::uint64_t begin, int threads) {
  const Store& store = visited.store();
  const Partition& partition = store.local_strips().partition();
  const std::vector<StripId> strips = partition.classes().strips(id);
  const bool is_ahead = set == next(visited.depth());
  std::vector<std::pair<Version, std::size_t>> stored;
  for (std::size_t index = 0; index < strips.size(); ++index) {
    const Version version{store.local_strips().find(strips[index]).value(), set};
    if (is_ahead ? visited.is_done(version.slot) : store.holding(version).states > 0) {
      stored.emplace_back(version, index);
    }
  }
  if (stored.empty()) return begin;
  SectionWriter writer(file, begin, {partition.layout(), partition.choice(), id, strips}, set,
                       threads);
  parallel_for(threads, stored.size(), [&](std::size_t item, int thread) {
    const auto [version, index] = stored[item];
    const Holding held = store.holding(version);
    const bool has_bits = store.format().is_partial(held.states) && held.tier != Tier::kDropped;
    writer.add(index, has_bits ? store.read_packed(version) : "", held.states, thread);
  });
  return writer.finish();
}

void list_fields(RecordText& text, Record& record) {
  text.line("dense", record.version);
  if (record.version == 0 || record.version > kRecordVersion) {
    throw bad_input("the checkpoint has dense format {}, and this release reads formats up to {}",
                    record.version, kRecordVersion);
  }
  LayoutChoice& layout = record.layout;
  text.fields(layout.a, layout.b, layout.tokens, layout.coloured, record.fingerprint);
  text.fields(record.classes.parts, record.in_spill_directory, record.states, record.forward_arcs);
  text.length(record.antipodes);
  for (Location& at : record.antipodes) text.fields(at.strip, at.pattern, at.bit);
  if (record.version == 1) {
    record.classes.version_1 = true;
    return;
  }
  text.fields(record.classes.version_1, record.section_states, record.carried, layout.tower,
              record.extents);
  bool has_mirror = layout.mirror.has_value();
  if (record.version >= 4) text.fields(has_mirror);
  if (!has_mirror) return;
  Symmetry& mirror = layout.mirror ? *layout.mirror : layout.mirror.emplace();
  text.fields(mirror.controls, mirror.renaming, mirror.places);
}

}  // namespace

std::string to_text(Record record) {
  RecordText text;
  list_fields(text, record);
  return text.text();
}

Record parse_record(const std::string& stored) {
  RecordText text(stored, damaged_record());
  Record record;
  list_fields(text, record);
  return record;
}

std::unique_ptr<Layout> layout_of(const Record& record, const Model& model,
                                  const EngineSettings& settings) {
  if ((record.layout.coloured && !can_use_colours(model, settings)) ||
      (record.layout.mirror && !can_use_mirror(settings))) {
    throw bad_input(
        "the checkpoint was made without the statistics or data sets that this run asks for");
  }
  std::unique_ptr<Layout> layout = restore_layout(model, record.layout);
  if (!layout || layout->fingerprint() != record.fingerprint)
    throw bad_input("the checkpoint belongs to another puzzle");
  if ((record.layout.mirror && record.classes.version_1) || record.classes.parts == 0 ||
      record.classes.parts > Partition::most_parts(*layout) ||
      !std::ranges::all_of(record.antipodes, [&](const Location& at) { return layout->has(at); })) {
    throw damaged_record();
  }
  return layout;
}

std::vector<std::uint64_t> write_sections(const VisitedSet& visited, const Path& directory,
                                          const Cluster& cluster, int threads) {
  const LocalStrips& local = visited.store().local_strips();
  const std::uint64_t rank = raw(cluster.rank());
  std::vector<std::uint64_t> extents(6 * local.partition().sections());
  cluster.together([&] {
    File file = File::create(rank_path(directory, rank));
    std::uint64_t begin = 0;
    const Depth ahead = next(visited.depth());
    for (const SectionId section : local.sections()) {
      const bool is_under_way =
          visited.new_depth() == ahead && local.layout().colour_at(ahead) == section.colour;
      for (std::size_t copy = 0; copy < (is_under_way ? 2 : 1); ++copy) {
        const Depth set = copy == 0 ? visited.last_set_of(section.colour) : ahead;
        const std::uint64_t end = write_section(visited, section, set, file, begin, threads);
        if (end == begin) continue;
        std::ranges::copy(std::array{rank, begin, end},
                          &extents[3 * (2 * local.partition().number(section) + copy)]);
        begin = end;
      }
    }
    file.finish();
  });
  cluster.on_root([&] { sync_path(directory); });
  cluster.sum(extents);
  return extents;
}

void read_sections(VisitedSet& visited, const Record& record, const Path& directory, int threads) {
  SectionLoader(visited, record, directory, threads).load();
}

}  // namespace antipode::dense
