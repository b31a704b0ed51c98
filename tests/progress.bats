#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 is a column.
# --stats and --progress.
load helpers

# on_terminal COMMAND: what the shell command shows on a terminal.
on_terminal() { script -qec "$1" /dev/null </dev/null; }

@test "--stats ends with one line of counts" {
  save t.csv 'a,b\n1,2\n\n3,4\n5,6\n'
  csvfilter --stats 'a > 1' t.csv 2>stats | prints a,b 3,4 5,6
  [[ $(<stats) == 'csvfilter: 3 rows read, 1 skipped, 2 written; 17 B in, 12 B out; '*' s; peak memory '*'B; 0 B spilled' ]]
}

@test "--stats counts each row and byte once, from files, pipes and gzip" {
  seq -f '%07.0f,x' 200000 >t.csv
  gzip -1k t.csv
  fails 0 '400000 rows read, 0 skipped, 0 written; 4.0 MB in' csvfilter --stats -j4 -n '$1 < 0' t.csv <(cat t.csv)
  fails 0 "200000 rows read*; $(($(wc -c <t.csv.gz) / 1000)).? kB in" csvfilter --stats -n '$1 < 0' t.csv.gz
}

@test "--stats does not count a layout's rows" {
  save layout.csv 'column,start,length\nx,1,1\ny,2,1\n'
  echo ab | fails 0 ': 1 rows read, 0 skipped, 1 written; 3 B in' csvproject --stats --layout layout.csv
}

@test "--progress writes whole lines to a log, with a bar where the size is known" {
  seq 1000 >t.csv
  csvproject --progress t.csv 2>log | cmp - t.csv
  [[ $(tail -n 1 log) == '[########################] 100%  3.8 kB  '*'/s  0:00 left' ]]
  seq 1000 | csvproject --progress 2>log | cmp - t.csv
  [[ $(tail -n 1 log) == '3.8 kB  '*'/s  '*' so far' ]]
}

@test "on a terminal the bar comes unasked, and is wiped before a message" {
  # The input goes on only once the bar is there.
  feed='{ echo a,b; echo 1,2; until grep -q "so far" screen; do sleep 0.1; done; echo 3; }'
  run ! timeout 60 bash -c "$(declare -f on_terminal); on_terminal '$feed | csvproject >out' >screen"
  grep -q $'so far.*\r\e\\[Kcsvproject: standard input:3: ' screen
}

@test "a closed pipe leaves no bar behind" {
  without_sanitizers
  on_terminal 'yes | csvproject --progress | until grep -q "so far" screen; do sleep 0.1; done' >screen
  [[ $(<screen) == *$'so far\e[K\r\e[K' ]]
}

@test "there is none with --no-progress, or where the rows go to the terminal" {
  feed='{ echo a,b; echo 1,2; sleep 1.3; }'
  on_terminal "$feed | csvproject --no-progress >out & $feed | csvproject; wait" | prints $'a,b\r' $'1,2\r'
}
