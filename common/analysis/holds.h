// Causes inside the driver and the GPU, for work that the program had made ready.
#pragma once

#include <optional>
#include <vector>

#include "common/analysis/diagnosis.h"
#include "common/analysis/operation_index.h"
#include "common/analysis/residency.h"

namespace overlap {

class Holds {
 public:
  explicit Holds(const Recording& recording);

  [[nodiscard]] const OperationIndex& index() const { return index_; }

  // From when the step was ready until its operation started.
  [[nodiscard]] Interval hold_of(int step) const;

  // Nothing if it was not held, or if the trace does not show by what.
  [[nodiscard]] std::optional<Diagnosis> explain(int step) const;

 private:
  void find_stalls();
  [[nodiscard]] std::optional<Diagnosis> at_the_grid_limit(int step, Interval held) const;
  [[nodiscard]] std::optional<Diagnosis> on_a_shared_connection(int step, Interval held) const;
  [[nodiscard]] std::optional<Diagnosis> at_a_busy_copy_engine(int step, Interval held) const;
  [[nodiscard]] std::optional<Diagnosis> while_loading(int step, Interval held) const;

  const Recording& recording_;
  OperationIndex index_;
  std::vector<int>
      stalls_;  // For each step, the entry ahead in its connection that waited longest.
  std::vector<bool> first_launches_;
};

}  // namespace overlap
