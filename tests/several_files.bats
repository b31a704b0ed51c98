#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 is a column.
load helpers

@test "files are one table, in order, and - is standard input" {
  save 1.csv 'a,b\n1,2'
  save 2.csv 'a,b\r\n5,6\r\n'
  printf 'a,b\n3,4\n' | gives 'a,b\n1,2\n3,4\n5,6\n' csvproject 1.csv - 2.csv
  fails 2 'standard input can be read only once' csvproject - - <1.csv
}

@test "a name is never a pattern, and may hold commas" {
  save 'x,*.csv' 'a\n1\n'
  save x,y.csv 'a\n2\n'
  gives 'a\n1\n' csvproject 'x,*.csv'
  fails 1 '[*].csv: No such file' csvproject '*.csv'
  fails 1 '.: Is a directory' csvproject .
}

@test "later files are matched by name, in any order, case or padding" {
  save 1.csv 'id,Name\n1,x\n'
  save 2.csv ' NAME ,"id"\ny,2\n'
  gives 'id,Name\n1,x\n2,y\n' csvproject 1.csv 2.csv
  gives 'Name\ny\n' csvfilter '$1 == 2' -c 2 1.csv 2.csv
  gives 'p,q\n1,x\n2,y\n' csvproject --names p,q 1.csv 2.csv
}

@test "equal headers match by position, and otherwise a repeated name is an error" {
  save 1.csv 'a,a,b\n1,2,3\n'
  save 2.csv 'a,a,b,\n4,5,6,\n'
  save 3.csv 'b,a,a\n9,7,8\n'
  gives 'a,a,b\n1,2,3\n4,5,6\n' csvproject 1.csv 2.csv
  fails 1 '3.csv: several columns are named "a"' csvproject 1.csv 3.csv
  gives 'b\n3\n9\n' csvproject -c b 1.csv 3.csv
}

@test "a file that lacks a needed column is an error, also with a header alone" {
  save 1.csv 'a,b\n1,2\n'
  save 2.csv 'a\n'
  fails 1 '2.csv: the header lacks*"b"' csvproject 1.csv 2.csv
  fails 1 '2.csv: the header lacks*"b"' csvfilter 'b > 0' -c a 1.csv 2.csv
  gives 'a\n1\n' csvproject -x b 1.csv 2.csv
}

@test "where whole rows are written, a further column that is named or holds a value is an error" {
  save 1.csv 'a,b\n1,2\n'
  save named.csv 'a,c,b\n'
  save empty.csv 'a,b,\n3,4,\n'
  save filled.csv 'a,,b\n3,,4\n5,x,6\n'
  fails 1 'named.csv: column "c" is not in the first file' csvproject 1.csv named.csv
  fails 1 'filled.csv:3: column 2 holds "x"' csvfilter 'a > 0' 1.csv filled.csv
  gives 'a,b\n1,2\n3,4\n' csvproject 1.csv empty.csv
  gives 'a,b\n1,2\n3,4\n5,6\n' csvproject -c a,b 1.csv named.csv filled.csv
}

@test "empty files add nothing, also in first place" {
  : >empty.csv
  save blank.csv '\n\n'
  save t.csv 'a;b\n1;2\n'
  gives 'a;b\n1;2\n' csvproject empty.csv blank.csv t.csv empty.csv
}

@test "without headers, files are matched by position and must have one width" {
  save 1.csv '1,2\n'
  save 2.csv '3;4\n'
  save 3.csv '5,6,7\n'
  gives '1,2\n3,4\n' csvproject -n 1.csv 2.csv
  fails 1 '3.csv:1: the row has 3 cells, not 2' csvproject -n 1.csv 3.csv
}

@test "-T reads a list, from standard input too, and -0 one with NULs" {
  save 'x y.csv' 'a\n1\n'
  save $'l\nb.csv' 'a\n2\n'
  printf 'x y.csv\nx y.csv' | gives 'a\n1\n1\n' csvproject -T -
  printf 'l\nb.csv\0x y.csv\0' >list
  gives 'a\n2\n1\n' csvproject -0 -T list
  fails 2 '--files-from does not go with a FILE' csvproject -T list 'x y.csv'
}

@test "an empty list is an empty input, and standard input is left alone" {
  echo a,b | gives '' csvproject -T /dev/null
}

@test "many small files come out in order, on several threads and with few descriptors" {
  awk 'BEGIN { for (n = 1; n <= 500; ++n) { print (n % 2 ? "a,b\n" n ",x" : "b;a\nx;" n) >n; close(n) } }'
  seq 500 >list
  (ulimit -n 20 && csvproject -j4 -T list -N -c a -a 'file=filename()') | cmp - <(paste -d, list list)
}
