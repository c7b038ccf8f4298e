# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "8.1": {fails: the cameras overlap, cause: implicit-sync, blames: cudaFreeHost}
  "8.2": {fails: the cameras overlap, cause: implicit-sync, blames: cudaFree(words)}
  "8.3": {fails: the cameras overlap, cause: lazy-load, blames: work_unloaded<<<}
  "8.4": {fails: the cameras overlap, cause: default-stream, blames: cudaMemset}
  "8.5": {fails: the cameras overlap, cause: launch-queue-full, blames: apply_filter<<<}
  "8.6": {fails: the cameras overlap, cause: host-sync, blames: cudaEventSynchronize}
  "8.7": {fails: the cameras overlap, cause: pageable-copy, blames: cudaMemcpyAsync(out}

correct:
  - name: warms-up-with-one-thread
    task: "8.3"
    edits: {"CUDA_CHECK(cudaFuncGetAttributes(&attributes, work_unloaded));": "work_unloaded<<<1, 1>>>(spare);"}
  - name: keeps-the-pools-memory
    task: "8.2"
    edits:
      "  // To answer,": |2-
          cudaMemPool_t pool;
          unsigned long long keep = ~0ULL;
          CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
          CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
          // To answer,
  - name: other
    file: other.cu

wrong:
  - name: copied-into-one-buffer
    task: "8.1"
    edits:
      "  read_sensor(frame.camera, staging);": |2-
          read_sensor(frame.camera, staging);
          staging = static_cast<Word*>(memcpy(cameras[0].published, staging, kFrameBytes));
    fails: the work is right
    cause: wrong-result
  - name: calls-cuda-in-a-host-function
    task: "8.1"
    edits:
      "staging, kFrameWords, frame.stream);": |-
        staging, kFrameWords, frame.stream);
          cudaLaunchHostFunc(frame.stream, [](void* done) { cudaFreeHost(done); }, staging);
    fails: the work is right
    cause: cuda-error
    blames: cudaFreeHost(done)
  - name: one-staging-buffer
    task: "8.1"
    edits: {"cameras[frame.camera].staging": "cameras[0].staging"}
    fails: the work is right
    cause: race
    blames: read_sensor(frame.camera
  - name: pins-each-frame-in-place
    task: "8.1"
    edits:
      "Word* staging = cameras[frame.camera].staging;": "Word staging[kFrameWords];\n  cudaHostRegister(staging, kFrameBytes, 0);"
      "staging, kFrameWords, frame.stream);\n  run_job(frame);": "staging, kFrameWords, frame.stream);\n  run_job(frame);\n  cudaHostUnregister(staging);"
    fails: the cameras overlap
    cause: implicit-sync
    blames: cudaHostUnregister

  - name: one-scratch-buffer
    task: "8.2"
    edits: {"cameras[frame.camera].scratch": "cameras[0].scratch"}
    fails: the work is right
    cause: race
  - name: never-frees
    task: "8.2"
    edits: {"Word* scratch = cameras[frame.camera].scratch;": "Word* scratch;\n  cudaMalloc(&scratch, kFrameBytes);"}
    fails: the work is right
    cause: task-rule
    blames: cudaMalloc(&scratch
  - name: shifts-in-place
    task: "8.2"
    edits: {"copy(frame.pixels, scratch + first,": "copy(frame.pixels, frame.pixels + first,"}
    fails: the work is right
    cause: task-rule
    blames: cudaMemcpyAsync(to
  - name: frees-before-the-launch
    task: "8.2"
    edits:
      "Word* scratch = cameras[frame.camera].scratch;": "Word* scratch;\n  cudaMalloc(&scratch, kFrameBytes);"
      "scratch, first, frame.stream);": "scratch, first, frame.stream);\n  cudaFree(scratch);"
    fails: the cameras overlap
    cause: implicit-sync
    blames: cudaFree(scratch)
  - name: frees-pool-memory-in-use
    task: "8.2"
    edits:
      "Word* scratch = cameras[frame.camera].scratch;": "Word* scratch;\n  cudaMallocAsync(&scratch, kFrameBytes, frame.stream);"
      "scratch, first, frame.stream);": "scratch, first, frame.stream);\n  cudaFree(scratch);"
    fails: the work is right
    cause: race
    blames: cudaFree(scratch)

  - name: loads-the-wrong-kernel
    task: "8.3"
    edits: {"&attributes, work_unloaded": "&attributes, work"}
    fails: the cameras overlap
    cause: lazy-load
    blames: work_unloaded<<<
  - name: sets-the-variable-too-late
    task: "8.3"
    edits: {"CUDA_CHECK(cudaFuncGetAttributes(&attributes, work_unloaded));": "setenv(\"CUDA_MODULE_LOADING\", \"EAGER\", 1);"}
    fails: the cameras overlap
    cause: lazy-load
    blames: work_unloaded<<<
  - name: avoids-the-kernel
    task: "8.3"
    edits: {"work_unloaded<<<": "work<<<"}
    fails: the work is right
    cause: task-rule

  - name: async-without-a-stream
    task: "8.4"
    edits: {"0, kFrameBytes, frame.stream": "0, kFrameBytes"}
    fails: the cameras overlap
    cause: default-stream
    blames: cudaMemsetAsync
  - name: clears-in-another-stream
    task: "8.4"
    edits: {"0, kFrameBytes, frame.stream": "0, kFrameBytes, cudaStreamPerThread"}
    fails: the work is right
    cause: race

  - name: rows-in-another-stream
    task: "8.5"
    edits:
      "  apply_filter<<<filter.blocks, filter.threads, 0, frame.stream>>>({filter, image.words, count});": |
        cudaStream_t side;
        cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        cudaEvent_t event = cameras[frame.camera].start;
        cudaEventRecord(event, frame.stream);
        cudaStreamWaitEvent(side, event);
        for (size_t at = 0, width = image.width; at < count; at += width) {
          apply_filter<<<filter.blocks, filter.threads, 0, side>>>({filter, image.words + at, width});
        }
        cudaEventRecord(event, side);
        cudaStreamWaitEvent(frame.stream, event);
        cudaStreamDestroy(side);
    fails: the cameras overlap
    cause: launch-queue-full
    blames: apply_filter<<<
  - name: filters-only-one-row
    task: "8.5"
    edits: {"static_cast<size_t>(image.rows) * image.width": image.width}
    fails: the work is right
    cause: wrong-result
  - name: filters-before-the-job
    task: "8.5"
    edits:
      "  run_job(frame);\n  const size_t count": "  const size_t count"
      "image.words, count});": "image.words, count});\n  run_job(frame);"
    fails: the work is right
    cause: task-rule

  - name: polls-the-event
    task: "8.6"
    edits: {"camera.stop, frame.stream));": "camera.stop, frame.stream));\n  while (cudaEventQuery(camera.stop) == cudaErrorNotReady) {}"}
    fails: the cameras overlap
    cause: host-sync
    blames: cudaEventQuery
  - name: times-only-the-last-camera
    task: "8.6"
    edits:
      "void track(Frame frame) {\n  const Camera& camera = cameras[frame.camera];": "void track(Frame frame) {\n  const Camera& camera = cameras[0];"
      "cameras[camera].start, cameras[camera].stop": "cameras[0].start, cameras[0].stop"
    fails: the work is right
    cause: wrong-result
  - name: one-time-for-every-camera
    task: "8.6"
    edits: {"cameras[camera].start, cameras[camera].stop": "cameras[0].start, cameras[0].stop"}
    fails: the work is right
    cause: wrong-result
  - name: stops-the-clock-when-asked
    task: "8.6"
    edits: {"  float ms = 0;": "  float ms = 0;\n  cudaEventRecord(cameras[camera].stop);\n  cudaEventSynchronize(cameras[camera].stop);"}
    fails: the work is right
    cause: wrong-result
  - name: drops-the-statistic
    task: "8.6"
    edits: {"return ms;": "return 0;"}
    fails: the work is right
    cause: wrong-result

  - name: heap-for-pinned
    task: "8.7"
    edits: {"cameras[frame.camera].published": "new Word[kFrameWords]"}
    fails: the cameras overlap
    cause: pageable-copy
    blames: cudaMemcpyAsync(out
  - name: one-result-buffer
    task: "8.7"
    edits: {"cameras[frame.camera].published": "cameras[0].published"}
    fails: the work is right
    cause: race
    blames: cudaMemcpyAsync(out
