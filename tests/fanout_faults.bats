#!/usr/bin/env bats
# A signal or an error at each call that csvfanout makes on a file, as it replaces a folder or appends to it.
load faults

CALLS=writev,write,pwrite64,close,linkat,/^rename,/^unlink,/^mkdir,/^rmdir

# prepare OPTION...: the folders "old" and "new" are what "out" is before and after `command`.
prepare() {
  without_sanitizers
  job=(csvfanout -q -j1 -k k --name %k/rows -o out/result)
  command=("${job[@]}" "$@" in.csv)
  save in.csv 'k,v\nb,3\nc,4\n'
  mkdir out
  "${job[@]}" <<<$'k,v\na,1\nb,2'
  cp -a out old
  "${command[@]}"
  mv out new
  restore
}

is_old_or_new() {
  diff -r old out >/dev/null || diff -r new out
}

# survives_signals CALLS STRACE_OPTION...
survives_signals() {
  local moment signals=(INT TERM) turn=0
  for moment in $(moments "$1" "${@:2}" "${command[@]}" | grep -v "${skipped:-^$}"); do
    signalled "${signals[turn++ % 2]}" "$moment" "${@:2}"
    is_old_or_new
    restore
    signalled KILL "$moment" "${@:2}"
    [[ -z ${is_never_mixed:-} ]] || diff -r {old,out}/result >/dev/null || diff -r {new,out}/result
    # The next run clears up, though it adds nothing.
    "${job[@]}" --append <<<k,v
    is_old_or_new
    restore
  done
  ((turn >= 10))
}

survives_errors() {
  local moment refusals=0
  for moment in $(moments openat,pread64,writev,write,pwrite64,close,linkat,/^rename,/^mkdir "${command[@]}"); do
    echo "$moment"
    run traced -e "inject=$moment:error=ENOSPC" "${command[@]}"
    if ((status == 0)); then
      diff -r {new,out}/result
      "${job[@]}" --append <<<k,v
      diff -r new out
    else
      [[ $status == 1 && $output == 'csvfanout: '*'No space left'* ]]
      diff -r old out
      ((++refusals))
    fi
    restore
  done
  ((refusals >= 15))
}

@test "signals, as a folder is replaced" {
  prepare
  is_never_mixed=1 survives_signals "$CALLS"
}

@test "signals, as it is replaced where names cannot be exchanged" {
  prepare
  skipped=renameat2 survives_signals /^rename,/^unlink,/^rmdir -e inject=renameat2:error=EINVAL
}

@test "signals, as it is appended to" {
  prepare --append
  survives_signals "$CALLS"
}

@test "a full disk, as a folder is replaced" {
  prepare
  survives_errors
}

@test "a full disk, as it is appended to" {
  prepare --append
  survives_errors
}

@test "a run that waits for its input can be stopped, and takes the files that it has written along" {
  mkdir out
  mkfifo pipe
  csvfanout -k k -o out/result --name %k/rows pipe 3>&- &
  exec 5>pipe
  { echo k,v && yes $'a,1234567890123456789012345678901234567890\nb,1' | head -n 1000000; } >&5
  [[ -s out/.result.fanfold-draft0/a/rows ]]
  kill -TERM $!
  wait $! || status=$?
  exec 5>&-
  ((status == 143))
  find out | prints out
}

@test "names that the file system does not tell apart are an error" {
  choose fanout
  save in.csv 'k\nCO\nCo\n'
  refuses 'two keys would share out/result/Co.csv*--ignore-case' \
    traced -P Co.csv -e inject=openat:error=EEXIST csvfanout -k k -o out/result in.csv
}

@test "a file that is put in the folder just as it is replaced is not deleted" {
  prepare
  run -137 traced -e inject=renameat2:signal=KILL "${command[@]}"
  # As if the folders had been exchanged.
  echo mine >out/.result.fanfold-new/late
  fails 1 '.result.fanfold-new: is what is left' "${command[@]}"
  prints mine <out/.result.fanfold-new/late
  diff -r {old,out}/result
}
