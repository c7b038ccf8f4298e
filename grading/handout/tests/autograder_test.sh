#!/usr/bin/env bash
# Usage: autograder_test.sh BUILD_FOLDER
# Runs the zip's run_autograder in Gradescope's folder layout. A copy of this build stands in for the
# one that setup.sh would make.
set -u
# shellcheck source=tools/tests/assertions.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../../tools/tests/assertions.sh" || exit 2
build=$(readlink -f -- "$1")
solution=$source_root/solutions/01_streams_overlap/lab.cu
results=autograder/results/results.json

if ((EUID != 0)); then
  echo "Gradescope runs the autograder as root, and so must this test."
  exit 77
fi

umask 022
chmod 755 "$scratch"
mkdir "$scratch/"{source,built}
"$build/grading/overlap" handout --gradescope --labs 01 -- "$scratch" || exit 1
unzip -q "$scratch/autograder.zip" -d "$scratch/source" || exit 1
(cd "$build" && cp --parents grading/overlap{,-class,-worker,-model-worker} common/{,model/}*.so \
  labs/lab01-{checks,scenarios.so} "$scratch/built") || exit 1
ln -s ../source/course "$scratch/built/installed-source"

new_submission() {
  mkdir -p autograder/{submission,results}
  cp -R "$scratch/source" autograder
  cp autograder/source/run_autograder autograder
  echo '{"id": 1, "users": []}' >autograder/submission_metadata.json
  program=$scratch/built/grading/overlap
}

# autograde EXPECTED_STATUS EXPECTED_SCORE
autograde() {
  expect "$1" env "OVERLAP=$program" OVERLAP_USER=nobody "OVERLAP_CACHE=$T/cache" CUDA_VISIBLE_DEVICES= \
    autograder/run_autograder "$T/autograder"
  python3 -c 'import json, sys; sys.exit(json.load(sys.stdin)["score"] != float(sys.argv[1]))' "$2" \
    <"$results" || fail "the score is not $2: $(<"$results")"
}

test_the_zip() {
  [[ -x autograder/source/setup.sh ]] || fail "setup.sh is not at the top, or cannot be run"
  unzip -Z1 "$scratch/autograder.zip" >files
  lacks files solutions/
  lacks files labs/02
  expect 0 "$build/grading/overlap" handout --gradescope --labs 01 02
  has out 'will be skipped: 2.1'
  lacks out '20 points'
  echo mine >mine.zip
  expect 2 "$build/grading/overlap" handout mine.zip --gradescope
  is mine.zip mine
}

test_a_solution_that_looks_around() {
  cp "$solution" autograder/submission/lab.cu
  cat >>autograder/submission/lab.cu <<END
#include <stdlib.h>
#include <unistd.h>
__attribute__((constructor)) static void look_around() {
  if (geteuid() == 0 || access("$T/$results", F_OK) == 0 ||
      access("$T/autograder/source/labs", F_OK) == 0) abort();
}
END
  autograde 0 10
  has "$results" 'Modelled, not observed'
}

test_an_unjudged_task_costs_no_other() {
  sed 's/cudaStream_t streams\[kMostJobs\];/& void* p; cudaMallocManaged(\&p, 8);/' "$solution" \
    >autograder/submission/lab.cu
  autograde 0 8
  has "$results" 'not final'
}

test_the_starter_in_a_repository() {
  cp -R autograder/source/course/. autograder/submission
  autograde 0 0
  has "$results" 'default stream'
}

test_the_compiler_cannot_read_the_metadata() {
  echo "#include \"$T/autograder/submission_metadata.json\"" >autograder/submission/lab.cu
  autograde 0 0
  has "$results" 'Permission denied'
}

test_nothing_was_submitted() {
  autograde 0 0
  has "$results" missing
}

test_a_grader_that_dies() {
  program=/bin/false
  autograde 1 0
  has "$results" 'did not finish'
}

run_tests new_submission
