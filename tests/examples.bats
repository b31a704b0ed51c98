# The recipes that need a server, Python or R are tested in cluster/.
load helpers
load examples

make_result() {
  make -f "$EXAMPLES/Makefile" -j4 DATA='the logs' PARTS=6 "$@" >made
}

parts_made() {
  grep -oP -- '--part \K\S+' made | sort
}

@test "make gives the table of one run, and a second make does nothing" {
  make_logs 10
  make_result
  by_page 'the logs'/* | same_table result.csv
  make_result
  prints <made
}

@test "make follows a file that changes or goes, and another number of parts" {
  make_logs 10
  make_result
  echo 'u1,1,new,i1,1' >>'the logs/day 04.csv'
  make_result
  by_page 'the logs'/* | same_table result.csv
  rm 'the logs/day 07.csv'
  make_result
  by_page 'the logs'/* | same_table result.csv
  make_result PARTS=12
  by_page 'the logs'/* | same_table result.csv
}

@test "after a kill, make redoes only what is missing" {
  make_logs 6
  make_result inputs.stamp
  # For this run the fourth file is a FIFO, at which its job waits to be killed.
  mv 'the logs/day 04.csv' saved
  mkfifo 'the logs/day 04.csv'
  setsid make -f "$EXAMPLES/Makefile" -o inputs.stamp PARTS=6 >made 3>&- &
  local group=$!
  timeout 60 bash -c "{ cat saved && kill -KILL -- -$group; } >'the logs/day 04.csv'"
  wait "$group" || true
  mv saved 'the logs/day 04.csv'

  make_result
  parts_made | prints 4/6 5/6 6/6
  by_page 'the logs'/* | same_table result.csv
}

@test "parallel with a job for each file" {
  make_logs 12
  run_example parallel-files.sh 'the logs' >carts.csv
  csvfilter "$CARTS" 'the logs'/* | same_table carts.csv
}

@test "parallel with a job for each block of a pipe" {
  generate clicks 20000 >clicks.csv
  BLOCK=100k run_example parallel-pipe.sh <clicks.csv >carts.csv
  csvfilter "$CARTS" clicks.csv | same_table carts.csv
}

@test "parallel with a job for each part, where cells hold lines that look like rows" {
  clicks_with_line_breaks 20000 >'-all {} clicks.csv'
  run_example parallel-parts.sh '-all {} clicks.csv' >carts.csv
  csvfilter "$CARTS" './-all {} clicks.csv' | same_table carts.csv
}

@test "the shuffle gives the rows of one anti-join" {
  generate clicks-10k 20000 >clicks.csv
  generate clicks-10k 2000 2 >keys.csv
  run_example shuffle.sh keys.csv clicks.csv >kept.csv
  head -n 1 kept.csv | prints user,ts,page,item,price
  sort -o kept.csv kept.csv
  csvantijoin -k user keys.csv clicks.csv | sort | same_table kept.csv
  (($(wc -l <kept.csv) < 20000))
  printf '%s\n' * | prints clicks.csv kept.csv keys.csv
}

@test "a recipe fails if one of its jobs does" {
  make_logs 3
  echo 'u1,1,cart,i1,free' >>'the logs/day 02.csv'
  fails 1 '"free" is not a number' run_example parallel-files.sh 'the logs'
  fails 1 '"free" is not a number' run_example parallel-parts.sh 'the logs/day 02.csv'
  fails 1 '"free" is not a number' run_example parallel-pipe.sh <'the logs/day 02.csv'
  fails 2 '"free" is not a number' make_result
  [[ ! -e result.csv ]]
}
