#include "common/analysis/order.h"

#include <doctest/doctest.h>

#include "common/analysis/diagnosis.h"
#include "common/analysis/races.h"
#include "common/tests/trace_builder.h"

using namespace overlap;

namespace {

// Why job `second` comes after job `first`, or "unordered".
std::string order_of(const TraceBuilder& program, int first, int second) {
  const auto recording = program.recording();
  const auto path = path_between(*recording, recording->steps_of_job(first).at(0),
                                 recording->steps_of_job(second).at(0));
  return path.empty() ? "unordered" : std::string(name_of(explain_order(*recording, path).cause));
}

// Two jobs in two streams, with something between them.
std::string order_around(bool blocking, const auto& between) {
  TraceBuilder program;
  const int a = program.stream(blocking);
  const int b = program.stream(blocking);
  const int first = program.launch(a);
  between(program, a, b);
  return order_of(program, first, program.launch(b));
}

}  // namespace

TEST_CASE("a stream orders its own work and no other") {
  TraceBuilder program;
  const int stream = program.stream();
  const int first = program.launch(stream);
  const int elsewhere = program.launch(program.stream());
  const int second = program.launch(stream);
  CHECK(order_of(program, first, second) == "stream-order");
  CHECK(order_of(program, first, elsewhere) == "unordered");
  CHECK(order_of(program, second, first) == "unordered");
}

TEST_CASE("the legacy stream separates blocking streams only") {
  const auto fill = [](TraceBuilder& program, int, int) {
    program.call(Action::kFill, kLegacyStream);
  };
  CHECK(order_around(true, fill) == "default-stream");
  CHECK(order_around(false, fill) == "unordered");
}

TEST_CASE("synchronising a blocking stream does not wait for the legacy stream") {
  for (const bool from_legacy : {true, false}) {
    TraceBuilder program;
    const int blocking = program.stream(true);
    const int first = program.launch(from_legacy ? kLegacyStream : blocking);
    program.call(Action::kSyncStream, from_legacy ? blocking : kLegacyStream);
    CHECK(order_of(program, first, program.launch(program.stream())) ==
          (from_legacy ? "unordered" : "host-sync"));
  }
}

TEST_CASE("nor does it after a record or a wait in that stream, though the event does") {
  for (const Action last : {Action::kRecordEvent, Action::kWaitEvent, Action::kKernel}) {
    for (const Action sync : {Action::kSyncStream, Action::kSyncEvent}) {
      TraceBuilder program;
      const int blocking = program.stream(true);
      const int event = program.event();
      const int own = program.launch(blocking);
      const int legacy = program.launch(kLegacyStream);
      program.call(Action::kRecordEvent, blocking, event);
      program.call(last, blocking, program.event());
      program.call(sync, blocking, event);
      const int later = program.launch(program.stream());
      const bool waits = last == Action::kKernel || sync == Action::kSyncEvent;
      CHECK(order_of(program, own, later) == "host-sync");
      CHECK(order_of(program, legacy, later) == (waits ? "host-sync" : "unordered"));
    }
  }
}

TEST_CASE("synchronising a blocking stream waits for the events that it waits for") {
  TraceBuilder program;
  const int blocking = program.stream(true);
  const int other = program.stream();
  const int event = program.event();
  program.launch(kLegacyStream);
  const int awaited = program.launch(other);
  program.call(Action::kRecordEvent, other, event);
  program.call(Action::kWaitEvent, blocking, event);
  program.call(Action::kSyncStream, blocking);
  CHECK(order_of(program, awaited, program.launch(program.stream())) == "host-sync");
}

TEST_CASE("a wait binds to the record that is current at the call") {
  CHECK(order_around(false, [](TraceBuilder& program, int a, int b) {
          const int event = program.event();
          program.call(Action::kRecordEvent, a, event);
          program.call(Action::kWaitEvent, b, event);
          program.call(Action::kRecordEvent, program.stream(), event);
        }) == "event-wait");
  CHECK(order_around(false, [](TraceBuilder& program, int a, int b) {
          const int event = program.event();
          program.call(Action::kWaitEvent, b, event);
          program.call(Action::kRecordEvent, a, event);
        }) == "unordered");
}

TEST_CASE("the host orders what it has waited for") {
  using Program = TraceBuilder;
  CHECK(order_around(false, [](Program& p, int a, int) { p.call(Action::kSyncStream, a); }) ==
        "host-sync");
  CHECK(order_around(false, [](Program& p, int, int b) { p.call(Action::kSyncStream, b); }) ==
        "unordered");
  CHECK(order_around(false, [](Program& p, int, int) { p.call(Action::kSyncDevice); }) ==
        "host-sync");
  CHECK(order_around(false, [](Program& p, int, int) {
          p.call(Action::kFree).request.target = 1;
        }) == "implicit-sync");
  CHECK(order_around(false, [](Program& p, int, int) { p.call(Action::kFree); }) == "unordered");
  CHECK(order_around(false, [](Program& p, int a, int) {
          p.call(Action::kSyncStream, a).error = "cudaErrorNotReady";
        }) == "unordered");
}

TEST_CASE("a wait on another thread orders nothing until it has returned") {
  CHECK(order_around(false, [](TraceBuilder& program, int a, int) {
          program.call(Action::kSyncStream, a).end = 1000;
        }) == "unordered");
}

TEST_CASE("whether a copy holds the host depends on its direction and its memory") {
  const auto copying = [](bool synchronous, const Operation& how) {
    return order_around(
        false, [&](TraceBuilder& program, int a, int) { program.copy(a, synchronous, how); });
  };
  CHECK(copying(false, {.to_host = true, .pageable = true}) == "pageable-copy");
  CHECK(copying(false, {.to_host = true}) == "unordered");
  CHECK(copying(true, {.from_host = true}) == "host-sync");
  CHECK(copying(true, {}) == "unordered");
}

TEST_CASE("captured launches do not run, in the origin or in a stream that joined it") {
  TraceBuilder program;
  const int origin = program.stream();
  const int side = program.stream();
  const int event = program.event();
  program.call(Action::kBeginCapture, origin);
  program.call(Action::kRecordEvent, origin, event);
  program.call(Action::kWaitEvent, side, event);
  const int captured = program.launch(side);
  program.call(Action::kEndCapture, origin);
  const int real = program.launch(side);
  CHECK(program.recording()->steps_of_job(captured).empty());
  CHECK(program.recording()->steps_of_job(real).size() == 1);
}

TEST_CASE("a race needs a write, the same bytes, and no order") {
  TraceBuilder program;
  const int shared = program.buffer();
  const int a = program.stream();
  const int b = program.stream();
  const auto fill = [&](int stream, std::uint64_t offset) {
    program.call(Action::kFill, stream).request = {
        .action = Action::kFill,
        .target = program.trace.buffers[shared].address + offset,
        .bytes = 8};
  };
  bool races = false;
  SUBCASE("two readers") { program.launch(a, shared), program.launch(b, shared); }
  SUBCASE("ordered") { program.launch(a, kNone, shared), program.launch(a, shared); }
  SUBCASE("different bytes") { fill(a, 0), fill(b, 8); }
  SUBCASE("the same bytes") { fill(a, 0), fill(b, 4), races = true; }
  SUBCASE("read after write") {
    program.launch(a, kNone, shared), program.launch(b, shared), races = true;
  }
  SUBCASE("a write that waits for only the last reader") {
    program.launch(a, shared), program.launch(b, shared), program.launch(b, kNone, shared);
    races = true;
  }
  CHECK(find_race(*program.recording()).has_value() == races);
}

TEST_CASE("the width of an order is the most steps that can run at once") {
  TraceBuilder program;
  const int a = program.stream();
  const int b = program.stream();
  program.launch(a), program.launch(b), program.launch(a);
  program.call(Action::kSyncDevice);
  program.launch(program.stream()), program.launch(program.stream());
  const auto width = [&] {
    const auto recording = program.recording();
    std::vector<int> steps;
    for (const int job : recording->jobs()) steps.push_back(recording->steps_of_job(job).at(0));
    return order_width(*recording, steps);
  };
  CHECK(width() == 2);
  program.launch(a);
  CHECK(width() == 3);
}
