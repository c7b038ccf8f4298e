// How many blocks of a kernel an SM holds, and how the driver divides the SM's memory for it.
#pragma once

#include "common/model/kernel.h"
#include "common/model/profile.h"
#include "common/rules/sm_room.h"

namespace overlap::model {

// By NVIDIA's own calculator, cuda_occupancy.h.
int blocks_per_sm(const Profile& profile, const Function& function, int threads, int shared_bytes);

Carveout choose_carveout(const Profile& profile, const Function& function, int threads,
                         int shared_bytes);

}  // namespace overlap::model
