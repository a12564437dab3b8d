#!/bin/bash
# One search for each config in a directory, each on a node of its own. Task N takes the Nth file
# and writes RESULTS/NAME.h5. Tasks past the last file, or whose result is there, do nothing.
#
#   sbatch jobs/array.sbatch configs --statistics
#
# ---- Site settings: edit them here, or override them on sbatch's command line ----
##SBATCH --account=YOUR_ACCOUNT
##SBATCH --partition=YOUR_PARTITION
#SBATCH --job-name=antipode
#SBATCH --time=01:00:00
#SBATCH --array=0-63%8
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --exclusive
#SBATCH --mem=0
# module load gcc openmpi hdf5
ANTIPODE=${ANTIPODE:-build/antipode}
MPI_PLUGIN=${MPI_PLUGIN:-pmix} # one of `srun --mpi=list`
RESULTS=${RESULTS:-results}
# ---- End of site settings ----
set -euo pipefail

directory=${1:-configs}
shopt -s nullglob
LC_COLLATE=C # every task must sort the files alike
configs=("$directory"/*.toml)
if ((${#configs[@]} == 0)); then
  echo "$directory has no .toml files" >&2
  exit 2
fi
if ((SLURM_ARRAY_TASK_MAX < ${#configs[@]} - 1)); then
  echo "To search all of $directory, submit with --array=0-$((${#configs[@]} - 1))" >&2
fi
((SLURM_ARRAY_TASK_ID < ${#configs[@]})) || exit 0

config=${configs[SLURM_ARRAY_TASK_ID]}
result=$RESULTS/$(basename "$config" .toml).h5
if [[ -e $result ]]; then
  echo "$result is already there" >&2
  exit 0
fi
mkdir -p "$RESULTS"
srun --mpi="$MPI_PLUGIN" --cpus-per-task="$SLURM_CPUS_ON_NODE" \
  "$ANTIPODE" explore "$config" --output "$result" "${@:2}"
