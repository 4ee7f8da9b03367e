#!/bin/bash
# Runs contrib/slurm/seam-array.sh on a real Slurm of one node. The cluster has a network of its
# own, with loopback alone, and a process namespace, so that /proc shows just what it started.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
array=$here/../../contrib/slurm/seam-array.sh
PATH=$PATH:/usr/sbin:/sbin
daemons=()

refuse() {
    echo "run.sh: $1" >&2
    exit 2
}

enter_namespaces() {
    [ $# -eq 1 ] || refuse "usage: run.sh BUILD"
    [ -x "$1/seam" ] || refuse "there is no $1/seam; run make first"
    [ "$EUID" -eq 0 ] || refuse "this test needs root, for slurmd and its namespaces; use sudo"
    for tool in munged slurmctld slurmd sbatch ip python3; do
        command -v "$tool" >/dev/null ||
            refuse "$tool is missing; 'make test-cluster' installs what this test needs"
    done
    local private=(unshare --net --uts --pid --mount-proc --kill-child)
    "${private[@]}" true || refuse "cannot make namespaces; a container needs CAP_SYS_ADMIN"
    exec "${private[@]}" bash "$0" "$1"
}

# If a failure leaves jobs behind, the kernel ends them with this shell, the namespace's first process.
clean_up() {
    local status=$?
    if [ "$status" -ne 0 ]; then
        tail -n 25 "$dir"/*.log "$dir"/*/slurm-*.out /proc/[0-9]*/comm >&2 || true
    fi
    stop_daemons
    rm -rf "$dir"
    exit "$status"
}

start_daemon() {
    "$@" >"$dir/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

stop_daemons() {
    for pid in "${daemons[@]}"; do
        kill "$pid" || true
        wait "$pid" || true
    done
    daemons=()
}

# check SENTENCE COMMAND...
check() {
    "${@:2}" || { echo "FAILED: $1" >&2 && exit 1; }
    echo "ok: $1"
}

eventually() {
    local deadline=$((SECONDS + 90))
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || return 1
        sleep 0.5
    done
}

# prints TEXT COMMAND...
prints() {
    [ "$("${@:2}")" = "$1" ]
}

start_cluster() {
    hostname localhost
    ip link set lo up
    # With 127.0.0.1 as the only address, getaddrinfo fails in both of Slurm's daemons.
    ip address add 127.0.0.2/8 dev lo
    # The user's settings for a real cluster must not reach this one.
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}" "${!SINFO_@}"
    export SLURM_CONF=$dir/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$dir/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
# Four CPUs, whatever the machine has.
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes=localhost Default=YES State=UP
END
    mkdir "$dir/state" "$dir/spool"
    chmod 755 "$dir" # munged insists that everyone can reach its socket
    mungekey --create --keyfile "$dir/munge.key"
    start_daemon munged --foreground --key-file "$dir/munge.key" --socket "$dir/munge.socket" \
        --pid-file "$dir/munged.pid" --seed-file "$dir/munge.seed"
    check "munge starts" eventually test -S "$dir/munge.socket"
    start_daemon slurmctld -D
    start_daemon slurmd -D -N localhost
    check "Slurm starts" eventually prints idle sinfo --noheader --format=%T
}

# ended_as TASK STATE STATUS waits for the task's end. Slurm writes STATUS as exit:signal.
ended_as() {
    eventually prints "" squeue --noheader --jobs "$1" || return 1
    local record
    record=$(scontrol --oneliner show job "$1")
    [[ $record == *" JobState=$2 "*" ExitCode=$3 "* ]] || { echo "$record" >&2 && return 1; }
}

# holds EXPRESSION FILE evaluates Python, in which the fields of the JSON in FILE are variables.
holds() {
    python3 -c 'import json, sys; sys.exit(not eval(sys.argv[1], json.load(open(sys.argv[2]))))' "$@"
}

status_shows() {
    "$SEAM" status --out "$out" --json >"$dir/status.json" 2>"$dir/status.log" || [ $? -eq 1 ] &&
        holds "$1" "$dir/status.json"
}

every_worker_called() {
    for file in "$out"/workers/*.json; do
        holds "calls > 0" "$file" || return 1
    done
}

count_in_logs() {
    cat slurm-*.out | grep -c "$1"
}

ended_cleanly() {
    ended_as "$1" "$2" 1:0 && tail -n 1 "slurm-$1.out" | grep -q "^seam: 1 finding in "
}

# only_these_run /proc/PID...
only_these_run() {
    local processes=(/proc/[0-9]*)
    [ "${processes[*]}" = "$*" ]
}

refuses_outside_slurm() {
    local status=0
    "$array" -- true 2>"$dir/refusal" || status=$?
    [ "$status" -eq 2 ] && grep -q "not a Slurm job" "$dir/refusal"
}

# submit TASKS [OPTION...] prints the id of the array.
submit() {
    # shellcheck disable=SC2016 # The target must get $HOME as it stands.
    sbatch --parsable --array="$1" --cpus-per-task=2 --time=10 "$array" \
        --openrpc "$here/shelf.json" --valid-only --seed 1 --out "$out" "${@:2}" \
        -- python3 "$here/shelf.py" "two  words" "" "*" '$HOME' "it's \"é\"" --time=1
}

test_campaign() {
    local job late
    job=$(submit 0-1)
    check "two tasks of two CPUs are four workers of one campaign, which finds the bug" \
        eventually status_shows "workers == running == 4 and findings and corpus > 0"
    check "every worker makes calls" eventually every_worker_called
    check "one task began the campaign and the other joined it" prints 1 count_in_logs "joining"

    scancel "${job}_0"
    check "a task ends cleanly on scancel" ended_cleanly "${job}_0" CANCELLED
    check "the other goes on" status_shows "workers == 4 and running == 2"

    late=$(submit 0 -j 1 --runs 20)_0
    check "a later task ends by its own options" ended_cleanly "$late" FAILED
    check "it began with the others' corpus" grep -q "resuming with" "slurm-$late.out"

    # Slurm looks at limits every 30 s, so it sends the signal within that time.
    scontrol update JobId="${job}_1" EndTime=now+90
    check "a task ends cleanly before its time limit" ended_cleanly "${job}_1" FAILED

    check "the summary covers every task, and stopping them gave no finding or warning" holds \
        "workers == 5 and running == 0 and len(findings) == 1 and not warnings" "$out/summary.json"
    check "the finding is saved once" prints "root.take()" \
        grep -h "^root" "$out"/findings/*/conversation.seam
    check "the finding is printed once" prints 1 count_in_logs "^crash: IndexError"
}

[ $$ -eq 1 ] || enter_namespaces "$@"
SEAM=$(realpath "$1/seam")
export SEAM
out="shared out"
dir=$(mktemp -d /tmp/seam-cluster.XXXXXX)
trap clean_up EXIT
trap 'exit 1' INT TERM HUP
mkdir "$dir/job é"
cd "$dir/job é"

start_cluster
cluster=(/proc/[0-9]*)
check "outside a job, the script says how to submit it" refuses_outside_slurm
test_campaign
check "the jobs leave no process behind" eventually only_these_run "${cluster[@]}"
stop_daemons
check "the cluster leaves no process behind" eventually only_these_run /proc/$$
