#!/usr/bin/env bats
# -o, and which files a run may write.
load helpers

@test "-o writes the file and nothing else, and a second run replaces it" {
  save t.csv 'a,b\n1,2\n'
  gives '' csvproject -c b -o out.csv t.csv
  gives '' csvproject -c a -o out.csv t.csv
  prints a 1 <out.csv
  files_here | prints out.csv t.csv
}

@test "a run that fails leaves the old file, or none" {
  { echo a,b && seq -f '%g,x' 100000 && echo short; } >t.csv
  echo old >old.csv
  fails 1 t.csv:100002: csvproject -o old.csv t.csv
  fails 1 t.csv:100002: csvproject -o new.csv t.csv
  prints old <old.csv
  files_here | prints old.csv t.csv
}

@test "the file may be the only input" {
  { echo a,b && seq -f '%g,x' 100000; } >t.csv
  csvproject -c a -o t.csv t.csv
  cmp t.csv <(echo a && seq 100000)
}

@test "it may not be one of several, under any name, nor a part's input" {
  save 1.csv 'a\n1\n'
  save 2.csv 'a\n2\n'
  ln -s 2.csv link.csv
  fails 2 '2.csv is both an input and --output' csvproject -o link.csv 1.csv 2.csv
  fails 2 '2.csv is both an input and --output' csvproject -o 2.csv --part 1/2 2.csv
  prints a 2 <2.csv
}

@test "an input is never appended to, nor taken for rejects" {
  save t.csv 'a\n1\n'
  fails 2 'both an input and standard output' bash -c 'csvproject t.csv >>t.csv'
  fails 2 'both an input and --sink' csvproject --sink t.csv t.csv
  fails 2 'both an input and --rejects' bash -c 'csvproject --rejects t.csv <t.csv'
  fails 2 '--output and --rejects are the same file' csvproject -o x --rejects ./x t.csv
  prints a 1 <t.csv
}

@test "a folder that is not there is an error" {
  echo a | fails 1 'nowhere/out.csv: No such file' csvproject -o nowhere/out.csv
}
