#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154  # $2 is a column, and Bats sets stderr.
# Where a fault is said to be, and --rejects.
load helpers

@test "a message has the tool, file, line and column, and a hint" {
  save t.csv 'id,hp\n1,5\n2,T\n'
  fails 1 '' csvfilter 'hp > 1' t.csv
  prints 'csvfilter: t.csv:3: column hp: "T" is not a number' \
    'csvfilter: hint: --na T counts it as missing' <<<"$stderr"
  fails 1 'standard input:3: column 2: ' csvfilter -n --skip 1 '$2 > 1' <t.csv
}

@test "the line is the physical one on which the row starts" {
  for end in '\n' '\r\n' '\r'; do
    save t.csv "junk${end}${end}a,b${end}\"x${end}y\",1${end}${end}\"p${end}q\",bad${end}"
    fails 1 't.csv:7: column b' csvfilter --skip 1 'b > 0' t.csv
  done
}

@test "the fault reported is the first in the input, whatever the threads and the source" {
  awk 'BEGIN {
    print "a,b"
    for (n = 1; n <= 200000; ++n) print (n == 90000 ? "1,bad" : n > 90000 && n % 9 == 0 ? "short" : "\"x\ny\"," n)
    print "\"x\"y,1"
  }' >t.csv
  gzip -1k t.csv
  save small.csv 'a,b\n1,early\n'
  for threads in 1 2 4; do
    for file in t.csv t.csv.gz; do
      fails 1 "$file:180000: column b: \"bad\"" csvfilter -j $threads 'b < 0' $file small.csv no-such-file
    done
    fails 1 ':180000: ' csvfilter -j $threads 'b < 0' <(cat t.csv)
  done
}

@test "the rows above a fault are written, and none below it" {
  { seq -f '%g,x' 100000 && echo short && seq -f '%g,y' 100000; } >t.csv
  run ! bash -c 'csvproject -j4 -c 1 t.csv >out'
  cmp out <(seq 100000)
}

@test "control characters from the data are spelt out" {
  save t.csv 'a,b\n1,"\x1B[2J\n"\n'
  fails 1 '"\\x1b\[2J\\n" is not a number' csvfilter 'b > 1' t.csv
}

@test "--rejects sets bad rows aside, goes on, and counts them" {
  save t.csv 'n,day\n1,2024-01-01\n2\nx,2024-01-03\n"4\n",soon\n5,2024-01-05,more\n6,2024-01-06\n'
  csvfilter 'day > 2020-01-01 && n > 0' --rejects bad.csv t.csv 2>notice | prints n,day 1,2024-01-01 6,2024-01-06
  prints 'csvfilter: rejected 4 bad rows' <notice
  prints file,line,reason,row \
    't.csv,3,"the row has 1 cell, not 2",2' \
    't.csv,4,"column n: ""x"" is not a number","x,2024-01-03"' \
    't.csv,5,"column day: ""soon"" is not a date","""4' '"",soon"' \
    't.csv,7,"the row has 3 cells, not 2","5,2024-01-05,more"' <bad.csv
}

@test "a rejected row is in neither a filter's output nor its inverse" {
  save t.csv 'n\n1\nx\n3\n'
  csvfilter -v 'n > 2' --rejects bad.csv t.csv | prints n 1
}

@test "with no bad row, the rejects are a header, and old ones are gone" {
  echo old >bad.csv
  echo a | gives 'a\n' csvproject --rejects bad.csv
  prints file,line,reason,row <bad.csv
}

@test "rejects are in input order, with their lines, on any number of threads" {
  seq 200000 | awk '{ print $1 % 7 ? $1 ",x" : $1 }' >t.csv
  csvproject -j4 -n -c 1 --rejects bad.csv t.csv | cmp - <(seq 200000 | awk '$1 % 7')
  csvproject -N -c line,row bad.csv | cmp - <(seq 7 7 200000 | sed 's/.*/&,&/')
}

@test "bad quoting is no bad row, since where the row ends is unknown" {
  save t.csv 'a,b\n"1"x,2\n3,4\n'
  fails 1 't.csv:2: ' csvproject --rejects bad.csv t.csv
  files_here | prints t.csv
}
