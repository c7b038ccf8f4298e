# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "2.1": {fails: each block reports the SM that it ran on, cause: wrong-result}
  "2.2": {fails: the blocks on each SM are as predicted, cause: wrong-result}
  "2.3": {fails: all blocks of both kernels are resident together, cause: no-sm-room}
  "2.4": {fails: the guest joins the resident kernel, cause: carveout, blames: work_untuned<<<}

correct:
  - name: other
    file: other.cu
  - name: part-of-the-carve-out
    task: "2.4"
    edits: {cudaSharedmemCarveoutMaxShared: "70"}
  - name: cache-configuration
    task: "2.4"
    edits:
      "cudaFuncSetAttribute(work_untuned, cudaFuncAttributePreferredSharedMemoryCarveout,": cudaFuncSetCacheConfig(work_untuned,
      cudaSharedmemCarveoutMaxShared: cudaFuncCachePreferShared

wrong:
  - name: sm-from-the-block-index
    task: "2.1"
    edits: {"= sm_id();": "= blockIdx.x % 132 + 0 * sm_id();"}
    fails: each block reports the SM that it ran on
    cause: wrong-result
  - name: cycles-for-nanoseconds
    task: "2.1"
    edits: {"%%globaltimer": "%%clock64"}
    fails: the times are on the GPU's global clock
    cause: wrong-result
  - name: only-the-timers-low-half
    task: "2.1"
    edits: {"  return now;": "  return static_cast<unsigned>(now);"}
    fails: the times are on the GPU's global clock
    cause: wrong-result

  - name: shared-memory-left-out
    task: "2.2"
    edits: {"blocks_per_sm(kernel, threads, shared_bytes);": "blocks_per_sm(kernel, threads, 0);"}
    fails: the blocks on each SM are as predicted
    cause: wrong-result
  - name: partial-wave-left-out
    task: "2.2"
    edits: {"(blocks + wave - 1) / wave": blocks / wave}
    fails: the waves are as predicted
    cause: wrong-result
  - name: sm-count-of-another-gpu
    task: "2.2"
    edits: {"per_sm * sm_count();": "per_sm * 128;"}
    fails: the waves are as predicted
    cause: wrong-result

  - name: suggested-grid-for-both
    task: "2.3"
    edits: {"light.threads, 0) / 2": "light.threads, 0)", "heavy.threads, 0) / 2": "heavy.threads, 0)"}
    fails: all blocks of both kernels are resident together
    cause: no-sm-room
  - name: threads-fit-but-registers-do-not
    task: "2.3"
    edits: {"blocks_per_sm(work_with_many_registers, heavy.threads, 0) / 2": "blocks_per_sm(work, heavy.threads, 0) / 4 + 1"}
    fails: all blocks of both kernels are resident together
    cause: no-sm-room
  - name: one-block-each
    task: "2.3"
    edits: {"light_per_sm * sm_count()": "1", "heavy_per_sm * sm_count()": "1"}
    fails: no SM is idle
    cause: task-rule
  - name: heavy-on-the-light-kernel
    task: "2.3"
    edits: {"work_with_many_registers<<<": "work<<<"}
    fails: the work is right
    cause: task-rule
    blames: ">>>(heavy)"

  - name: carve-out-set-on-the-guest
    task: "2.4"
    edits: {"cudaFuncSetAttribute(work_untuned": "cudaFuncSetAttribute(work"}
    fails: the guest joins the resident kernel
    cause: carveout
    blames: work_untuned<<<
  - name: carve-out-for-the-most-cache
    task: "2.4"
    edits: {cudaSharedmemCarveoutMaxShared: cudaSharedmemCarveoutMaxL1}
    fails: the guest joins the resident kernel
    cause: carveout
    blames: work_untuned<<<
  - name: resident-grid-shrunk
    task: "2.4"
    edits: {"<<<resident.blocks,": "<<<1,"}
    fails: the work is right
    cause: task-rule
    blames: work_untuned<<<
