# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "6.1": {fails: "the work is right, from pinned memory", cause: pageable-copy, blames: cudaMemcpyHostToDevice}
  "6.2": {fails: the stages can overlap, cause: stream-order, blames: cudaMemcpyHostToDevice}
  "6.3": {fails: the stages can overlap, cause: stream-order, blames: cudaMemcpyHostToDevice}
  "6.4": {fails: the stages can overlap, cause: task-rule}

correct:
  - name: other
    file: other.cu

wrong:
  - name: stages-the-input
    task: "6.1"
    edits:
      "namespace {": "Word* staged;\nnamespace {"
      "cudaHostRegister(input, count * sizeof(Word), cudaHostRegisterDefault));":
        "cudaMallocHost(&staged, count * sizeof(Word))); memcpy(staged, input, count * sizeof(Word));"
      "{ queue_stages(batch, stream); }": "{ batch.input = staged; queue_stages(batch, stream); }"
      cudaHostUnregister(input): cudaFreeHost(staged)
    fails: the work is right, from pinned memory
    cause: task-rule
  - name: unregisters-what-it-allocated
    task: "6.1"
    edits: {cudaFreeHost(output): cudaHostUnregister(output)}
    cause: cuda-error
    blames: cudaHostUnregister(output)
  - name: pageable-output
    task: "6.1"
    edits:
      "CUDA_CHECK(cudaMallocHost(&output, count * sizeof(Word)));": "output = new Word[count];"
      "CUDA_CHECK(cudaFreeHost(output));": "delete[] output;"
    fails: the work is right, from pinned memory
    cause: pageable-copy
  - name: input-stays-pinned
    task: "6.1"
    edits: {"CUDA_CHECK(cudaHostUnregister(input));": ""}
    whole_lab: true
    fails: nothing stays pinned
    cause: task-rule
  - name: waits-for-the-download
    task: "6.1"
    edits: {"queue_stages(batch, stream);": "queue_stages(batch, stream); cudaDeviceSynchronize();"}
    fails: the host does not wait
    cause: host-sync
    blames: cudaDeviceSynchronize

  - name: two-streams
    task: "6.2"
    edits: {kStreams = 3: kStreams = 2}
    fails: the stages can overlap
    cause: stream-order
  - name: kernel-in-the-default-stream
    task: "6.2"
    edits: {cudaStreamNonBlocking: cudaStreamDefault, ", 0, stream>>>": ">>>"}
    fails: the stages can overlap
    cause: default-stream
    blames: apply_filter<<<
  - name: returns-without-waiting
    task: "6.2"
    edits: {"CUDA_CHECK(cudaStreamSynchronize(stream));": ""}
    fails: the work is right
    cause: race
  - name: drops-the-last-chunk
    task: "6.2"
    edits: {"chunk * chunk_words < batch.count": "chunk < batch.count / chunk_words"}
    fails: the work is right
    cause: missing-work
  - name: one-large-chunk
    task: "6.2"
    edits: {"constexpr int kStreams = 3;": "constexpr int kStreams = 3;\n  chunk_words = batch.count;"}
    fails: the work is right
    cause: task-rule

  - name: refills-before-the-copy-has-run
    task: "6.3"
    edits:
      "feed.read(turn, slot.incoming);": ""
      "if (turn >= kSlots) {": "if (turn < feed.chunks) feed.read(turn, slot.incoming);\n    if (turn >= kSlots) {"
    fails: the work is right
    cause: race
    blames: feed.read
  - name: forgets-the-last-chunks
    task: "6.3"
    edits: {"turn < feed.chunks + kSlots": "turn < feed.chunks"}
    fails: the work is right
    cause: missing-work
  - name: writes-in-a-side-stream
    task: "6.3"
    edits:
      "feed.write(turn - kSlots, slot.outgoing);": |-
        static struct Note { Feed feed; int chunk; Word* from; } notes[64];
              static cudaStream_t side = new_stream();
              notes[turn] = {feed, turn - kSlots, slot.outgoing};
              cudaLaunchHostFunc(side, [](void* data) {
                const Note& note = *static_cast<Note*>(data);
                note.feed.write(note.chunk, note.from);
              }, &notes[turn]);
              if (turn + 1 == feed.chunks + kSlots) cudaStreamSynchronize(side);
    fails: the work is right
    cause: wrong-result
  - name: writes-twice
    task: "6.3"
    edits: {"feed.write(turn - kSlots,": "for (int n = 0; n < 2; ++n) feed.write(turn - kSlots,"}
    fails: the work is right
    cause: task-rule
  - name: waits-for-every-slot
    task: "6.3"
    edits: {"cudaStreamSynchronize(lane)": "cudaDeviceSynchronize()"}
    fails: the stages can overlap
    cause: host-sync
    blames: cudaDeviceSynchronize
  - name: memory-for-every-chunk
    task: "6.3"
    edits:
      "cudaStream_t lanes[kSlots];": "cudaStream_t lanes[kSlots];\n  Word* all;\n  cudaMalloc(&all, feed.chunks * feed.chunk_words * sizeof(Word));"
      "slot.device, slot.outgoing": "all + turn * feed.chunk_words, slot.outgoing"
      "CUDA_CHECK(cudaStreamDestroy(lane));": "CUDA_CHECK(cudaStreamDestroy(lane));\n  cudaFree(all);"
    fails: the data stays within the slots
    cause: task-rule

  - name: both-directions-in-one-stream
    task: "6.4"
    edits: {"downloads = new_stream();": "downloads = stream;", "CUDA_CHECK(cudaStreamDestroy(downloads));": ""}
    fails: the stages can overlap
    cause: stream-order
  - name: never-joins
    task: "6.4"
    edits: {"hand_over(downloads, stream);": ""}
    fails: the work is right
    cause: race
  - name: joins-only-once
    task: "6.4"
    edits: {"hand_over(downloads, stream);": "if (static int calls = 0; calls++ == 0) hand_over(downloads, stream);"}
    fails: the work is right
    cause: race
  - name: never-forks
    task: "6.4"
    file: other.cu
    edits: {"order(stream, lane.get());": ""}
    fails: the work is right
    cause: race
  - name: joins-on-the-host
    task: "6.4"
    edits: {"hand_over(downloads, stream);": "cudaStreamSynchronize(downloads);"}
    fails: the host does not wait
    cause: host-sync
    blames: cudaStreamSynchronize(downloads)
  - name: uploads-everything-first
    task: "6.4"
    edits: {"upload(part_of(batch, 0, words), stream);": "upload(batch, stream);"}
    fails: the pipeline comes near the floor
    cause: task-rule
