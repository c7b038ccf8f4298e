# Calibrated: limits as the device reports them, and times from traces under the recorder.
name: NVIDIA H100 80GB HBM3
calibrated: true
compute_capability: [9, 0]
sm_count: 132
threads_per_sm: 2048
blocks_per_sm: 32
carveouts_kib: [0, 8, 16, 32, 64, 100, 132, 164, 196, 228]
reserved_shared_bytes: 1024
greatest_priority: -5
memory_mib: 81079
copy_engines: 3
pinned_gb_per_s: 54.5
pageable_gb_per_s: 10
device_gb_per_s: 1400
