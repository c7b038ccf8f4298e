// The model's stand-in for CUPTI. The recorder is the same as on a GPU, and learns only what it
// could learn there: what ran and when, and never why something waited.
#pragma once

#include <cupti.h>

#include "common/model/work.h"

namespace overlap::model::tracing {

void call_back(CUpti_CallbackId id, const CUpti_CallbackData& data);
void completed(const Work& work, Nanos end);

}  // namespace overlap::model::tracing
