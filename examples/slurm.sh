#!/usr/bin/env bash
# An array over a list of files, and a job that merges its states into result.csv:
#   slurm.sh DIR                 start afresh
#   slurm.sh --resubmit 3,7      run these tasks again, and then the merge
set -euo pipefail
# The tasks are told this number: to Slurm, a resubmitted task is an array of one.
parts=16

if [[ $1 == --resubmit ]]; then
  tasks=$2
else
  tasks=1-$parts
  rm -rf result.csv result.states
  mkdir result.states
  mkfilelist "$1" -g '*.csv' -o result.list
fi

array=$(sbatch --parsable --array="$tasks" --cpus-per-task=1 --output=map-%a.log <<EOF
#!/bin/sh
i=\$SLURM_ARRAY_TASK_ID
csvfanin -T result.list --part \$i/$parts -k page --count --mean price --distinct user \
  --partial -o result.states/\$i
EOF
)

# Where a task has failed, the merge writes no result, and its log names the missing part.
sbatch --dependency="afterany:${array%;*}" --output=merge.log \
  --wrap='csvfanin --merge result.states/* -o result.csv'
