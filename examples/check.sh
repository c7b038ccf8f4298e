#!/usr/bin/env bash
# Usage: examples/check.sh [--record | --recorded]
# Holds `explain` to the cause in each example's first line, and to the line marked "Blamed."
# --record keeps the traces in examples/traces. --recorded judges those, and needs no GPU.
set -uo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")" || exit 2
overlap=${OVERLAP:-../overlap}
scratch=$(mktemp -d) || exit 2
trap 'rm -rf -- "$scratch"' EXIT

case ${1-} in
  '') traces=$scratch ;;
  --record | --recorded) traces=traces ;;
  *) echo "Usage: examples/check.sh [--record | --recorded]" >&2 && exit 2 ;;
esac

if [[ ${1-} != --recorded ]]; then
  mkdir -p -- "$traces"
  basename -s .cu -- *.cu | xargs -P "$(nproc)" -I {} \
    nvcc -std=c++20 -arch=native -O1 -g {}.cu -o "$scratch/{}" || exit 2
  for source in *.cu; do
    "$overlap" explain --save "$traces/${source%.cu}.jsonl" -- "$scratch/${source%.cu}" >/dev/null ||
      exit 2
  done
fi

# first KEY: that key's first value in the report, which ranks its causes by the time lost.
first() { sed -n "s/^ *\"$1\": \"\?\([^\",]*\).*/\1/p" <<<"$report" | head -n 1; }

right=0 wrong=0
for source in *.cu; do
  report=$("$overlap" explain --json "$traces/${source%.cu}.jsonl") || exit 2
  expected=$(sed -n '1s|// Cause: ||p' "$source")
  if [[ $expected == none ]]; then
    expected="anything to fix: false" found="anything to fix: $(first anything_to_fix)"
  else
    expected+=" at $source:$(grep -n '// Blamed\.' "$source" | cut -d : -f 1)"
    found="$(first cause) at $(first file):$(first line)"
  fi
  if [[ $found == "$expected" ]]; then
    ((++right))
  else
    echo "$source: expected $expected, and found $found"
    ((++wrong))
  fi
done
echo "$right right, $wrong wrong"
((wrong == 0 && right > 0))
