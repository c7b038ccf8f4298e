// Finds the operations that were running at a moment, in logarithmic time.
#pragma once

#include <vector>

#include "common/trace/trace.h"

namespace overlap {

class OperationIndex {
 public:
  // `operations` are sorted by start, and must outlive this.
  explicit OperationIndex(const std::vector<Operation>& operations);

  [[nodiscard]] std::vector<int> running_at(Nanos moment) const;
  [[nodiscard]] int kernels_at(Nanos moment) const;

  // How many had started by then, and when the last of those ended.
  [[nodiscard]] int started_by(Nanos moment) const;
  [[nodiscard]] Nanos latest_end_of_first(int count) const;

  // Whether any other operation ran beside this one for a good part of its time.
  [[nodiscard]] bool had_company(int operation) const;

 private:
  void collect(std::size_t node, int first, int count, int started, Nanos moment,
               std::vector<int>& running) const;

  const std::vector<Operation>& operations_;
  std::vector<Nanos> latest_ends_;  // A binary tree. Each node has the latest end among its leaves.
  std::vector<Nanos> ends_so_far_;
  std::vector<Nanos> kernel_starts_;
  std::vector<Nanos> kernel_ends_;
};

}  // namespace overlap
