#include "base/zstd.hpp"

#include <zstd.h>

#include <memory>

#include "base/error.hpp"

namespace antipode {

void compress(std::string_view plain, std::string& out) {
  constexpr int kLevel = 1;
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  const std::size_t before = out.size();
  out.resize(before + ZSTD_compressBound(plain.size()));
  const std::size_t bytes = ZSTD_compressCCtx(
      context.get(), out.data() + before, out.size() - before, plain.data(), plain.size(), kLevel);
  if (ZSTD_isError(bytes) != 0) throw no_resources("cannot compress: {}", ZSTD_getErrorName(bytes));
  out.resize(before + bytes);
}

void decompress(std::string_view frame, std::size_t most_bytes, std::string& out) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  const auto bytes = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (bytes >= ZSTD_CONTENTSIZE_ERROR || bytes > most_bytes) {
    throw no_resources("compressed data is damaged");
  }
  out.resize(bytes);
  const std::size_t got =
      ZSTD_decompressDCtx(context.get(), out.data(), out.size(), frame.data(), frame.size());
  if (got != bytes) throw no_resources("compressed data is damaged");
}

}  // namespace antipode
