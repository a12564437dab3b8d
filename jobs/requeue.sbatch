#!/bin/bash
# One search that may outlast any time limit: the job checkpoints and requeues itself until done.
# It keeps RUN_NAME.checkpoint, writes RUN_NAME.h5, and verifies it.
#
#   sbatch --nodes=8 jobs/requeue.sbatch 4x4
#   scancel --batch --signal=USR1 JOB_ID     checkpoint and requeue now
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
MPI_PLUGIN=${MPI_PLUGIN:-pmix}         # one of `srun --mpi=list`
SHARED_DIRECTORY=${SHARED_DIRECTORY:-.} # for the checkpoint and the result; all nodes must see it
MOST_RESTARTS=${MOST_RESTARTS:-200}
# ---- End of site settings ----
set -euo pipefail

puzzle=$(basename "${1:?give a puzzle, and any options of antipode explore}" .toml)
run=$SHARED_DIRECTORY/${RUN_NAME:-${puzzle//:/-}}
restarts=${SLURM_RESTART_COUNT:-0}

about_job() { SLURM_TIME_FORMAT=%s squeue --noheader --jobs="$SLURM_JOB_ID" --format="$1"; }

# The search stops ahead of this time by itself. Slurm sets it only since 23.02.
if end=$(about_job %e) && [[ $end =~ ^[0-9]+$ ]]; then export SLURM_JOB_END_TIME=$end; fi

# A search that goes deeper, or on with more memory, replaces its own earlier result.
[[ ! -e $run.checkpoint/manifest ]] || set -- "$@" --force

# Slurm's warning reaches only this shell, and a trap runs only while srun is in the background.
# Ranks get SIGTERM from Slurm itself; the shell stays so that they have time to write.
step='' warned=0
trap 'warned=1; [[ -z $step ]] || kill -USR1 "$step" 2>/dev/null || true' USR1
trap : TERM
srun --mpi="$MPI_PLUGIN" --cpus-per-task=$((SLURM_CPUS_ON_NODE / SLURM_NTASKS_PER_NODE)) \
  --wait=300 "$ANTIPODE" explore "$@" --checkpoint "$run.checkpoint" --output "$run.h5" &
step=$!
while kill -0 "$step" 2>/dev/null; do wait "$step" || true; done # each trap cuts a wait short
status=0
wait "$step" || status=$?
step=''

((status != 0)) || exec "$ANTIPODE" verify "$run.h5"

# 75 says that a checkpoint was written. A warning that comes while the ranks start kills them.
((status == 75 || (warned && status > 128))) || exit "$status"
[[ $(about_job %T) == RUNNING ]] || exit "$status" # it was cancelled or preempted
if ((restarts >= MOST_RESTARTS)); then
  echo "Not requeued after $restarts restarts. Submit the same command to go on." >&2
  exit "$status"
fi
echo "Requeueing job $SLURM_JOB_ID." >&2
scontrol requeue "$SLURM_JOB_ID"
