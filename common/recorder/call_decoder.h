// Turns the arguments of CUDA runtime calls into a trace's records.
#pragma once

#include <cupti.h>

#include "common/recorder/objects.h"

namespace overlap {

// What a call does, as far as its name tells.
struct CallType {
  Action action = Action::kOther;
  bool polls = false;
  bool synchronous = false;
  // Fills in the rest, after the call has returned. Handles may be invalid if it failed.
  void (*decode)(const void* parameters, Objects& objects, Call& call) = nullptr;
};

CallType call_type(CUpti_CallbackId id);

}  // namespace overlap
