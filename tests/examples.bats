# The recipes that need a server, Python or R are tested in cluster/.
load helpers
load examples

parts_made() {
  grep -oP -- '--part \K\S+' made | sort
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
