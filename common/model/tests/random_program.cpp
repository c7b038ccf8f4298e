#include "common/model/tests/random_program.h"

#include <functional>

namespace overlap {
namespace {

constexpr std::size_t kLargestCopy = 16 << 20;

// Everything is drawn and created first, so that the calls then follow each other closely.
class RandomProgram {
 public:
  explicit RandomProgram(Run& run) : run_(run) {
    for (int count = run.random(2, 16); count > 0; --count) {
      const int priority = chance(30) ? run.random(run.device().greatest_priority, 0) : 0;
      streams_.push_back(chance(25) ? make_blocking_stream() : make_stream(priority));
    }
    add_launch();
    for (int count = run.random(19, 59); count > 0; --count) {
      const int kind = run.random(1, 100);
      if (kind <= 58) {
        add_launch();
      } else if (kind <= 73) {
        add_record();
      } else if (kind <= 85) {
        add_wait();
      } else if (kind <= 98) {
        add_copy();
      } else {
        calls_.emplace_back([stream = any_stream()] { CUDA_CHECK(cudaStreamSynchronize(stream)); });
      }
    }
  }

  void issue() {
    run_.upload();
    for (const auto& call : calls_) call();
    CUDA_CHECK(cudaDeviceSynchronize());
  }

 private:
  bool chance(int percent) { return run_.random(1, 100) <= percent; }

  template <class List>
  auto any_of(const List& list) {
    return list[run_.random(0, static_cast<int>(list.size()) - 1)].get();
  }

  cudaStream_t any_stream() { return chance(3) ? cudaStreamLegacy : any_of(streams_); }

  void add_launch() {
    const Kernel kernel = chance(15) ? work_with_many_registers : work;
    const int threads = 128 * run_.random(2, kernel == work ? 8 : 4);
    const int shared_bytes = chance(20) ? 1024 * run_.random(1, 48) : 0;
    const int wave = run_.wave(threads, shared_bytes, kernel);
    const int size = run_.random(1, 100);
    const int blocks = size <= 65   ? run_.random(1, 16)
                       : size <= 88 ? run_.random(wave / 8, wave)
                                    : run_.random(wave, 3 * wave);
    const Job job = run_.job({.name = "job " + std::to_string(calls_.size()),
                              .blocks = blocks,
                              .threads = threads,
                              .shared_bytes = shared_bytes,
                              .tile_us = run_.random(200, 3000)});
    calls_.emplace_back([=, this, stream = any_stream()] { run_.launch(job, stream, kernel); });
  }

  void add_record() {
    events_.push_back(make_event(chance(35) ? cudaEventDefault : cudaEventDisableTiming));
    calls_.emplace_back([event = events_.back().get(), stream = any_stream()] {
      CUDA_CHECK(cudaEventRecord(event, stream));
    });
  }

  void add_wait() {
    if (events_.empty()) return;
    cudaEvent_t event = any_of(events_);
    calls_.emplace_back(
        [event, stream = any_stream()] { CUDA_CHECK(cudaStreamWaitEvent(stream, event)); });
  }

  void add_copy() {
    // For the life of the process: pinning takes longer than a whole program.
    static char* const host = make_pinned_array<char>(2 * kLargestCopy).release();
    static char* const device = make_device_array<char>(2 * kLargestCopy).release();
    const bool upload = chance(50);
    char* target = upload ? device : host + kLargestCopy;
    const char* source = upload ? host : device + kLargestCopy;
    const std::size_t bytes = kLargestCopy / 64 * run_.random(1, 64);
    calls_.emplace_back([=, stream = any_stream()] {
      CUDA_CHECK(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream));
    });
  }

  Run& run_;
  std::vector<Stream> streams_;
  std::vector<Event> events_;
  std::vector<std::function<void()>> calls_;
};

}  // namespace

Experiment run_random_program(std::uint64_t seed) {
  return Experiment([](Run& run) { RandomProgram(run).issue(); }, seed);
}

Outcome outcome_of(const Experiment& experiment) {
  return {experiment.makespan(), experiment.peak()};
}

}  // namespace overlap
