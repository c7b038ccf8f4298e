// What a job computes. The kernels run this on the device, and the checks repeat it on the host.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define OVERLAP_ANYWHERE __host__ __device__
#else
#define OVERLAP_ANYWHERE
#endif

namespace overlap {

using Word = std::uint32_t;
inline constexpr int kBufferWords = 256;
inline constexpr std::uint64_t kBufferBytes = kBufferWords * sizeof(Word);

// A bijection in which every output bit depends on every input bit.
OVERLAP_ANYWHERE constexpr Word scramble(Word word) {
  word = (word ^ (word >> 16)) * 0x9e3779b1U;
  word = (word ^ (word >> 15)) * 0x2c1b3c6dU;
  return word ^ (word >> 16);
}

// Neither symmetric nor idempotent, so a swapped, skipped or repeated step changes the result.
OVERLAP_ANYWHERE constexpr Word combine(Word first, Word second, int job) {
  return scramble(first + scramble(second + static_cast<Word>(job) + 1));
}

constexpr Word initial_word(std::uint64_t seed, int buffer, int index) {
  const Word key = combine(static_cast<Word>(seed), static_cast<Word>(seed >> 32), buffer);
  return scramble(key + static_cast<Word>(index));
}

constexpr std::uint64_t digest(const Word* buffer) {
  Word low = 0;
  Word high = 0;
  for (int i = 0; i < kBufferWords; ++i) {
    low = combine(low, buffer[i], 0);
    high = combine(buffer[i], high, 1);
  }
  return (std::uint64_t{high} << 16) ^ low;  // 48 bits, which any JSON reader keeps exactly.
}

}  // namespace overlap
