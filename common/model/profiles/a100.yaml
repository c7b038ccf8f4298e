# Uncalibrated: published limits, and copy rates estimated from PCIe 4.0 x16 and the memory's rating.
name: NVIDIA A100 40GB
calibrated: false
compute_capability: [8, 0]
sm_count: 108
threads_per_sm: 2048
blocks_per_sm: 32
carveouts_kib: [0, 8, 16, 32, 64, 100, 132, 164]
reserved_shared_bytes: 1024
greatest_priority: -5
memory_mib: 40960
copy_engines: 3
pinned_gb_per_s: 25
pageable_gb_per_s: 10
device_gb_per_s: 680
