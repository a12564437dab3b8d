// The libFuzzer entry point, which tests/fuzz/run builds.

#include <cstddef>
#include <cstdint>

#include "fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  antipode::test::feed_reader({reinterpret_cast<const char*>(data), size});
  return 0;
}
