# Uncalibrated: published limits, and copy rates estimated from PCIe 4.0 x8 and the memory's rating.
name: NVIDIA GeForce RTX 4060 Laptop GPU
calibrated: false
compute_capability: [8, 9]
sm_count: 24
threads_per_sm: 1536
blocks_per_sm: 24
carveouts_kib: [0, 8, 16, 32, 64, 100]
reserved_shared_bytes: 1024
greatest_priority: -5
memory_mib: 8192
copy_engines: 1
pinned_gb_per_s: 12
pageable_gb_per_s: 8
device_gb_per_s: 110
