#!/usr/bin/env bash
# Commands that run at once, and commands that are stopped at random moments.
#
#   [SEED=1] [ROUNDS=8] interrupt_test.sh OVERLAP
set -u
# shellcheck source=grading/grade/tests/classes.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../grade/tests/classes.sh"
rounds=${ROUNDS:-8}

set_up() {
  RANDOM=${SEED:-1}
  mkdir tmp
  export TMPDIR=$T/tmp OVERLAP_WORK=$T/work/ada OVERLAP_STATE=$T/state OVERLAP_CACHE=$T/cache
  solution 01 | hand_in work ada 01
}

# start COMMAND...: in a process group of its own, as a terminal would. Sets $started. All that it
# starts can be told by its PATH, which even a sandbox keeps.
start() {
  PATH=$PATH:$T/mark env --default-signal setsid "$@" </dev/null >"$T/out" 2>"$T/err" &
  started=$!
  until kill -0 -- "-$started" || ! kill -0 "$started"; do :; done 2>/dev/null
}

survivors() { grep -lsF -- "$T/mark" /proc/[0-9]*/environ; }

# eventually COMMAND...: within 20 s.
eventually() {
  local deadline=$((SECONDS + 20))
  until "$@"; do
    ((SECONDS < deadline)) || fail "it never came true: $*"
    sleep 0.01
  done
}

all_gone() { [[ -z $(survivors) ]]; }
now_ms() { date +%s%3N; }

# time_it COMMAND...: it must succeed. Sets $span_ms.
time_it() {
  local begin
  begin=$(now_ms)
  expect 0 "$@"
  span_ms=$(($(now_ms) - begin))
}

# stop SIGNAL COMMAND...: at some moment within $span_ms.
stop() {
  local moment=$((RANDOM * span_ms / 32768)) status left
  start "${@:2}"
  sleep "${moment}e-3"
  kill "-$1" -- "-$started" 2>/dev/null
  wait "$started" 2>/dev/null
  status=$?
  ((status == 0 || status == 128 + $(kill -l "$1"))) || fail "status $status after $moment ms"
  eventually all_gone
  [[ $1 != KILL ]] || return 0
  lacks err 'overlap:' && lacks out FAIL
  left=$(find "$T" -path "$T/tmp/*" -o -type f -name '*.draft' -o -name '*.lock')
  [[ -z $left ]] || fail "after $moment ms, it left $left"
}

test_check_survives_ctrl_c() {
  local round check=("$overlap" check 01 --device "$device")
  time_it "${check[@]}"
  for ((round = 0; round < rounds / 4; ++round)); do
    rm -rf cache
    stop INT "${check[@]}"
    expect 0 "${check[@]}"
  done
  time_it "${check[@]}" # From the cache, so that the moments fall among the workers and checks.
  for ((round = 0; round < 4 * rounds; ++round)); do stop INT "${check[@]}"; done
  expect 0 "${check[@]}" && is err ''
}

test_watch_stops_at_ctrl_c() {
  starter 01 | hand_in work ada 01
  start "$overlap" watch 01 --device "$device"
  eventually grep -q Watching out
  [[ -n $(survivors) ]] || fail "the test cannot see the processes"
  kill -INT -- "-$started"
  eventually all_gone
  rmdir tmp || fail "it left scratch files"
}

test_nohup_is_obeyed() {
  start nohup "$overlap" check 01 --device "$device"
  eventually compgen -G 'tmp/*' >/dev/null
  kill -HUP -- "-$started"
  wait "$started" || fail "a hang-up stopped it"
}

grade_after() {
  local round grade=("$overlap" grade work --out results --labs 1 --device "$device")
  mistaken | hand_in work bo 01
  expect 0 "${grade[@]}" && rm -r results
  time_it "${grade[@]}"
  for ((round = 0; round < rounds / 2; ++round)); do
    rm -r results
    stop "$1" "${grade[@]}"
    expect 0 "${grade[@]}" && has_runs 2 && scores ada 10 && scores bo 8
    [[ $(cd results/students/ada/*/*/run-1 && ls) == "$(cd results/students/bo/*/*/run-1 && ls)" ]] ||
      fail "a run lacks traces"
  done
}
test_grade_resumes_after_ctrl_c() { grade_after INT; }
test_grade_resumes_after_kill() { grade_after KILL; }

test_handout_resumes_after_ctrl_c() {
  local round
  time_it "$overlap" handout whole --labs 1
  for ((round = 0; round < rounds; ++round)); do
    rm -rf class
    stop INT "$overlap" handout class --labs 1
    expect 0 "$overlap" handout class --labs 1
    [[ $(git -C class rev-parse 'HEAD^{tree}') == "$(git -C whole rev-parse 'HEAD^{tree}')" ]] ||
      fail "it committed something else"
    [[ -z $(git -C class status --porcelain) ]] || fail "it left files uncommitted"
  done
}

test_handout_mends_a_launcher_that_cannot_run() {
  expect 0 "$overlap" handout class --labs 1
  chmod -x class/overlap # As when it is stopped between writing that file and marking it.
  expect 0 "$overlap" handout class
  [[ -x class/overlap ]] || fail "it still cannot run"
}

test_commands_at_once_all_keep_their_progress() {
  local lab task
  solution 02 | hand_in work ada 02
  for lab in 01 01 02; do "$overlap" check "$lab" --device "$device" >>checked 2>&1 & done
  for task in {3,4,5,6,7,8}.{1,2,3,4}; do "$overlap" hint "$task" >/dev/null & done
  wait
  lacks checked 'overlap:' && lacks checked FAIL
  [[ $(grep -c '"hints_shown": 1' state/progress.json) == 24 ]] || fail "a hint was forgotten"
  expect 0 "$overlap" list
  grep -E ' [12]\.2 ' out | grep -c pass >passed
  is passed 2
}

run_tests set_up
