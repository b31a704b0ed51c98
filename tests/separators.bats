#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 is a column.
load helpers

@test "the separator is the one that splits the first row, and the output keeps it" {
  for s in ',' ';' '\t' '|'; do
    save t.csv "a${s}b\n1${s}2\n"
    gives "b${s}a\n2${s}1\n" csvproject -c b,a t.csv
  done
}

@test "only the first row counts, and nothing inside its quotes" {
  save t.csv 'a;b\n1,5;2,5\n'
  gives 'a,b\n"1,5","2,5"\n' csvproject -D, t.csv
  save t.csv 'id;"size, cm";"a|b"\n1;2;3\n'
  gives '"size, cm"\n2\n' csvproject -c 2 t.csv
}

@test "where several split it, the one that gives the first rows one width wins" {
  save t.csv 'name;size, cm\nx;1,5\ny;2\n'
  gives 'name\nx\ny\n' csvproject -c 1 t.csv
  save t.csv 'a|b,c\n1,2\n'
  gives 'c\n2\n' csvproject -c c t.csv
}

@test "failing that, the error asks for -d" {
  save t.csv 'a;b,c\n1;2,3\n'
  fails 1 "t.csv:1: the separator could be ';' or ','*-d" csvproject t.csv
  gives 'a\n1\n' csvproject -d ';' -c 1 t.csv
  gives 'c\n3\n' csvproject -d , -c 2 t.csv
}

@test "where none splits it, it is the comma" {
  save t.csv 'a b\n1;2\n'
  gives 'a b,n\n1;2,3\n' csvproject -a 'n=len($1)' t.csv
}

@test "a sep= line gives it, also quoted or after a byte order mark, and counts as a line" {
  for line in 'sep=;' '"sep=;"' '\xEF\xBB\xBFsep=;' 'SEP=;' 'sep=;;'; do
    save t.csv "$line\r\na,x;b\r\n1,2;3\r\n"
    gives 'b\n3\n' csvproject -c b t.csv
  done
  save t.csv 'sep=:\na:b\n1:2\n3\n'
  fails 1 't.csv:4: ' csvproject t.csv
  gives 'a,b\n1,2\n' csvproject --rows 1 t.csv
}

@test "-d takes one character, tab or \\t, and an unusual one becomes the comma" {
  save t.csv 'a,b\tc\n1,2\t3\n'
  gives 'c\n3\n' csvproject -d tab -c c t.csv
  gives 'c\n3\n' csvproject -d '\t' -c c t.csv
  save t.csv 'a:b\n1,5:2\n'
  gives 'a,b\n"1,5",2\n' csvproject -d : t.csv
  fails 2 '--delimiter takes one single-byte character' csvproject -d ';;' t.csv
}

@test "a tab or a space that separates is not trimmed" {
  save t.csv 'a\tb\tc\n\t 2 \t\n'
  gives 'a,b,c\n,2,\n' csvproject --trim -D, t.csv
  save t.csv 'a b c\n1  "3 4"\n'
  gives 'a,b,c\n1,,3 4\n' csvproject -d ' ' t.csv
}

@test "each file has its own, and the output has the first one's" {
  save 1.csv 'a;b\n1,5;2\n'
  save 2.csv 'a,b\n3;4,5\n'
  save 3.csv 'sep=|\nb|a\n7|6\n'
  gives 'a;b\n1,5;2\n"3;4";5\n6;7\n' csvproject 1.csv 2.csv 3.csv
}
