"""A real Slurm cluster of one node, which lasts for one command.

munged, slurmctld and slurmd run in network and process namespaces of their own. So they reach and
are reached by nothing else, need no system service, and end when the command does.
"""
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

ISOLATED = ["unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child"]

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={top}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={top}/state
SlurmdSpoolDir={top}/spool
SlurmctldPidFile={top}/slurmctld.pid
SlurmdPidFile={top}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=localhost Default=YES
"""

START = """set -eu
top=$1
shift
export SLURM_CONF="$top/slurm.conf"
await() {
    deadline=$(($(date +%s) + 60))
    while [ "$(date +%s)" -lt $deadline ]; do "$@" && return; sleep 0.2; done
    tail "$top"/*.log >&2
    exit 98
}
is_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
hostname localhost # the one name that resolves in here
PATH=/usr/sbin:$PATH ip link set lo up
# With 127.0.0.1 alone, getaddrinfo takes the machine to have no IPv4.
PATH=/usr/sbin:$PATH ip address add 127.0.0.2/8 dev lo
/usr/sbin/mungekey --create --keyfile "$top/munge.key"
/usr/sbin/munged --foreground --key-file "$top/munge.key" --socket "$top/munge.socket" \\
    --pid-file "$top/munged.pid" --seed-file "$top/munged.seed" >"$top/munged.log" 2>&1 &
await test -S "$top/munge.socket"
/usr/sbin/slurmctld -D >"$top/slurmctld.log" 2>&1 &
/usr/sbin/slurmd -D >"$top/slurmd.log" 2>&1 &
await is_idle
"$@"
"""


def with_slurm(project, *argv, **options):
    """As project.call, with a cluster to submit to."""
    if os.geteuid() != 0 or subprocess.run([*ISOLATED, "true"]).returncode != 0:
        pytest.skip("slurmd needs root, and here namespaces of its own")
    # Not under pytest's folder: munged wants a way to its socket that is open to all.
    with tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp") as top:
        Path(top).chmod(0o755)
        Path(top, "spool").mkdir()
        Path(top, "slurm.conf").write_text(CONFIGURATION.format(top=top))
        return project.call(*ISOLATED, "sh", "-c", START, "cluster", top, *argv, **options)
