// The runtime's calls about memory.
#include <cstdlib>

#include "common/model/runtime/call.h"

using namespace overlap;
using namespace overlap::model;

namespace {

auto copying(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
             cudaStream_t stream, bool synchronous) {
  return [=](Context& context) {
    if (bytes == 0) return;
    context.copy(context.stream(stream), context.make_copy(target, source, bytes, kind),
                 synchronous);
  };
}

auto filling(void* target, int value, size_t bytes, cudaStream_t stream) {
  return [=](Context& context) {
    if (bytes == 0) return;
    context.issue(context.stream(stream),
                  context.make_fill({target, 0, static_cast<unsigned>(value), 1, bytes, 1}));
  };
}

// Memory may still be in use by any stream, so freeing it waits for them all.
void wait_before_freeing(Context& context) {
  context.captures.forbid_unsafe_call();
  context.await(context.all_work());
}

void forbid_memory_nodes(Context& context, const Stream& stream) {
  if (context.captures.status(stream.number) != cudaStreamCaptureStatusNone) {
    cannot_run("stream-ordered allocation inside a capture");
  }
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return PLAIN_CALL(kCallCost)([&](Context& context) {
    context.captures.forbid_unsafe_call();
    give(pointer, context.memory.allocate_on_device(bytes));
  });
}

cudaError_t cudaFree(void* pointer) {
  return TRACED_CALL(kCallCost, cudaFree_v3020, pointer)([&](Context& context) {
    if (pointer == nullptr) return;
    wait_before_freeing(context);
    context.memory.retire(pointer);
    context.memory.release(pointer);
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return TRACED_CALL(kCallCost, cudaMallocAsync_v11020, pointer, bytes,
                     stream)([&](Context& context) {
    forbid_memory_nodes(context, context.stream(stream));
    give(pointer, context.memory.allocate_on_device(bytes));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return TRACED_CALL(kCallCost, cudaFreeAsync_v11020, pointer, stream)([&](Context& context) {
    forbid_memory_nodes(context, context.stream(stream));
    if (pointer == nullptr) return;
    // The address is handed out again only once the stream has got here.
    context.memory.retire(pointer);
    context.issue(context.stream(stream), Marker{false, [&memory = context.memory, pointer](Nanos) {
                                                   memory.release(pointer);
                                                 }});
  });
}

// The model has one pool, whose memory is never slow to come by.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(device == 0, cudaErrorInvalidDevice);
    give(pool, reinterpret_cast<cudaMemPool_t>(&context.memory));
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  if (attribute != cudaMemPoolAttrReleaseThreshold) cannot_run("this attribute of a memory pool");
  return PLAIN_CALL(kQuestionCost)([&](Context&) { require(pool != nullptr && value != nullptr); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return PLAIN_CALL(kCallCost)([&](Context& context) {
    context.captures.forbid_unsafe_call();
    give(pointer, nullptr);
    if (bytes == 0) return;
    require(posix_memalign(pointer, 512, bytes) == 0, cudaErrorMemoryAllocation);
    context.memory.pin(*pointer, bytes, Memory::Pinning::kAllocated);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) {
  return TRACED_CALL(kCallCost, cudaFreeHost_v3020, pointer)([&](Context& context) {
    if (pointer == nullptr) return;
    wait_before_freeing(context);
    context.memory.unpin(pointer, Memory::Pinning::kAllocated);
    std::free(pointer);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return PLAIN_CALL(kCallCost)(
      [&](Context& context) { context.memory.pin(pointer, bytes, Memory::Pinning::kRegistered); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return TRACED_CALL(kCallCost, cudaHostUnregister_v4000, pointer)([&](Context& context) {
    wait_before_freeing(context);
    context.memory.unpin(pointer, Memory::Pinning::kRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(context.memory.kind_of(on_host) == MemoryKind::kPinned);
    give(on_device, on_host);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    auto* const address = const_cast<void*>(pointer);
    cudaPointerAttributes found{cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    if (context.memory.is_on_device(pointer, 1)) {
      found = {cudaMemoryTypeDevice, 0, address, nullptr};
    } else if (context.memory.is_reachable(pointer, 1)) {
      found = {cudaMemoryTypeHost, 0, address, address};
    }
    give(attributes, found);
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    give(free, context.memory.capacity() - context.memory.used());
    give(total, context.memory.capacity());
  });
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return TRACED_CALL(kLaunchCost, cudaMemcpy_v3020, target, source, bytes,
                     kind)(copying(target, source, bytes, kind, cudaStreamLegacy, true));
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return TRACED_CALL(kCallCost, cudaMemcpyAsync_v3020, target, source, bytes, kind,
                     stream)(copying(target, source, bytes, kind, stream, false));
}

cudaError_t cudaMemset(void* target, int value, size_t bytes) {
  return TRACED_CALL(kLaunchCost, cudaMemset_v3020, target, value,
                     bytes)(filling(target, value, bytes, cudaStreamLegacy));
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
  return TRACED_CALL(kLaunchCost, cudaMemsetAsync_v3020, target, value, bytes,
                     stream)(filling(target, value, bytes, stream));
}
