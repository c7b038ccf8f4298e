// The device that a trace was recorded on.
#pragma once

#include <string>

namespace overlap {

struct Device {
  std::string kind;  // "gpu" for observed runs, "model" for modelled ones.
  std::string name;
  int major = 0;  // Compute capability.
  int minor = 0;
  int sm_count = 0;
  int threads_per_sm = 0;
  int blocks_per_sm = 0;
  int registers_per_sm = 0;
  int shared_bytes_per_sm = 0;
  int shared_bytes_per_block = 0;  // The most that a kernel can opt in to.
  int reserved_shared_bytes = 0;   // What CUDA adds to every block.
  int least_priority = 0;
  int greatest_priority = 0;  // The most urgent, and so the lowest number.
  int copy_engines = 0;
  int memory_mib = 0;
  bool exclusive = false;  // Only one process at a time can have a context.
  bool drives_a_display = false;
  int driver_version = 0;
  int runtime_version = 0;

  [[nodiscard]] bool modelled() const { return kind == "model"; }
};

inline constexpr int kOldestCapability = 75;

// 90 for compute capability 9.0.
inline int capability_of(const Device& device) { return device.major * 10 + device.minor; }

// "12.4" for 12040.
inline std::string cuda_version_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

// A sentence on where a result comes from. A modelled run is never called observed.
inline std::string provenance(const Device& device) {
  return device.modelled() ? "Modelled, not observed: no GPU ran this. " + device.name + '.'
                           : "Observed on " + device.name + '.';
}

}  // namespace overlap
