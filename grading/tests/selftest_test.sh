#!/usr/bin/env bash
# Runs `overlap selftest` on the model, where it ends with status 3 because some tasks need a GPU.
# That is accepted only if exactly the expected number of verdicts were skipped.
#
#   selftest_test.sh OVERLAP SKIPPED [selftest options]
set -uo pipefail
output=$("$1" selftest "${@:3}")
echo "$output"
[[ $output == *" verdicts right, 0 wrong, 0 inconclusive, $2 skipped" ]]
