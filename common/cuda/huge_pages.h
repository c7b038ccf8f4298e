// Large arrays on the host. Touching or pinning one costs a step for each of its pages.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace overlap {

// A hint, for the huge pages that lie wholly within these bytes.
inline void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

}  // namespace overlap
