# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "4.1": {fails: the branches overlap, cause: stream-order}
  "4.2": {fails: the graph does the work, cause: race}
  "4.3": {fails: only a new topology is instantiated, cause: task-rule, blames: "Instantiate(&cache.exec"}
  "4.4": {fails: the urgent node overtakes, cause: behind-earlier-grid}
  "4.5": {fails: the host does not launch each kernel, cause: task-rule}

correct:
  - name: other
    file: other.cu
  - name: update-until-it-fails
    task: "4.3"
    edits:
      "if (count == cache.count) {\n    cudaGraphExecUpdateResultInfo info{};": "cudaGraphExecUpdateResultInfo info{};"
      "CUDA_CHECK(cudaGraphExecUpdate(cache.exec, graph, &info));": "if (cache.exec && cudaGraphExecUpdate(cache.exec, graph, &info) == cudaSuccess) {"
      "    cache.count = count;": cudaGetLastError();

wrong:
  - name: synchronise-in-the-capture
    task: "4.1"
    edits: {"hand_off(side, origin);": "CUDA_CHECK(cudaStreamSynchronize(side));"}
    cause: cuda-error
    blames: cudaStreamSynchronize
  - name: malloc-in-the-capture
    task: "4.1"
    whole_lab: true
    edits: {"    launch(diamond.left, origin);": "void* scratch; CUDA_CHECK(cudaMalloc(&scratch, 64));"}
    cause: cuda-error
    blames: cudaMalloc
  - name: fork-never-rejoins
    task: "4.1"
    edits: {"hand_off(side, origin);": ""}
    cause: cuda-error
    blames: cudaStreamEndCapture
  - name: launch-without-its-stream
    task: "4.1"
    edits: {"launch(diamond.sink, origin);": "work<<<diamond.sink.blocks, diamond.sink.threads>>>(diamond.sink);"}
    fails: the graph does the work
    cause: missing-work
    blames: ">>>(diamond.sink)"
  - name: not-captured
    task: "4.1"
    edits: {"cudaGraph_t capture_diamond(Diamond diamond) {": "cudaGraph_t capture_diamond(Diamond diamond) { if (diamond.sink.blocks) return build_diamond(diamond);"}
    fails: the graph is captured
    cause: task-rule

  - name: sink-waits-for-one-branch
    task: "4.2"
    edits: {"branches, 2);": "branches, 1);"}
    fails: the graph does the work
    cause: race
  - name: right-waits-for-left
    task: "4.2"
    edits: {"diamond.right, &source": "diamond.right, &left"}
    fails: the branches overlap
    cause: stream-order
  - name: captured-after-all
    task: "4.2"
    edits: {"cudaGraph_t build_diamond(Diamond diamond) {": "cudaGraph_t build_diamond(Diamond diamond) { if (diamond.sink.blocks) return capture_diamond(diamond);"}
    fails: the graph is built without capture
    cause: task-rule
    blames: cudaStreamBeginCapture

  - name: keeps-the-old-arguments
    task: "4.3"
    edits: {"CUDA_CHECK(cudaGraphExecUpdate(cache.exec, graph, &info));": "(void)info;"}
    fails: each step runs its own jobs
    cause: wrong-result
  - name: instantiates-at-every-step
    task: "4.3"
    edits: {"    cache.count = count;\n": ""}
    fails: only a new topology is instantiated
    cause: task-rule
    blames: cudaGraphInstantiate(
  - name: never-instantiates-again
    task: "4.3"
    edits: {"if (count == cache.count)": "if (cache.exec != nullptr)"}
    cause: cuda-error
    blames: cudaGraphExecUpdate(

  - name: node-priority-flag-missing
    task: "4.4"
    edits: {"graph, cudaGraphInstantiateFlagUseNodePriority": graph}
    fails: the urgent node overtakes
    cause: behind-earlier-grid
  - name: both-nodes-urgent
    task: "4.4"
    edits: {"origin = new_stream();": "origin = new_stream(-1000);"}
    fails: the routine node waits its turn
    cause: task-rule

  - name: all-repeats-in-one-graph
    task: "4.5"
    edits:
      "capture_in_order(chain, length));": "capture([&](cudaStream_t origin) { for (int i = 0; i < length * repeats; ++i) launch(chain[i % length], origin); }));"
      "repeat < repeats;": "repeat < 1;"
    fails: the host does not launch each kernel
    cause: task-rule
  - name: replayed-in-the-default-stream
    task: "4.5"
    edits: {"cudaGraphLaunch(once, stream)": "cudaGraphLaunch(once, nullptr)"}
    fails: the work is right
    cause: default-stream
  - name: capture-counted-as-a-run
    task: "4.5"
    edits: {"int repeat = 0;": "int repeat = 1;"}
    fails: the work is right
    cause: missing-work
