# Loaded by every Bats file: the built tools come first on PATH, and each test runs in an empty folder.
# shellcheck disable=SC2154  # Bats sets status, output and stderr.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export FANFOLD_BUILD=${FANFOLD_BUILD:-$ROOT/build}
export PATH=$FANFOLD_BUILD/bin:$PATH
export LC_ALL=C
# Under `make -j` or GNU parallel these would change the tools' defaults.
unset MAKEFLAGS MFLAGS MAKELEVEL PARALLEL_SEQ PARALLEL_JOBSLOT
# A sanitizer's report must not pass for the status 1 of an expected error.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 TSAN_OPTIONS=halt_on_error=1

setup() {
  cd "$BATS_TEST_TMPDIR" || return
}

# Starts a test that cannot hold under a sanitizer: peak memory, ulimit -v, counts of system calls.
without_sanitizers() {
  [[ -z ${FANFOLD_SANITIZER:-} ]] || skip 'not under a sanitizer'
}

# traced STRACE_OPTION... COMMAND...: the trace goes to $BATS_TEST_TMPDIR.trace. Leak checks need ptrace too.
traced() {
  ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -f -qq -o "$BATS_TEST_TMPDIR.trace" "$@"
}

# prints LINE...: standard input is exactly these lines.
prints() {
  diff -u <(if (($#)); then printf '%s\n' "$@"; fi) -
}

# gives 'LINES' COMMAND...: the command succeeds in silence and writes LINES, which may hold printf's escapes.
gives() {
  local expected=$1
  shift
  "$@" >"$BATS_TEST_TMPDIR.out" 2>"$BATS_TEST_TMPDIR.err" || { cat "$BATS_TEST_TMPDIR.err" && return 1; }
  diff -u /dev/null "$BATS_TEST_TMPDIR.err" && diff -u <(printf '%b' "$expected") "$BATS_TEST_TMPDIR.out"
}

# fails STATUS 'PATTERN' COMMAND...: the command exits with STATUS, and its message holds the glob PATTERN.
fails() {
  local expected=$1 pattern=$2
  shift 2
  run --separate-stderr "$@"
  # shellcheck disable=SC2053  # The pattern is meant as one.
  [[ $status == "$expected" && $stderr == *$pattern* ]] && return
  printf 'wanted status %s and: %s\ngot status %s and: %s\n' "$expected" "$pattern" "$status" "$stderr"
  return 1
}

# save FILE 'TEXT': writes the file, with printf's escapes.
save() {
  printf '%b' "$2" >"$1"
}

# The names in this folder, hidden ones too.
files_here() {
  find . -mindepth 1 -maxdepth 1 ! -name 'separate-stderr-*' -printf '%P\n' | sort
}
