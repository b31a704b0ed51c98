load ../helpers
load ../examples
load servers

setup_file() {
  start_slurm
}

queue_is_empty() {
  local jobs
  jobs=$(squeue -h) && [[ -z $jobs ]]
}

@test "an array and its merge give the table of one run" {
  make_logs 40
  run_example slurm.sh 'the logs'
  eventually queue_is_empty
  by_page 'the logs'/* | same_table result.csv
  cat map-{1..16}.log merge.log | prints
}

@test "a failed task stops the merge, until it alone is resubmitted" {
  make_logs 32
  echo 'u1,1,cart,i1,free' >>'the logs/day 13.csv'
  run_example slurm.sh 'the logs'
  eventually queue_is_empty
  grep -F 'day 13.csv:502: column price' map-7.log
  grep -F 'part 7/16 is missing' merge.log
  [[ ! -e result.csv ]]

  sed -i '$s/free/0/' 'the logs/day 13.csv'
  rm map-*.log
  run_example slurm.sh --resubmit 7
  eventually queue_is_empty
  by_page 'the logs'/* | same_table result.csv
  printf '%s\n' map-*.log | prints map-7.log
}
