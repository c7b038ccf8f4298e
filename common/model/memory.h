// The model's device memory is ordinary memory that the program may not touch.
#pragma once

#include <cstddef>
#include <map>
#include <set>

namespace overlap::model {

enum class MemoryKind { kPageable, kPinned, kDevice };

class Memory {
 public:
  explicit Memory(std::size_t device_bytes);

  // All of these throw Error.
  void* allocate_on_device(std::size_t bytes);
  // Freeing has two steps. Between them, work that is already queued may still use the memory.
  void retire(void* pointer);
  void release(void* pointer);
  // Memory is unpinned in the way that it was pinned.
  enum class Pinning { kAllocated, kRegistered };
  void pin(void* pointer, std::size_t bytes, Pinning how);
  void unpin(void* pointer, Pinning how);

  // Throws Error if the bytes begin in an allocation and run past its end.
  [[nodiscard]] MemoryKind kind_of(const void* pointer, std::size_t bytes = 1) const;
  [[nodiscard]] bool is_on_device(const void* pointer, std::size_t bytes) const;
  // Whether a kernel may touch the bytes. It can reach pinned memory too.
  [[nodiscard]] bool is_reachable(const void* pointer, std::size_t bytes) const;

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t used() const { return used_; }

  // Device memory is closed whenever the GPU is idle, so that host code that dereferences a device
  // pointer crashes, as it would beside a real one. Closing it after every call would be slow.
  void open();
  void close();

 private:
  using Ranges = std::map<const char*, std::size_t>;
  static std::size_t room_at(const Ranges& ranges, const void* pointer);

  std::size_t capacity_;
  char* base_;
  std::size_t extent_ = 0;  // Of all that has ever been allocated.
  std::size_t used_ = 0;
  bool open_ = false;
  Ranges on_device_;
  std::set<const void*> retired_;
  Ranges pinned_;
  std::set<const void*> registered_;
};

}  // namespace overlap::model
