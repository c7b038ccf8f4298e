#pragma once

#include <cupti.h>

#include <string>

#include "common/recorder/recorder.h"

namespace overlap {

inline void check_cupti(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw RecorderError("another profiler or debugger has CUPTI: run Overlap outside it");
  }
  const char* name = "an unknown error";
  cuptiGetResultString(result, &name);
  throw RecorderError(std::string("CUPTI cannot record this GPU: ") + name);
}

}  // namespace overlap
