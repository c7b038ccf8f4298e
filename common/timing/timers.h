// Timers for host and device work.
#pragma once

#include <functional>
#include <vector>

#include "common/cuda/handles.h"
#include "common/timing/host_clock.h"

namespace overlap {

// Time on the host. Around a launch, that is the time to queue the kernel and not to run it.
class HostTimer {
 public:
  [[nodiscard]] double elapsed_ms() const { return host_clock_ms() - start_ms_; }

 private:
  double start_ms_ = host_clock_ms();
};

// Time on the device, between two points in one stream.
class EventTimer {
 public:
  // Waits for the work that `enqueue` puts in `stream`. Earlier work in it does not count.
  double measure_ms(cudaStream_t stream, const std::function<void()>& enqueue);

 private:
  Event start_ = make_event(cudaEventDefault);
  Event stop_ = make_event(cudaEventDefault);
};

// Throws std::invalid_argument if there are no samples.
double median(std::vector<double> samples);

// The median of `count` samples, after one that is thrown away as a warm-up.
double median_of(int count, const std::function<double()>& sample);

}  // namespace overlap
