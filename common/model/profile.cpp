#include "common/model/profile.h"

#include <cuda_runtime_api.h>
#include <yaml-cpp/yaml.h>

namespace overlap::model {

Profile load_profile(const std::string& file) {
  const YAML::Node root = YAML::LoadFile(file);
  Profile profile{.pinned_rate = root["pinned_gb_per_s"].as<double>(),
                  .pageable_rate = root["pageable_gb_per_s"].as<double>(),
                  .device_rate = root["device_gb_per_s"].as<double>()};
  for (const auto& size : root["carveouts_kib"]) profile.carveouts.push_back(size.as<int>() * 1024);
  const int shared_bytes = profile.carveouts.at(profile.carveouts.size() - 1);
  const int reserved_bytes = root["reserved_shared_bytes"].as<int>();
  profile.device = {.kind = "model",
                    .name = root["name"].as<std::string>() +
                            (root["calibrated"].as<bool>() ? " (model)" : " (model, uncalibrated)"),
                    .major = root["compute_capability"][0].as<int>(),
                    .minor = root["compute_capability"][1].as<int>(),
                    .sm_count = root["sm_count"].as<int>(),
                    .threads_per_sm = root["threads_per_sm"].as<int>(),
                    .blocks_per_sm = root["blocks_per_sm"].as<int>(),
                    .registers_per_sm = 65536,
                    .shared_bytes_per_sm = shared_bytes,
                    .shared_bytes_per_block = shared_bytes - reserved_bytes,
                    .reserved_shared_bytes = reserved_bytes,
                    .greatest_priority = root["greatest_priority"].as<int>(),
                    .copy_engines = root["copy_engines"].as<int>(),
                    .memory_mib = root["memory_mib"].as<int>(),
                    .driver_version = CUDART_VERSION,
                    .runtime_version = CUDART_VERSION};
  return profile;
}

}  // namespace overlap::model
