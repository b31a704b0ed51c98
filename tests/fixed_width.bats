#!/usr/bin/env bats
load helpers

@test "places count from 1, both included, with gaps and overlaps, and values are trimmed" {
  save t.txt 'a heading\r\n03013 199803  7\r\n 9380 199804 -2\r\n'
  gives 'wban,month,year,t\n03013,199803,1998,7\n9380,199804,1998,-2\n' \
    csvproject --skip 1 --fixed wban=1-5,month=7-12,year=7-10,t=14-15 t.txt
}

@test "separators and quotes are text, and are quoted on the way out" {
  save t.txt 'sep=;\n"a,b;c\n'
  gives 'x,y\nsep=,;\n"""a,b",;c\n' csvproject --fixed x=1-4,y=5-6 t.txt
  gives 'x;y\nsep=;";"\n"""a,b";";c"\n' csvproject --fixed x=1-4,y=5-6 -D ';' t.txt
}

@test "short lines give empty cells, and only a blank line is skipped" {
  save t.txt 'abcd\na\n   \n     x\n'
  gives 'x,y\nab,cd\na,\n"",\n' csvproject --fixed x=1-2,y=3-4 t.txt
  gives 'x,y\nab,cd\na,\n"",\n"",\n' csvproject --fixed x=1-2,y=3-4 --keep-blank t.txt
}

@test "places count characters, or bytes with --bytes" {
  save t.txt 'Zoë12\n'
  gives 'x,y\nZoë,12\n' csvproject --fixed x=1-3,y=4-5 t.txt
  gives 'x,y\nZoë,12\n' csvproject --fixed x=1-4,y=5-6 --bytes t.txt
  save t.txt 'Zo\xEB12\n'
  gives 'x,y\nZo\xEB,12\n' csvproject --fixed x=1-3,y=4-5 t.txt
}

@test "fields are columns like any others" {
  save t.txt ' 1 2\n 3 4\n 5 6\n'
  gives 'y,sum\n2,3\n4,7\n' csvproject --fixed x=1-2,y=3-4 -c y -a sum=x+y --rows 2 t.txt
  gives 'x\n" 1"\n' csvproject --fixed x=1-2 --keep-spaces --rows 1 t.txt
}

@test "a fault has its line, and a rejected line is kept as it was" {
  save t.txt ' 1 2\r\n\r\n 3 M  \r\n 5 6\r\n'
  fails 1 't.txt:3: column y: "M"' csvproject --fixed x=1-2,y=3-4 -a sum=x+y t.txt
  csvproject --fixed x=1-2,y=3-4 -a sum=x+y --rejects bad.csv t.txt | prints x,y,sum 1,2,3 5,6,11
  gives 'line,row\n3," 3 M  "\n' csvproject -c line,row bad.csv
}

@test "a wrong field is a wrong command line" {
  for fields in x =1-2 x=0-2 x=3-2 x=a-b x=1-99999999999; do
    fails 2 "--fixed $fields: " csvproject --fixed $fields /dev/null
  done
  fails 2 '--bytes needs --fixed or --layout' csvproject --bytes /dev/null
  fails 2 '--fixed does not go with --delimiter' csvproject --fixed x=1-2 -d , /dev/null
}

@test "two fields of one name are refused, unless they are not both written" {
  save t.txt 'abc\n'
  save layout.csv 'column,start,length\nfiller,1,1\nx,2,1\nfiller,3,1\n'
  fails 2 'two columns named "x"' csvproject --fixed x=1-1,x=2-2 t.txt
  fails 2 'two columns named "filler"' csvproject --layout layout.csv t.txt
  gives 'x\nb\n' csvproject --layout layout.csv -c x t.txt
  gives 'p,q,r\na,b,c\n' csvproject --layout layout.csv --names p,q,r t.txt
  gives '1,filler\n2,x\n3,filler\n' csvproject --layout layout.csv --list t.txt
}

@test "a layout's starts count from 0 if one is 0, and from 1 if the least is 1" {
  save t.txt 'abcde\n'
  save zero.csv 'column,start,length\ny,2,3\nx,0,2\n'
  save one.csv 'Length;note;Column;Start\r\n3;;y;3\r\n2;first;x;1\r\n'
  gives 'y,x\ncde,ab\n' csvproject --layout zero.csv t.txt
  gives 'y,x\ncde,ab\n' csvproject --layout one.csv t.txt
  gives 'y,x\nde,bc\n' csvproject --layout one.csv --layout-base 0 t.txt
  fails 2 'a start is 0' csvproject --layout zero.csv --layout-base 1 t.txt
}

@test "otherwise --layout-base is required" {
  save t.txt 'abcde\n'
  save layout.csv 'column,start,length\nx,2,2\n'
  fails 2 '--layout-base' csvproject --layout layout.csv t.txt
  gives 'x\ncd\n' csvproject --layout layout.csv --layout-base 0 t.txt
  gives 'x\nbc\n' csvproject --layout layout.csv --layout-base 1 t.txt
}

@test "a wrong layout is named" {
  save layout.csv 'column,start,end\nx,1,2\n'
  fails 2 'layout.csv: *column, start and length' csvproject --layout layout.csv /dev/null
  save layout.csv 'column,start,length\nx,1,two\n'
  fails 2 'layout.csv: field "x": "two"' csvproject --layout layout.csv /dev/null
}

@test "threads and parts give what cut gives" {
  seq -f '%07.0f"abc' 100000 >t.txt
  cut -c 3-7 t.txt >expected
  csvproject -j4 -N --fixed n=3-7 t.txt | cmp - expected
  for part in 1 2 3; do csvproject -N --fixed n=3-7 --part $part/3 t.txt; done | cmp - expected
}
