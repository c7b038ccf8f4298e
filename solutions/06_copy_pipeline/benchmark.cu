// The starter's queue_pipeline and the reference's, beside the time that the two copies need.
#include "solutions/benchmark.h"

#include <cmath>

#include <stdexcept>
#include <vector>

#include "common/scenario/filtering.h"
#include "floor.h"
#include "lab.h"

namespace starter {
#include "starter.cu"
}
namespace reference {
#include "lab.cu"
}

namespace overlap::benchmark {
namespace {

constexpr int kSamples = 101;  // The host's other traffic on the bus comes and goes.
constexpr std::size_t kMebibytes = 256;
constexpr std::size_t kWords = (kMebibytes << 20) / sizeof(Word);

void compare(Run& run) {
  FilterTest test(run);
  const auto input = make_pinned_array<Word>(kWords);
  const auto device = make_device_array<Word>(kWords);
  const auto output = make_pinned_array<Word>(kWords);
  test.fill({input.get(), kWords});
  Batch batch{input.get(), device.get(), output.get(), kWords, {}};
  Yardstick yardstick(kWords);
  const Stream stream = make_stream();
  const auto time_us = [&](const auto& queue) {
    return wall_time_us([&] { queue(batch, stream.get()); });
  };
  const auto queue_floor = [&](const Batch& arrays, cudaStream_t in) {
    yardstick.queue_floor(arrays, in);
  };

  // The kernel's work takes as long as the upload, which is the hardest case to hide.
  const double upload_us = median_of(kSamples, [&] { return time_us(reference::upload); });
  const auto checked_time_us = [&](const auto& queue) {
    test.change_key();
    batch.filter = test.filter(run.device(), upload_us * kMicrosecond / kWords);
    const double us = time_us(queue);
    if (test.count_wrong_in_sample({batch.output, kWords}, 61) != 0) {
      throw std::runtime_error("the results are wrong");
    }
    return us;
  };

  // In turns, so that all three meet the same conditions.
  std::vector<double> floor_us;
  std::vector<double> naive_us;
  std::vector<double> pipeline_us;
  for (int sample = 0; sample < kSamples; ++sample) {
    naive_us.push_back(checked_time_us(starter::queue_pipeline));
    pipeline_us.push_back(checked_time_us(reference::queue_pipeline));
    floor_us.push_back(time_us(queue_floor));
  }
  report("Data, each way", kMebibytes, "MiB");
  report("The upload alone, and also the kernel alone", upload_us, "us");
  report("The floor: both copies at once", median(floor_us), "us");
  report("One chunk (starter)", median(naive_us), "us");
  report("The pipeline (reference)", median(pipeline_us), "us");
  report("The starter takes", median(naive_us) / median(floor_us), "times the floor");
  report("The reference is", median(naive_us) / median(pipeline_us), "times as fast");
  expect_at_most("The reference exceeds the floor by",
                 100 * (median(pipeline_us) / median(floor_us) - 1), 5, "%");
}

}  // namespace

void measure() { observe(compare); }

}  // namespace overlap::benchmark
