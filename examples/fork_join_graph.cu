// Cause: none
//
// A fork and a join are captured once and replayed as a graph. The two branches overlap. Set-up and
// read-back use the default stream, but only while nothing else could run.

#include "example.h"

constexpr int kReplays = 5;

int main() {
  warm_up(iterate);
  warm_up(average);
  float* data = device_zeros(2 * kThreads);
  const auto streams = create_streams(2);
  cudaEvent_t forked, joined;
  CHECK(cudaEventCreateWithFlags(&forked, cudaEventDisableTiming));
  CHECK(cudaEventCreateWithFlags(&joined, cudaEventDisableTiming));

  // The first and last kernels use the whole array. Each branch uses one half.
  CHECK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  iterate<<<2, kThreads, 0, streams[0]>>>(data, kSteps / 3);
  CHECK(cudaEventRecord(forked, streams[0]));
  CHECK(cudaStreamWaitEvent(streams[1], forked));
  iterate<<<1, kThreads, 0, streams[0]>>>(data, kSteps);
  average<<<1, kThreads, 0, streams[1]>>>(data + kThreads, kSteps);
  CHECK(cudaEventRecord(joined, streams[1]));
  CHECK(cudaStreamWaitEvent(streams[0], joined));
  average<<<2, kThreads, 0, streams[0]>>>(data, kSteps / 3);
  CHECK(cudaGetLastError());
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(streams[0], &graph));

  cudaGraphExec_t executable;
  CHECK(cudaGraphInstantiate(&executable, graph));
  for (int replay = 0; replay < kReplays; ++replay) CHECK(cudaGraphLaunch(executable, streams[0]));
  CHECK(cudaStreamSynchronize(streams[0]));

  std::printf("%d replays done, first value %f\n", kReplays, read_value(data));

  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaEventDestroy(forked));
  CHECK(cudaEventDestroy(joined));
  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
