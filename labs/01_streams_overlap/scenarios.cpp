#include <cmath>

#include "common/scenario/workloads.h"
#include "lab.h"

using namespace overlap;

LAB_SCENARIO(timing) {
  const Stream stream = make_stream();
  // Far enough apart that no constant fits two of them.
  for (const int shortest_us : {800, 2400, 5000}) {
    const Job backlog = run.job({.name = "backlog", .tile_us = 8000});
    Job job = run.job({.name = "timed job", .tile_us = shortest_us + run.random(0, 600)});
    job.tile_us = 0;  // That would be the answer.
    auto* time_job = STUDENT(time_job_ms);
    run.launch(backlog, stream);
    const double answer_ms = time_job(job, GivenStream(stream).get());
    run.note("answers_ns", std::abs(answer_ms) < 1e9 ? std::llround(answer_ms * 1e6) : -1);
    CUDA_CHECK(cudaStreamSynchronize(stream.get()));
  }
}

LAB_SCENARIO(independent_jobs) {
  const int count = run.random(9, kMostJobs);
  const auto jobs = run.jobs(count, {.name = "job", .meeting = run.meeting(count), .blocks = 2});
  STUDENT(run_together)(jobs.data(), count);
}

LAB_SCENARIO(host_threads) {
  const int count = run.random(3, 5);
  const auto jobs = run.jobs(count, {.name = "job", .meeting = run.meeting(count)});
  const Stream elsewhere = make_stream();
  run.launch(run.job({.name = "unrelated work", .gate = run.gate()}), elsewhere);
  auto* from_thread = STUDENT(run_from_thread);
  run.on_threads(count, [&](int thread) { from_thread(jobs[thread]); });
}

LAB_SCENARIO(two_chains) {
  const MeetingPoint first_steps = run.meeting(2);
  const MeetingPoint second_steps = run.meeting(2);
  const auto make_chain = [&](const std::string& name) {
    const Buffer totals = run.buffer(name + ".totals");
    const Job produce = run.job({.name = name + ".produce", .meeting = first_steps});
    const Job accumulate = run.job({.name = name + ".accumulate",
                                    .input = run.output_of(produce),
                                    .output = totals,
                                    .clears_output = true,
                                    .meeting = second_steps});
    return Chain{produce, accumulate, run.pointer(totals), kBufferBytes};
  };
  const Chain a = make_chain("a");
  const Chain b = make_chain("b");
  STUDENT(run_two_chains)(a, b);
}

LAB_SCENARIO(diamond_behind_a_gate) {
  const Job earlier = run.job({.name = "earlier work", .gate = run.gate()});
  const Diamond diamond = make_diamond(run, run.output_of(earlier));
  const Job later = run.job({.name = "later work", .input = run.output_of(diamond.sink)});
  const Stream stream = make_stream();
  run.launch(earlier, stream);
  STUDENT(fork_and_join)(diamond, stream.get());
  run.launch(later, stream);
}
