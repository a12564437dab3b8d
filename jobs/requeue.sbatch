#!/bin/bash
# One search that may outlast any time limit: the job checkpoints and requeues itself until done.
# It keeps RUN_NAME.checkpoint, writes RUN_NAME.h5, and verifies it.
#
#   sbatch --nodes=8 jobs/requeue.sbatch 4x4
#   scancel --batch --signal=USR1 JOB_ID     checkpoint and requeue now
#   antipode stop RUN_NAME.checkpoint        checkpoint and end
#
# ---- Site settings: edit them here, or override them on sbatch's command line ----
##SBATCH --account=YOUR_ACCOUNT
##SBATCH --partition=YOUR_PARTITION
#SBATCH --job-name=antipode
#SBATCH --time=12:00:00
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1 # best: one for each socket
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
# module load gcc openmpi hdf5
ANTIPODE=${ANTIPODE:-build/antipode}
SHARED_DIRECTORY=${SHARED_DIRECTORY:-.} # for the checkpoint and the result; all nodes must see it
MPI_PLUGIN=${MPI_PLUGIN:-pmix} # one of `srun --mpi=list`
MOST_RESTARTS=${MOST_RESTARTS:-200}
MOST_CRASHES=${MOST_CRASHES:-3} # that leave the same checkpoint
# ---- End of site settings ----
set -euo pipefail

puzzle=$(basename "${1:?give a puzzle, and any options of antipode explore}" .toml)
if [[ $puzzle =~ [0-9]\.\.[0-9] ]]; then
  echo "This script takes one puzzle. Submit each member of $puzzle by itself." >&2
  exit 2
fi
run=$SHARED_DIRECTORY/${RUN_NAME:-${puzzle//:/-}}
checkpoint=$run.checkpoint
result=$run.h5

# ---- What follows needs only the settings, the arguments, $checkpoint and $result ----
restarts=${SLURM_RESTART_COUNT:-0}

# A busy controller may not answer at once.
patiently() { "$@" || { sleep 20 && "$@"; } || { sleep 40 && "$@"; }; }
about_job() { SLURM_TIME_FORMAT=%s squeue --noheader --jobs="$SLURM_JOB_ID" --format="$1"; }
unset "${!SQUEUE_@}" # a user's filters would hide the job

# The search stops ahead of this time by itself. Slurm sets it only since 23.02.
if end=$(about_job %e) && [[ $end =~ ^[0-9]+$ ]]; then export SLURM_JOB_END_TIME=$end; fi

# A search that goes deeper, or on with more memory, replaces its own earlier result.
[[ -z $checkpoint || ! -e $checkpoint/manifest ]] || set -- "$@" --force
[[ -z $checkpoint ]] || set -- "$@" --checkpoint "$checkpoint"

# Nodes may differ, as in "72(x2),36", and srun gives every rank the same.
node_cores=$(tr , '\n' <<<"$SLURM_JOB_CPUS_PER_NODE" | cut -d'(' -f1 | sort -n | sed -n 1p)

# srun's status does not tell a crash from an error: a rank killed for its memory gives 1, as does a
# failed check. So the search's messages are read on their way to the log.
messages=$(mktemp -d)
trap 'rm -rf "$messages"' EXIT
mkfifo "$messages/pipe"
(trap '' USR1 TERM && exec tee "$messages/copy" <"$messages/pipe" >&2) &
copier=$!
exec 3>"$messages/pipe"

# Slurm's warning reaches only this shell, and a trap runs only while srun is in the background.
# On SIGTERM the shell stays, so that the ranks have time to write. A job that is cancelled has had
# that signal on every rank, but `scancel --full --signal=TERM` leaves the passing on to srun.
warned=0
trap 'warned=1; [[ -e $messages/status ]] || kill -USR1 "$(cat "$messages/step")" || true' USR1
trap 'scancel --quiet --signal=TERM "$SLURM_JOB_ID" 2>/dev/null || true' TERM

# srun answers SIGTERM by killing the ranks at once. Where Slurm sends that signal to all of this
# shell's descendants (proctrack/linuxproc) or its process group (pgid), srun must be in neither.
# shellcheck disable=SC2016 # the inner shell expands these
detached() (
  setsid bash -c '"$@" & echo $! >"$0/step"; wait $!; echo $? >"$0/status"' "$messages" "$@" &
)

# Once a rank has ended, --wait ends the others, which would wait for a crashed one for ever.
detached srun --mpi="$MPI_PLUGIN" --cpus-per-task=$((node_cores / SLURM_NTASKS_PER_NODE)) \
  --kill-on-bad-exit=0 --wait=30 "$ANTIPODE" explore "$@" --output "$result" 2>&3
exec 3>&-
# The copier ends when srun and its shell have. A trap cuts a wait short.
while kill -0 "$copier" 2>/dev/null; do wait "$copier" || true; done
status=$(cat "$messages/status") || status=137

if ((status == 0)); then
  "$ANTIPODE" verify "$result"
  exit
fi

give_up() {
  echo "Not requeued after $1. Submit the same command to go on." >&2
  exit "$status"
}

said() { grep -q "^antipode: $1" "$messages/copy"; }

# 75 says that a checkpoint was written. Any other error that the search names would come again.
if said 'stopped .*with a checkpoint'; then status=75; fi # also if a slow rank was then killed
if said 'stopped on request'; then give_up "antipode stop"; fi
if ((status != 75)) && said ''; then exit "$status"; fi
[[ $(patiently about_job %T) == RUNNING ]] || exit "$status" # it was cancelled or preempted

# A warning that comes while the ranks start kills them, which is no crash.
if ((status != 75 && !(warned && status > 128))); then
  [[ -d $checkpoint ]] || exit "$status" # the search has never started
  # Any progress changes which files of states there are, or when they were written.
  stored=$(find "$checkpoint" -mindepth 1 -name 'run-*' -prune -o -name manifest -printf '%P\n' -o \
    -type f ! -name crashes ! -name last-scratch -printf '%P %T@\n' | sort | cksum)
  crash="job $SLURM_JOB_ID crashed with the checkpoint ${stored%% *}"
  echo "$crash" >>"$checkpoint/crashes"
  crashes=$(grep -c -x "$crash" "$checkpoint/crashes")
  echo "A rank crashed or was killed: srun ended with $status." >&2
  ((crashes < MOST_CRASHES)) ||
    give_up "$crashes crashes with no progress. If memory ran out, give a smaller --memory"
fi
((restarts < MOST_RESTARTS)) || give_up "$restarts restarts"
echo "Requeueing job $SLURM_JOB_ID." >&2
patiently scontrol requeue "$SLURM_JOB_ID"
