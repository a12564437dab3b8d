// Encoding: a line "antipode checkpoint VERSION CHECKSUM", then a Boost text archive. The checksum
// is of the archive, and is tested first, since Boost loads damaged input without complaint. The
// archive has no header of Boost's own, which would keep an older Boost from reading a newer one's.

#include "search/checkpoint/manifest.hpp"

#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/version.hpp>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"

namespace antipode {

struct ArchivedManifest {
  Manifest& manifest;
  std::istream* source = nullptr;  // of the archive, when it is being read
};

}  // namespace antipode

BOOST_CLASS_VERSION(antipode::ArchivedManifest, antipode::kCheckpointVersion)

namespace antipode {
namespace {

constexpr std::string_view kMagic = "antipode checkpoint ";
constexpr unsigned kArchiveFlags = boost::archive::no_header | boost::archive::no_codecvt;

// Writes or reads fields. Lists and optional values are spelt out here, because Boost's own forms
// for them differ between its releases.
template <class Archive>
class Fields {
 public:
  Fields(Archive& archive, std::istream* source) : archive_(archive), source_(source) {}

  template <class... Values>
  void operator()(Values&... values) {
    (field(values), ...);
  }

 private:
  template <class Value>
  void field(Value& value) {
    archive_ & value;
  }
  // Boost allocates whatever length a string claims.
  void field(std::string& text) {
    if (source_ != nullptr) {
      const auto here = source_->tellg();
      std::streamsize length = 0;
      if (!(*source_ >> length) || length < 0 || length > source_->rdbuf()->in_avail()) {
        throw std::length_error("a string is longer than the archive");
      }
      source_->seekg(here);
    }
    archive_ & text;
  }
  template <class Value>
  void field(std::vector<Value>& values) {
    std::uint64_t size = values.size();
    field(size);
    for (std::size_t i = 0; i < size; ++i)
      field(i < values.size() ? values[i] : values.emplace_back());
  }
  template <class Value>
  void field(std::optional<Value>& value) {
    bool present = value.has_value();
    field(present);
    if (present) field(value ? *value : value.emplace());
  }
  void field(State& state) { (*this)(state.control, state.tokens); }
  void field(Sample& sample) { (*this)(sample.state, sample.arrivals); }
  void field(Arcs& arcs) {
    (*this)(arcs.forward, arcs.within, arcs.backward, arcs.dead_ends, arcs.degree_counts);
  }
  void field(Costs& costs) {
    (*this)(costs.compute_seconds, costs.exchange_seconds, costs.wait_seconds, costs.io_seconds,
            costs.bytes_sent, costs.bytes_read, costs.bytes_written);
  }
  void field(Layer& layer) {
    (*this)(layer.size, layer.by_control, layer.checksum, layer.arcs, layer.samples, layer.seconds,
            layer.costs);
  }

  Archive& archive_;
  std::istream* source_;
};

std::string first_line(std::uint64_t version, std::string_view archive) {
  return fmt::format("{}{} {:016x}\n", kMagic, version, checksum(archive.data(), archive.size()));
}

// Whether every layer has states, and their sum does not overflow.
bool has_possible_sizes(const std::vector<Layer>& layers) {
  std::uint64_t states = 0;
  for (const Layer& layer : layers) {
    if (states + layer.size <= states) return false;
    states += layer.size;
  }
  return true;
}

}  // namespace

template <class Archive>
void serialize(Archive& archive, ArchivedManifest& archived, unsigned version) {
  Manifest& m = archived.manifest;
  Fields<Archive> fields(archive, archived.source);
  fields(m.name, m.kind, m.definition, m.engine, m.encoding, m.audit, m.statistics, m.samples,
         m.seed);
  fields(m.layers, m.checksum_kind, m.generation, m.record, m.seconds, m.longest_save_seconds,
         m.fruitless_runs);
  fields(m.finished, m.antipodes, m.states_per_rank);
  if (version >= 2) fields(m.symmetries);
  if (version >= 3) fields(m.table_index);
  if (version >= 4) fields(m.goal_path);
}

std::string encode_manifest(const Manifest& manifest) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  const ArchivedManifest archived{const_cast<Manifest&>(manifest)};  // saving changes nothing
  boost::archive::text_oarchive(stream, kArchiveFlags) << archived;
  const std::string archive = std::move(stream).str();
  return first_line(kCheckpointVersion, archive) + archive;
}

Manifest decode_manifest(const std::string& text, const std::string& file) {
  const auto damaged = [&](const char* cause) {
    return bad_input(
        "{}: the checkpoint is damaged: {}. Restore the directory from a copy, or remove it to "
        "start again",
        file, cause);
  };
  const std::size_t line_end = text.find('\n');
  if (line_end == std::string::npos) throw damaged("its manifest is cut short");
  if (!text.starts_with(kMagic)) throw damaged("this is not the manifest of a checkpoint");
  const std::string rest = text.substr(kMagic.size(), line_end - kMagic.size());
  const auto version = parse_count(rest.substr(0, rest.find(' ')));
  if (version > kCheckpointVersion) {
    throw bad_input(
        "{}: the checkpoint has format version {}, and this program reads up to {}. Use a newer "
        "antipode",
        file, *version, kCheckpointVersion);
  }
  const std::string archive = text.substr(line_end + 1);
  if (!text.starts_with(first_line(version.value_or(1), archive)))
    throw damaged("its manifest fails its checksum");

  Manifest manifest;
  try {
    std::istringstream stream(archive);
    stream.imbue(std::locale::classic());
    ArchivedManifest archived{manifest, &stream};
    boost::archive::text_iarchive(stream, kArchiveFlags) >> archived;
  } catch (const std::exception&) {
    throw damaged("its manifest cannot be read");
  }
  if (manifest.finished && manifest.layers.empty()) throw damaged("it has no layers");
  if (manifest.goal_path.size() > manifest.layers.size())
    throw damaged("its goal is past its layers");
  if (!has_possible_sizes(manifest.layers)) throw damaged("a layer has an impossible size");
  if (printable(manifest.checksum_kind) != manifest.checksum_kind) {
    throw damaged("its manifest cannot be read");
  }
  return manifest;
}

}  // namespace antipode
