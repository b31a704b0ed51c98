#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 is a column.
# Compressed and converted input, and compressed output.
load helpers

numbers() { echo n,x && seq -f '%g,x' "$1"; }

@test "gzip and zstd are read from files and pipes, whatever the name" {
  numbers 200000 >t.csv
  for pack in gzip zstd; do
    $pack -1 <t.csv >packed.csv
    csvproject -j4 packed.csv | cmp - t.csv
    csvproject <(cat packed.csv) | cmp - t.csv
  done
  cp t.csv plain.gz
  csvproject plain.gz | cmp - t.csv
}

@test "several members are one file, wherever they meet, and an empty one is empty" {
  for pack in gzip zstd; do
    { printf 'a,b\n1,' | $pack && $pack </dev/null && printf '2\n' | $pack; } | gives 'a,b\n1,2\n' csvproject
    $pack </dev/null | gives '' csvproject
  done
}

@test "compressed and plain files mix, and stay in order" {
  numbers 150000 >t.csv
  gzip -1k t.csv
  zstd -q t.csv
  csvproject -j4 -N -c n t.csv.gz t.csv.zst t.csv t.csv.gz | cmp - <(for _ in 1 2 3 4; do seq 150000; done)
}

@test "a file cut short or with a wrong checksum is an error" {
  for pack in gzip zstd; do
    numbers 1000 | $pack >whole
    head -c -1 whole >short
    fails 1 "short: the $pack data is cut short" csvproject short
    head -c 500 whole | fails 1 "standard input: the $pack data is cut short" csvproject
    { head -c -4 whole && printf XXXX; } >damaged
    fails 1 "damaged: the $pack data is damaged" csvproject -o out.csv damaged
    [[ ! -e out.csv ]]
  done
}

@test "a format that is not read is named" {
  printf '\xFD7zXZ\0\0' | fails 1 'compressed with xz*xz -dc' csvproject
  printf 'BZh91AY&SY' | fails 1 'compressed with bzip2*bzip2 -dc' csvproject
}

@test "-o compresses by the name, to the same bytes on any number of threads" {
  numbers 200000 >t.csv
  for suffix in gz zst; do
    csvproject -j1 -o one.$suffix t.csv
    csvproject -j4 -o four.$suffix t.csv
    cmp one.$suffix four.$suffix
  done
  gzip -dc one.gz | cmp - t.csv
  zstd -dc one.zst | cmp - t.csv
}

@test "--encoding converts to UTF-8, also inside gzip" {
  for encoding in latin1 cp1252 UTF-16 UTF-16BE UTF-32; do
    printf 'né;n\r\nZoë;1\r\nZoe;2\r\n' | iconv -f UTF-8 -t $encoding >t.csv
    gives 'né;n\nZoë;1\n' csvfilter --encoding $encoding '$1 == "Zoë"' t.csv
    gzip <t.csv | gives 'né\nZoë\nZoe\n' csvproject --encoding $encoding -c né
  done
}

@test "a byte order mark is dropped after conversion, and no character breaks at a block's edge" {
  { echo a && yes 'é😀' | head -n 100000; } >t.csv
  { printf '\xFF\xFE' && iconv -f UTF-8 -t UTF-16LE t.csv; } | csvproject --encoding UTF-16LE | cmp - t.csv
}

@test "an unknown encoding, and bytes that are not in the one given, are errors" {
  save t.csv 'a\nx\n\xE9\n'
  fails 2 klingon csvproject --encoding klingon t.csv
  fails 1 't.csv*ASCII' csvproject --encoding ASCII t.csv
}

@test "NUL bytes in the header are an error that names the causes" {
  for encoding in UTF-16 UTF-16LE UTF-16BE; do
    printf 'title\na,b\n1,2\n' | iconv -t $encoding >t.csv
    fails 1 't.csv:1: *UTF-16, a zip archive or a workbook*--encoding' csvproject t.csv
    fails 1 '--encoding' csvproject --skip 1 t.csv
  done
  printf 'PK\3\4\24\0\6\0' | fails 1 'zip archive' csvproject
  printf '\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0' | fails 1 workbook csvproject
}
