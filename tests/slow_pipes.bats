#!/usr/bin/env bats
load helpers

# Runs the command between two pipes that stay open: `send` writes to it, and `expect` waits for a line.
start() {
  mkfifo in out
  timeout 60 "$@" <in >out 2>messages 3>&- &
  tool=$!
  exec {to}>in {from}<out
}
send() { printf '%b' "$1" >&"$to"; }
expect() {
  local line
  read -r -t 30 -u "$from" line && [[ $line == "$1" ]]
}
ends_with() {
  local status=0
  wait "$tool" || status=$?
  [[ $status == "$1" ]]
}

@test "rows come out as they arrive" {
  start csvfilter -j2 'b > 1' -c b
  send 'a,b\n1,2\n'
  expect b
  expect 2
  send '3,0\n4,5\n6,'
  expect 5
  send '7\r'
  expect 7
  send '\n8,9'
  exec {to}>&-
  expect 9
  ends_with 0
}

@test "so do those of a single column, of a gzip stream, and of a pipe after a file" {
  save t.csv 'a\n0\n'
  start csvproject -N --skip 0 t.csv -
  expect 0
  printf 'a\n1\n' | gzip >&"$to"
  expect 1
  echo 2 | gzip >&"$to"
  expect 2
  exec {to}>&-
  ends_with 0
}

@test "the header may come long before any row" {
  start csvproject -d ,
  send 'a,b\n'
  expect a,b
  send '1,2\n'
  expect 1,2
  exec {to}>&-
  ends_with 0
}

@test "a fault ends the run while the pipe is still open" {
  start csvproject -j4
  send 'a,b\n1,2\n'
  expect a,b
  send '3\n'
  ends_with 1
  grep -q 'standard input:3: ' messages
}

@test "--rows does not wait for more" {
  start csvproject -j4 --rows 2
  send 'a,b\n1,2\n3,4\n'
  ends_with 0
}

@test "--list waits for no row" {
  start csvproject --list
  send 'a,b\n'
  ends_with 0
  expect 1,a
}

@test "a byte at a time gives the same table" {
  save t.csv '\xEF\xBB\xBFsep=;\r\na;b\r\n"x\r\n""y";2\r\n\r\n3;4'
  for ((at = 0; at < $(wc -c <t.csv); ++at)); do
    dd if=t.csv bs=1 skip=$at count=1 status=none
  done | gives 'b;a\n2;"x\r\n""y"\n4;3\n' csvproject --keep-spaces -c b,a
}

@test "standard input is read from where it stands" {
  save t.csv 'junk\na,b\n1,2\n'
  { read -r && gives 'b\n2\n' csvproject -c b; } <t.csv
}
