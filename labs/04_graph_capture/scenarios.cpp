#include "common/scenario/workloads.h"
#include "lab.h"

using namespace overlap;

namespace {

// Twice, so that a launch that slipped out of the graph shows: it runs only once.
void launch_twice(Run& run, cudaGraph_t raw) {
  const Graph graph{raw};
  const GraphExec exec = instantiate(graph);
  const Stream stream = make_stream();
  run.expect_rounds(2);
  for (int round = 0; round < 2; ++round) CUDA_CHECK(cudaGraphLaunch(exec.get(), stream.get()));
}

}  // namespace

LAB_SCENARIO(captured_diamond) {
  const Diamond diamond = make_diamond(run);
  launch_twice(run, STUDENT(capture_diamond)(diamond));
}

LAB_SCENARIO(built_diamond) {
  const Diamond diamond = make_diamond(run);
  launch_twice(run, STUDENT(build_diamond)(diamond));
}

LAB_SCENARIO(simulation_steps) {
  const Buffer state = run.buffer("the simulation's state");
  const int few = run.random(2, 4);
  const int many = run.random(5, kMostStepJobs);
  const Stream stream = make_stream();
  StepCache cache{};
  int step = 0;
  for (const int count : {few, many, few}) {
    run.note("shapes", count);
    for (int left = run.random(2, 3); left > 0; --left) {
      const std::string name = "step " + std::to_string(step++) + ", job";
      const auto jobs = run.jobs(count, {.name = name, .output = state});
      STUDENT(run_step)(cache, jobs.data(), count, GivenStream(stream).get());
    }
  }
  const GraphExec exec{cache.exec};
  const Graph graph{cache.graph};
}

LAB_SCENARIO(graph_during_bulk) {
  const Gate gate = run.gate();
  const Job bulk = make_bulk(run, gate);
  const Job urgent = make_small_job(run, "urgent");
  const Job routine = make_small_job(run, "routine");
  const GraphExec exec{STUDENT(make_prioritised_graph)(urgent, routine)};
  const Stream busy = make_stream(run.device().least_priority);
  const Stream stream = make_stream(run.device().least_priority);
  // Or the first launch would have to upload the graph, and arrive late for that reason.
  CUDA_CHECK(cudaGraphUpload(exec.get(), stream.get()));
  CUDA_CHECK(cudaStreamSynchronize(stream.get()));
  run.launch(bulk, busy);
  run.wait_until_started(bulk);
  CUDA_CHECK(cudaGraphLaunch(exec.get(), stream.get()));
  run.open_once_settled(gate);
}

LAB_SCENARIO(tiny_kernels) {
  const int length = run.random(16, 20);
  const int repeats = run.random(10, 12);
  const auto chain =
      run.jobs(length, {.name = "link", .output = run.buffer("the chain's state"), .tile_us = 0});
  const Stream stream = make_stream();
  run.expect_rounds(repeats);
  STUDENT(replay_chain)(chain.data(), length, repeats, GivenStream(stream).get());
}
