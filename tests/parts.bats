#!/usr/bin/env bats
# --part and --header-once.
load helpers

# in_parts N ARGUMENT...: the outputs of all N parts of csvproject, under one header.
in_parts() {
  local part
  for ((part = 1; part <= $1; ++part)); do csvproject --header-once --part "$part/$1" "${@:2}" || return; done
}

# bytes_read FILE COMMAND...: how many bytes the command reads from the file.
bytes_read() {
  traced -e trace=read,pread64 -P "$PWD/$1" "${@:2}" >/dev/null
  awk '$NF ~ /^[0-9]+$/ { sum += $NF } END { print sum + 0 }' "$BATS_TEST_TMPDIR.trace"
}

@test "each part has the header and about an equal share" {
  { echo n,x && seq -f '%04g,x' 3000; } >t.csv
  for part in 1 2 3; do
    csvproject --part $part/3 t.csv >$part.csv
    head -n 1 $part.csv | prints n,x
    (($(wc -l <$part.csv) >= 1000 && $(wc -l <$part.csv) <= 1002))
  done
  csvproject 1.csv 2.csv 3.csv | cmp - t.csv
}

@test "with more parts than rows or bytes, each row is in exactly one" {
  save t.csv '\xEF\xBB\xBFa,b\r\n"1\r\n",2\r\n3,4'
  for parts in 2 5 25; do gives 'a,b\n"1\r\n",2\n3,4\n' in_parts $parts t.csv; done
}

@test "a cell may be longer than a part, and full of rows that look real" {
  { printf 'n,x\n1,a\n2,"' && seq -f '%g,""' 40000 && seq -f '%g,y' 40000 && printf '"\n3,12"\n4,""\n'; } >t.csv
  in_parts 9 t.csv | cmp - t.csv
  gives 'n\n1\n2\n3\n4\n' in_parts 9 -c n t.csv
}

@test "several files are cut as one, and each share is read with its file's header" {
  { echo title && echo a,b && seq -f '%g,x' 100; } >1.csv
  { echo title && echo 'b;a' && seq -f 'x;%g' 101 400; } >2.csv
  in_parts 7 --skip 1 1.csv 2.csv | cmp - <(echo a,b && seq -f '%g,x' 400)
}

@test "a compressed or converted file stays whole, and a pipe is refused" {
  seq 1000 >t.csv
  gzip -k t.csv
  in_parts 3 t.csv.gz | cmp - t.csv
  gives '1\n' csvproject --part 2/3 t.csv.gz
  csvproject --part 1/3 --encoding latin1 t.csv | cmp - t.csv
  seq 5 | fails 2 '--part cannot cut a pipe' csvproject --part 1/2
}

@test "--rows means the same rows in parts" {
  seq 1000 >t.csv
  in_parts 4 -n --names n --rows 600 t.csv t.csv | cmp - <(echo n && seq 600 && seq 600)
}

@test "with -T, shares are whole files, and no other is touched but for the first one's header" {
  save 1.csv 'a,b\n"never closed\n'
  save 3.csv 'b,a\n3,x\n'
  save 4.csv 'a,b\ny,4\n'
  printf '%s.csv\n' 1 absent 3 4 gone >list
  gives 'a,b\nx,3\ny,4\n' csvproject -T list --part 2/3
  gives 'a,b\n' csvproject -T list --part 9/9
}

@test "a fault in a later part has its line in the file" {
  { echo a,b && yes $'"x\ny",1' | head -n 2000 && echo short; } >t.csv
  fails 1 't.csv:2002: ' csvproject --part 4/4 t.csv
}

@test "a quote that is never closed fails some part" {
  { echo a,b && seq -f '%g,x' 100 && echo '"open' && seq -f '%g,x' 100; } >t.csv
  fails 1 't.csv:102: *never closed' in_parts 5 t.csv
}

@test "a part reads about its own share, and at most a row's limit more where no quote settles the cut" {
  yes '12345,"some text, with ""quotes""",678' | head -n 250000 >quoted.csv
  share=$(($(wc -c <quoted.csv) / 2))
  read=$(bytes_read quoted.csv csvproject -j1 --part 2/2 quoted.csv)
  ((read >= share && read <= share * 11 / 10))
  for cell in text '""'; do
    yes "$(printf '%0100d' 0),$cell" | head -c 40M >t.csv
    read=$(bytes_read t.csv csvproject -j1 --part 39/40 t.csv)
    ((read >= 1 << 20 && read <= 24 << 20))
  done
}

@test "a wrong --part is a wrong command line" {
  for part in 0/3 4/3 1/0 1 a/b /3 1/2/3; do fails 2 '--part' csvproject --part $part /dev/null; done
}

@test "--header-once writes the header in the first job of GNU parallel" {
  for n in 1 2 3; do printf 'a,b\n%s,x\n' $n >$n.csv; done
  gives 'a\n1\n2\n3\n' parallel --will-cite -k csvproject --header-once -c a ::: 1.csv 2.csv 3.csv
  gives 'a\n2\n' csvproject --header-once -c a 2.csv
}

@test "with --part, the part decides and the job's number does not" {
  seq 100 >t.csv
  PARALLEL_SEQ=7 in_parts 2 t.csv | cmp - t.csv
  PARALLEL_SEQ=1 in_parts 2 t.csv | cmp - t.csv
}

@test "a first job that has no header to write fails" {
  fails 1 'no header to write' csvproject --header-once /dev/null
  PARALLEL_SEQ=2 gives '' csvproject --header-once /dev/null
}
