#!/usr/bin/env bats
load helpers

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  [[ -n ${FANFOLD_SANITIZER:-} ]] || "$FANFOLD_BUILD/tests/generate" many-groups 2000000 >groups
}

setup() {
  without_sanitizers
  cd "$BATS_TEST_TMPDIR" || return
  ln -s "$BATS_FILE_TMPDIR/groups" .
}

# spills COMMAND...: under the least memory it spills, stays within it, and leaves its output in `out`.
spills() {
  /usr/bin/time -f %M -o peak "$@" -m 64M -j 4 --stats --tmpdir . >out 2>stats
  cat peak stats
  (($(<peak) <= 64 * 1024))
  [[ $(<stats) == *'B spilled' && $(<stats) != *' 0 B spilled' ]]
}

@test "csvfanin has more groups than fit, also in states" {
  tail -n +2 groups | cut -d, -f1 | sort | uniq -c | mawk '{ print $2 "," $1 }' >expected
  spills csvfanin -N -k user --count groups
  cmp out expected
  for part in 1 2; do
    spills csvfanin -k user --count --part $part/2 --partial groups
    mv out $part
  done
  spills csvfanin -N --merge 1 2
  cmp out expected
}

@test "one group has more distinct values than fit" {
  spills csvfanin --distinct user groups
  prints distinct_user 1500000 <out
}

@test "the key file does not fit, and the data is a pipe" {
  mawk 'NR % 10 != 0' groups >keys
  spills csvantijoin -k user,ts --rest rest keys < <(cat groups)
  mawk 'NR == 1 || NR % 10 == 0' groups | cmp - out
  cmp keys rest
}

@test "--unique has more keys than fit" {
  spills csvfilter --unique user groups
  head -n 1500001 groups | cmp - out
}

@test "keys and values as long as a row may be stay within the memory" {
  head -c 4000000 /dev/zero | tr '\0' x >long
  { echo k,n && for n in {10..29} {10..29}; do cat long && echo "$n,$n"; done; } >in
  spills csvfanin -N -k k --count in
  sed 's/^x*//' out | diff - <(printf '%s,2\n' {10..29})
  spills csvfanin -N -k n --distinct k --last k in
  sed 's/xx*//' out | diff - <(for n in {10..29}; do echo "$n,1,$n"; done)
  fails 1 'sixteenth of --memory' csvfanin -m 64M --first k --last k in
  spills csvfilter --unique k in
  head -n 21 in | cmp - out
  spills csvantijoin -k k in in
  prints k,n <out
}

@test "thousands of aggregates stay within the memory" {
  mawk 'BEGIN { for (row = 0; row <= 1000; row++) { printf "%s", row ? row : "k"; for (c = 1; c <= 3000; c++) printf ",%s", row ? 1 : "c" c; print "" } }' >in
  spills csvfanin -N -k k --sum 2- --mean 2- --max 2- --last 2- in
  cut -d, -f2- out | uniq -c | tr -d ' ,' | prints "1000$(printf '1%.0s' {1..12000})"
}
