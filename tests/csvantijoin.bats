#!/usr/bin/env bats
# shellcheck disable=SC2154  # Bats sets stderr.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  save data 'id,name\n1,ann\n2,bob\n3,cy\n2,dee\n,eve\n'
  save keys 'note,id\nx,2\ny,9\n'
}

@test "rows whose key is not in the key file stay, in order, and --semi keeps the others" {
  gives 'id,name\n1,ann\n3,cy\n,eve\n' csvantijoin -k id keys data
  gives 'id,name\n2,bob\n2,dee\n' csvantijoin -k id --semi keys data
}

@test "--rest takes the other half, with the same columns" {
  gives 'name\nann\ncy\neve\n' csvantijoin -k id -c name --rest rest keys data
  prints name bob dee <rest
  gives 'name\nbob\ndee\n' csvantijoin -k id -c name --semi --rest rest keys data
  prints name ann cy eve <rest
}

@test "keys are values: quotes, spaces, line ends and the key file's separator make no difference" {
  save keys '\xef\xbb\xbfID;note\r\n "2" ;x\r\n"";empty\r\n'
  gives 'id,name\n1,ann\n3,cy\n' csvantijoin -k id keys data
}

@test "columns of a key never run together" {
  save data 'a,b\nx,yz\nxy,z\n"x,y",z\nx\0,z\n'
  save keys 'b,a\nz,xy\n"y,z",x\n\0z,x\n'
  gives 'a,b\nx,yz\n"x,y",z\nx\0,z\n' csvantijoin -k a,b keys data
}

@test "-i folds case and Unicode form, and --numeric compares values" {
  save data 'k\nSTRASSE\nCafe\xcc\x81\n007\n7.0\n70\nNA\n'
  save keys 'k\nstraße\ncafé\n7\nnull\n'
  gives 'k\n007\n7.0\n70\nNA\n' csvantijoin -k k -i keys data
  gives 'k\n007\n7.0\n' csvantijoin -k k --numeric --semi keys data
  gives 'k\n70\nNA\n' csvantijoin -k k -i --numeric keys data
}

@test "-K names the key file's columns, and by position it shows the header that it passed over" {
  save keys '2,x\n3,y\n'
  run --separate-stderr csvantijoin -k id -K 1 keys data
  [[ $status == 0 && $output == *bob* && $output != *cy* && $stderr == *'"2,x"'*--bare-keys* ]]
  save keys 'who,n\nann,1\n'
  gives 'id,name\n1,ann\n' csvantijoin -k name -K who --semi keys data
  fails 2 '-K gives 2 columns for a key of 1' csvantijoin -k name -K who,n keys data
  fails 2 'keys: *"whom"' csvantijoin -k name -K whom keys data
}

@test "a key file without the key's names is an error that offers --bare-keys, then -K" {
  save keys '2\n3\n'
  fails 2 'keys has no column "id"*--bare-keys*-K' csvantijoin -k id keys data
}

@test "--bare-keys takes each line as one cell, unless the key or -K has columns" {
  save data 'name,n\n"Smith, J",1\na;b,2\nSmith,3\n'
  save keys 'Smith, J\n"a;b"\n'
  gives 'name,n\nSmith,3\n' csvantijoin -k name --bare-keys keys data
  save keys 'Smith,3\n'
  gives 'name,n\nSmith,3\n' csvantijoin -k name,n --bare-keys --semi keys data
  gives 'name,n\nSmith,3\n' csvantijoin -k n -K 2 --bare-keys --semi keys data
  save keys 'Smith,3,x\n'
  fails 2 'has 3 columns*-K' csvantijoin -k name,n --bare-keys keys data
}

@test "-n holds for both sides, where a position is a name" {
  save data 'a,1\nb,2\n'
  save keys 'z,1\n'
  gives 'b,2\n' csvantijoin -n -k 2 keys data
  save keys '2\n'
  gives 'a,1\n' csvantijoin -n -k 2 keys data
  save keys 'z,1\n'
  gives 'b,2\n' csvantijoin -n -N --names k,n -k n keys data
  fails 2 'not clear*-K' csvantijoin -n -k 2,1 keys data
  save keys '2,b,\n'
  gives 'a,1\n' csvantijoin -n -k 2,1 --bare-keys keys data
  save data '1;a\n1,5;b\n' && save keys '1,50\n'
  gives '1;a\n' csvantijoin -n -d ';' -k 1 --numeric --decimal-comma keys data
}

@test "a bare list that a spreadsheet gave separators is refused, and --keys-delimiter reads it" {
  for list in '2;\r\n3;\r\n' 'sep=;\r\n2\r\n3\r\n'; do
    save keys "$list"
    fails 2 "separated by ';'*--keys-delimiter" csvantijoin -k id --bare-keys keys data
    gives 'id,name\n1,ann\n,eve\n' csvantijoin -k id --bare-keys --keys-delimiter ';' keys data
  done
}

@test "--encoding does not garble a key file that is plainly something else" {
  iconv -t UTF-16 data >wide
  save keys '2\n3\n'
  fails 1 'keys: *plain ASCII*--keys-encoding' csvantijoin -k id --encoding UTF-16 --bare-keys keys wide
  save keys '\xef\xbb\xbf2\n3\n'
  gives 'id,name\n1,ann\n,eve\n' csvantijoin -k id --encoding UTF-16 --bare-keys keys wide
  gives 'id,name\n1,ann\n,eve\n' csvantijoin -k id --encoding latin1 --bare-keys keys data
}

@test "the key file has its own separator, encoding and lines to skip" {
  save data 'title\nname;n\nzoë;1\nann;2\n'
  save keys 'My list\n\nname:n\nzo\xeb:1\n'
  gives 'name;n\nann;2\n' csvantijoin -k name -d ';' --skip 1 --keys-skip 2 --keys-delimiter : \
    --keys-encoding latin1 keys data
  save keys 'My list\nname,n\nann,1\nbob,2\n'
  fails 1 '--keys-skip 1' csvantijoin -k name --skip 1 keys data
}

@test "--rows and --part are for the files alone" {
  save keys 'id\n9\n8\n1\n3\n'
  gives 'id,name\n2,bob\n' csvantijoin -k id --rows 2 keys data
  for part in 1 2 3; do csvantijoin -k id --part $part/3 --header-once keys data; done |
    prints id,name 2,bob 2,dee ,eve
}

@test "-w drops rows first, and an added column can be the key" {
  save keys 'initial\nb\n'
  gives 'name,initial\ncy,c\ndee,d\n' csvantijoin -w 'id > 1' -a 'initial=substr(name, 1, 1)' -k initial -c name keys data
}

@test "either side may be a pipe or empty, but not both standard input" {
  gives 'id,name\n2,bob\n2,dee\n' csvantijoin -k id --semi - data <keys
  gives 'id,name\n2,bob\n2,dee\n' csvantijoin -k id --semi <(gzip <keys) < <(cat data)
  csvantijoin -k id /dev/null data | cmp - data
  gives '' csvantijoin -k id keys /dev/null
  fails 2 'only once' csvantijoin -k id - <keys
}

@test "a bad row of the key file stops the run, also under --rejects" {
  save keys 'note,id\nx,2\ny\n'
  fails 1 'keys:3:*--pad*--keys-skip' csvantijoin -k id --rejects rejects keys data
  [[ $stderr != *--rejects* && $stderr != *--rows* ]]
}

@test "no output may be the key file, and --rest no input" {
  fails 2 'keys is both an input and --output' csvantijoin -k id -o keys keys data
  fails 2 'data is both an input and --rest' csvantijoin -k id --rest data keys data
}

@test "csvfilter --unique writes each key's first row, and -v the later ones" {
  gives 'id,name\n1,ann\n2,bob\n3,cy\n,eve\n' csvfilter --unique id data
  gives 'id,name\n2,dee\n' csvfilter --unique id -v data
  gives 'name\nann\nbob\ncy\neve\n' csvfilter --unique id -c name data data
  save data 'k\nPear\n07\nPEAR\n7\n'
  gives 'k\nPear\n07\n' csvfilter --unique k -i --numeric data
  fails 2 '--unique' csvfilter -i 'k == "pear"' data
}
