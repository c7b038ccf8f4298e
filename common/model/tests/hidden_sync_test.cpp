// Which calls make an H100, or its host, wait.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "common/model/tests/experiment.h"
#include "common/timing/timers.h"

using namespace overlap;

namespace {

constexpr std::size_t kLarge = 16 << 20;

struct Memory {
  DeviceArray<char> device = make_device_array<char>(kLarge);
  PinnedArray<char> pinned = make_pinned_array<char>(1024);
  std::vector<char> pageable = std::vector<char>(kLarge);
};

struct Setting {
  Run& run;
  Memory& memory;
  cudaStream_t first_stream;
  Job spare;
};

enum class Effect { kNone, kHoldsTheGpu, kHoldsTheHost };

// A 20 ms kernel in one stream, then `call`, then a kernel in another stream.
Effect effect_of(bool blocking, const std::function<void(Setting)>& call, Kernel second = work) {
  double call_ms = 0;
  Memory memory;
  const Experiment experiment([&](Run& run) {
    const Stream a = blocking ? make_blocking_stream() : make_stream();
    const Stream b = blocking ? make_blocking_stream() : make_stream();
    const Job first = run.job({.name = "first", .tile_us = 20'000});
    const Job later = run.job({.name = "second"});
    const Job spare = run.job({.name = "spare"});
    run.launch(first, a);
    const HostTimer timer;
    call({run, memory, a.get(), spare});
    run.launch(later, b, second);
    call_ms = timer.elapsed_ms();
  });
  if (experiment.overlap_us("first", "second") > 0) return Effect::kNone;
  return call_ms > 18 ? Effect::kHoldsTheHost : Effect::kHoldsTheGpu;
}

void expect(Effect if_blocking, Effect if_not, const std::function<void(Setting)>& call) {
  CHECK(effect_of(true, call) == if_blocking);
  CHECK(effect_of(false, call) == if_not);
}

}  // namespace

TEST_CASE("allocating, creating a stream and queueing a host function hold nothing up") {
  std::vector<DeviceArray<char>> on_device;
  std::vector<PinnedArray<char>> on_host;
  expect(Effect::kNone, Effect::kNone, [&](Setting setting) {
    on_device.push_back(make_device_array<char>(1024));
    on_host.push_back(make_pinned_array<char>(1024));
    make_stream();
    CUDA_CHECK(cudaLaunchHostFunc(setting.first_stream, [](void*) {}, nullptr));
  });
}

TEST_CASE("stream-ordered allocation holds nothing up") {
  const auto allocate_and_free = [](cudaStream_t stream) {
    void* memory = nullptr;
    CUDA_CHECK(cudaMallocAsync(&memory, 1024, stream));
    CUDA_CHECK(cudaFreeAsync(memory, stream));
  };
  expect(Effect::kNone, Effect::kNone,
         [&](Setting setting) { allocate_and_free(setting.first_stream); });
}

TEST_CASE("freeing waits for the whole device") {
  expect(Effect::kHoldsTheHost, Effect::kHoldsTheHost,
         [](Setting setting) { setting.memory.device.reset(); });
  expect(Effect::kHoldsTheHost, Effect::kHoldsTheHost,
         [](Setting setting) { setting.memory.pinned.reset(); });
}

TEST_CASE("work in the default stream separates blocking streams") {
  expect(Effect::kHoldsTheGpu, Effect::kNone,
         [](Setting setting) { CUDA_CHECK(cudaMemset(setting.memory.device.get(), 0, 1024)); });
  expect(Effect::kHoldsTheGpu, Effect::kNone,
         [](Setting setting) { setting.run.launch(setting.spare, cudaStreamLegacy); });
  expect(Effect::kHoldsTheHost, Effect::kNone, [](Setting setting) {
    CUDA_CHECK(cudaMemcpy(setting.memory.pinned.get(), setting.memory.device.get(), 1024,
                          cudaMemcpyDefault));
  });
}

TEST_CASE("synchronising the default stream waits for a blocking stream, but not the reverse") {
  for (const bool kernel_in_default : {false, true}) {
    const Experiment experiment([&](Run& run) {
      const Stream blocking = make_blocking_stream();
      cudaStream_t busy = kernel_in_default ? cudaStreamLegacy : blocking.get();
      cudaStream_t other = kernel_in_default ? blocking.get() : cudaStreamLegacy;
      run.launch(run.job({.name = "job", .tile_us = 20'000}), busy);
      CHECK(cudaStreamQuery(other) == (kernel_in_default ? cudaSuccess : cudaErrorNotReady));
      CUDA_CHECK(cudaStreamSynchronize(other));
      CHECK(cudaStreamQuery(busy) == (kernel_in_default ? cudaErrorNotReady : cudaSuccess));
    });
  }
}

TEST_CASE("an event of a blocking stream waits for the default stream, but that stream does not") {
  const Experiment experiment([&](Run& run) {
    const Stream blocking = make_blocking_stream();
    const Event never_recorded = make_event();
    const Event event = make_event();
    run.launch(run.job({.name = "job", .tile_us = 20'000}), cudaStreamLegacy);
    CUDA_CHECK(cudaStreamWaitEvent(blocking.get(), never_recorded.get()));
    CUDA_CHECK(cudaEventRecord(event.get(), blocking.get()));
    CUDA_CHECK(cudaStreamSynchronize(blocking.get()));
    CHECK(cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady);
    CUDA_CHECK(cudaEventSynchronize(event.get()));
    CHECK(cudaStreamQuery(cudaStreamLegacy) == cudaSuccess);
  });
}

TEST_CASE("an asynchronous copy with pageable memory waits, unless it is a small upload") {
  const auto upload = [](std::size_t bytes) {
    return [bytes](Setting setting) {
      CUDA_CHECK(cudaMemcpyAsync(setting.memory.device.get(), setting.memory.pageable.data(), bytes,
                                 cudaMemcpyHostToDevice, setting.first_stream));
    };
  };
  expect(Effect::kNone, Effect::kNone, upload(1024));
  expect(Effect::kHoldsTheHost, Effect::kHoldsTheHost, upload(kLarge));
  expect(Effect::kHoldsTheHost, Effect::kHoldsTheHost, [](Setting setting) {
    CUDA_CHECK(cudaMemcpyAsync(setting.memory.pageable.data(), setting.memory.device.get(), 1024,
                               cudaMemcpyDeviceToHost, setting.first_stream));
  });
}

TEST_CASE("a kernel's first launch waits for the device, unless loading is eager" *
          doctest::test_suite("loading")) {
  const char* loading = std::getenv("CUDA_MODULE_LOADING");
  const bool eager = loading != nullptr && std::string(loading) == "EAGER";
  const auto nothing = [](Setting) {};
  CHECK(effect_of(false, nothing, work_unloaded) == (eager ? Effect::kNone : Effect::kHoldsTheGpu));
  CHECK(effect_of(false, nothing, work_unloaded) == Effect::kNone);
}

TEST_CASE("host functions of different streams run one at a time") {
  const auto streams = make_streams(3);
  const HostTimer timer;
  for (const Stream& stream : streams) {
    CUDA_CHECK(cudaLaunchHostFunc(
        stream.get(), [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(10)); },
        nullptr));
  }
  CHECK(timer.elapsed_ms() < 10);
  CUDA_CHECK(cudaDeviceSynchronize());
  CHECK(timer.elapsed_ms() >= 30);
}

TEST_CASE("the host blocks after about a thousand launches behind a held kernel") {
  const Experiment experiment([](Run& run) {
    const Stream stream = make_stream();
    const Job held = run.job({.name = "held", .tile_us = 60'000});
    const Job tiny = run.job({.name = "tiny", .tile_us = 0});
    run.launch(held, stream);
    for (int i = 0; i < 1100; ++i) run.launch(tiny, stream);
  });
  const auto& calls = experiment.trace().calls;
  const auto slowest =
      std::ranges::max_element(calls, {}, [](const Call& call) { return call.end - call.start; });
  const auto queued =
      std::count_if(calls.begin(), slowest, [](const Call& call) { return call.request.job == 1; });
  CHECK(queued == 1021);
}

TEST_CASE("an upload, a kernel and a download all overlap") {
  constexpr std::size_t kBytes = 256 << 20;
  const auto host = make_pinned_array<char>(2 * kBytes);
  const auto device = make_device_array<char>(2 * kBytes);
  const auto makespan = [&](int kernel_us, bool together) {
    return Experiment([&](Run& run) {
             const auto streams = make_streams(3);
             run.launch(run.job({.name = "kernel", .tile_us = kernel_us}), streams[0]);
             CUDA_CHECK(cudaMemcpyAsync(device.get(), host.get(), kBytes, cudaMemcpyDefault,
                                        streams[together ? 1 : 0].get()));
             CUDA_CHECK(cudaMemcpyAsync(host.get() + kBytes, device.get() + kBytes, kBytes,
                                        cudaMemcpyDefault, streams[together ? 2 : 0].get()));
           })
        .makespan();
  };
  const Nanos serial = makespan(4900, false);
  const Nanos together = makespan(4900, true);
  CHECK(together > 4900 * kMicrosecond);
  CHECK(together < serial - 4900 * kMicrosecond);  // Less than the two copies in turn.
  CHECK(together == doctest::Approx(makespan(20, true)).epsilon(0.1));
  // The bus is faster in some hosts than in others. The profile describes a fast one.
  if (Workbench::get().device().modelled()) {
    CHECK(serial == doctest::Approx(15e6).epsilon(0.08));
    CHECK(together < 8500 * kMicrosecond);
  }
}

TEST_CASE("a copy engine finishes one stream's copies before it turns to another's") {
  const auto host = make_pinned_array<char>(kLarge);
  const auto device = make_device_array<char>(kLarge);
  const Experiment experiment([&](Run&) {
    const auto streams = make_streams(2);
    for (const int stream : {0, 1, 0}) {
      CUDA_CHECK(cudaMemcpyAsync(device.get(), host.get(), kLarge, cudaMemcpyDefault,
                                 streams[stream].get()));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  auto copies = experiment.trace().operations;
  std::ranges::sort(copies, {}, &Operation::call);
  REQUIRE(copies.size() == 3);
  CHECK(copies[2].end < copies[1].end);
}
