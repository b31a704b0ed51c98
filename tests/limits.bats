#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 is a column.
# The limits on rows and columns, and that --memory holds up to them.
load helpers

# letters SIZE: that many of the letter x.
letters() { head -c "$1" /dev/zero | tr '\0' x; }

# within_64M TOOL ARGUMENT...: the tool succeeds under -m 64M on all the threads that allows, and keeps to it.
within_64M() {
  command time -f %M -o peak "$@" -j4 -m 64M >out || return
  echo "$*: $(<peak) KiB" >&2
  # A sanitizer's own memory hides the tool's.
  [[ -n $FANFOLD_SANITIZER ]] || (($(<peak) <= 64 << 10))
}

@test "a row may have 16 MiB, or a sixteenth of --memory" {
  for limit in 4:64M 16:1G; do
    size=$((${limit%:*} << 20))
    { echo a,b && echo "1,$(letters $((size - 2)))" && echo "22,$(letters $((size - 2)))"; } >t.csv
    fails 1 "t.csv:3: the row is longer than the limit of ${limit%:*} MiB" csvproject -m "${limit#*:}" -c a t.csv
    [[ $output == $'a\n1' ]]
  done
}

@test "an endless row or quote is refused" {
  tr '\0' x </dev/zero | fails 1 'standard input:1: the row is longer than the limit' csvproject
  { printf 'a,b\n1,2\n3,"' && yes; } | fails 1 'standard input:3: *limit*quote never closed' csvproject
}

@test "a table may have 100,000 columns" {
  { seq -s, -f c%g 100000 && seq -s, 100000; } >t.csv
  gives 'c100000,c1\n100000,1\n' csvproject -c c100000,1 t.csv
  fails 2 'more than 100,000 columns' csvproject -a x=1 t.csv
  seq -s, 100001 | fails 1 'standard input:1: *limit of 100,000' csvproject
}

@test "memory holds with rows at the limit" {
  { echo a,b,c && for n in {1..8}; do echo "$n,\"$(letters 4194000)\"\"\",é"; done; } >t.csv
  within_64M csvproject t.csv t.csv
  within_64M csvproject --trim -D ';' -o out.zst <(cat t.csv)
  within_64M csvproject -a 'big=upper(b)' -c a t.csv
  within_64M csvproject --describe t.csv
  within_64M csvproject --table t.csv
  within_64M csvfilter 'b > 0' --rejects /dev/null t.csv
}

@test "memory holds with 100,000 columns, in many files" {
  row=$(seq -s, 100000)
  { seq -s, -f 'a name that fills the row: column %g' 100000 && echo "$row"; } >1.csv
  { seq -s, -f 'A name that fills the row: column %g' 100000 -1 1 && echo "$row"; } >2.csv
  within_64M csvproject 1.csv 2.csv 2.csv 1.csv
  wc -l <out | prints 5
  { seq -s, -f c%g 100000 && printf '%s\n' "$row"{,,,}; } >short.csv
  within_64M csvproject --describe short.csv
  wc -l <out | prints 100001
}

@test "memory holds where the output is far larger than the input" {
  { seq -s, -f c%g 5000 && seq 3000; } >t.csv
  within_64M csvproject --pad --skip 0 t.csv
  wc -l <out | prints 3001
  yes "$(letters 500)" | head -n 400 >t.csv
  within_64M csvproject -c "$(yes 1 | head -n 400 | paste -sd,)" t.csv
  wc -c <out | prints $((400 * 400 * 501))
}

@test "memory holds with many replacements, and with one letter under a million accents" {
  yes "$(letters 1000)" | head -n 4000 >t.csv
  additions=()
  for n in {1..60}; do additions+=(-a "n$n=len(replace(\$1, /x$/, 'yz'))"); done
  within_64M csvproject -n "${additions[@]}" t.csv
  cut -d, -f61 out | uniq -c | xargs | prints '4000 1001'
  { printf 'k\nQ' && yes $'\xCC\x81' | head -n 1900000 | tr -d '\n' && echo; } >t.csv
  within_64M csvfanin -i -k k t.csv
  tr Q q <t.csv | cmp - out
}

@test "memory holds with wide zstd windows, and a wider one is an error" {
  yes "$(letters 1000),1" | head -n 10000 >t.csv
  zstd -q --long=23 <t.csv >wide.zst
  within_64M csvfilter -n '$2 > 1' wide.zst{,,,,,,,,}
  zstd -q --long=24 <t.csv >wider.zst
  fails 1 'wider.zst: *window*raise --memory' csvproject -m 64M wider.zst
  csvproject -m 128M wider.zst | cmp - t.csv
}

@test "memory holds with many regular expressions that have huge automata" {
  awk 'BEGIN { srand(1); for (n = 1; n <= 60000; ++n) printf n % 60 ? "%s" : "%s,%1000s\n", rand() < .5 ? "a" : "b", "" }' >t.csv
  within_64M csvfilter -n "$(printf '$1 ~ /a[ab]{%s}[^ab]/ || ' {20..35}) 1 == 2" t.csv
  prints <out
}
