// CUDA's rules for when a copy makes the host wait.
#pragma once

namespace overlap {

enum class CopyWait {
  kNo,
  kForEarlierWork,  // The data has been staged, but may not have reached the device.
  kForTheCopy,
};

struct CopyKind {
  bool synchronous;  // cudaMemcpy, not cudaMemcpyAsync.
  bool from_host;
  bool to_host;
  bool pageable;
};

constexpr CopyWait host_wait_for(CopyKind copy) {
  if (copy.from_host && copy.to_host) return CopyWait::kForTheCopy;
  if (copy.to_host) {
    return copy.synchronous || copy.pageable ? CopyWait::kForTheCopy : CopyWait::kNo;
  }
  // Between two device buffers, not even cudaMemcpy waits.
  if (!copy.from_host || !copy.synchronous) return CopyWait::kNo;
  return copy.pageable ? CopyWait::kForEarlierWork : CopyWait::kForTheCopy;
}

}  // namespace overlap
