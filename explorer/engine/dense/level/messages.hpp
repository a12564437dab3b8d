// What ranks tell each other of their strips.
//
// Encoding: once, each rank sends each owner a GhostOrder for each of its ghosts. In a sweep, a
// message is its sender's "position", the slot before which all its strips are done, and then any
// number of Parcels, each followed by its packed strip if it has one.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "engine/dense/layout/block.hpp"

namespace antipode::dense {

using SweepPosition = std::uint32_t;

// Asks for a strip in every sweep that reads it.
struct GhostOrder {
  StripId strip{};
  std::uint32_t ghost = 0;
  std::uint32_t turn = 0;    // the lower, the sooner it is needed
  SweepPosition opens = 0;   // from which its reader has room for it
  SweepPosition closes = 0;  // from which it is not read
  // Whether there is room for it even in the sweep before, which makes it.
  std::uint64_t is_early = 0;
};

struct Parcel {
  enum class Form : std::uint32_t {
    kCount,   // it is empty or full
    kPacked,  // in so many bytes
    kLent,    // it can be read in its owner's pool, in that slot
    kGone,    // its readers were done before the checkpoint
  };

  std::uint32_t ghost = 0;
  Depth set{};
  std::uint32_t states = 0;
  Form form = Form::kCount;
  std::uint32_t number = 0;
};

template <class Message, class Value>
void append_value(Message& message, const Value& value) {
  message.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// These take from the front of a message.
inline std::string_view take_bytes(std::string_view& message, std::size_t count) {
  if (count > message.size()) throw failed_check("a message between ranks is cut short");
  const std::string_view taken = message.substr(0, count);
  message.remove_prefix(count);
  return taken;
}

template <class Value>
Value take_value(std::string_view& message) {
  Value value;
  take_bytes(message, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace antipode::dense
