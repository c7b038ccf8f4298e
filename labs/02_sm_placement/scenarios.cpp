#include <array>

#include "common/scenario/run.h"
#include "lab.h"

using namespace overlap;

namespace {

constexpr int kGuestSharedBytes = 32 << 10;

// A resident kernel on every SM, started by `start`, and then a guest that needs shared memory.
void resident_then_guest(Run& run, const std::function<void(Job, const Stream&)>& start) {
  const MeetingPoint both = run.meeting(2);
  const Job resident = run.job(
      {.name = "resident", .meeting = both, .blocks = 2 * run.device().sm_count, .threads = 256});
  const Job guest = run.job(
      {.name = "guest", .meeting = both, .threads = 512, .shared_bytes = kGuestSharedBytes});
  const Stream first = make_stream();
  const Stream second = make_stream();
  start(resident, first);
  run.wait_until_started(resident, resident.blocks);
  // With a preference of its own, the guest would take that carve-out and no other.
  CUDA_CHECK(cudaFuncSetAttribute(reinterpret_cast<const void*>(work),
                                  cudaFuncAttributePreferredSharedMemoryCarveout,
                                  cudaSharedmemCarveoutDefault));
  run.launch(guest, second);
}

}  // namespace

// A course kernel takes all the shared memory of every SM, and then one of its blocks leaves.
// The probe asks for shared memory too, so its blocks can only be where that block was.
LAB_SCENARIO(one_free_sm) {
  constexpr int kProbeBlocks = 3;
  const Device& device = run.device();
  const Stream filling = make_stream();
  const Stream probing = make_stream();
  const auto sightings = make_device_array<Sighting>(kProbeBlocks);
  const auto* kernel = reinterpret_cast<const void*>(STUDENT(probe));
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                  cudaSharedmemCarveoutMaxShared));
  for (int trial = 0; trial < 3; ++trial) {
    const Gate gate = run.gate();
    const int free_block = trial + 3 * run.random(0, device.sm_count / 3 - 1);
    const Job filler = run.job({.name = "filler",
                                .gate = gate,
                                .free_block = free_block,
                                .blocks = device.sm_count,
                                .shared_bytes = device.shared_bytes_per_block,
                                .tile_us = 200});
    std::array<Sighting, kProbeBlocks> seen{};
    CUDA_CHECK(cudaMemsetAsync(sightings.get(), 0xff, sizeof seen, probing.get()));
    CUDA_CHECK(cudaStreamSynchronize(probing.get()));
    run.launch(filler, filling);
    run.wait_until_started(filler, filler.blocks);

    Sighting* argument = sightings.get();
    std::array<void*, 1> arguments{static_cast<void*>(&argument)};
    CUDA_CHECK(
        cudaLaunchKernel(kernel, kProbeBlocks, 32, arguments.data(), 8 << 10, probing.get()));
    CUDA_CHECK(cudaStreamSynchronize(probing.get()));
    run.open(gate);
    CUDA_CHECK(cudaStreamSynchronize(filling.get()));
    CUDA_CHECK(cudaMemcpy(seen.data(), sightings.get(), sizeof seen, cudaMemcpyDeviceToHost));

    for (const Sighting& sighting : seen) {
      run.note("filler", filler.id);
      run.note("free_block", free_block);
      run.note("sm", sighting.sm);
      run.note("start_ns", static_cast<Nanos>(sighting.start_ns));
      run.note("end_ns", static_cast<Nanos>(sighting.end_ns));
    }
  }
}

LAB_SCENARIO(three_limits) {
  struct Shape {
    const char* name;
    Kernel kernel;
    int threads;
    int shared_bytes;
    int extra_blocks;  // One grid ends with a full wave and one just past it: no other SM count
                       // fits.
  };
  const int shared_bytes = run.device().shared_bytes_per_sm / run.random(3, 5) + 512;
  const Stream stream = make_stream();
  for (const auto& [name, kernel, threads, bytes, extra_blocks] :
       {Shape{"limited by threads", work, 32 * run.random(22, 32), 0, 1},
        Shape{"limited by shared memory", work, 128, shared_bytes, 0},
        Shape{"limited by registers", work_with_many_registers, 256, 0,
              run.random(2, run.device().sm_count)}}) {
    const int wave = run.wave(threads, bytes, kernel);
    const int blocks = wave * run.random(1, 2) + extra_blocks;
    const Job job = run.job({.name = name,
                             .blocks = blocks,
                             .threads = threads,
                             .shared_bytes = bytes,
                             .tile_us = 500});
    const Forecast answer =
        STUDENT(forecast)(reinterpret_cast<const void*>(kernel), blocks, threads, bytes);
    run.note("blocks_per_sm", answer.blocks_per_sm);
    run.note("waves", answer.waves);
    run.launch(job, stream, kernel);
  }
}

LAB_SCENARIO(two_grids) {
  const MeetingPoint both = run.meeting(2);
  const int tiles = 4 * run.device().sm_count;
  const Job light = run.job(
      {.name = "light", .meeting = both, .blocks = tiles, .threads = 256, .any_blocks = true});
  const Job heavy = run.job(
      {.name = "heavy", .meeting = both, .blocks = tiles, .threads = 128, .any_blocks = true});
  const Stream light_stream = make_stream();
  const Stream heavy_stream = make_stream();
  STUDENT(share_the_gpu)(light, heavy, GivenStream(light_stream).get(),
                         GivenStream(heavy_stream).get());
}

LAB_SCENARIO(guest_after_resident) {
  resident_then_guest(run, [&](Job resident, const Stream& stream) {
    STUDENT(start_resident)(resident, GivenStream(stream).get());
  });
}

// The same without the student's code, to see that this GPU has the lock-out at all.
LAB_SCENARIO(lock_out_control) {
  run.set_patience(10 * kMillisecond);
  resident_then_guest(
      run, [&](Job resident, const Stream& stream) { run.launch(resident, stream, work_untuned); });
}
