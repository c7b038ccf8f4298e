// Move-only owners of CUDA resources. None converts implicitly: write `.get()`.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "common/cuda/check.h"

namespace overlap {

template <auto kDestroy>
struct Destroyer {
  template <class Raw>
  void operator()(Raw raw) const noexcept {
    // After a kernel's fault every call fails alike. That error has been reported once already.
    const cudaError_t status = kDestroy(raw);
    if (status == cudaErrorInvalidResourceHandle || status == cudaErrorInvalidValue) {
      CUDA_WARN(status);
    }
  }
};

template <class Raw, auto kDestroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Raw>, Destroyer<kDestroy>>;

// Destroying these four while their work is pending is safe: CUDA defers the release.
using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;
using Graph = Handle<cudaGraph_t, cudaGraphDestroy>;
using GraphExec = Handle<cudaGraphExec_t, cudaGraphExecDestroy>;

// Freeing either waits for the whole device.
template <class Element>
using DeviceArray = Handle<Element*, cudaFree>;
template <class Element>
using PinnedArray = Handle<Element*, cudaFreeHost>;

// The stream does not synchronise with the default stream.
inline Stream make_stream(int priority = 0) {
  cudaStream_t raw{};
  CUDA_CHECK(cudaStreamCreateWithPriority(&raw, cudaStreamNonBlocking, priority));
  return Stream{raw};
}

// By default an event only orders work: one that also keeps time can stall other streams.
inline Event make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t raw{};
  CUDA_CHECK(cudaEventCreateWithFlags(&raw, flags));
  return Event{raw};
}

inline GraphExec instantiate(const Graph& graph) {
  cudaGraphExec_t raw{};
  CUDA_CHECK(cudaGraphInstantiate(&raw, graph.get(), 0));
  return GraphExec{raw};
}

template <class Element>
DeviceArray<Element> make_device_array(std::size_t count) {
  void* raw = nullptr;
  CUDA_CHECK(cudaMalloc(&raw, count * sizeof(Element)));
  return DeviceArray<Element>{static_cast<Element*>(raw)};
}

template <class Element>
PinnedArray<Element> make_pinned_array(std::size_t count) {
  void* raw = nullptr;
  CUDA_CHECK(cudaMallocHost(&raw, count * sizeof(Element)));
  return PinnedArray<Element>{static_cast<Element*>(raw)};
}

}  // namespace overlap
