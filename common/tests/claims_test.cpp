#include "common/checks/claims.h"

#include <doctest/doctest.h>

#include "common/analysis/results.h"
#include "common/tests/trace_builder.h"

using namespace overlap;

namespace {

// Two jobs in two streams. The second started only after the first had given up on it.
TraceBuilder missed_meeting(bool same_stream) {
  TraceBuilder program;
  const int stream = program.stream();
  program.launch(stream);
  program.launch(same_stream ? stream : program.stream());
  program.trace.executions = {{0, true, 0, {{0, 0, 100}}}, {1, true, 0, {{0, 110, 120}}}};
  return program;
}

Status verdict_on(TraceBuilder program, Control control) {
  program.trace.control = control;
  return resident_together(*program.recording(), {0, 1}).status;
}

}  // namespace

TEST_CASE("only a control that shows a busy GPU makes a missed meeting inconclusive") {
  CHECK(verdict_on(missed_meeting(false), {true, 0}) == Status::kFail);
  CHECK(verdict_on(missed_meeting(false), {false, 0}) == Status::kInconclusive);
  CHECK(verdict_on(missed_meeting(false), {true, 2 * kMillisecond}) == Status::kInconclusive);
}

TEST_CASE("a busy GPU does not excuse an order that the program made") {
  CHECK(verdict_on(missed_meeting(true), {false, 2 * kMillisecond}) == Status::kFail);
}

TEST_CASE("jobs that never overlapped fail even if none of them gave up") {
  TraceBuilder program = missed_meeting(false);
  for (Execution& execution : program.trace.executions) execution.gave_up = false;
  CHECK(resident_together(*program.recording(), {0, 1}).status == Status::kFail);
  program.trace.executions[1].blocks[0].start = 90;
  CHECK(resident_together(*program.recording(), {0, 1}).holds());
}

TEST_CASE("right results do not make up for a job that did not run") {
  TraceBuilder program = missed_meeting(false);
  const auto digests = expected_digests(program.trace);
  for (std::size_t i = 0; i < digests.size(); ++i) program.trace.buffers[i].digest = digests[i];
  CHECK(work_is_right(*program.recording()).holds());
  SUBCASE("computed on the host") {
    program.trace.executions.pop_back();
    CHECK(work_is_right(*program.recording()).cause == Cause::kMissingWork);
  }
  SUBCASE("for another seed") {
    ++program.trace.seed;
    CHECK(work_is_right(*program.recording()).cause == Cause::kWrongResult);
  }
}

TEST_CASE("lost records are never a pass") {
  TraceBuilder program;
  CHECK(ran_cleanly(*program.recording()).holds());
  program.trace.dropped_records = 3;
  CHECK(ran_cleanly(*program.recording()).status == Status::kInconclusive);
}

TEST_CASE("a GPU with no room for the scenario's own memory fails nobody") {
  for (const bool by_student : {false, true}) {
    TraceBuilder program;
    Call& call = program.trace.calls.emplace_back(Call{.name = "cudaMalloc"});
    call.error = "cudaErrorMemoryAllocation";
    call.by_student = by_student;
    CHECK(ran_cleanly(*program.recording()).status ==
          (by_student ? Status::kFail : Status::kInconclusive));
  }
}
