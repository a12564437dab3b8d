// Method: take every file apart, then put it together from the inside out, with each part's edits
// made just before the checksum that covers it is worked out.

#include "fuzz/damage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/hash.hpp"
#include "base/quantities.hpp"
#include "base/zstd.hpp"
#include "engine/dense/checkpoint.hpp"
#include "engine/sparse/checkpoint.hpp"
#include "engine/sparse/level/layer_facts.hpp"
#include "engine/sparse/states/model_space.hpp"
#include "engine/sparse/storage/segment_codec.hpp"

namespace antipode::test {
namespace {

// In both engines' indexes, an entry has an offset, a length and a checksum side by side.
struct IndexForm {
  std::size_t entry_bytes;
  std::size_t offset_at;
};
constexpr IndexForm kDenseIndex{32, 0};
constexpr IndexForm kSparseIndex{48, 24};
constexpr std::size_t kFooterBytes = 48;

struct DataFile {
  std::string* bytes = nullptr;
  IndexForm form{};
  bool compressed = true;
  std::map<std::size_t, std::string> states;  // by where their entry lies in the index
  std::string index;
  std::string tally;
  std::string footer;
};

std::uint64_t number_at(const std::string& bytes, std::size_t at, std::size_t length = 8) {
  std::uint64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), length, at);
  return number;
}

void put_number(std::string& bytes, std::size_t at, std::uint64_t number, std::size_t length = 8) {
  if (at + length <= bytes.size()) std::memcpy(&bytes[at], &number, length);
}

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed = 0) {
  return checksum(bytes.data(), bytes.size(), seed);
}

void edit_bytes(std::string& bytes, const Edit& edit) {
  if (bytes.size() < edit.bytes) return;
  const std::size_t at = edit.place % (bytes.size() / edit.bytes) * edit.bytes;
  const std::uint64_t old = edit.how == Edit::kAdd ? number_at(bytes, at, edit.bytes) : 0;
  put_number(bytes, at, old + edit.value, edit.bytes);
  if (edit.how == Edit::kCutThere) bytes.resize(at);
}

void edit_text(std::string& text, const Edit& edit) {
  std::vector<std::size_t> starts{0};
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ' ' || text[at] == '\n') starts.push_back(at + 1);
  }
  const std::size_t at = starts[edit.place % starts.size()];
  const std::string word = text.substr(at, text.find_first_of(" \n", at) - at);
  const std::uint64_t old = edit.how == Edit::kAdd ? parse_count(word).value_or(0) : 0;
  text.replace(at, word.size(), std::to_string(old + edit.value));
  if (edit.how == Edit::kCutThere) text.resize(at);
}

void make_edits(const Damage& damage, Part part, const std::vector<std::string*>& pieces) {
  const bool is_text = part == Part::kArchive || part == Part::kRecord;
  for (const Edit& edit : damage.edits) {
    if (edit.part != part || pieces.empty()) continue;
    (is_text ? edit_text : edit_bytes)(*pieces[edit.piece % pieces.size()], edit);
  }
}

void take_states(DataFile& file) {
  for (std::size_t entry = 0; entry < file.index.size(); entry += file.form.entry_bytes) {
    const std::size_t at = entry + file.form.offset_at;
    const std::string stored =
        file.bytes->substr(number_at(file.index, at), number_at(file.index, at + 8));
    if (stored.empty()) continue;
    file.states[entry] = stored;
    if (file.compressed) decompress(stored, std::size_t{1} << 24, file.states[entry]);
  }
}

void put_states(DataFile& file) {
  file.bytes->clear();
  for (const auto& [entry, plain] : file.states) {
    std::string stored = file.compressed ? "" : plain;
    if (file.compressed) compress(plain, stored);
    const std::size_t at = entry + file.form.offset_at;
    put_number(file.index, at, file.bytes->size());
    put_number(file.index, at + 8, stored.size());
    put_number(file.index, at + 16, checksum_of(stored));
    *file.bytes += stored;
  }
}

DataFile open_dense(std::string& bytes) {
  DataFile file{&bytes, kDenseIndex};
  std::size_t end = bytes.size() - kFooterBytes;
  file.footer = bytes.substr(end);
  file.compressed = number_at(file.footer, 20, 4) != 0;
  const std::size_t tally_bytes = 8 * number_at(file.footer, 8);
  file.tally = bytes.substr(end -= tally_bytes, tally_bytes);
  // The index begins where the strips that it lists end.
  std::size_t begin = end;
  for (std::size_t listed = 0; listed < begin;) {
    listed += number_at(bytes, (begin -= kDenseIndex.entry_bytes) + 8);
  }
  file.index = bytes.substr(begin, end - begin);
  return file;
}

DataFile open_sparse(std::string& bytes, const Manifest& manifest) {
  return {.bytes = &bytes,
          .form = kSparseIndex,
          .index = bytes.substr(sparse::parse_header(manifest.record).parts.at(0).index_offset)};
}

// Brings the ranges of heads, and the record's count and checksum of the states, up to date.
void recount_sparse(DataFile& file, const Model& model, Manifest& manifest) {
  sparse::CheckpointHeader record = sparse::parse_header(manifest.record);
  record.stored_states = record.checksum = 0;
  const auto made =
      sparse::make_space(model, record.format, sparse::symmetries_of(model, record.format));
  const sparse::ModelSpace& space = *made;
  const sparse::Word64 head_mask = space.traits().tags.head_mask;
  const std::size_t width = space.width(Control{0});
  sparse::LayerDigest digest(space, {});
  for (const auto& [entry, plain] : file.states) {
    sparse::Buffer<sparse::Word64> words;
    for (std::size_t at = 0; at + 4 <= plain.size();) {
      const std::size_t bytes = number_at(plain, at, 4);
      at += 4;
      if (bytes > plain.size() - at || !sparse::is_segment(&plain[at], bytes, width)) break;
      sparse::decode_segment(&plain[at], width, words);
      at += bytes;
    }
    const sparse::Records records = sparse::as_records(words, width);
    if (records.count == 0) continue;
    put_number(file.index, entry + 8, records.head(0) & head_mask);
    put_number(file.index, entry + 16, records.head(records.count - 1) & head_mask);
    record.stored_states += records.count;
    if (number_at(file.index, entry, 4) != raw(record.depth)) continue;
    sparse::StateCounts counts;
    const std::uint64_t control = number_at(file.index, entry + 4, 4);
    if (control < space.controls()) digest.observe(static_cast<Control>(control), records, counts);
    record.checksum += counts.checksum;
  }
  manifest.record = to_text(record);
}

void seal(DataFile& file, Manifest& manifest) {
  if (manifest.engine == "dense") {
    constexpr std::size_t kChecksumAt = 24;
    const std::uint64_t sum = checksum_of(std::string_view(file.footer).substr(0, kChecksumAt));
    put_number(file.footer, kChecksumAt, checksum_of(file.tally, checksum_of(file.index, sum)));
  } else {
    sparse::CheckpointHeader record = sparse::parse_header(manifest.record);
    record.parts = {{file.bytes->size(), file.index.size() / kSparseIndex.entry_bytes,
                     checksum_of(file.index), record.parts.at(0).own_states}};
    manifest.record = to_text(record);
  }
  *file.bytes += file.index + file.tally + file.footer;
}

void damage_data(Files& files, const Model& model, const Damage& damage, Manifest& manifest) {
  const bool is_dense = manifest.engine == "dense";
  std::vector<DataFile> data;
  for (auto& [name, bytes] : files) {
    if (name == "manifest") continue;
    take_states(data.emplace_back(is_dense ? open_dense(bytes) : open_sparse(bytes, manifest)));
  }
  const auto edit_each = [&](Part part, std::string DataFile::* member) {
    std::vector<std::string*> pieces;
    for (DataFile& file : data) {
      if (!(file.*member).empty()) pieces.push_back(&(file.*member));
    }
    make_edits(damage, part, pieces);
  };

  std::vector<std::string*> states;
  for (DataFile& file : data) {
    for (auto& [entry, plain] : file.states) states.push_back(&plain);
  }
  make_edits(damage, Part::kStates, states);
  edit_each(Part::kTally, &DataFile::tally);
  for (DataFile& file : data) {
    put_states(file);
    put_number(file.footer, 8, file.tally.size() / 8);
    if (!is_dense) recount_sparse(file, model, manifest);
  }
  edit_each(Part::kIndex, &DataFile::index);
  edit_each(Part::kFooter, &DataFile::footer);
  for (DataFile& file : data) seal(file, manifest);
}

// The sections in the file of a dense rank are damaged as files of their own, and joined again.
void damage_sections(std::string& file, const Model& model, const Damage& damage,
                     Manifest& manifest) {
  dense::Record record = dense::parse_record(manifest.record);
  Files sections;
  for (std::size_t at = 0; at < record.extents.size(); at += 3) {
    const std::uint64_t begin = record.extents[at + 1];
    const std::uint64_t end = record.extents[at + 2];
    if (end > 0) sections[std::to_string(at)] = file.substr(begin, end - begin);
  }
  damage_data(sections, model, damage, manifest);
  file.clear();
  for (const auto& [at, bytes] : sections) {
    record.extents[std::stoul(at) + 1] = file.size();
    record.extents[std::stoul(at) + 2] = (file += bytes).size();
  }
  manifest.record = to_text(record);
}

}  // namespace

Files with_damage(Files files, const Model& model, const Damage& damage) {
  std::string& text = files.at("manifest");
  Manifest manifest = decode_manifest(text, "manifest");
  if (const auto joined = files.find("state-1/dense-0.bits"); joined != files.end()) {
    damage_sections(joined->second, model, damage, manifest);
  } else {
    damage_data(files, model, damage, manifest);
  }
  make_edits(damage, Part::kRecord, {&manifest.record});
  damage.change(manifest);

  text = encode_manifest(manifest);
  text.erase(0, text.find('\n') + 1);
  make_edits(damage, Part::kArchive, {&text});
  text.insert(0, fmt::format("antipode checkpoint 1 {:016x}\n", checksum_of(text)));

  std::vector<std::string*> whole;
  for (auto& [name, bytes] : files) whole.push_back(&bytes);
  make_edits(damage, Part::kFile, whole);
  return files;
}

}  // namespace antipode::test
