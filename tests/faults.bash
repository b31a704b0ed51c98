# What the fault tests share: a job for each way of working, which takes its input last, and the judge of a run.
# shellcheck disable=SC2034,SC2154  # The tests use the lists, and Bats sets status and stderr.
load helpers

CSV_JOBS=(project filter unique antijoin fanin partial fanout)
JOBS=("${CSV_JOBS[@]}" list)
# Those whose -o is a file. That of fanout is a folder.
FILE_JOBS=(project filter unique antijoin fanin partial list)

# choose JOB: sets `job` to its command, and leaves an earlier result in the folder "out".
choose() {
  echo "job: $1"
  case $1 in
    project) job=(csvproject -c 'v,k') ;;
    filter) job=(csvfilter 'v > 1') ;;
    unique) job=(csvfilter --unique k) ;;
    antijoin) job=(csvantijoin -k k keys.csv) ;;
    fanin) job=(csvfanin -k k --sum v) ;;
    partial) job=(csvfanin -k k --sum v --partial) ;;
    merge) job=(csvfanin --merge) ;;
    fanout) job=(csvfanout -q -k k --buckets 2) ;;
    list) job=(mkfilelist -T) ;;
  esac
  save keys.csv 'k\nkey2\n'
  rm -rf out old && mkdir out
  if [[ $1 == fanout ]]; then "${job[@]}" keys.csv -o out/result; else echo old >out/result; fi
  cp -a out old
}

restore() {
  rm -rf out && cp -a old out
}

# table ROWS: each has a key of its own.
table() {
  echo k,v
  seq "$1" | sed 's/.*/key&,&/'
}

# undisturbed INPUT...: keeps in the folder "new" what the job gives without a fault.
undisturbed() {
  "${job[@]}" "$@" -o out/result
  rm -rf new && mv out new
  restore
}

# refuses 'PATTERN' COMMAND...: it fails with that message, and "out" is as it was.
refuses() {
  fails 1 "$@" && diff -r old out
}

# copes 'PATTERN' COMMAND...: it gives the undisturbed result, or else refuses. Sets `status`.
copes() {
  status=0
  "${@:2}" 2>message || status=$?
  # shellcheck disable=SC2053  # The pattern is meant as one.
  case $status in
    0)
      # What could not be cleared away afterwards is named.
      [[ ! $(<message) =~ \.fanfold-(old|new) ]] || rm -rf out/.result.fanfold-{old,new}
      diff -r new out && restore && return
      ;;
    1) [[ $(<message) == "${job[0]}: "*$1* ]] && diff -r old out && return ;;
  esac
  echo "${*:2}: status $status: $(<message)"
  return 1
}

# moments CALLS COMMAND...: lists the calls of those kinds that the command makes once it has started, in the
# terms of strace: "write:when=2".
moments() {
  traced -e "trace=fcntl,$1" "${@:2}"
  restore
  awk '{ sub(/^[0-9]+ +/, ""); call = substr($0, 1, index($0, "(") - 1); count[call]++ }
    /^fcntl\(0, F_GETFD/ { started = 1 }
    started && call != "" && call != "fcntl" { print call ":when=" count[call] }' "$BATS_TEST_TMPDIR.trace"
}

# with_faulty_io NAME=VALUE... COMMAND...: see faults/faulty_io.cpp.
with_faulty_io() {
  env LD_PRELOAD="$FANFOLD_BUILD/tests/faulty_io.so" "$@"
}

# limited PRLIMIT_OPTION... COMMAND...: without the descriptors that Bats keeps open.
limited() {
  prlimit "$@" 3>&- 4>&-
}

# signalled SIGNAL MOMENT STRACE_OPTION...: `command` dies of the signal.
# shellcheck disable=SC2154  # The test sets `command`.
signalled() {
  local status=0
  echo "$1 at $2"
  traced "${@:3}" -e "inject=$2:signal=$1" "${command[@]}" || status=$?
  ((status == 128 + $(kill -l "$1")))
} 2>/dev/null
