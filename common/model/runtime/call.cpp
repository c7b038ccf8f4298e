#include "common/model/runtime/call.h"

#include <csignal>
#include <cstdlib>

#include "common/model/host.h"
#include "common/model/runtime/tracing.h"

namespace overlap::model {
namespace {

thread_local std::uint32_t correlation = 0;
thread_local bool in_callback = false;

void tell_subscriber(CUpti_CallbackId id, CUpti_CallbackData& data, CUpti_ApiCallbackSite site) {
  data.callbackSite = site;
  in_callback = true;
  tracing::call_back(id, data);
  in_callback = false;
}

cudaError_t run(Nanos cost, const std::function<void(Context&)>& body) {
  static std::uint32_t calls_made = 0;
  const Host::Visit visit;
  Context& context = Context::get();
  // The recorder's own questions take no time, or recording would change what it records.
  if (!in_callback) {
    cost == kPollCost ? Host::get().spend_polling(kQuestionCost) : Host::get().spend(cost);
    correlation = ++calls_made;
  }
  if (context.faulted()) return cudaErrorIllegalAddress;  // It sticks, as on a GPU.
  try {
    body(context);
    return cudaSuccess;
  } catch (const Error& error) {
    return error.status;
  }
}

}  // namespace

cudaError_t RuntimeCall::operator()(const std::function<void(Context&)>& body) const {
  if (in_callback) return run(cost, body);
  cudaError_t status = cudaSuccess;
  std::uint64_t subscriber_data = 0;
  CUpti_CallbackData data{.functionName = name,
                          .functionParams = parameters,
                          .functionReturnValue = &status,
                          .symbolName = kernel,
                          .correlationData = &subscriber_data};
  tell_subscriber(id, data, CUPTI_API_ENTER);
  status = run(cost, body);
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error() = status;
  data.correlationId = correlation;
  tell_subscriber(id, data, CUPTI_API_EXIT);
  return status;
}

std::uint32_t current_correlation() { return correlation; }

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

void cannot_run(const std::string& what) {
  std::uint64_t subscriber_data = 0;
  CUpti_CallbackData data{.functionName = what.c_str(), .correlationData = &subscriber_data};
  tell_subscriber(CUPTI_RUNTIME_TRACE_CBID_INVALID, data, CUPTI_API_ENTER);
  std::raise(SIGSYS);
  std::abort();
}

}  // namespace overlap::model

// The script unsupported.sh points every other function of the real runtime here.
extern "C" [[noreturn]] void overlap_model_cannot_run(const char* name) {
  overlap::model::cannot_run(name);
}
