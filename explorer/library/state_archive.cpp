#include "antipode/detail/state_archive.hpp"

#include <boost/archive/detail/archive_serializer_map.hpp>
#include <boost/archive/impl/archive_serializer_map.ipp>

#include "base/error.hpp"

template class boost::archive::detail::archive_serializer_map<antipode::detail::StateWriter>;
template class boost::archive::detail::archive_serializer_map<antipode::detail::StateReader>;

namespace antipode::detail {
namespace {

constexpr unsigned kDigitBits = 7;
constexpr std::uint64_t kMore = 1U << kDigitBits;  // set in each byte of a count but the last

}  // namespace

void StateWriter::save_count(std::uint64_t count) {
  for (; count >= kMore; count >>= kDigitBits) bytes_.push_back(static_cast<char>(count | kMore));
  bytes_.push_back(static_cast<char>(count));
}

std::uint64_t StateReader::load_count() {
  std::uint64_t count = 0;
  for (unsigned shift = 0; shift < 64; shift += kDigitBits) {
    const auto byte = static_cast<unsigned char>(*take(1));
    count |= byte % kMore << shift;
    if (byte < kMore) return count;
  }
  fail();
}

void StateReader::load_override(boost::archive::class_name_type& name) {
  std::string text;
  load(text);
  if (text.size() >= BOOST_SERIALIZATION_MAX_KEY_SIZE) fail();
  std::memcpy(name.t, text.c_str(), text.size() + 1);
}

void StateReader::fail() {
  throw bad_input("a state loads more than it saved: its serialization must do both alike");
}

}  // namespace antipode::detail
