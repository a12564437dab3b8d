// Not public. Boost.Serialization archives for one state at a time.
//
// Boost's own binary archives set up a stream and a locale each, which takes far longer than saving
// a small state. These write straight to a string.
//
// Encoding: a number is its bytes as they are in memory. Boost's own counts, versions and object
// numbers take seven bits a byte. A string is such a count, then its characters.
#pragma once

#include <boost/archive/detail/common_iarchive.hpp>
#include <boost/archive/detail/common_oarchive.hpp>
#include <boost/archive/detail/register_archive.hpp>
#include <boost/serialization/string.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace antipode::detail {

template <class T>
constexpr bool kIsCount = !std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t);

class StateWriter : public boost::archive::detail::common_oarchive<StateWriter> {
 public:
  explicit StateWriter(std::string& bytes)
      : common_oarchive(boost::archive::no_header), bytes_(bytes) {}

  void save_binary(const void* data, std::size_t bytes) {
    bytes_.append(static_cast<const char*>(data), bytes);
  }

  template <class T>
  void save(const T& value) {
    static_assert(!std::is_same_v<T, long double>, "equal long doubles differ in their padding");
    if constexpr (kIsCount<T>) {
      std::uint64_t count = 0;
      std::memcpy(&count, static_cast<const void*>(&value), sizeof value);
      save_count(count);
    } else if constexpr (sizeof value == 1) {
      bytes_.push_back(static_cast<char>(value));
    } else {
      save_binary(&value, sizeof value);
    }
  }

  template <class Char>
  void save(const std::basic_string<Char>& text) {
    save_count(text.size());
    save_binary(text.data(), text.size() * sizeof(Char));
  }

  using common_oarchive::save_override;
  void save_override(const boost::archive::class_id_optional_type&) {}
  void save_override(const boost::archive::class_name_type& name) { save(std::string(name.t)); }

 private:
  void save_count(std::uint64_t count);

  std::string& bytes_;
};

class StateReader : public boost::archive::detail::common_iarchive<StateReader> {
 public:
  explicit StateReader(std::string_view bytes)
      : common_iarchive(boost::archive::no_header), rest_(bytes) {}

  void load_binary(void* data, std::size_t bytes) {
    const char* from = take(bytes);
    if (bytes > 0) std::memcpy(data, from, bytes);
  }

  template <class T>
  void load(T& value) {
    if constexpr (kIsCount<T>) {
      const std::uint64_t count = load_count();
      std::memcpy(static_cast<void*>(&value), &count, sizeof value);
    } else {
      load_binary(&value, sizeof value);
    }
  }

  template <class Char>
  void load(std::basic_string<Char>& text) {
    const std::uint64_t length = load_count();
    if (length > rest_.size()) fail();
    text.resize(length);
    load_binary(text.data(), length * sizeof(Char));
  }

  using common_iarchive::load_override;
  void load_override(boost::archive::class_id_optional_type&) {}
  void load_override(boost::archive::class_name_type& name);

 private:
  const char* take(std::size_t bytes) {
    if (bytes > rest_.size()) fail();
    rest_.remove_prefix(bytes);
    return rest_.data() - bytes;
  }
  std::uint64_t load_count();
  [[noreturn]] static void fail();

  std::string_view rest_;
};

// An integer needs no archive, which would write the same bytes.
template <class State>
void save_state(const State& state, std::string& bytes) {
  if constexpr (std::is_integral_v<State>) {
    bytes.assign(reinterpret_cast<const char*>(&state), sizeof state);
  } else {
    bytes.clear();
    StateWriter writer(bytes);
    writer << state;
  }
}

// Zeros may follow the state's bytes.
template <class State>
State load_state(std::string_view bytes) {
  State state{};
  if constexpr (std::is_integral_v<State>) {
    bytes.copy(reinterpret_cast<char*>(&state), sizeof state);
  } else {
    StateReader reader(bytes);
    reader >> state;
  }
  return state;
}

}  // namespace antipode::detail

// For states that hold pointers to exported classes.
BOOST_SERIALIZATION_REGISTER_ARCHIVE(antipode::detail::StateWriter)
BOOST_SERIALIZATION_REGISTER_ARCHIVE(antipode::detail::StateReader)
