// The kernels that nvcc's start-up code has registered.
#pragma once

#include "common/model/kernel.h"

namespace overlap::model {

// Null if there is none. In the model, a cudaKernel_t is the kernel's host address too.
Function* find_function(const void* address);

// Throws Error if there is none, and ends the run if it has no twin.
Function& find_runnable_function(const void* address);

}  // namespace overlap::model
