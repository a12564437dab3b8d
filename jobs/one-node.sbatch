#!/bin/bash
# One search on one node, as one process that uses all of the job's cores and memory.
#
#   sbatch jobs/one-node.sbatch 7x2 --statistics
#
# ---- Site settings: edit them here, or override them on sbatch's command line ----
##SBATCH --account=YOUR_ACCOUNT
##SBATCH --partition=YOUR_PARTITION
#SBATCH --job-name=antipode
#SBATCH --time=01:00:00
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --exclusive
#SBATCH --mem=0
# module load gcc openmpi hdf5
ANTIPODE=${ANTIPODE:-build/antipode}
MPI_PLUGIN=${MPI_PLUGIN:-pmix} # one of `srun --mpi=list`
# ---- End of site settings ----
set -euo pipefail

srun --mpi="$MPI_PLUGIN" --cpus-per-task="$SLURM_CPUS_ON_NODE" "$ANTIPODE" explore "$@"
