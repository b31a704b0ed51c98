#!/usr/bin/env bats
# The grammar, values, blank rows and cell counts.
load helpers

@test "LF, CRLF and CR end rows, also mixed, and the last needs none" {
  for text in 'a,b\n1,2\n3,4\n' 'a,b\r\n1,2\r\n3,4\r\n' 'a,b\r1,2\r3,4\r' 'a,b\r\n1,2\r3,4' 'a,b\r\r\n1,2\r\r\n3,4\r\r\n'; do
    save t.csv "$text"
    gives 'b,a\n2,1\n4,3\n' csvproject -c b,a t.csv
  done
}

@test "quotes hold separators, line breaks and doubled quotes" {
  save t.csv 'a,b\n"1,""x""\r\ny\rz\n",2\n'
  gives 'b,a\n2,"1,""x""\r\ny\rz\n"\n' csvproject -c b,a t.csv
  gives 'b\n2\n' csvfilter 'a == "1,\"x\"\r\ny\rz\n"' -c b t.csv
}

@test "a quote opens a cell only at its start, spaces aside" {
  save t.csv 'x,y\na, "b, c" \n12" monitor,5"\n'
  gives 'y,x\n"b, c",a\n"5""","12"" monitor"\n' csvproject --trim -c y,x t.csv
}

@test "text after a closing quote, and a quote never closed, are errors" {
  save t.csv 'a,b\n1,2\n3,"x"y\n'
  fails 1 't.csv:3: column b: text follows a closing quote*--quote none' csvproject t.csv
  gives 'b\n2\n"""x""y"\n' csvproject --quote none -c b t.csv
  save t.csv 'a,b\n1,2\n"3,4\n5,6\n'
  fails 1 't.csv:3: column a: a quote is never closed' csvproject -c b t.csv
  save t.csv '"a"x,b\n'
  fails 1 't.csv:1: text follows a closing quote' csvproject t.csv
}

@test "--quote names another quote, and the output has the usual one" {
  save t.csv "a,b\n'x,y','it''s'\n\"q,r\n"
  gives "a,b\n\"x,y\",it's\n\"\"\"q\",r\n" csvproject --quote "'" t.csv
  fails 2 'the quote cannot be a separator' csvproject --quote , t.csv
}

@test "no line is a comment, and bytes pass through whatever they are" {
  save t.csv 'a,b\n#1,\xE9\xFF\n\\N,\x00\x1A\n'
  csvproject t.csv | cmp - t.csv
}

@test "a byte order mark is dropped from each file, also before a quote" {
  save t.csv '\xEF\xBB\xBF"a",b\n1,2\n'
  gives '"a"\n1\n1\n' csvproject -c a t.csv t.csv
  save t.csv '\xEF\xBB\xBF'
  gives '' csvproject t.csv
}

@test "a value has no spaces or tabs around it, but keeps those inside its quotes" {
  save t.csv 'n,v\n1,x\n2, x\t\n3, "x" \n4," x"\n'
  gives 'n\n1\n2\n3\n' csvfilter 'v == "x"' -c n t.csv
  gives 'n\n4\n' csvfilter 'v == " x"' -c n t.csv
}

@test "--keep-spaces makes them part of the value" {
  save t.csv 'n, v\n1,x\n2, x\n3, 7 \n'
  gives 'n\n2\n' csvfilter --keep-spaces 'v == " x"' -c n t.csv
  gives 'n,v\n1,x\n2," x"\n3," 7 "\n' csvproject --keep-spaces --trim t.csv
}

@test "blank rows are skipped in silence where they cannot have been data" {
  save t.csv '\n , \na,b,c\n\n1,2,3\n \t\n,\n4,5,6\n,,\n,,\n\n'
  gives 'a,b,c\n1,2,3\n4,5,6\n' csvproject t.csv
}

@test "one notice counts the blank rows that may have been data" {
  save t.csv 'a,b\n,\n1,2\n , \n3,4\n,\n'
  csvproject t.csv t.csv 2>notice | prints a,b 1,2 3,4 1,2 3,4
  prints 'csvproject: skipped 4 blank rows that may have been data; --keep-blank keeps such rows' <notice
  save t.csv 'a\n1\n\n2\n'
  fails 0 'skipped 1 blank row that' csvproject t.csv
}

@test "--keep-blank keeps them, and a quoted empty cell is never blank" {
  save t.csv 'a,b\n,\n1,2\n\n'
  gives 'a,b\n"",\n1,2\n"",\n' csvproject --keep-blank t.csv
  save t.csv 'a,b\n"",\n1,2\n'
  gives 'a,b\n"",\n1,2\n' csvproject t.csv
}

@test "a short row is an error, even where its missing cells are not wanted, unless --pad" {
  save t.csv 'a,b,c\n1,2,3\n4,5\n6\n'
  fails 1 't.csv:3: the row has 2 cells, not 3*--pad' csvproject -c a t.csv
  gives 'a,b,c\n1,2,3\n4,5,\n6,,\n' csvproject --pad t.csv
  gives 'a\n4\n6\n' csvfilter --pad 'missing(c)' -c a t.csv
}

@test "a row may lack unnamed cells" {
  save t.csv 'a,b,,\n1,2\n3,4,\n5,6,,x\n'
  gives 'a,b,,\n1,2,,\n3,4,,\n5,6,,x\n' csvproject t.csv
}

@test "a long row is an error, unless its further cells are empty" {
  save t.csv 'a,b\n1,2,\n3,4, ,""\n'
  gives 'a,b\n1,2\n3,4\n' csvproject t.csv
  save t.csv 'a,b\n1,2\n3,4,,5\n'
  fails 1 't.csv:3: the row has 4 cells, not 2' csvproject --pad -c a t.csv
}

@test "-n reads the first row as data, and writes a header only with --names" {
  save t.csv '1,2\n3,4\n'
  gives '2\n4\n' csvproject -n -c 2 t.csv
  gives 'y\n4\n' csvfilter -n --names x,y 'x > 1' -c y t.csv
  fails 2 'no column is named "x"*--names' csvproject -n -c x t.csv
}

@test "--names replaces the header, and their number must fit" {
  save t.csv 'a,b\n1,2\n'
  gives '"x,1",y\n1,2\n' csvproject --names '"x,1",y' t.csv
  fails 2 '--names gives 1 name for 2 columns' csvproject --names x t.csv
  fails 2 '--names gives 3 names for 2 columns' csvproject --names x,y,z t.csv
  fails 2 'two columns named "x"' csvproject --names x,x t.csv
  fails 2 'no column is named "a"' csvproject --names x,y -c a t.csv
}

@test "--names need not name what trailing separators make, but no value is lost there" {
  save t.csv 'a,a,,\n1,2,,\n3,4\n'
  gives 'x,y\n1,2\n3,4\n' csvproject --names x,y t.csv
  gives 'x,y,z\n1,2,\n3,4,\n' csvproject --names x,y,z t.csv
  gives 'x,y\na,a\n1,2\n3,4\n' csvproject -n --names x,y t.csv
  save t.csv 'a,b,\n1,2,\n3,4,5\n'
  fails 1 't.csv:3: column 3 holds "5"*--names' csvproject --names x,y t.csv
  gives 'y\n2\n4\n' csvproject --names x,y -c y t.csv
}

@test "--skip drops physical lines of each file, whatever they hold" {
  save t.csv 'an "open quote\r\n\r\n"another\ra,b\n1,2\n'
  gives 'a,b\n1,2\n1,2\n' csvproject --skip 3 t.csv t.csv
  gives '' csvproject --skip 99 t.csv
}

@test "--rows counts the data rows of each file, and looks at nothing after them" {
  save t.csv 'a,b\n\n"1\n1",2\n3,4\nTotal\n"never closed\n'
  gives 'b\n2\n4\n2\n4\n' csvproject --rows 2 -c b t.csv t.csv
  gives 'b\n4\n' csvfilter --rows 2 'b > 2' -c b t.csv
  gives 'a,b\n' csvproject --rows 0 t.csv
  yes 1,2 | gives '1,2\n1,2\n' csvproject --rows 1
}

@test "an empty input gives an empty output, whatever columns are asked for" {
  gives '' csvproject -c a,5 /dev/null
  printf '\n \n' | gives '' csvfilter 'a > 1'
  gives 'y\n' csvproject --names x,y -c y /dev/null
}

@test "options and files mix, short options take glued values, and -- ends them" {
  save -t.csv 'a;b,c\n1;2,3\n'
  gives 'a;"b,c"\n1;2,3\n' csvproject ./-t.csv -d';' -c1,2
  gives '1\n' csvproject -Nca --delimiter=';' -- -t.csv
  fails 2 'unknown option --colums' csvproject --colums a
  fails 2 '--columns needs a value' csvproject -c
  fails 2 '--skip takes a whole number' csvproject --skip -1 /dev/null
}

@test "every back end and any number of threads give the same table, from a file or a pipe" {
  awk 'BEGIN {
    print "n,text,m" >"t.csv"; print "m,text" >"expected"
    split("plain|\"a,b\"|12\" x|\"l1\n2,l,3\n\"|\"\"\"\"|", cells, "|")
    for (n = 1; n <= 60000; ++n) {
      printf "%d,%s,%d%s", n, cells[n % 7], -n, n % 5 ? "\n" : "\r\n" >"t.csv"
      print -n "," cells[n % 7] >"expected"
    }
  }'
  for simd in portable ''; do
    for threads in 1 4; do
      FANFOLD_SIMD=$simd csvproject -j $threads -c m,text t.csv | cmp - expected
      FANFOLD_SIMD=$simd csvproject -j $threads -c m,text <(cat t.csv) | cmp - expected
    done
  done
}
