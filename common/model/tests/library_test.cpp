// The timers, handles and checked calls, and the runtime's answers to bad arguments.
#include <doctest/doctest.h>

#include "common/cuda/error.h"
#include "common/model/tests/experiment.h"
#include "common/timing/timers.h"

using namespace overlap;

static_assert(!std::is_copy_constructible_v<Stream> &&
              std::is_nothrow_move_constructible_v<Stream>);
static_assert(!std::is_convertible_v<Stream, cudaStream_t>);

TEST_CASE("a median ignores an outlier, and a warm-up") {
  CHECK(median({3, 900, 1}) == 3);
  CHECK(median({4, 1, 2, 900}) == 3);
  CHECK_THROWS_AS(median({}), std::invalid_argument);
  double next = 0;
  CHECK(median_of(3, [&] { return next++; }) == 2);
}

TEST_CASE("an event timer sees the kernel, and a host timer only its launch") {
  const Experiment experiment([](Run& run) {
    const Stream stream = make_stream();
    const Job job = run.job({.name = "job", .tile_us = 3000});
    const HostTimer host;
    run.launch(job, stream);
    CHECK(host.elapsed_ms() < 1);
    EventTimer timer;
    CHECK(timer.measure_ms(stream.get(), [&] { run.launch(job, stream); }) ==
          doctest::Approx(3).epsilon(0.05));
  });
}

TEST_CASE("a checked call names the place, the call and the error") {
  try {
    CUDA_CHECK(cudaSetDevice(99));
    FAIL("it did not throw");
  } catch (const CudaError& error) {
    const std::string message = error.what();
    CHECK(message.starts_with("library_test.cpp:"));
    CHECK(message.find("cudaSetDevice(99) returned cudaErrorInvalidDevice") != std::string::npos);
  }
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("bad arguments get their error codes") {
  const Event timed = make_event(cudaEventDefault);
  const Event untimed = make_event();
  float ms = 0;
  CHECK(cudaEventElapsedTime(&ms, timed.get(), timed.get()) == cudaErrorInvalidResourceHandle);
  CUDA_CHECK(cudaEventRecord(timed.get()));
  CUDA_CHECK(cudaEventRecord(untimed.get()));
  CUDA_CHECK(cudaDeviceSynchronize());
  CHECK(cudaEventElapsedTime(&ms, timed.get(), untimed.get()) == cudaErrorInvalidResourceHandle);
  CHECK(cudaStreamWaitEvent(nullptr, nullptr) == cudaErrorInvalidResourceHandle);
  CHECK(cudaStreamDestroy(nullptr) == cudaErrorInvalidResourceHandle);
  CHECK(cudaGraphExecDestroy(nullptr) == cudaErrorInvalidValue);
  CHECK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) ==
        cudaErrorStreamCaptureUnsupported);

  Job job{};
  void* arguments[] = {&job};
  const auto* heavy = reinterpret_cast<const void*>(work_with_many_registers);
  CHECK(cudaLaunchKernel(heavy, 1, 2048, arguments, 0, nullptr) == cudaErrorInvalidValue);
  CHECK(cudaLaunchKernel(heavy, 1, 32, arguments, 300'000, nullptr) == cudaErrorInvalidValue);
  CHECK(cudaLaunchKernel(heavy, 1, 1024, arguments, 0, nullptr) == cudaErrorLaunchOutOfResources);

  const auto device = make_device_array<char>(64 << 20);
  CHECK(cudaMemset(device.get(), 0, 128 << 20) == cudaErrorInvalidValue);
  CHECK(cudaMemset(&job, 0, 4) == cudaErrorInvalidValue);
  CHECK(cudaFree(&job) == cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST_CASE("memory is unpinned only in the way that it was pinned") {
  const auto allocated = make_pinned_array<char>(4096);
  CHECK(cudaHostUnregister(allocated.get()) != cudaSuccess);
  std::vector<char> registered(4096);
  CUDA_CHECK(cudaHostRegister(registered.data(), registered.size(), cudaHostRegisterDefault));
  CHECK(cudaFreeHost(registered.data()) != cudaSuccess);
  CHECK(cudaHostUnregister(registered.data()) == cudaSuccess);
  cudaGetLastError();
}

TEST_CASE("a host function gets away with a question, but not with a call that waits") {
  struct Attempt {
    Event start = make_event(cudaEventDefault);
    cudaError_t timing = cudaSuccess;
    PinnedArray<char> memory = make_pinned_array<char>(1);
    cudaError_t freeing = cudaSuccess;
  } attempt;
  const auto try_calls = [](void* data) {
    Attempt& made = *static_cast<Attempt*>(data);
    float ms = 0;
    made.timing = cudaEventElapsedTime(&ms, made.start.get(), made.start.get());
    made.freeing = cudaFreeHost(made.memory.get());
  };
  const Stream stream = make_stream();
  CUDA_CHECK(cudaEventRecord(attempt.start.get(), stream.get()));
  CUDA_CHECK(cudaLaunchHostFunc(stream.get(), try_calls, &attempt));
  CUDA_CHECK(cudaStreamSynchronize(stream.get()));
  CHECK(attempt.timing == cudaSuccess);
  CHECK(attempt.freeing == cudaErrorNotPermitted);
}
