#!/bin/bash
# One search on many nodes, which must end within the job's time. See requeue.sbatch for longer ones.
#
#   sbatch --nodes=4 jobs/many-nodes.sbatch 5x3
#
# ---- Site settings: edit them here, or override them on sbatch's command line ----
##SBATCH --account=YOUR_ACCOUNT
##SBATCH --partition=YOUR_PARTITION
#SBATCH --job-name=antipode
#SBATCH --time=04:00:00
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1 # best: one for each socket
#SBATCH --exclusive
#SBATCH --mem=0
# module load gcc openmpi hdf5
ANTIPODE=${ANTIPODE:-build/antipode}
MPI_PLUGIN=${MPI_PLUGIN:-pmix} # one of `srun --mpi=list`
# ---- End of site settings ----
set -euo pipefail

# Nodes may differ, as in "72(x2),36", and srun gives every rank the same.
node_cores=$(tr , '\n' <<<"$SLURM_JOB_CPUS_PER_NODE" | cut -d'(' -f1 | sort -n | sed -n 1p)
# Once a rank has ended, --wait ends the others, which would wait for a crashed one for ever.
srun --mpi="$MPI_PLUGIN" --cpus-per-task=$((node_cores / SLURM_NTASKS_PER_NODE)) \
  --kill-on-bad-exit=0 --wait=30 "$ANTIPODE" explore "$@"
