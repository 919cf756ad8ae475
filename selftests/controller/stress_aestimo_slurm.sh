#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Runs an experiment on a private one-node Slurm, which has its own key, ports and folders.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo.sh"

if [ "$(id -u)" != 0 ]; then
	skip "an experiment through srun" "slurmd needs root"
	finish
fi

PATH=$PATH:/usr/sbin
export SLURM_CONF="$TMP/slurm.conf"
node=$(uname -n | cut -d. -f1)
port=$((20000 + $$ % 5000 * 2))
daemons=

cleanup()
{
	# shellcheck disable=SC2086 # a list of process ids
	kill $daemons
	wait
}

start()
{
	"$@" >"$TMP/$1.log" 2>&1 &
	daemons="$daemons $!"
}

await()
{
	for _ in $(seq 120); do
		"$@" && return
		sleep 0.5
	done
	tail "$TMP"/*.log
	return 1
}

node_is_idle()
{
	[ "$(sinfo -ho %t)" = idle ]
}

cat >"$SLURM_CONF" <<EOF
ClusterName=sbo
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
AuthInfo=socket=$TMP/munge.socket
StateSaveLocation=$TMP
SlurmdSpoolDir=$TMP
SlurmctldPidFile=$TMP/slurmctld.pid
SlurmdPidFile=$TMP/slurmd.pid
ProctrackType=proctrack/linuxproc
JobCompType=jobcomp/filetxt
JobCompLoc=$TMP/completed
MpiDefault=none
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
EOF

require mungekey --create --keyfile="$TMP/munge.key"
start munged --foreground --force --key-file="$TMP/munge.key" --socket="$TMP/munge.socket" \
	--pid-file="$TMP/munge.pid" --seed-file="$TMP/munge.seed"
require await test -S "$TMP/munge.socket"
start slurmctld -D
require await grep -q 'Running as primary' "$TMP/slurmctld.log"
start slurmd -D
require await node_is_idle

through_srun()
{
	new_project
	experiment 0 --launcher 'srun --exclusive' even biased folded
	not contains "$TMP/stderr" '^Timing'
	reports '.problems == 0 and all(.studies[].trainings[].runs[]; .seconds > 0)'
	# A job for each input, and again for each training set that was checked.
	test "$(grep -c JobState=COMPLETED "$TMP/completed")" -ge 5
	experiment 1 --runs 3 --launcher 'srun --partition=missing' even biased folded
	says 'the launcher exited.*nvalid partition'
}
check "an experiment through srun" through_srun
finish
