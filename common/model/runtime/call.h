// What every stand-in for a CUDA runtime call has in common.
#pragma once

#include <cupti.h>

#include <functional>

#include "common/model/context.h"

namespace overlap::model {

inline constexpr Nanos kPollCost = -1;  // See Host::spend_polling.

struct RuntimeCall {
  const char* name;
  Nanos cost;
  CUpti_CallbackId id = CUPTI_RUNTIME_TRACE_CBID_INVALID;
  const void* parameters = nullptr;
  const char* kernel = nullptr;

  // Tells CUPTI's subscriber, lets the call's time pass, runs `body`, and keeps the last error.
  cudaError_t operator()(const std::function<void(Context&)>& body) const;
};

// Links this thread's present call to the work that it issues.
std::uint32_t current_correlation();

cudaError_t& last_error();

template <class Parameters>
const void* address_of(const Parameters& parameters) {
  return &parameters;
}

// Stores a result where the caller asked for it.
template <class Value>
void give(Value* place, const std::type_identity_t<Value>& value) {
  require(place != nullptr);
  *place = value;
}

}  // namespace overlap::model

// A call whose arguments the recorder does not read...
#define PLAIN_CALL(cost) \
  ::overlap::model::RuntimeCall { __func__, cost }

// ...and one whose arguments it does. `version` is CUPTI's name for the call.
#define TRACED_CALL(cost, version, ...)                             \
  ::overlap::model::RuntimeCall {                                   \
    __func__, cost, CUPTI_RUNTIME_TRACE_CBID_##version,             \
        ::overlap::model::address_of(version##_params{__VA_ARGS__}) \
  }
