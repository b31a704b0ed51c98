#!/usr/bin/env bats
# shellcheck disable=SC2154  # Bats sets stderr.
load helpers

@test "a title is an error that gives the --skip to use, under any separator" {
  for s in ',' ';' '\t' '|'; do
    for title in 'Sales\n\n' "Sales$s\n$s\n" "\n${s}Sales$s\n" 'Sales\n(draft)\n' '"Sales,\n2024"\n'; do
      save t.csv "${title}a${s}b${s}c\n1${s}2${s}3\n"
      fails 1 'looks like a title*--skip 2 ' csvproject t.csv
      gives 'b\n2\n' csvproject --skip 2 -c b t.csv
    done
  done
}

@test "a title may hold another separator than the table's" {
  save t.csv 'Sales, by region\na;b;c\n1;2;3\n'
  fails 1 't.csv:1: this looks like a title*--skip 1 ' csvproject t.csv
  fails 1 '--skip 1 ' csvproject --list t.csv
}

@test "a --skip that is too small is told the whole number" {
  save t.csv 'Sales\n2024\ndraft\na,b\n1,2\n'
  fails 1 't.csv:2: *--skip 3 ' csvproject --skip 1 t.csv
}

@test "a later file's title is found too" {
  save 1.csv 'a,b\n1,2\n'
  save 2.csv 'Sales,\na,b\n3,4\n'
  fails 1 '2.csv:1: this looks like a title' csvproject 1.csv 2.csv
}

@test "--skip 0 says that there is none" {
  save t.csv 'a,,\n1,2,3\n4,5,6\n'
  fails 1 '--skip 0 says that there is none' csvproject t.csv
  gives '2\n5\n' csvproject --skip 0 -N -c 2 t.csv
}

@test "an index column, a quoted empty cell and a single column are no titles" {
  for text in ',score\nx,1\ny,2\n' 'a,"",\n1,2,3\n4,5,6\n' 'a\n1\n2\n'; do
    save t.csv "$text"
    gives "$text" csvproject t.csv
  done
}

@test "an unknown column gives --skip where one of the first lines has its name" {
  save t.csv 'Report,2024\n\nid,Price\n1,2\n'
  fails 2 'no column is named "price"*--skip 2 ' csvproject -c price t.csv
  fails 2 '--skip 2 ' csvfilter 'price > 1' t.csv
  gives 'Price\n2\n' csvproject --skip 2 -c price t.csv
}

@test "a wrong cell count mentions --skip in the first 30 lines only" {
  save t.csv 'Report,2024\na,b,c\n1,2,3\n'
  fails 1 't.csv:2: the row has 3 cells, not 2*--skip' csvproject t.csv
  { seq -f '%g,x' 30 && echo 1,2,3; } >t.csv
  fails 1 't.csv:31: ' csvproject t.csv
  [[ $stderr != *--skip* ]]
}
