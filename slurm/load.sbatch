#!/bin/bash
# Usage: sbatch [SLURM_OPTION...] slurm/load.sbatch PATH... [LOAD_OPTION...]
# Loads files, folders or dfs: paths that every node can read. Options given to sbatch override those below.
# Isobar's programs must be on PATH; configs/cluster.env has the settings.
#SBATCH --job-name=isobar-load
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%j.log

exec isobar-srun load "$@"
