#!/bin/bash
# Usage: sbatch [SLURM_OPTION...] slurm/job.sbatch sort|wordcount|grep|stream|importtsv ARGUMENT...
# Runs any of the general jobs. Options given to sbatch override those below.
# Isobar's programs must be on PATH; configs/cluster.env has the settings.
#SBATCH --job-name=isobar-job
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=01:00:00
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%j.log

exec isobar-srun job "$@"
