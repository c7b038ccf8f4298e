// Data for `apply_filter`, and the host's check of what became of it.
#pragma once

#include <limits>
#include <numeric>
#include <span>

#include "common/kernels/filter.h"
#include "common/scenario/run.h"

namespace overlap {

// An array of any length, drawn from the run's seed, and the key of the filter that is to be
// applied to it. The student is never told the key, so only the kernel can produce the results.
class FilterTest {
 public:
  explicit FilterTest(Run& run) : first_word_(random_word(run)), key_(random_word(run)) {}

  // Makes the results so far useless. Call filter() again afterwards.
  void change_key() { key_ = scramble(key_ + 1); }

  // Its grid fills the GPU, as that of a real kernel on a large array does.
  [[nodiscard]] Filter filter(const Device& device, double ns_per_word) const {
    constexpr int kThreads = 512;
    return filter(device.threads_per_sm / kThreads * device.sm_count, kThreads, ns_per_word);
  }

  [[nodiscard]] Filter filter(int blocks, int threads, double ns_per_word) const {
    return Workbench::get().filter({key_, static_cast<float>(ns_per_word)}, blocks, threads);
  }

  // `words` is the part of the array that starts at `offset`.
  void fill(std::span<Word> words, std::size_t offset = 0) const {
    std::iota(words.begin(), words.end(), static_cast<Word>(first_word_ + offset));
  }

  [[nodiscard]] std::int64_t count_wrong(std::span<const Word> results,
                                         std::size_t offset = 0) const {
    // All in one width, so that the compiler vectorises it.
    Word wrong = 0;
    auto input = static_cast<Word>(first_word_ + offset);
    for (const Word result : results) wrong += result == filtered(input++, key_) ? 0 : 1;
    return wrong;
  }

  // Looks at every `step`th word.
  [[nodiscard]] std::int64_t count_wrong_in_sample(std::span<const Word> results,
                                                   std::size_t step) const {
    std::int64_t wrong = 0;
    for (std::size_t i = 0; i < results.size(); i += step)
      wrong += count_wrong(results.subspan(i, 1), i);
    return wrong;
  }

 private:
  static Word random_word(Run& run) { return run.random(1, std::numeric_limits<int>::max()); }

  Word first_word_;
  Word key_;
};

}  // namespace overlap
