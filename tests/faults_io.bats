#!/usr/bin/env bats
# Reads and writes that fail: each ends in a clear error, with the old output whole and nothing beside it.
# shellcheck disable=SC2154  # `choose` sets job.
load faults

@test "whichever call on a file fails, the result is right, or the error is named and the old result stays" {
  table 20 >in.csv
  csvfanin -k k --sum v --partial in.csv >state
  for name in "${JOBS[@]}" merge; do
    choose "$name"
    [[ $name == merge ]] && input=state || input=in.csv
    command=("${job[@]}" "$input" -j1 -o out/result)
    undisturbed "$input"
    refusals=0
    for moment in $(moments openat,read,pread64,write,writev,pwrite64,close,linkat,/^rename,/^mkdir "${command[@]}"); do
      copes 'Disk quota exceeded' traced -e "inject=$moment:error=EDQUOT" "${command[@]}"
      ((refusals += status)) || true
    done
    # At least opening and reading the input, and writing and closing the output.
    ((refusals >= 4))
  done
}

@test "a disk that fills up half way through the output" {
  table 50000 >in.csv
  for name in "${JOBS[@]}"; do
    choose "$name"
    refuses 'out/*: File too large' limited --fsize=100000 "${job[@]}" in.csv -o out/result
  done
  for name in project fanin; do
    choose "$name"
    refuses 'out/r.gz: File too large' limited --fsize=10000 "${job[@]}" in.csv -o out/r.gz
    "${job[@]}" keys.csv | tee old/result >out/result
    refuses 'out/*result*: File too large' limited --fsize=100000 "${job[@]}" in.csv --sink out/result
  done
}

@test "standard output that is full, closed, or fails at close" {
  table 20 >in.csv
  to_full() { "$@" >/dev/full; }
  to_closed() { "$@" >&-; }
  to_failing() { traced -P "$PWD/file" -e inject=close:error=EIO "$@" >file; }
  for name in "${JOBS[@]}"; do
    choose "$name"
    [[ $name != fanout ]] || job=(csvfanout -k k -o parts)
    fails 1 'standard output: No space left' to_full "${job[@]}" in.csv
    fails 1 'standard output: Bad file descriptor' to_closed "${job[@]}" in.csv
    fails 1 'standard output: Input/output error' to_failing "${job[@]}" in.csv
  done
}

@test "where --rejects or --rest cannot be written, the main output stays old too" {
  { table 20 && echo short; } >in.csv
  for name in "${CSV_JOBS[@]}"; do
    choose "$name"
    refuses '/dev/full: No space left' "${job[@]}" in.csv -o out/result --rejects /dev/full
  done
  choose antijoin
  table 20 | refuses '/dev/full: No space left' "${job[@]}" -o out/result --rest /dev/full
}

@test "short and interrupted reads and writes lose nothing" {
  table 60000 >in.csv
  gzip -1 -k in.csv
  for name in "${JOBS[@]}"; do
    choose "$name"
    for input in in.csv in.csv.gz; do
      undisturbed "$input"
      with_faulty_io SHORT_IO=1 "${job[@]}" "$input" -o out/result
      diff -r new out
    done
    # A state tells one pipe from another.
    [[ $name != partial ]] || continue
    undisturbed - < <(cat in.csv)
    with_faulty_io SHORT_IO=1 "${job[@]}" - -o out/result < <(cat in.csv)
    diff -r new out
  done
  for round in 1 2; do with_faulty_io SHORT_IO="$round" csvproject in.csv --sink sink.csv; done
  cmp sink.csv <(cat in.csv && tail -n +2 in.csv)
}

@test "a file that shrinks or grows while it is read" {
  table 60000 >whole.csv
  size=$(wc -c <whole.csv)
  for name in "${JOBS[@]}"; do
    choose "$name"
    for change in shrank:$((size / 2)) grew:$((size + 1)); do
      cp whole.csv in.csv
      refuses "in.csv: the file ${change%:*} while it was read" \
        with_faulty_io FILE=in.csv RESIZE="${change#*:}" "${job[@]}" in.csv -o out/result
    done
  done
  choose antijoin
  cp whole.csv keys.csv
  refuses 'keys.csv: the file shrank' with_faulty_io FILE=keys.csv RESIZE=500000 "${job[@]}" whole.csv -o out/result
}

@test "a file in the middle of a list that cannot be read" {
  table 20 | tee {1..9}.csv >/dev/null
  mkdir folder
  for name in "${CSV_JOBS[@]}"; do
    choose "$name"
    refuses 'gone: No such file' "${job[@]}" {1..4}.csv gone {5..9}.csv -o out/result
    refuses 'folder: Is a directory' "${job[@]}" {1..4}.csv folder {5..9}.csv -o out/result
    for fault in 'openat:error=EACCES/Permission denied' 'pread64:error=EIO/Input/output error'; do
      printf '%s\n' "$PWD"/?.csv |
        refuses "5.csv: ${fault#*/}" traced -P "$PWD/5.csv" -e "inject=${fault%%/*}" "${job[@]}" -T - -o out/result
    done
  done
}

@test "-o keeps a file's permissions, and writes through a link, a FIFO and /dev/stdout" {
  table 20 >in.csv
  ln -s out/result link
  mkfifo fifo
  for name in "${FILE_JOBS[@]}"; do
    choose "$name"
    "${job[@]}" in.csv >expected
    chmod 640 out/result
    "${job[@]}" in.csv -o link
    stat -c '%a %F' link out/result | prints '777 symbolic link' '640 regular file'
    cmp expected out/result
    "${job[@]}" in.csv -o fifo &
    cmp expected fifo
    wait $!
    { echo before && "${job[@]}" in.csv -o /dev/stdout && echo after; } >all
    cmp all <(echo before && cat expected && echo after)
  done
}

@test "control characters from the data reach neither a message nor a --table raw" {
  save $'in\e[2J.csv' 'k,v\n\e]0;title\a\b\xc2\x9b2J,2\n'
  for name in "${CSV_JOBS[@]}"; do
    choose "$name"
    refuses 'in\\x1b*\\x1b]0;title' "${job[@]}" in*.csv -a 'x=k + 1' -o out/result
    run ! grep -P '[\x00-\x1f\x7f]|\xc2[\x80-\x9f]' <<<"$stderr"
  done
  for command in csvproject 'csvproject --describe' 'csvfilter --unique k' 'csvantijoin -k k keys.csv' \
    'csvfanin -k k --first k'; do
    $command --table in*.csv >shown
    grep -F '\x1b]0;title' shown
    run ! grep -P '[\x00-\x1f\x7f]|\xc2[\x80-\x9f]' shown
  done
}
