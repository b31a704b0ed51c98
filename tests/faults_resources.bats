#!/usr/bin/env bats
# Too few descriptors, threads or bytes of memory, and input that would take them all.
# shellcheck disable=SC2154  # `choose` sets job.
load faults

@test "with few descriptors a run is right or names the limit, and 16 are enough" {
  without_sanitizers
  table 2000 | tee {1..30}.csv >/dev/null
  for name in "${JOBS[@]}"; do
    choose "$name"
    [[ $name == list ]] && inputs=(1.csv) || inputs=({1..30}.csv)
    undisturbed "${inputs[@]}"
    for limit in 4 5 6 7 8 10 16; do
      copes 'Too many open files' limited --nofile="$limit" "${job[@]}" "${inputs[@]}" -j4 -o out/result
    done
    ((status == 0))
  done
}

@test "where no thread can be started, the first one does the work" {
  without_sanitizers
  table 100000 >in.csv
  alone() { traced -e inject=/^clone:error=EAGAIN "$@" -j4 && grep -q 'clone.*INJECTED' "$BATS_TEST_TMPDIR.trace"; }
  for name in "${CSV_JOBS[@]}"; do
    choose "$name"
    undisturbed in.csv
    alone "${job[@]}" in.csv --progress -o out/result
    diff -r new out
  done
  alone csvproject in.csv -o copy.gz
  zcmp in.csv copy.gz
  mkdir -p tree/{1..300} && touch tree/{1..300}/file
  alone mkfilelist tree | wc -l | prints 300
}

@test "under ulimit -v a run is right or says that memory is out, and 128 MiB are enough" {
  without_sanitizers
  table 200000 >in.csv
  for name in "${JOBS[@]}"; do
    choose "$name"
    undisturbed in.csv
    for mebibytes in 10 11 12 14 16 20 28 40 128; do
      copes memory limited --as=$((mebibytes << 20)) "${job[@]}" in.csv -j4 -o out/result
    done
    ((status == 0))
  done
}

@test "input past a limit is refused within a second of work and 128 MiB" {
  without_sanitizers
  capped=(limited --cpu=1 --as=$((128 << 20)))
  seq -s, 1000000 >wide.csv
  save exponent.csv 'k,v\nkey,1e999999999999\n'
  deep=$(printf '(%.0s' {1..50000})
  for name in "${CSV_JOBS[@]}"; do
    choose "$name"
    command=("${capped[@]}" "${job[@]}" -o out/result)
    { printf 'k,v\nkey,"' && yes; } | refuses 'standard input:2: *quote never closed' "${command[@]}"
    refuses 'wide.csv:1: *limit' "${command[@]}" wide.csv
    refuses 'exponent.csv:2: *400 digits' "${command[@]}" -a 'x=v * v' exponent.csv
    fails 2 '200' "${command[@]}" -a "x=$deep" exponent.csv
  done
  fails 1 'exponent.csv:2: *400 digits' "${capped[@]}" csvfanin --sum v exponent.csv
  { printf 'k\n"' && yes; } | fails 1 'quote never closed' "${capped[@]}" csvantijoin -k k - exponent.csv
  fails 2 'names' "${capped[@]}" mkfilelist --construct '{1..1000000}/{1..1000000}'
  tr '\0' x </dev/zero | fails 1 'standard input' "${capped[@]}" mkfilelist -T -
}
