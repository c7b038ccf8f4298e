#!/usr/bin/env bash
# Compares 200 random programs with their results on an H100, in h100_results.txt.
#
#   fidelity.sh PATH/random-program FEWEST          fails if fewer than FEWEST agree
#   fidelity.sh PATH/random-program-on-gpu --record records the results anew
#
# Tune the model on other seeds than these, or the figure means nothing.
set -euo pipefail
results=$(dirname -- "${BASH_SOURCE[0]}")/h100_results.txt
outcomes=$(for seed in {4001..4200}; do CUDA_MODULE_LOADING=EAGER "$1" "$seed" || exit; done)

if [[ $2 == --record ]]; then
  echo "$outcomes" >"$results"
  exit
fi

paste - "$results" <<<"$outcomes" | awk -v fewest="$2" '
  $1 == $4 {
    near = $2 >= 0.9 * $5 && $2 <= 1.1 * $5
    makespans += near; peaks += $3 == $6; both += near && $3 == $6
  }
  END {
    printf "Of %d: makespan within 10%% in %d, equal peak in %d, both in %d\n", NR, makespans, peaks, both
    exit both < fewest
  }'
