// An H100's trace of a right answer to task 1.1 that uses the host's clock, made to run late.
#include <doctest/doctest.h>

#include "common/trace/trace_file.h"
#include "grading/runner/judge.h"

using namespace overlap;

namespace {

constexpr Nanos kDelay = 2 * kMillisecond;

void put_off(Trace& trace, Nanos from) {
  const auto shift = [&](auto& span) {
    for (Nanos* time : {&span.start, &span.end}) *time += *time >= from ? kDelay : 0;
  };
  for (Call& call : trace.calls) shift(call);
  for (Operation& operation : trace.operations) shift(operation);
}

// Each answer grows by the delay. `add_delay` is given each timed job's operation.
Status verdict_with(const std::function<void(Trace&, Operation)>& add_delay) {
  const Lab lab = find_task("1.1");
  Trace trace = load_trace(lab.solutions() / "traces/other/timing.jsonl");
  for (std::size_t trial = 0; trial < 3; ++trial) {
    trace.notes.at("answers_ns").at(trial) += kDelay;
    add_delay(trace, trace.operations.at(2 * trial + 1));
  }
  const fs::path folder = make_scratch_folder();
  save_trace(trace, folder / "timing.jsonl");
  return judge(lab, folder, trace.device).tasks.at(0).finding.status;
}

}  // namespace

TEST_CASE("a time that is too long fails only if the machine is not to blame") {
  const auto late_start = [](Trace& trace, const Operation& job) { put_off(trace, job.start); };
  const auto late_waking = [](Trace& trace, const Operation& job) { put_off(trace, job.end + 1); };
  const auto own_sleep = [](Trace& trace, const Operation& job) {
    put_off(trace, trace.calls.at(job.call).start);
  };
  CHECK(verdict_with(late_start) == Status::kInconclusive);
  CHECK(verdict_with(late_waking) == Status::kInconclusive);
  CHECK(verdict_with(own_sleep) == Status::kFail);
}
