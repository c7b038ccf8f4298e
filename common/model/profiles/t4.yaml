# Uncalibrated: published limits, and copy rates estimated from PCIe 3.0 x16 and the memory's rating.
name: NVIDIA T4
calibrated: false
compute_capability: [7, 5]
sm_count: 40
threads_per_sm: 1024
blocks_per_sm: 16
carveouts_kib: [32, 64]
reserved_shared_bytes: 0
greatest_priority: -5
memory_mib: 15360
copy_engines: 3
pinned_gb_per_s: 12
pageable_gb_per_s: 5
device_gb_per_s: 120
