#!/usr/bin/env bash
# Times `./overlap check` on each lab's solution and starter, beside nvcc alone on the same file.
#
#   grading/benchmarks/check_latency.sh [RUNS [check options]]
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."
runs=${1-5}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

median_ms() {
  local run start
  for ((run = 0; run < runs; ++run)); do
    sleep 0.3 # The driver is still taking the last run's contexts apart.
    start=${EPOCHREALTIME/[.,]/}
    "$@" >/dev/null || [[ $1 == ./overlap && $? != 2 ]]
    echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
  done | sort -n | sed -n "$(((runs + 1) / 2))p"
}

./overlap check 01 --solution "${@:2}" | sed -n 2p
printf '%-45s %8s %8s %8s\n' file 'nvcc -c' check more
for file in solutions/*/lab.cu labs/*/lab.cu; do
  lab=$(basename "$(dirname "$file")")
  nvcc_ms=$(median_ms nvcc -std=c++20 -I. "-Ilabs/$lab" -c "$file" -o "$scratch/lab.o")
  check_ms=$(median_ms ./overlap check "$lab" --file "$file" "${@:2}")
  printf '%-45s %5d ms %5d ms %+5d ms\n' "$file" "$nvcc_ms" "$check_ms" $((check_ms - nvcc_ms))
done
