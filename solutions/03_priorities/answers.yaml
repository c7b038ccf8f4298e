# What `./overlap selftest` expects. docs/writing-a-lab.md explains the keys.
starter:
  "3.1": {fails: the streams are at the ends of the range, cause: wrong-result}
  "3.2": {fails: the urgent job overtakes within a wave, cause: behind-earlier-grid, blames: "0, own>>>"}
  "3.3": {fails: the urgent job gets in within the budget, cause: no-sm-room, blames: ">>>(bulk)"}
  "3.4": {fails: priority makes a difference, cause: task-rule}

correct:
  - name: other
    file: other.cu

wrong:
  - name: ends-swapped
    task: "3.1"
    edits: {"&range.least, &range.greatest": "&range.greatest, &range.least"}
    fails: the streams are at the ends of the range
    cause: wrong-result
  - name: blocking-streams
    task: "3.1"
    edits: {cudaStreamNonBlocking: cudaStreamDefault}
    fails: the streams are non-blocking
    cause: task-rule

  - name: larger-number-for-urgent
    task: "3.2"
    edits: {"priority_range().greatest": "priority_range().least"}
    fails: the urgent job overtakes within a wave
    cause: behind-earlier-grid
    blames: 0, express>>>
  - name: plus-one-for-urgent
    task: "3.2"
    edits: {"priority_range().greatest": "+1"}
    fails: the urgent job overtakes within a wave
    cause: behind-earlier-grid
    blames: 0, express>>>
  - name: as-urgent-as-the-bulk
    task: "3.2"
    edits: {"priority_range().greatest": "priority_range().greatest + 1"}
    fails: the urgent job overtakes within a wave
    cause: behind-earlier-grid
    blames: 0, express>>>
  - name: in-the-busy-stream
    task: "3.2"
    edits: {"0, express>>>": "0, busy>>>"}
    fails: the urgent job overtakes within a wave
    cause: stream-order
    blames: 0, busy>>>
  - name: waits-for-the-urgent-job
    task: "3.2"
    edits: {"cudaStreamDestroy(express)": "cudaStreamSynchronize(express)"}
    fails: the host does not wait
    cause: host-sync
    blames: cudaStreamSynchronize

  - name: expects-pre-emption
    task: "3.3"
    edits: {"work<<<blocks,": "work<<<wave_of(bulk.threads),"}
    fails: the urgent job gets in within the budget
    cause: no-sm-room
    blames: ">>>(bulk)"
  - name: budget-rounded-up
    task: "3.3"
    edits: {"budget_us / bulk.tile_us;": "budget_us / bulk.tile_us + 1;"}
    fails: the urgent job gets in within the budget
    cause: no-sm-room
    blames: ">>>(bulk)"
  - name: leaves-the-gpu-half-empty
    task: "3.3"
    edits: {"work<<<blocks,": "work<<<wave_of(bulk.threads) / 2,"}
    fails: the bulk work fills the GPU
    cause: task-rule

  - name: one-block-on-each-sm
    task: "3.4"
    edits: {"kWaves * wave_of(kThreads), kThreads": "wave_of(1024) / 2, 1"}
    fails: priority makes a difference
    cause: task-rule
  - name: exactly-one-wave
    task: "3.4"
    edits: {kWaves = 4: kWaves = 1}
    fails: priority makes a difference
    cause: task-rule
