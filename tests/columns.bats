#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 is a column.
load helpers

# chooses HEADER LIST NAMES: of a table with this header, -c LIST writes these names.
chooses() {
  echo "$1" | gives "$3\n" csvproject -c "$2"
}

@test "a list has names, positions, ranges and patterns, in any order and more than once" {
  chooses a,b,c,w1,w2 c,1,c c,a,c
  chooses a,b,c,w1,w2 2-4 b,c,w1
  chooses a,b,c,w1,w2 b-w1 b,c,w1
  chooses a,b,c,w1,w2 4-,a-2 w1,w2,a,b
  chooses a,b,c,w1,w2 3-1 c,b,a
  chooses a,b,c,w1,w2 '/^w/, a' w1,w2,a
  chooses a,b,c,w1,w2 '/^W\d{1,2}$/i' w1,w2
}

@test "a name may be quoted" {
  chooses 'id,"size, ""cm"""' '"size, ""cm""",id' '"size, ""cm""",id'
}

@test "a name matches exactly, or else in any case, and keeps the header's spelling" {
  chooses a,A,Größe A,GRÖSSE A,Größe
  chooses 'id, "Name" ' name ' "Name" '
  echo ab,AB | fails 2 'columns 1 and 2 are both named "Ab"' csvproject -c Ab
}

@test "a name wins over a range, a pattern and a renaming" {
  chooses a,x,b,a-b,/x/,a=b a-b,/x/,a=b a-b,/x/,a=b
  chooses a-1,x,b-1 a-1-b-1 a-1,x,b-1
}

@test "an unknown column is a wrong command line, and the nearest name is offered" {
  save t.csv 'SERIALNO,AGEP\n1,2\n'
  fails 2 'no column is named "age"*nearest is "AGEP"' csvproject -c age t.csv
  fails 2 'nearest is "STATE"' csvproject -c ST <<<RT,STATE
  [[ -z $output ]]
  fails 2 'no column is named "serial"*"SERIALNO"' csvproject -x serial t.csv
  fails 2 'there is no column 3' csvproject -c 1-3 t.csv
  fails 2 'there is no column 0' csvproject -c 0 t.csv
  fails 2 'an empty item' csvproject -c 1,,2 t.csv
  fails 2 "no column's name matches /x/" csvproject -c /x/ t.csv
}

@test "a name that occurs twice says how to choose" {
  save t.csv 'a,b,a\n1,2,3\n'
  fails 2 'columns 1 and 3 are both named "a"*$1 or $3' csvproject -c a t.csv
  gives 'a\n3\n' csvproject -c '$3' t.csv
}

@test "so does a number that is a position and another column's name" {
  save t.csv 'id,1,3,2024\na,b,c,d\n'
  fails 2 "1 is both a position and the name of column 2*'\"1\"'*'\$1'" csvproject -c 1 t.csv
  gives 'b,a,c,d\n' csvproject -N -c '"1",$1,3,2024' t.csv
  echo 'id,$1' | fails 2 "or '1' for the position" csvproject -c '$1'
}

@test "-c renames, and a new name may not clash" {
  save t.csv 'a,b\n1,2\n'
  gives 'b,a,"x, y"\n1,2,1\n' csvproject -c 'b=a,a=b,"x, y"=1' t.csv
  fails 2 'two columns named "b"' csvproject -c b=a,b t.csv
  fails 2 'gives one name to several columns' csvproject -c x=1-2 t.csv
}

@test "-x leaves columns out, also of those that -c chose" {
  save t.csv 'a,b,c\n1,2,3\n'
  gives 'a,c\n1,3\n' csvproject -x b t.csv
  gives 'c\n3\n' csvfilter 'b == 2' -c b- -x b t.csv
  fails 2 'no column is left' csvproject -x 1- t.csv
}

@test "added columns come last, and clash only with what is written" {
  save t.csv 'a,b\n1,2\n'
  gives 'b,sum,twice\n2,3,6\n' csvproject -a 'sum=a+b' -a 'twice=sum*2' -c b t.csv
  fails 2 'two columns named "a"' csvproject -a 'a=a+1' t.csv
  gives 'b,a\n2,2\n' csvproject -a 'a=a+1' -x a t.csv
}

@test "--list prints positions and names, and reads no further" {
  save t.csv 'RT, "a,b" ,\n"never closed\n'
  gives '1,RT\n2,"a,b"\n3,\n' csvproject --list t.csv no-such-file
  { echo a,b && yes; } | gives '1,a\n2,b\n' csvproject -l
  gives '' csvproject -l /dev/null
}
