#!/usr/bin/env bash
# Against a real Slurm with one node, under the host name localhost so that it listens only there.
set -u
PATH=$PATH:/usr/sbin
for program in sbatch slurmd slurmctld munged; do
  command -v "$program" >/dev/null || { echo "This test needs slurm-wlm and munge." && exit 77; }
done
if [[ -z ${IN_NAMESPACES-} ]]; then
  namespaces=(--uts --pid --fork --mount-proc --kill-child)
  ((EUID == 0)) || namespaces+=(--map-current-user --keep-caps)
  IN_NAMESPACES=1 exec unshare "${namespaces[@]}" bash "${BASH_SOURCE[0]}" "$@"
fi
hostname localhost || exit 2
# shellcheck source=grading/grade/tests/classes.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/classes.sh"

cluster=$scratch/cluster
mkdir -p "$cluster"/{state,spool,cgroup}
export SLURM_CONF=$cluster/slurm.conf
port=$((20000 + RANDOM % 9000))
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.sock
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
ReturnToService=2
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$port
SlurmdPort=$((port + 1))
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 Gres=gpu:1
PartitionName=teaching Nodes=localhost State=UP
END
echo 'Name=gpu File=/dev/null' >"$cluster/gres.conf"
printf 'CgroupPlugin=cgroup/v1\nCgroupMountpoint=%s\n' "$cluster/cgroup" >"$cluster/cgroup.conf"
mungekey --create --keyfile "$cluster/key"
munged --force --key-file="$cluster/key" --socket="$cluster/munge.sock" --log-file="$cluster/munged.log" \
  --pid-file="$cluster/munged.pid" --seed-file="$cluster/seed"
slurmctld -D &>"$cluster/slurmctld.log" &
slurmd -D &>"$cluster/slurmd.log" &

# await COMMAND...
await() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || fail "this never held: $* $(tail -n 5 "$cluster"/*.log)"
    sleep 0.05
  done
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
job_has_said() { grep -qs "$1" out; }
some_are_done() { (($(runs) > 0)); }

set_up() { await node_is_idle; }

test_the_grades_are_a_local_runs_even_if_a_task_is_killed() {
  local student
  for student in {10..29}; do
    solution 01 | hand_in class "a$student" 01
    mistaken | hand_in class "b$student" 01
  done
  # A new file, so that its task is still compiling when it is killed.
  { starter 01 && echo "// $T"; } | hand_in class b29 01
  "$overlap" grade class --out results --labs 1 --device model --slurm --tasks 2 --throttle 2 \
    -- --partition=teaching --comment='a b; c' </dev/null >out 2>err &
  local grader=$! job
  await job_has_said 'Slurm job'
  job=$(awk '/^Slurm job/ { print $3; exit }' out)
  scontrol show job "$job" >shown
  has shown 'Comment=a b; c' && has shown 'ArrayTaskThrottle=2'
  await some_are_done
  scancel --signal=KILL "${job}_1"
  wait "$grader" || fail "grade ended with status $?"
  has out 'Some tasks failed' && has_runs 40 && scores a10 10 && scores b10 8 && scores b29 0

  # A requeued task starts from the top, and finds nothing to do.
  expect 0 "${overlap}-class" slurm-task results/slurm/job-1/plan.json 0 && has_runs 40
  expect 0 "$overlap" grade class --out local --labs 1 --device model
  cmp results/grades.csv local/grades.csv || fail "the grades differ"
}

test_a_repeated_command_waits_for_the_first_job() {
  mistaken | hand_in class ada 01
  local grade=("$overlap" grade class --out results --labs 1 --device model --slurm -- --partition=teaching)
  "${grade[@]}" --hold </dev/null >out 2>err &
  await job_has_said 'Slurm job'
  local job
  job=$(awk '/^Slurm job/ { print $3; exit }' out)
  kill "$!" && wait "$!"
  "${grade[@]}" </dev/null >out 2>err &
  await job_has_said 'Waiting for an earlier'
  scontrol release "$job"
  wait "$!" || fail "grade ended with status $?"
  scores ada 8 && has_runs 1
  [[ ! -e results/slurm/job-2 ]] || fail "it submitted a second job"
}

test_doctor_grades_a_solution_on_a_node() {
  expect 0 "$overlap" doctor --slurm --device model -- --partition=teaching
  has out 'Ready'
  [[ -z $(compgen -G 'overlap-slurm-*') ]] || fail "the trial's files are left"
  expect 2 "$overlap" doctor --slurm -- --partition=nonesuch
  has err 'nvalid partition'
}

# The node's one GPU is only a name, so a task that uses what it is given finds none.
test_a_node_with_no_gpu_gives_no_grade() {
  solution 01 | hand_in class ada 01
  [[ ! -e /dev/nvidiactl ]] || return 0
  expect 2 "$overlap" grade class --out results --labs 1 --slurm -- --partition=teaching
  has err 'on a compute node' && has err 'Grading needs a GPU' && has_runs 0
}

run_tests set_up
