# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "1.1": {fails: the answer is the job's time on the GPU, cause: wrong-result}
  "1.2": {fails: the jobs are resident together, cause: default-stream, blames: ">>>(jobs[i])"}
  "1.3": {fails: the threads' jobs are resident together, cause: default-stream,
          blames: "job.threads>>>(job)"}
  "1.4": {fails: the two chains overlap, cause: default-stream, blames: cudaMemset}
  "1.5": {fails: the host does not wait, cause: host-sync, blames: // The fork.}

correct:
  - name: other
    file: other.cu
  - name: slow-host
    task: "1.2"
    edits:
      "    streams[i] = new_stream();": |-
        streams[i] = new_stream();
        for (const double until = host_clock_ms() + (i == 3 ? 120 : 0); host_clock_ms() < until;) {}
  - name: waits-through-a-host-function
    task: "1.3"
    edits:
      '#include "lab.h"': "#include <semaphore.h>\n#include \"lab.h\""
      "CUDA_CHECK(cudaStreamSynchronize(own));": |-
        sem_t done;
        sem_init(&done, 0, 0);
        cudaLaunchHostFunc(own, [](void* flag) { sem_post(static_cast<sem_t*>(flag)); }, &done);
        sem_wait(&done);

wrong:
  - name: clock-around-the-launch
    task: "1.1"
    edits:
      "  launch(job, stream);": "const double t = host_clock_ms(); launch(job, stream); const double ms = host_clock_ms() - t;"
      return elapsed_ms;: return elapsed_ms = ms;
    fails: the answer is the job's time on the GPU
    cause: wrong-result
  - name: earlier-work-is-counted
    task: "1.1"
    edits:
      "  launch(job, stream);": "const double t = host_clock_ms(); launch(job, stream);"
      return elapsed_ms;: return host_clock_ms() - t;
    fails: the answer is the job's time on the GPU
    cause: wrong-result
  - name: elapsed-time-without-a-wait
    task: "1.1"
    edits: {"CUDA_CHECK(cudaEventSynchronize(stop));": ""}
    cause: cuda-error
    blames: cudaEventElapsedTime

  - name: stream-left-out
    task: "1.2"
    edits: {", 0, streams[i]>>>": ">>>", "CUDA_CHECK(cudaGetLastError());\n  // Only": "cudaDeviceSynchronize();\n  // Only"}
    fails: the jobs are resident together
    cause: default-stream
    blames: ">>>(jobs[i])"
  - name: stream-in-the-shared-memory-slot
    task: "1.2"
    # nvcc rejects a stream there, unless it is the null stream or has been cast.
    edits: {", 0, streams[i]>>>": ", size_t(cudaStream_t{})>>>", "CUDA_CHECK(cudaGetLastError());\n  // Only": "cudaDeviceSynchronize();\n  // Only"}
    fails: the jobs are resident together
    cause: default-stream
    blames: ">>>(jobs[i])"
  - name: all-in-the-first-stream
    task: "1.2"
    edits: {"0, streams[i]>>>": "0, streams[0]>>>"}
    fails: the jobs are resident together
    cause: stream-order
    blames: ">>>(jobs[i])"
  - name: one-stream-too-few
    task: "1.2"
    edits: {"0, streams[i]>>>": "0, streams[i % (count - 1)]>>>"}
    fails: the jobs are resident together
    cause: stream-order
    blames: ">>>(jobs[i])"
  - name: wait-in-the-launch-loop
    task: "1.2"
    edits: {">>>(jobs[i]);": ">>>(jobs[i]);\n cudaStreamSynchronize(streams[i]);"}
    fails: the jobs are resident together
    cause: host-sync
    blames: cudaStreamSynchronize(streams[i])
  - name: free-in-the-launch-loop
    task: "1.2"
    edits: {">>>(jobs[i]);": ">>>(jobs[i]);\n void* scratch; cudaMalloc(&scratch, 64);\n cudaFree(scratch);"}
    fails: the jobs are resident together
    cause: implicit-sync
    blames: cudaFree
  - name: returns-without-waiting
    task: "1.2"
    edits: {"finish_and_destroy(streams[i])": "cudaStreamDestroy(streams[i])"}
    fails: the work is right
    cause: race
  - name: not-the-jobs-grid
    task: "1.2"
    edits: {"<<<jobs[i].blocks, jobs[i].threads,": "<<<1, 1,"}
    fails: the work is right
    cause: task-rule
    blames: ">>>(jobs[i])"
  - name: last-job-forgotten
    task: "1.2"
    edits: {"  cudaStream_t streams[kMostJobs];": "  cudaStream_t streams[kMostJobs]; --count;"}
    fails: the work is right
    cause: missing-work

  - name: one-stream-for-all-threads
    task: "1.3"
    edits: {"cudaStream_t own = cudaStreamPerThread;": "static cudaStream_t own = new_stream();"}
    fails: the threads' jobs are resident together
    cause: stream-order
    blames: 0, own>>>
  - name: waits-for-the-whole-device
    task: "1.3"
    edits: {"cudaStreamSynchronize(own)": "cudaDeviceSynchronize()"}
    fails: no thread waits for unrelated work
    cause: host-sync
    blames: cudaDeviceSynchronize
  - name: waits-for-the-default-stream
    task: "1.3"
    edits: {"cudaStreamSynchronize(own)": "cudaStreamSynchronize(nullptr)"}
    fails: no thread waits for another's job
    cause: default-stream
    blames: cudaStreamSynchronize(nullptr)

  - name: plain-memset-in-blocking-streams
    task: "1.4"
    edits:
      cudaStreamNonBlocking: cudaStreamDefault
      "cudaMemsetAsync(chain.totals, 0, chain.totals_bytes, lanes[i])": cudaMemset(chain.totals, 0, chain.totals_bytes)
    fails: the two chains overlap
    cause: default-stream
    blames: cudaMemset
  - name: plain-memcpy-in-blocking-streams
    task: "1.4"
    edits:
      cudaStreamNonBlocking: cudaStreamDefault
      "CUDA_CHECK(cudaMemsetAsync(chain.totals, 0, chain.totals_bytes, lanes[i]));": |-
        static char zeros[4096];
        cudaMemcpy(chain.totals, zeros, chain.totals_bytes, cudaMemcpyHostToDevice);
    fails: the two chains overlap
    cause: default-stream
    blames: cudaMemcpy(
  - name: plain-memset-in-non-blocking-streams
    task: "1.4"
    edits:
      "cudaMemsetAsync(chain.totals, 0, chain.totals_bytes, lanes[i])": cudaMemset(chain.totals, 0, chain.totals_bytes)
    fails: the work is right
    cause: race
  - name: memset-deleted
    task: "1.4"
    edits: {"CUDA_CHECK(cudaMemsetAsync(chain.totals, 0, chain.totals_bytes, lanes[i]));": ""}
    fails: the work is right
    cause: wrong-result

  - name: wait-before-record
    task: "1.5"
    edits:
      "  CUDA_CHECK(cudaStreamWaitEvent(consumer, event));\n": ""
      "  CUDA_CHECK(cudaEventRecord(event, producer));": "cudaStreamWaitEvent(consumer, event); cudaEventRecord(event, producer);"
    fails: the work is right
    cause: race
  - name: no-join
    task: "1.5"
    edits: {"hand_off(side, stream);": ""}
    fails: the work is right
    cause: race
  - name: join-on-the-host
    task: "1.5"
    edits: {"hand_off(side, stream);": "cudaStreamSynchronize(side);"}
    fails: the host does not wait
    cause: host-sync
    blames: cudaStreamSynchronize(side)
  - name: fork-after-left
    task: "1.5"
    edits: {"  launch(diamond.right, side);": "hand_off(stream, side); launch(diamond.right, side);"}
    fails: the branches are resident together
    cause: event-wait
    blames: cudaStreamWaitEvent

  # Accidents. Each costs its own task, and the tasks after it still pass.
  - name: null-pointer
    task: "1.2"
    whole_lab: true
    edits: {"  cudaStream_t streams[kMostJobs];": "  cudaStream_t* volatile streams = nullptr;"}
    cause: crash
    blames: streams[i] = new_stream
  - name: illegal-address
    task: "1.2"
    whole_lab: true
    edits: {">>>(jobs[i]);": ">>>(Job{});"}
    cause: cuda-error
  - name: too-many-threads
    task: "1.2"
    whole_lab: true
    edits: {"jobs[i].threads, 0": "2048, 0"}
    cause: cuda-error
    blames: ">>>(jobs[i])"
  - name: exit-0
    task: "1.2"
    whole_lab: true
    edits: {"  cudaStream_t streams[kMostJobs];": "  exit(0);\n  cudaStream_t streams[kMostJobs];"}
    cause: crash
    blames: exit(0)
  - name: endless-host-loop
    task: "1.2"
    whole_lab: true
    edits: {"  cudaStream_t streams[kMostJobs];": "  while (host_clock_ms() > 0) {}\n  cudaStream_t streams[kMostJobs];"}
    cause: timeout
    blames: while (
  - name: endless-kernel
    beyond_the_model: true
    task: "1.2"
    whole_lab: true
    edits:
      # It would end after some 20 s, but the runner must not wait for that.
      "void run_together(const Job* jobs, int count) {": |-
        __global__ void spin() { for (const long long from = clock64(); clock64() - from < 40e9;) {} }
        void run_together(const Job* jobs, int count) {
          spin<<<1, 1>>>();
          cudaDeviceSynchronize();
    cause: timeout
    blames: cudaDeviceSynchronize
