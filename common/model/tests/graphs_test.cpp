// What an H100 does with captures and graphs.
#include <doctest/doctest.h>

#include "common/model/tests/experiment.h"

using namespace overlap;

namespace {

struct Capture {
  Job job;
  cudaStream_t origin;
  cudaStream_t other;
  cudaEvent_t event;

  [[nodiscard]] cudaError_t launch(cudaStream_t stream) {
    void* arguments[] = {&job};
    return cudaLaunchKernel(reinterpret_cast<const void*>(work), 1, 32, arguments, 0, stream);
  }

  cudaError_t fork() const {
    CUDA_CHECK(cudaEventRecord(event, origin));
    return cudaStreamWaitEvent(other, event);
  }
};

// What `call` returns in the middle of a capture, and what the end of the capture returns.
std::pair<int, int> codes_of(const std::function<cudaError_t(Capture&)>& call,
                             bool blocking = false,
                             cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  std::pair<int, int> codes;
  const Experiment experiment([&](Run& run) {
    const Stream origin = blocking ? make_blocking_stream() : make_stream();
    const Stream other = make_stream();
    const Event event = make_event();
    Capture capture{run.job({.name = "job"}), origin.get(), other.get(), event.get()};
    run.upload();
    CUDA_CHECK(cudaStreamBeginCapture(origin.get(), mode));
    CUDA_CHECK(capture.launch(origin.get()));
    codes.first = call(capture);
    cudaGraph_t graph{};
    codes.second = cudaStreamEndCapture(origin.get(), &graph);
    CHECK((Graph{graph} == nullptr) == (codes.second != 0));
  });
  return codes;
}

cudaError_t allocate(Capture& /*capture*/) {
  void* memory = nullptr;
  return cudaMalloc(&memory, 64);
}

Graph chain_of(Run& run, const std::vector<Job>& jobs, int priority = 0) {
  const Stream stream = make_stream(priority);
  run.upload();
  CUDA_CHECK(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
  for (const Job& job : jobs) run.launch(job, stream);
  cudaGraph_t graph{};
  CUDA_CHECK(cudaStreamEndCapture(stream.get(), &graph));
  return Graph{graph};
}

}  // namespace

#define CHECK_CODES(first_code, second_code, ...) \
  do {                                            \
    const auto codes = codes_of(__VA_ARGS__);     \
    CHECK(codes.first == (first_code));           \
    CHECK(codes.second == (second_code));         \
  } while (false)

TEST_CASE("waiting, asking or allocating spoils a capture") {
  CHECK_CODES(900, 901, [](Capture& c) { return cudaStreamSynchronize(c.origin); });
  CHECK_CODES(900, 901, [](Capture& c) { return cudaStreamQuery(c.origin); });
  CHECK_CODES(900, 901, [](Capture&) { return cudaDeviceSynchronize(); });
  CHECK_CODES(900, 901, allocate);
  CHECK_CODES(900, 901, [](Capture& c) { return cudaStreamSynchronize(c.other); });
  CHECK_CODES(0, 0, allocate, false, cudaStreamCaptureModeRelaxed);
}

TEST_CASE("once a capture is spoilt, launches into it fail") {
  CHECK_CODES(901, 901, [](Capture& c) {
    cudaStreamSynchronize(c.origin);
    return c.launch(c.origin);
  });
}

TEST_CASE("a fork must rejoin, and only the origin can end a capture") {
  CHECK_CODES(0, 904, [](Capture& c) { return c.fork(), c.launch(c.other); });
  CHECK_CODES(0, 0, [](Capture& c) { return c.fork(); });
  CHECK_CODES(903, 901, [](Capture& c) {
    cudaGraph_t graph{};
    return c.fork(), cudaStreamEndCapture(c.other, &graph);
  });
}

TEST_CASE("a default-stream launch is an error only if the capturing stream is blocking") {
  CHECK_CODES(906, 901, [](Capture& c) { return c.launch(nullptr); }, true);
  CHECK_CODES(0, 0, [](Capture& c) { return c.launch(nullptr); });
}

TEST_CASE("events do not cross the edge of a capture") {
  CHECK_CODES(905, 901, [](Capture& c) {
    CUDA_CHECK(c.launch(c.other));
    CUDA_CHECK(cudaEventRecord(c.event, c.other));
    return cudaStreamWaitEvent(c.origin, c.event);
  });
  CHECK_CODES(907, 901, [](Capture& c) {
    CUDA_CHECK(cudaEventRecord(c.event, c.origin));
    return cudaEventSynchronize(c.event);
  });
}

TEST_CASE("two captures cannot merge, and one cannot begin twice") {
  CHECK_CODES(902, 901, [](Capture& c) {
    CUDA_CHECK(cudaStreamBeginCapture(c.other, cudaStreamCaptureModeGlobal));
    const cudaError_t code = c.fork();
    cudaGraph_t graph{};
    cudaStreamEndCapture(c.other, &graph);
    return code;
  });
  CHECK_CODES(401, 0, [](Capture& c) {
    return cudaStreamBeginCapture(c.origin, cudaStreamCaptureModeGlobal);
  });
}

TEST_CASE("an update takes new arguments, but not a new topology") {
  const Experiment experiment([](Run& run) {
    const auto jobs = run.jobs(3, {.name = "job"});
    const GraphExec exec = instantiate(chain_of(run, {jobs[0]}));
    cudaGraphExecUpdateResultInfo info{};
    CHECK(cudaGraphExecUpdate(exec.get(), chain_of(run, {jobs[1], jobs[2]}).get(), &info) == 910);
    CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged);
    CHECK(cudaGraphExecUpdate(exec.get(), chain_of(run, {jobs[1]}).get(), &info) == 0);
    CUDA_CHECK(cudaGraphLaunch(exec.get(), nullptr));
  });
  REQUIRE(experiment.trace().executions.size() == 1);
  CHECK(experiment.trace().executions[0].job == 1);
}

TEST_CASE("a node's priority counts only with the flag") {
  const auto urgent_start_us = [](unsigned flags) {
    return Experiment([flags](Run& run) {
             const auto streams = make_streams(2);
             const Job bulk =
                 run.job({.name = "bulk", .blocks = 20 * 264, .threads = 1024, .tile_us = 500});
             const Graph graph =
                 chain_of(run, {run.job({.name = "urgent", .blocks = 8, .threads = 1024})}, -5);
             cudaGraphExec_t raw{};
             CUDA_CHECK(cudaGraphInstantiate(&raw, graph.get(), flags));
             run.launch(bulk, streams[0]);
             run.wait_until_started(bulk);
             CUDA_CHECK(cudaGraphLaunch(GraphExec{raw}.get(), streams[1].get()));
           })
        .start_us("urgent");
  };
  CHECK(urgent_start_us(0) >= 10'000);
  CHECK(urgent_start_us(cudaGraphInstantiateFlagUseNodePriority) ==
        doctest::Approx(500).epsilon(0.1));
}

TEST_CASE("tiny kernels follow each other sooner in a graph than in a stream") {
  const auto makespan = [](bool as_graph) {
    return Experiment([as_graph](Run& run) {
             const auto jobs = run.jobs(200, {.name = "job", .tile_us = 0});
             const Stream stream = make_stream();
             if (as_graph) {
               CUDA_CHECK(cudaGraphLaunch(instantiate(chain_of(run, jobs)).get(), stream.get()));
             } else {
               for (const Job& job : jobs) run.launch(job, stream);
             }
           })
        .makespan();
  };
  // A real host has its hiccups.
  const auto best = [&](bool as_graph) {
    return std::min({makespan(as_graph), makespan(as_graph), makespan(as_graph)});
  };
  CHECK(3 * best(true) < 2 * best(false));
}
