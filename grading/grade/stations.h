// The devices that a class is graded on.
#pragma once

#include <vector>

#include "grading/runner/runner.h"

namespace overlap {

// One GPU, or the model.
struct Station {
  DeviceChoice choice;
  Isolation isolation;  // It also hides the other GPUs.
  Device device;

  // How many students may have contexts on it: the one whose turn it is, and those next in line.
  [[nodiscard]] int seats() const;
};

// Every visible GPU, or the model. Throws SetupError if there is none, or they cannot be compared.
std::vector<Station> find_stations(const DeviceChoice& choice, const Isolation& isolation);

// Throws SetupError if one run of `grade` cannot use both.
void require_usable_together(const Device& first, const Device& other);

// Throws SetupError if grades from this device would not be fair beside those from `earlier`.
void require_comparable(const Device& earlier, const Device& device);

}  // namespace overlap
