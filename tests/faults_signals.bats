#!/usr/bin/env bats
# A signal before each call that touches a file: the result is old or new, and nothing else is left.
# shellcheck disable=SC2154  # `choose` sets job.
load faults

CALLS=pread64,write,pwrite64,close,linkat,/^rename,/^unlink,/^mkdir

is_old_or_new() {
  diff -r "old$1" "out$1" >/dev/null || diff -r "new$1" "out$1"
}

survives_signals() {
  local name moment signals=(INT TERM) turn=0
  without_sanitizers
  table 20 >in.csv
  for name; do
    choose "$name"
    undisturbed in.csv
    command=("${job[@]}" in.csv -j1 -o out/result)
    for moment in $(moments "$CALLS" "${file_system[@]}" "${command[@]}"); do
      signalled "${signals[turn++ % 2]}" "$moment" "${file_system[@]}"
      is_old_or_new ''
      restore
      signalled KILL "$moment" "${file_system[@]}"
      is_old_or_new /result
      "${command[@]}"
      diff -r new out
      restore
    done
  done
  ((turn > 5 * $#))
}

@test "where a file can be written without a name" {
  file_system=()
  survives_signals "${FILE_JOBS[@]}"
}

@test "where it cannot, as on NFS" {
  file_system=(-E LD_PRELOAD="$FANFOLD_BUILD/tests/faulty_io.so" -E NO_TMPFILE=1)
  survives_signals project antijoin fanin list
}
