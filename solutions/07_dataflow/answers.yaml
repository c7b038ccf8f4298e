# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "7.1": {fails: there is no false dependency, cause: stream-order, blames: "work<<<"}
  "7.2": {fails: there is no false dependency, cause: event-wait, blames: cudaStreamWaitEvent}
  "7.3": {fails: every hazard is ordered, cause: race, blames: "work<<<"}
  "7.4": {fails: each temporary is freed after its uses, cause: task-rule, blames: "cudaFree("}

correct:
  - name: other
    file: other.cu
  - name: timing-events
    task: "7.2"
    edits: {cudaEventDisableTiming: cudaEventDefault}
  - name: asks-before-waiting
    task: "7.1"
    edits:
      "CUDA_CHECK(cudaStreamWaitEvent(own, written[input]));":
        "if (cudaEventQuery(written[input]) == cudaErrorNotReady) cudaStreamWaitEvent(own, written[input]);"
      "CUDA_CHECK(cudaGetLastError());": ""

wrong:
  - name: wait-before-record
    task: "7.1"
    edits:
      "CUDA_CHECK(cudaEventRecord(written[statement.output], own));":
        "} for (int i = 0; i < program.statement_count; ++i) {
         CUDA_CHECK(cudaEventRecord(written[program.statements[i].output], pool.streams[i]));"
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: waits-for-one-input
    task: "7.1"
    edits: {"own, written[input]": "own, written[statement.inputs[0]]"}
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: one-event-for-every-buffer
    task: "7.1"
    edits: {"written[input]": "written[0]", "written[statement.output]": "written[0]"}
    fails: there is no false dependency
    cause: event-wait
    blames: cudaStreamWaitEvent(own
  - name: waits-on-the-host
    task: "7.1"
    edits: {"cudaStreamWaitEvent(own, written[input])": "cudaEventSynchronize(written[input])"}
    fails: the host does not wait
    cause: host-sync
    blames: cudaEventSynchronize
  - name: skips-the-last-statement
    task: "7.1"
    edits: {"launch(statement.job, own);": "if (i + 1 < program.statement_count) launch(statement.job, own);"}
    fails: every hazard is ordered
    cause: missing-work
  - name: look-alike-kernel
    task: "7.1"
    edits:
      "constexpr int kNobody": "__global__ void wok(Job) {} constexpr int kNobody"
      "work<<<": "wok<<<"
    fails: every hazard is ordered
    cause: task-rule
    blames: wok<<<
    beyond_the_model: true

  - name: write-ignores-readers
    task: "7.2"
    edits: {"users = buffers_[buffer].readers;": "users;"}
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: write-waits-for-the-last-reader
    task: "7.2"
    edits: {"readers.push_back(next)": "readers = {next}"}
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: write-waits-for-two-readers
    task: "7.2"
    edits: {"users = buffers_[buffer].readers;": "users = buffers_[buffer].readers; if (users.size() > 2) users.resize(2);"}
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: only-second-inputs-are-read
    task: "7.2"
    edits: {"for (const int input : statement.inputs) buffers_[input].readers": "buffers_[statement.inputs[1]].readers"}
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: write-ignores-the-writer
    task: "7.2"
    edits: {"needs = users_of(statement.output)": "needs = buffers_[statement.output].readers"}
    fails: every hazard is ordered
    cause: race
    blames: work<<<
  - name: readers-wait-for-readers
    task: "7.2"
    edits:
      "if (buffers_[input].writer != kNobody) needs.push_back(buffers_[input].writer);":
        "for (const int user : users_of(input)) needs.push_back(user);"
    fails: there is no false dependency
    cause: event-wait
    blames: cudaStreamWaitEvent(stream
  - name: everything-waits-for-everything
    task: "7.2"
    edits:
      "wait_for(needs_of(next), stream);": "for (int i = 0; i < next; ++i) wait_for({i}, stream);"
    fails: there is no false dependency
    cause: event-wait
    blames: cudaStreamWaitEvent(stream

  - name: streams-in-turn
    task: "7.3"
    edits: {"return pool_.streams[stream];": "return pool_.streams[next % pool_.stream_count];"}
    fails: there is no false dependency
    cause: stream-order
    blames: work<<<
  - name: looks-one-step-back
    task: "7.3"
    edits: {"for (int i = 0; i < earlier; ++i) ancestors[i] |= ancestors_[earlier][i];": ""}
    fails: there is no false dependency
    cause: stream-order
    blames: work<<<
  - name: a-new-stream-for-each-statement
    task: "7.3"
    edits:
      "flow.issue(i, chooser.choose(i, flow.needs_of(i)));":
        "cudaStream_t own; cudaStreamCreate(&own); flow.issue(i, own); cudaStreamDestroy(own);"
    fails: the pool is enough
    cause: task-rule
    blames: work<<<

  - name: frees-behind-the-last-user-only
    task: "7.4"
    edits: {"flow.wait_for(flow.users_of(buffer), cleaner);": "cleaner = stream;"}
    fails: each temporary is freed after its uses
    cause: race
    blames: cudaFreeAsync
  - name: frees-behind-the-readers-only
    task: "7.4"
    edits:
      " private:\n  struct Users": " public:\n  struct Users"
      "flow.users_of(buffer), cleaner": "flow.buffers_[buffer].readers, cleaner"
    fails: each temporary is freed after its uses
    cause: race
    blames: cudaFreeAsync
  - name: frees-once-for-each-mention
    task: "7.4"
    edits:
      "      used_later[buffer] = true;\n    }":
        "} for (const int b : {statement.inputs[0], statement.inputs[1], statement.output}) used_later[b] = true;"
    fails: every hazard is ordered
    cause: cuda-error
    blames: cudaFreeAsync
  - name: frees-without-waiting
    task: "7.4"
    edits: {"flow.wait_for(flow.users_of(buffer), cleaner);": ""}
    fails: each temporary is freed after its uses
    cause: race
    blames: cudaFreeAsync
  - name: frees-hold-up-statements
    task: "7.4"
    edits: {"flow.issue(i, stream);": "flow.issue(i, stream); cleaner = stream;"}
    fails: there is no false dependency
    cause: event-wait
    blames: cudaStreamWaitEvent(stream
  - name: frees-at-the-end
    task: "7.4"
    edits:
      "flow.issue(i, stream);":
        "flow.issue(i, stream); flow.wait_for({i}, cleaner); }
         for (int i = 0; i < program.statement_count; ++i) {"
    fails: no free is late
    cause: event-wait
    blames: cudaStreamWaitEvent(stream
  - name: never-frees
    task: "7.4"
    edits: {"CUDA_CHECK(cudaFreeAsync(temporaries[buffer], cleaner));": ""}
    fails: each temporary is freed after its uses
    cause: missing-work
  - name: frees-twice
    task: "7.4"
    edits:
      "CUDA_CHECK(cudaFreeAsync(temporaries[buffer], cleaner));":
        "for (int n = 0; n < 2; ++n) CUDA_CHECK(cudaFreeAsync(temporaries[buffer], cleaner));"
    fails: every hazard is ordered
    cause: cuda-error
    blames: cudaFreeAsync
  - name: plain-free
    task: "7.4"
    edits: {"cudaFreeAsync(temporaries[buffer], cleaner)": "cudaFree(temporaries[buffer])"}
    fails: each temporary is freed after its uses
    cause: task-rule
    blames: cudaFree(
