// The libFuzzer entry point, which tests/fuzz/run builds. The variable READERS lists the first
// bytes of the inputs to try, since a slow reader would otherwise take all the time.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const readers = std::getenv("READERS");
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (readers != nullptr && bytes.find_first_of(readers) != 0) return -1;
  antipode::test::feed_reader(bytes);
  return 0;
}
