#include "common/analysis/operation_index.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace overlap {
namespace {

constexpr Nanos kLongAgo = std::numeric_limits<Nanos>::min();

}  // namespace

OperationIndex::OperationIndex(const std::vector<Operation>& operations)
    : operations_(operations),
      latest_ends_(2 * std::bit_ceil(operations.size()), kLongAgo),
      ends_so_far_{kLongAgo} {
  const std::size_t leaves = latest_ends_.size() / 2;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    latest_ends_[leaves + i] = operations[i].end;
    ends_so_far_.push_back(std::max(ends_so_far_.back(), operations[i].end));
    if (operations[i].action != Action::kKernel) continue;
    kernel_starts_.push_back(operations[i].start);
    kernel_ends_.push_back(operations[i].end);
  }
  for (std::size_t node = leaves - 1; node > 0; --node) {
    latest_ends_[node] = std::max(latest_ends_[2 * node], latest_ends_[2 * node + 1]);
  }
  std::ranges::sort(kernel_ends_);
}

void OperationIndex::collect(std::size_t node, int first, int count, int started, Nanos moment,
                             std::vector<int>& running) const {
  if (first >= started || latest_ends_[node] <= moment) return;
  if (count == 1) {
    running.push_back(first);
    return;
  }
  collect(2 * node, first, count / 2, started, moment, running);
  collect(2 * node + 1, first + count / 2, count / 2, started, moment, running);
}

std::vector<int> OperationIndex::running_at(Nanos moment) const {
  std::vector<int> running;
  collect(1, 0, static_cast<int>(latest_ends_.size() / 2), started_by(moment), moment, running);
  return running;
}

int OperationIndex::kernels_at(Nanos moment) const {
  return static_cast<int>(
      (std::ranges::upper_bound(kernel_starts_, moment) - kernel_starts_.begin()) -
      (std::ranges::upper_bound(kernel_ends_, moment) - kernel_ends_.begin()));
}

int OperationIndex::started_by(Nanos moment) const {
  return static_cast<int>(std::ranges::upper_bound(operations_, moment, {}, &Operation::start) -
                          operations_.begin());
}

Nanos OperationIndex::latest_end_of_first(int count) const { return ends_so_far_[count]; }

bool OperationIndex::had_company(int operation) const {
  const Operation& own = operations_[operation];
  const Nanos margin = (own.end - own.start) / 10;
  const bool joined = operation + 1 < std::ssize(operations_) &&
                      operations_[operation + 1].start < own.end - margin;
  return joined || latest_end_of_first(operation) > own.start + margin;
}

}  // namespace overlap
