// Samples as CSV, and as NumPy's .npz.
//
// Encoding: an .npz is a ZIP archive without compression, with one .npy file for each array. Such a
// file is a header, which is a Python dictionary that gives the type and the shape, and then the
// elements in row order. All numbers are little-endian.

#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "export/writers.hpp"
#include "notation/word.hpp"

namespace antipode {
namespace {

void append_number(std::string& file, std::uint64_t number, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) file += static_cast<char>(number >> (8 * i));
}

std::string npy_header(const std::string& type, const std::string& shape) {
  constexpr std::size_t kLength = 118;  // so that the elements begin at a multiple of 64
  std::string header = "\x93NUMPY";
  append_number(header, 1, 2);  // the version
  append_number(header, kLength, 2);
  const std::string fields =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, shape);
  return header + fmt::format("{:<{}}\n", fields, kLength - 1);
}

// NumPy's texts are UTF-32, padded to one length.
std::string npy_of_texts(const std::vector<std::string>& texts) {
  std::vector<std::string> wide;
  std::size_t longest = 4;
  for (std::string_view text : texts) {
    std::string& characters = wide.emplace_back();
    while (!text.empty()) {
      const char32_t character = take_character(text);
      append_number(characters, character == kInvalidCharacter ? U'\uFFFD' : character, 4);
    }
    longest = std::max(longest, characters.size());
  }
  std::string file = npy_header(fmt::format("<U{}", longest / 4), fmt::format("{},", wide.size()));
  for (const std::string& text : wide) file += text + std::string(longest - text.size(), '\0');
  return file;
}

// libzip seeks in what it writes, which a pipe does not allow. So the archive is made in memory.
void write_zip(std::initializer_list<std::pair<const char*, std::string_view>> files,
               ExportText& out) {
  const auto require = [](bool done) {
    if (!done) throw no_resources("there is not enough memory for the .npz").hint("format=csv");
  };
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> bytes(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(bytes.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  require(archive != nullptr);
  zip_source_keep(bytes.get());  // past the archive's end
  for (const auto& [name, content] : files) {
    constexpr zip_uint16_t kFirstDay = 33;  // 1 January 1980, so that equal data give equal files
    zip_source_t* file = zip_source_buffer(archive.get(), content.data(), content.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), name, file, 0);
    require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
            zip_file_set_dostime(archive.get(), index, 0, kFirstDay, 0) == 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();  // closing has freed it
  require(zip_source_open(bytes.get()) == 0);
  std::string buffer(1 << 16, '\0');
  while (const zip_int64_t length = zip_source_read(bytes.get(), buffer.data(), buffer.size())) {
    require(length > 0);
    out.put(std::string_view(buffer).substr(0, length));
  }
}

}  // namespace

void write_samples_csv(const ExportInput& input, ExportText& out) {
  const Result& result = input.results.front();
  const CsvEnds ends(result.complete());
  out.put("depth,position,moves", ends.heading);
  for (const SampledPosition& sample : result.samples) {
    const std::string moves = spell_word(sample.moves, result.subject.move_names);
    const std::string entries =
        fmt::to_string(fmt::join(result.subject.entries_of(sample.position), " "));
    out.put(raw(sample.depth), ",", entries, ",", csv_field(moves), ends.row);
  }
}

void write_npz(const ExportInput& input, ExportText& out) {
  const Result& result = input.results.front();
  const std::vector<std::string>& names = result.subject.move_names;
  const std::size_t count = result.samples.size();
  std::size_t length = 0;
  std::uint32_t greatest = 0;
  for (const SampledPosition& sample : result.samples) {
    length = std::max(length, sample.position.size());
    for (const std::uint32_t entry : sample.position) greatest = std::max(greatest, entry);
  }
  const std::size_t width = h5::element_bytes(h5::element_for(greatest));
  const bool is_signed = result.subject.entries_of({greatest}).front() < 0;
  std::string positions = npy_header(fmt::format("<{}{}", is_signed ? 'i' : 'u', width),
                                     fmt::format("{}, {}", count, length));
  std::string distances = npy_header("<u4", fmt::format("{},", count));
  std::string mask = npy_header("|b1", fmt::format("{}, {}", count, names.size()));
  positions.reserve(positions.size() + count * length * width);
  mask.reserve(mask.size() + count * names.size());
  for (const SampledPosition& sample : result.samples) {
    for (const std::uint32_t entry : sample.position) append_number(positions, entry, width);
    positions.append((length - sample.position.size()) * width, '\0');
    append_number(distances, raw(sample.depth), 4);
    const std::size_t row = mask.size();
    mask.resize(row + names.size());
    for (const std::uint32_t move : sample.moves) mask[row + move] = 1;
  }
  write_zip({{"positions.npy", positions},
             {"distances.npy", distances},
             {"mask.npy", mask},
             {"move_names.npy", npy_of_texts(names)}},
            out);
}

}  // namespace antipode
