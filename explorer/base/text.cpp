// The encoding is told by the byte-order mark; failing that, by where zero bytes fall; failing
// that, a byte is UTF-8 if it is part of a valid sequence and Windows-1252 if not.

#include "base/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/quantities.hpp"

namespace antipode {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::size_t unit_bytes = 1;
  bool big_endian = false;
};

Encoding detect_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, true};
  // Mostly ASCII in wide units: the high bytes are zero and the low byte is not.
  const std::string_view head = bytes.substr(0, 4096);
  std::array<std::size_t, 4> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) zeros[i % 4] += head[i] == '\0' ? 1 : 0;
  const auto mostly = [&](std::size_t byte) { return zeros[byte] * 8 > head.size(); };
  if (mostly(1) && mostly(2)) return {4, mostly(0)};
  if (mostly(1) || mostly(2)) return {2, mostly(2)};
  return {};
}

char32_t take_unit(std::string_view& bytes, Encoding encoding) {
  if (bytes.size() < encoding.unit_bytes) {
    bytes = {};
    return kInvalidCharacter;
  }
  char32_t unit = 0;
  for (std::size_t i = 0; i < encoding.unit_bytes; ++i) {
    const std::size_t byte = encoding.big_endian ? i : encoding.unit_bytes - 1 - i;
    unit = unit << 8 | static_cast<unsigned char>(bytes[byte]);
  }
  bytes.remove_prefix(encoding.unit_bytes);
  return unit;
}

bool is_character(char32_t c) { return c < 0xD800 || (c > 0xDFFF && c <= 0x10FFFF); }

char32_t take_wide(std::string_view& bytes, Encoding encoding) {
  const char32_t unit = take_unit(bytes, encoding);
  if (encoding.unit_bytes == 2 && unit >= 0xD800 && unit < 0xDC00) {
    const char32_t low = take_unit(bytes, encoding);
    if (low >= 0xDC00 && low <= 0xDFFF) return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
  }
  return is_character(unit) ? unit : kInvalidCharacter;
}

char32_t take_narrow(std::string_view& bytes) {
  constexpr std::u32string_view kWindows1252From0x80 =
      U"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  const auto byte = static_cast<unsigned char>(bytes.front());
  const char32_t c = take_character(bytes);
  if (c != kInvalidCharacter) return c;
  return byte < 0xA0 ? kWindows1252From0x80[byte - 0x80] : byte;
}

void append_utf8(std::string& text, char32_t c) {
  constexpr std::array<char32_t, 4> kLead{0x00, 0xC0, 0xE0, 0xF0};
  int tail = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLead[tail] | c >> (6 * tail));
  while (tail-- > 0) text += static_cast<char>(0x80 | (c >> (6 * tail) & 0x3F));
}

bool steers_terminal(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x61C || (c >= 0x200B && c <= 0x200F) ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0xFEFF;
}

std::string read_all(int descriptor, const std::string& name, std::uint64_t limit) {
  const auto too_large = [&] {
    return bad_input("{}: larger than the limit of {}", name,
                     format_size(static_cast<double>(limit)));
  };
  struct stat status{};
  if (fstat(descriptor, &status) == 0) {
    if (S_ISDIR(status.st_mode)) throw bad_input("{}: is a directory, not a file", name);
    if (S_ISREG(status.st_mode) && std::cmp_greater(status.st_size, limit)) throw too_large();
  }
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (true) {
    const ssize_t got = read(descriptor, buffer.data(), buffer.size());
    if (got == 0) return bytes;
    if (got > 0) bytes.append(buffer.data(), static_cast<std::size_t>(got));
    if (got < 0 && errno != EINTR) {
      throw no_resources("{}: cannot read: {}", name, std::strerror(errno));
    }
    if (bytes.size() > limit) throw too_large();
  }
}

}  // namespace

std::string read_text(const std::string& path, std::uint64_t limit_bytes) {
  const std::string name = path == "-" ? "standard input" : printable(path);
  const struct Owned {
    int descriptor;
    ~Owned() {
      if (descriptor >= 0) close(descriptor);
    }
  } file{path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0) throw bad_input("{}: cannot open: {}", name, std::strerror(errno));
  return decode_text(read_all(file.descriptor, name, limit_bytes), name);
}

std::string decode_text(std::string_view bytes, std::string_view name) {
  const Encoding encoding = detect_encoding(bytes);
  std::string text;
  text.reserve(bytes.size() / encoding.unit_bytes);
  char32_t previous = 0;
  while (!bytes.empty()) {
    const char32_t c = encoding.unit_bytes == 1 ? take_narrow(bytes) : take_wide(bytes, encoding);
    if (c == 0 || c == kInvalidCharacter) {
      throw bad_input("{}: not text, or damaged: line {} holds {}", name,
                      std::ranges::count(text, '\n') + 1,
                      c == 0 ? "a zero byte" : "an incomplete character");
    }
    // Files joined end to end keep their marks, and DOS ended a file with Ctrl-Z.
    const bool dropped =
        c == 0xFEFF || (c == '\n' && previous == '\r') || (c == 0x1A && bytes.empty());
    if (!dropped) append_utf8(text, c == '\r' ? '\n' : c);
    previous = c;
  }
  return text;
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const std::size_t tail = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC0 || lead >= 0xF8 || text.size() < tail) return kInvalidCharacter;
  char32_t c = lead & (0x3FU >> tail);
  for (const char byte : text.substr(0, tail)) {
    if ((byte & 0xC0) != 0x80) return kInvalidCharacter;
    c = c << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 4> kLeast{0, 0x80, 0x800, 0x10000};
  if (c < kLeast[tail] || !is_character(c)) return kInvalidCharacter;
  text.remove_prefix(tail);
  return c;
}

std::string printable(std::string_view text, std::size_t most) {
  std::string shown;
  for (std::size_t count = 0; count < most && !text.empty(); ++count) {
    const auto byte = static_cast<unsigned char>(text.front());
    const char32_t c = take_character(text);
    if (c == '\n') {
      shown += "\\n";
    } else if (c == kInvalidCharacter || (c < 0x80 && steers_terminal(c))) {
      shown += fmt::format("\\x{:02x}", byte);
    } else if (steers_terminal(c)) {
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
    } else {
      append_utf8(shown, c);
    }
  }
  return text.empty() ? shown : shown + "...";
}

}  // namespace antipode
