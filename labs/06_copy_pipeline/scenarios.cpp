#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "common/cuda/huge_pages.h"
#include "common/recorder/recorder.h"
#include "common/scenario/filtering.h"
#include "floor.h"
#include "lab.h"

using namespace overlap;

namespace {

// Far slower than the host's calls, so that a missing wait usually spoils the results too.
constexpr double kSlowNsPerWord = 20;
constexpr std::size_t kChunkWords = 1 << 14;

void note_sizes(Run& run, std::size_t words, const Filter& filter) {
  run.note("words", static_cast<std::int64_t>(words));
  run.note("grid", filter.blocks);
  run.note("grid", filter.threads);
}

void read_output(Run& run, const FilterTest& test, const Batch& batch, bool whole = true) {
  constexpr std::size_t kSampleStep = 1021;
  recorder::note_host_access("the caller", batch.output, nullptr, batch.count * sizeof(Word));
  const std::span output(batch.output, batch.count);
  run.note("wrong_words",
           whole ? test.count_wrong(output) : test.count_wrong_in_sample(output, kSampleStep));
}

// Pinned in less than half the time that cudaMallocHost takes, which shows in every check.
class LargePinnedArray {
 public:
  explicit LargePinnedArray(std::size_t count)
      : words_(std::make_unique_for_overwrite<Word[]>(count)) {
    prefer_huge_pages(get(), count * sizeof(Word));
    CUDA_CHECK(cudaHostRegister(get(), count * sizeof(Word), cudaHostRegisterDefault));
    registration_.reset(get());
  }

  [[nodiscard]] Word* get() const { return words_.get(); }

 private:
  std::unique_ptr<Word[]> words_;
  Handle<Word*, cudaHostUnregister> registration_;
};

struct Arrays {
  Arrays(const FilterTest& test, std::size_t words) : count(words) {
    test.fill({input.get(), count});
  }

  [[nodiscard]] Batch batch(const Filter& filter) const {
    return {input.get(), device.get(), output.get(), count, filter};
  }

  std::size_t count;
  LargePinnedArray input{count};
  LargePinnedArray output{count};
  DeviceArray<Word> device =
      make_device_array<Word>(count);  // Freed first, which waits for the GPU.
};

bool is_pinned(Word* array) {
  const recorder::Pause pause;
  cudaPointerAttributes attributes{};
  CUDA_CHECK(cudaPointerGetAttributes(&attributes, array));
  return attributes.type == cudaMemoryTypeHost;
}

// What stands behind a `Feed`. The student may call it from any thread.
struct FeedState {
  FilterTest test;
  int chunks;
  std::atomic<int> written{0};
  std::atomic<int> rewritten{0};
  std::atomic<std::int64_t> wrong_words{0};
  std::vector<std::atomic<bool>> seen = std::vector<std::atomic<bool>>(chunks);
};

// It outlives its scenario, because the student's threads and host functions may.
std::optional<FeedState> feed;

std::size_t offset_of(int chunk) {
  if (chunk < 0 || chunk >= feed->chunks) {
    throw ScenarioFailure(Cause::kTaskRule, fmt::format("The feed has no chunk {}.", chunk));
  }
  return chunk * kChunkWords;
}

// The trace cannot place what a host function touches. So a missing order there must show in the
// results: the GPU gets time to run ahead.
void dawdle_over_the_first(int chunk) {
  if (chunk == 0) std::this_thread::sleep_for(std::chrono::milliseconds(3));
}

void read_chunk(int chunk, Word* to) {
  dawdle_over_the_first(chunk);
  recorder::note_host_access("feed.read", nullptr, to, kChunkWords * sizeof(Word));
  feed->test.fill({to, kChunkWords}, offset_of(chunk));
}

void write_chunk(int chunk, const Word* from) {
  dawdle_over_the_first(chunk);
  recorder::note_host_access("feed.write", from, nullptr, kChunkWords * sizeof(Word));
  feed->wrong_words += feed->test.count_wrong({from, kChunkWords}, offset_of(chunk));
  ++(feed->seen[chunk].exchange(true) ? feed->rewritten : feed->written);
}

// The work is queued behind a job at a gate, so the time does not depend on how fast the host is.
std::int64_t time_ns(Run& run, JobSpec held, cudaStream_t stream,
                     const std::function<void()>& enqueue) {
  const Gate gate = run.gate();
  held.gate = gate;
  const Event start = make_event(cudaEventDefault);
  const Event stop = make_event(cudaEventDefault);
  run.launch(run.job(held), stream);
  CUDA_CHECK(cudaEventRecord(start.get(), stream));
  enqueue();
  CUDA_CHECK(cudaEventRecord(stop.get(), stream));
  run.open(gate);
  CUDA_CHECK(cudaStreamSynchronize(stream));
  float elapsed_ms = 0;
  CUDA_CHECK(cudaEventElapsedTime(&elapsed_ms, start.get(), stop.get()));
  return std::llround(elapsed_ms * 1e6);
}

}  // namespace

LAB_SCENARIO(round_trip) {
  const FilterTest test(run);
  std::vector<Word> input((1 << 20) + run.random(1, 999));
  const std::size_t count = input.size();
  test.fill(input);
  const auto device = make_device_array<Word>(count);
  const Stream stream = make_stream();
  const Job earlier = run.job({.name = "earlier work", .tile_us = 500});
  const Filter filter = test.filter(run.device(), 0.2);
  note_sizes(run, count, filter);

  Word* output = STUDENT(prepare_arrays)(input.data(), count);
  if (output == nullptr) throw ScenarioFailure(Cause::kTaskRule, "prepare_arrays returned null.");
  run.note("input_pinned", is_pinned(input.data()) ? 1 : 0);
  const Batch batch{input.data(), device.get(), output, count, filter};
  run.launch(earlier, stream);
  STUDENT(queue_round_trip)(batch, stream.get());
  CUDA_CHECK(cudaStreamSynchronize(stream.get()));
  read_output(run, test, batch);

  STUDENT(release_arrays)(input.data(), output);
  for (Word* array : {input.data(), output}) run.note("still_pinned", is_pinned(array) ? 1 : 0);
}

LAB_SCENARIO(chunks) {
  const FilterTest test(run);
  const Arrays arrays(test, run.random(14, 18) * kChunkWords + run.random(1, 9999));
  const Batch batch = arrays.batch(test.filter(run.device(), kSlowNsPerWord));
  note_sizes(run, batch.count, batch.filter);
  run.note("chunk_words", kChunkWords);
  STUDENT(run_in_chunks)(batch, kChunkWords);
  read_output(run, test, batch);
}

LAB_SCENARIO(more_than_fits) {
  constexpr std::size_t kBudgetWords = kSlots * kChunkWords;
  feed.emplace(FilterTest(run), run.random(21, 27));
  const auto incoming = make_pinned_array<Word>(kBudgetWords);
  const auto device = make_device_array<Word>(kBudgetWords);
  const auto outgoing = make_pinned_array<Word>(kBudgetWords);
  std::vector<Slot> slots;
  for (std::size_t at = 0; at < kBudgetWords; at += kChunkWords) {
    slots.push_back({incoming.get() + at, device.get() + at, outgoing.get() + at});
  }
  const Filter filter = feed->test.filter(run.device(), kSlowNsPerWord);
  note_sizes(run, feed->chunks * kChunkWords, filter);
  for (const Word* end : {device.get(), device.get() + kBudgetWords}) {
    run.note("budget", static_cast<std::int64_t>(address(end)));
  }
  STUDENT(stream_through)
  ({feed->chunks, kChunkWords, read_chunk, write_chunk, filter}, slots.data());
  run.note("unwritten_chunks", feed->chunks - feed->written);
  run.note("rewritten_chunks", feed->rewritten);
  run.note("wrong_words", feed->wrong_words);
}

LAB_SCENARIO(against_the_floor) {
  constexpr double kKernelShareOfFloor = 0.7;
  const int rounds = run.device().modelled() ? 2 : 5;  // The model has no noise.
  FilterTest test(run);
  const Arrays arrays(test, (1 << 24) + run.random(1, 999));
  Yardstick yardstick(arrays.count);
  const Stream owner = make_stream();
  cudaStream_t stream = owner.get();
  Batch batch = arrays.batch({});

  // It lasts long enough to notice if another process takes turns on the GPU.
  const JobSpec earlier{.name = "earlier work", .tile_us = 3000};
  double floor_ns = std::numeric_limits<double>::max();
  for (int round = 1; round <= rounds; ++round) {
    // This time only sets the kernel's pace. The checks take the floor from the recorded copies.
    const std::int64_t copies_ns = time_ns(run, {.name = "the floor's gate"}, stream,
                                           [&] { yardstick.queue_floor(batch, stream); });
    floor_ns = std::min(floor_ns, static_cast<double>(copies_ns));
    test.change_key();
    batch.filter = test.filter(run.device(),
                               kKernelShareOfFloor * floor_ns / static_cast<double>(batch.count));
    run.note("control_ns", time_ns(run, {.name = "the control's gate"}, stream, [&] {
               const recorder::Pause pause;
               yardstick.queue_control(batch, stream);
             }));
    run.note("pipeline_ns", time_ns(run, earlier, stream, [&] {
               STUDENT(queue_pipeline)
               (batch, stream);
             }));
    read_output(run, test, batch, round == rounds);
  }
  note_sizes(run, rounds * batch.count, batch.filter);
}
