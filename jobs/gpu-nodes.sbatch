#!/bin/bash
# One search on the GPUs of one node or many, with a rank for each GPU. It goes on as requeue.sbatch,
# which must lie beside it, and takes that script's settings but for the #SBATCH lines.
#
#   sbatch --nodes=2 --gpus-per-node=4 jobs/gpu-nodes.sbatch 4x4
#
# ---- Site settings: edit them here, or override them on sbatch's command line ----
##SBATCH --account=YOUR_ACCOUNT
##SBATCH --partition=YOUR_PARTITION
#SBATCH --job-name=antipode
#SBATCH --time=04:00:00
#SBATCH --nodes=1
#SBATCH --gpus-per-node=4
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
# module load gcc openmpi hdf5 cuda
# ---- End of site settings ----
set -euo pipefail
: "${1:?give a puzzle, and any options of antipode explore}"

# ---- A rank for each GPU. All see all of their node's, and take them in turn ----
gpus=${SLURM_GPUS_PER_NODE:-${SLURM_GPUS_ON_NODE:?the job has no GPUs: give sbatch --gpus-per-node}}
gpus=${gpus##*:} # it may have a type, as in a100:4
if ((gpus != ${SLURM_NTASKS_PER_NODE:-0})); then
  export SLURM_NTASKS_PER_NODE=$gpus SLURM_NTASKS=$((gpus * SLURM_JOB_NUM_NODES))
  export SLURM_NPROCS=$SLURM_NTASKS
fi
[[ " $* " == *" --device"[\ =]* ]] || set -- "$@" --device gpu
# MPI would load every OpenCL driver, and some of them take over SIGUSR1.
export HWLOC_COMPONENTS=${HWLOC_COMPONENTS:--opencl}

# ---- The rest is requeue.sbatch. Slurm runs a copy of this script, but knows the original ----
original=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=\(.*\)\/[^/]*\.sbatch.*/\1/p')
# shellcheck source=jobs/requeue.sbatch
source "${original:-jobs}/requeue.sbatch"
