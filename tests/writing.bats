#!/usr/bin/env bats
load helpers

@test "cells are copied as they were written, and rows end in LF" {
  save t.csv '"a", b\r\n007, "x" \r\n"",1.50\r\n'
  gives ' b,"a"\n "x" ,007\n1.50,""\n' csvproject -c b,a t.csv
}

@test "--trim writes values, with only the quotes that they need" {
  save t.csv '"a", b\n"x", y \n" z","p,q"\n"r""","s\nt"\n'
  gives 'a,b\nx,y\n" z","p,q"\n"r""","s\nt"\n' csvproject --trim t.csv
}

@test "-D quotes anew" {
  save t.csv 'a,b\n"1,5",x;y\n12",\n'
  gives 'a;b\n1,5;"x;y"\n"12""";\n' csvproject -D ';' t.csv
  gives 'a\tb\n1,5\tx;y\n"12"""\t\n' csvproject -D tab t.csv
  fails 2 'cannot be its quote' csvproject -D '"' t.csv
}

@test "the header is written once, also when no row follows, and -N writes none" {
  save t.csv 'a,b\n1,2\n'
  gives 'a,b\n' csvfilter 'a > 5' t.csv t.csv
  gives '1,2\n' csvproject -N t.csv
}

@test "-v writes exactly the other rows" {
  save t.csv 'a,b\n1,x\nNA,y\n7,z\n'
  gives 'a,b\n7,z\n' csvfilter 'a > 5' t.csv
  gives 'a,b\n1,x\nNA,y\n' csvfilter -v 'a > 5' t.csv
}

@test "a row that would read back as blank has its first cell quoted" {
  save t.csv 'a,b,c\n1,,\n2, ,\n3,x,\n'
  gives 'b,c\n"",\n"",\nx,\n' csvproject -c b,c t.csv
  gives 'c\n""\n""\n""\n' csvproject -c c t.csv
}

@test "a possible separator is quoted in the first row written, and in one-column output" {
  save t.csv '"a;b",c\n1|2,x\n3;4,y\n'
  gives '"a;b",c\n1|2,x\n3;4,y\n' csvproject --trim t.csv
  gives '"1|2",x\n3;4,y\n' csvproject -N t.csv
  gives '"a;b"\n"1|2"\n"3;4"\n' csvproject -c 1 t.csv
}

@test "a first row that would read back as a title or a sep= line has its empty cells quoted" {
  save t.csv 'a,b,c\nx,,\n1,2,3\n4,5,6\n'
  gives 'x,"",""\n1,2,3\n4,5,6\n' csvproject -N t.csv
  save t.csv 'a;b\nsep=;\n1;2\n'
  gives 'sep=;""\n1;2\n' csvproject -N t.csv
}

@test "a closed pipe ends the tool in silence, by SIGPIPE" {
  yes 1,2 | { csvproject -j2 2>messages || echo $? >status; } | head -n 1 | prints 1,2
  prints 141 <status
  prints <messages
}

@test "a failed write is an error" {
  save t.csv 'a\n1\n'
  fails 1 'standard output: No space left on device' bash -c 'csvproject t.csv >/dev/full'
}

@test "--table aligns values by their width on a terminal" {
  save t.csv 'name;n\n"日本";1\n é ;22\n"a\nb\x1B";\n'
  gives 'name      n\n日本      1\né         22\na\\nb\\x1b\n' csvproject --table t.csv
}

@test "--table measures the first 1,000 rows, and cuts no later cell" {
  { echo a,b && yes 1,x | head -n 999 && echo 123,y && echo 123456,z; } >t.csv
  csvproject --table t.csv | sed -n '1p;1001,$p' | prints 'a    b' '123  y' '123456  z'
}

@test "a first cell that starts like a compressed file reads back" {
  printf 'a,BZh91AY&SY\n1,2\n' | csvproject -c 2,1 | gives 'BZh91AY&SY,a\n2,1\n' bash -c 'csvproject | tr -d \"'
}
