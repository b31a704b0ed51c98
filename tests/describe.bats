#!/usr/bin/env bats
load helpers

heading=position,name,type,missing,min,max

@test "each column has its type, its missing cells and its range" {
  save t.csv 'i,d,day,t,none\n10,1.5,2024-02-01,b,\n9,-2,2024/01/31,10,NA\nNA,1e1,,B,\n'
  csvproject --describe t.csv |
    prints $heading 1,i,integer,1,9,10 2,d,decimal,0,-2,10 3,day,date,1,2024/01/31,2024-02-01 4,t,text,0,10,b 5,none,text,3,,
}

@test "the options for spellings and columns hold" {
  save t.csv 'x;n;day\na;1.200,5;31.01.2024\nb;M;01.02.2023\n'
  csvproject --describe -x x --decimal-comma --thousands . --na M --date-format %d.%m.%Y t.csv |
    prints "${heading//,/;}" '2;n;decimal;1;1200,5;1200,5' '3;day;date;0;01.02.2023;31.01.2024'
}

@test "all rows count, on any number of threads" {
  { echo a,b,c && seq 150000 | sed 's/.*/&,&,&/' && echo 0.5,x,; } >t.csv
  for threads in 1 4; do
    csvproject --describe -j $threads t.csv |
      prints $heading 1,a,decimal,0,0.5,150000 2,b,text,0,1,x 3,c,integer,1,1,150000
  done
}

@test "a table without rows, and an empty input, are described too" {
  echo a | gives "$heading\n1,a,text,0,,\n" csvproject --describe
  gives "$heading\n" csvproject --describe /dev/null
}
