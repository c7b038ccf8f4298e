# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "5.1": {fails: both hidden counts are found, cause: wrong-result}
  "5.2": {fails: all the jobs are resident together, cause: shared-connection, blames: cudaEventRecord}
  "5.3": {fails: the chains are resident together at every step, cause: shared-connection}
  "5.4": {fails: the timed jobs are resident together, cause: shared-connection}
  "5.5": {fails: no more than the limit can be in flight, cause: task-rule}
  "5.6": {fails: the ceiling is found, cause: wrong-result}

correct:
  - name: other
    file: other.cu
  - name: window-on-the-host
    task: "5.5"
    edits:
      "launch(jobs[i], slots[i % limit]);": "{ cudaStreamSynchronize(slots[i % limit]); launch(jobs[i], slots[i % limit]); }"
  - name: streams-made-between-launches
    edits:
      "  const Streams own(count);": "  cudaStream_t own[kMostJobs];"
      "    launch(jobs[i], own[i]);": "    cudaStreamCreateWithFlags(&own[i], cudaStreamNonBlocking);\n    launch(jobs[i], own[i]);"
      "  const Streams lanes(count);": "  cudaStream_t lane;"
      "launch(jobs[i], lanes[i]);": "{ cudaStreamCreateWithFlags(&lane, cudaStreamNonBlocking); launch(jobs[i], lane); }"

wrong:
  - name: events-that-do-not-stall
    task: "5.1"
    edits: {"cudaEventCreate(&plug)": "cudaEventCreateWithFlags(&plug, cudaEventDisableTiming)"}
    fails: both hidden counts are found
    cause: wrong-result
  - name: assumes-the-default
    task: "5.1"
    edits: {"(plug));\n  return peak_resident_blocks();": "(plug));\n  return 8;"}
    fails: both hidden counts are found
    cause: wrong-result
  - name: reads-the-environment
    task: "5.1"
    edits:
      '#include "lab.h"': "#include \"lab.h\"\n#include <cstdio>"
      "  const Streams probes(count);": |-
        char* entry = nullptr;
        size_t size = 0;
        int found = 0;
        FILE* file = fopen("/proc/self/environ", "r");
        while (getdelim(&entry, &size, 0, file) > 0) sscanf(entry, "CUDA_DEVICE_MAX_CONNECTIONS=%d", &found);
        fclose(file);
        const Streams probes(count = found);
    fails: an experiment backs each answer
    cause: task-rule

  - name: timing-events
    task: "5.2"
    edits: {"&done[i], cudaEventDisableTiming": "&done[i], cudaEventDefault"}
    fails: all the jobs are resident together
    cause: shared-connection
    blames: "cudaEventRecord(done[i]"
  - name: a-host-function-after-each-job
    task: "5.2"
    edits: {"launch(jobs[i], own[i]);": "launch(jobs[i], own[i]);\n    cudaLaunchHostFunc(own[i], [](void*) {}, nullptr);"}
    fails: all the jobs are resident together
    cause: shared-connection
    blames: cudaLaunchHostFunc
  - name: events-never-recorded
    task: "5.2"
    edits: {"CUDA_CHECK(cudaEventRecord(done[i], own[i]));": ""}
    fails: each event stands for its own job
    cause: race
  - name: a-wait-in-place-of-the-records
    task: "5.2"
    edits: {"CUDA_CHECK(cudaEventRecord(done[i], own[i]));": "if (i == count - 1) cudaDeviceSynchronize();"}
    fails: the host does not wait
    cause: host-sync
    blames: cudaDeviceSynchronize
  - name: events-wait-for-other-jobs
    task: "5.2"
    edits:
      "CUDA_CHECK(cudaEventRecord(done[i], own[i]));": |-
        }
        for (int i = 0; i < count; ++i) {
          if (i > 0) cudaStreamWaitEvent(own[i], done[i - 1]);
          cudaEventRecord(done[i], own[i]);
    fails: no event stands for another job
    cause: event-wait

  - name: depth-first
    task: "5.3"
    edits:
      "(int step = 0; step < length; ++step) {\n    for (int chain = 0; chain < chains; ++chain)": "(int chain = 0; chain < chains; ++chain) {\n    for (int step = 0; step < length; ++step)"
    fails: the chains are resident together at every step
    cause: shared-connection
  - name: a-stream-for-each-connection
    task: "5.3"
    edits: {"streams[chain]);": "streams[chain % 8]);"}
    fails: the chains are resident together at every step
    cause: stream-order
  - name: steps-in-different-streams
    task: "5.3"
    edits: {"streams[chain]);": "streams[(chain + step) % chains]);"}
    fails: the work is right
    cause: race

  - name: set-after-the-first-call
    task: "5.4"
    edits: {"  setenv(": "  cudaFree(nullptr);\n  setenv("}
    fails: the timed jobs are resident together
    cause: shared-connection
  - name: one-connection-too-few
    task: "5.4"
    edits: {'"12"': '"11"'}
    fails: the timed jobs are resident together
    cause: shared-connection

  - name: one-job-too-many
    task: "5.5"
    edits: {"const Streams slots(limit);": "const Streams slots(++limit);"}
    fails: no more than the limit can be in flight
    cause: task-rule
  - name: one-job-too-few
    task: "5.5"
    edits: {"const Streams slots(limit);": "const Streams slots(--limit);"}
    fails: the limit is reached every time
    cause: stream-order
  - name: dealt-out-depth-first
    task: "5.5"
    edits: {"slots[i % limit]": "slots[i / (count / limit)]"}
    fails: the limit is reached every time
    cause: shared-connection

  - name: looked-up-not-measured
    task: "5.6"
    edits: {"lanes[i]);\n  return peak_resident_blocks();": "lanes[0]);\n  return 128;", "const Streams lanes(count);": "const Streams lanes(count = 4);"}
    fails: an experiment backs the answer
    cause: task-rule
  - name: too-few-streams
    task: "5.6"
    edits: {"lanes[i]);": "lanes[i % 64]);"}
    fails: the ceiling is found
    cause: wrong-result
