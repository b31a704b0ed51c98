#!/usr/bin/env bats
# Faults in the temporary files of work that does not fit in memory.
# shellcheck disable=SC2154  # `choose` sets job.
load faults

setup_file() {
  table 500000 | sed "2,\$s/^/$(printf 'long%.0s' {1..30})/" >"$BATS_FILE_TMPDIR/big.csv"
}

# Sets `command` to the job on an input that makes it spill.
choose_spilling() {
  choose "$1"
  mkdir -p spill
  [[ $1 != antijoin ]] || job=(csvantijoin --semi -k k "$BATS_FILE_TMPDIR/big.csv")
  command=("${job[@]}" "$BATS_FILE_TMPDIR/big.csv" -m 64M -o out/result)
}

@test "a folder for temporary files that is full or not there" {
  for name in unique antijoin fanin partial; do
    choose_spilling "$name"
    fails 1 'temporary file in spill: File too large*--tmpdir' \
      limited --fsize=200000 "${command[@]/#out\/result//dev/null}" --tmpdir spill
    refuses 'temporary file in gone: No such file*--tmpdir' env TMPDIR=gone "${command[@]}"
    rmdir spill
  done
  fails 1 'temporary file in gone: No such file' csvproject "$BATS_FILE_TMPDIR/big.csv" --tmpdir gone --sink sink.csv
  [[ ! -e sink.csv ]]
}

@test "a temporary file that cannot be read back" {
  for name in unique antijoin fanin partial; do
    choose_spilling "$name"
    refuses 'temporary file in spill: Input/output error' with_faulty_io LOST_IF_UNNAMED=1 "${command[@]}" --tmpdir spill
  done
}

@test "short reads and writes of temporary files lose nothing, also where those need a name" {
  without_sanitizers
  for name in unique antijoin fanin; do
    choose_spilling "$name"
    undisturbed "$BATS_FILE_TMPDIR/big.csv" -m 1G
    with_faulty_io SHORT_IO=1 NO_TMPFILE=1 "${command[@]}" --tmpdir spill
    diff -r new out
    rmdir spill
  done
}

@test "a run that is killed as it spills leaves nothing" {
  without_sanitizers
  for name in unique antijoin fanin; do
    choose_spilling "$name"
    run -137 traced -e inject=pwrite64:signal=KILL:when=2 "${command[@]}" --tmpdir spill
    diff -r old out
    rmdir spill
  done
}
