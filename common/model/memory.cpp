#include "common/model/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <system_error>

#include "common/cuda/huge_pages.h"
#include "common/model/error.h"

namespace overlap::model {
namespace {

constexpr std::size_t kAlignment = 512;

std::size_t aligned(std::size_t bytes) {
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

}  // namespace

Memory::Memory(std::size_t device_bytes) : capacity_(device_bytes) {
  // Only addresses: a page costs memory once it is written. The hint makes traces repeat exactly.
  auto* const hint = reinterpret_cast<void*>(0x20'0000'0000);
  void* mapped =
      mmap(hint, capacity_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "reserving the model's device memory");
  }
  base_ = static_cast<char*>(mapped);
}

void* Memory::allocate_on_device(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  require(bytes <= capacity_, cudaErrorMemoryAllocation);
  std::size_t offset = 0;
  for (const auto& [start, size] : on_device_) {
    if (offset + bytes <= static_cast<std::size_t>(start - base_)) break;
    offset = start - base_ + aligned(size);
  }
  require(offset + bytes <= capacity_, cudaErrorMemoryAllocation);
  close();
  extent_ = std::max(extent_, offset + bytes);
  used_ += bytes;
  on_device_[base_ + offset] = bytes;
  prefer_huge_pages(base_ + offset, bytes);
  return base_ + offset;
}

void Memory::retire(void* pointer) {
  require(on_device_.contains(static_cast<char*>(pointer)) && retired_.insert(pointer).second);
}

void Memory::release(void* pointer) {
  retired_.erase(pointer);
  used_ -= on_device_.extract(static_cast<char*>(pointer)).mapped();
}

void Memory::pin(void* pointer, std::size_t bytes, Pinning how) {
  require(pointer != nullptr && bytes > 0);
  require(room_at(pinned_, pointer) == 0, cudaErrorHostMemoryAlreadyRegistered);
  pinned_[static_cast<char*>(pointer)] = bytes;
  if (how == Pinning::kRegistered) registered_.insert(pointer);
}

void Memory::unpin(void* pointer, Pinning how) {
  require(registered_.contains(pointer) == (how == Pinning::kRegistered));
  require(pinned_.erase(static_cast<char*>(pointer)) == 1);
  registered_.erase(pointer);
}

std::size_t Memory::room_at(const Ranges& ranges, const void* pointer) {
  const auto* at = static_cast<const char*>(pointer);
  const auto next = ranges.upper_bound(at);
  if (next == ranges.begin()) return 0;
  const auto& [start, size] = *std::prev(next);
  return at < start + size ? start + size - at : 0;
}

bool Memory::is_on_device(const void* pointer, std::size_t bytes) const {
  return room_at(on_device_, pointer) >= bytes;
}

bool Memory::is_reachable(const void* pointer, std::size_t bytes) const {
  return is_on_device(pointer, bytes) || room_at(pinned_, pointer) >= bytes;
}

MemoryKind Memory::kind_of(const void* pointer, std::size_t bytes) const {
  const auto* at = static_cast<const char*>(pointer);
  require(at != nullptr);
  if (at >= base_ && at < base_ + capacity_) {
    require(is_on_device(pointer, bytes));
    return MemoryKind::kDevice;
  }
  const std::size_t room = room_at(pinned_, pointer);
  require(room == 0 || room >= bytes);
  return room == 0 ? MemoryKind::kPageable : MemoryKind::kPinned;
}

void Memory::open() {
  if (!open_) mprotect(base_, extent_, PROT_READ | PROT_WRITE);
  open_ = true;
}

void Memory::close() {
  if (open_) mprotect(base_, extent_, PROT_NONE);
  open_ = false;
}

}  // namespace overlap::model
