// Experiments that run in this process, on whichever CUDA runtime it is linked with.
#pragma once

#include <memory>
#include <vector>

#include "common/analysis/recording.h"
#include "common/analysis/residency.h"
#include "common/scenario/perform.h"
#include "common/scenario/run.h"

namespace overlap {

class Experiment {
 public:
  // Throws std::runtime_error if the scenario does not reach its end.
  explicit Experiment(const Scenario& scenario, std::uint64_t seed = 1);

  [[nodiscard]] const Recording& recording() const { return *recording_; }
  [[nodiscard]] const Trace& trace() const { return recording_->trace(); }
  [[nodiscard]] const Execution& execution(const char* job) const;

  // The most kernels that were resident at once.
  [[nodiscard]] int peak() const;

  // From the start of the first operation to the end of the last.
  [[nodiscard]] Nanos makespan() const;

  // In microseconds, by the stamps. Starts count from the first block of all.
  [[nodiscard]] double start_us(const char* job) const;
  [[nodiscard]] double duration_us(const char* job) const;
  [[nodiscard]] double overlap_us(const char* first, const char* second) const;

 private:
  std::unique_ptr<Recording> recording_;
};

std::vector<Stream> make_streams(int count);
Stream make_blocking_stream();

}  // namespace overlap
