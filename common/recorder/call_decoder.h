// Turns the arguments of CUDA calls into a trace's records.
#pragma once

#include <cupti.h>

#include <unordered_map>

#include "common/recorder/objects.h"

namespace overlap {

// What a call does, as far as its name tells.
struct CallType {
  Action action = Action::kOther;
  bool polls = false;
  bool synchronous = false;
  // Fills in the rest, after the call has returned. Handles may be invalid if it failed.
  void (*decode)(const void* parameters, Objects& objects, Call& call) = nullptr;

  [[nodiscard]] constexpr CallType with(decltype(decode) decoder) const {
    return {action, polls, synchronous, decoder};
  }
};

using CallTypes = std::unordered_map<CUpti_CallbackId, CallType>;

// Runtime calls that are not listed are recorded by name only. Other driver calls are left out.
const CallTypes& runtime_call_types();
const CallTypes& driver_call_types();

}  // namespace overlap
