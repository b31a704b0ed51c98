#!/usr/bin/env bats
load helpers

# make_files PATH...: empty files, and their folders.
make_files() {
  printf '%s\0' "$@" | xargs -0 dirname -z | sort -zu | xargs -0 mkdir -p
  touch -- "$@"
}

# calls REGEX: how many lines of the last trace match.
calls() {
  grep -cE "$1" "$BATS_TEST_TMPDIR.trace" || true
}

# Root may read and write anything, unless it gives that up.
unprivileged() {
  if ((EUID == 0)); then setpriv --bounding-set -dac_override,-dac_read_search "$@"; else "$@"; fi
}

@test "lists what find and sort list, on any number of threads" {
  make_files t/{a,a.b,a-b,a0,'a b',é,Z}/{x,x.y,y/z}/{1,10,2}.txt t/{a.,a-,a1,b}
  mkdir t/empty
  find "$(pwd -P)/t" -type f | sort >expected
  for threads in 1 2 7; do mkfilelist -j "$threads" t | cmp - expected; done
  (cd t && mkfilelist) | cmp - expected
  (ulimit -n 10 && mkfilelist -j 64 t/) | cmp - expected
}

@test "links to files are listed, other links and special files are not, and paths are physical" {
  make_files real/f other/g
  ln -s f real/to-file
  ln -s ../other real/to-folder
  ln -s nowhere real/broken
  ln -s loop real/loop
  mkfifo real/fifo
  ln -s real alias
  mkfilelist alias | prints "$(pwd -P)/real/f" "$(pwd -P)/real/to-file"
  gives 'alias/f\nalias/to-file\n' mkfilelist --relative alias/
}

@test "folders that overlap list each file once" {
  make_files a/1 a/b/2 c/3
  ln -s a alias
  gives 'a/1\na/b/2\nc/3\n' mkfilelist --relative c a a/b alias
  gives 'c/3\na/1\na/b/2\n' mkfilelist --relative --sort none c a
}

@test "filters" {
  make_files d/{a.txt,b.csv,é.txt,.h.txt} d/sub/{c.txt,deep/d.txt} d/.git/e.txt
  cd d
  gives 'a.txt\nsub/c.txt\nsub/deep/d.txt\né.txt\n' mkfilelist --relative -g '?.txt'
  gives 'a.txt\nb.csv\n' mkfilelist --relative -g 'a*' -g '*.csv'
  gives '../d/sub/c.txt\n' mkfilelist --relative -e '^sub/' -g 'c*' ../d
  gives 'b.csv\n' mkfilelist --relative --exclude sub/ --exclude '*.txt'
  gives 'sub/c.txt\n' mkfilelist --relative --exclude 'sub/d*' -e sub
  gives '.git/e.txt\n.h.txt\n' mkfilelist --relative --hidden -e '^\.'
  gives 'a.txt\nb.csv\nsub/c.txt\né.txt\n' mkfilelist --relative --max-depth 2
  gives '' mkfilelist -g nothing
}

@test "orders" {
  make_files f{1,02,2,10,99999999999999999999999} f2x
  truncate -s 9 f2
  truncate -s 5 f10
  gives 'f1\nf02\nf2\nf2x\nf10\nf99999999999999999999999\n' mkfilelist --relative --sort natural
  gives 'f2\nf10\nf02\nf1\nf2x\nf99999999999999999999999\n' mkfilelist --relative --sort size
}

@test "leaves out its own output" {
  make_files a sub/list
  mkfilelist --relative >list
  prints a sub/list <list
  mkfilelist --relative -o list
  prints a sub/list <list
  rm list
  for _ in 1 2; do mkfilelist --relative --hidden --split 1 -o shares/; done
  prints a sub/list <shares/1
}

@test "a newline in a name needs -0" {
  make_files d/$'a\nb' d/c
  fails 1 'a\\nb: the name has a newline*hint: -0' mkfilelist d
  [[ -z $output ]]
  gives 'd/a\nb\0d/c\0' mkfilelist --relative -0 d
}

@test "a folder that cannot be read is an error, and the old list stays" {
  make_files d/{a..z}/f
  echo old >list
  fails 1 'nowhere: No such file' mkfilelist nowhere
  fails 1 'list: Not a directory' mkfilelist list
  chmod 0 d/{k,x}
  fails 1 '/d/k: Permission denied' unprivileged mkfilelist -j 4 d -o list
  unprivileged mkfilelist d --exclude '[kx]' >/dev/null
  chmod 755 d/{k,x}
  prints old <list
}

@test "a walk stats nothing but the links that it may list" {
  make_files d/{a..t}/{1..20}.txt
  ln -s 1.txt d/a/link.txt
  ln -s 1.txt d/a/link.csv
  mkdir empty
  traced -e trace=%%stat mkfilelist -j 1 -g '*.txt' empty
  local at_start
  at_start=$(calls stat)
  traced -e trace=%%stat mkfilelist -j 1 -g '*.txt' d | wc -l | prints 401
  calls stat | prints $((at_start + 1))
  traced -e trace=%%stat mkfilelist -j 1 -g '1.txt' --sort size d >/dev/null
  calls '1\.txt' | prints 20
}

@test "a file system that gives no types lists the same" {
  make_files d/{a,b}/{1,2}.txt d/a/3.csv
  ln -s 1.txt d/a/link.txt
  ln -s ../a d/b/folder.txt
  "${CC:-cc}" -shared -fPIC -o untyped.so -x c - <<'C'
#define _GNU_SOURCE
#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>
ssize_t getdents64(int folder, void* entries, size_t room) {
  const ssize_t size = syscall(SYS_getdents64, folder, entries, room);
  for (ssize_t at = 0; at < size; at += ((struct dirent64*)(entries + at))->d_reclen) {
    ((struct dirent64*)(entries + at))->d_type = DT_UNKNOWN;
  }
  return size;
}
C
  ASAN_OPTIONS=verify_asan_link_order=0 traced -E LD_PRELOAD="$PWD/untyped.so" -e trace=%%stat \
    mkfilelist --relative -g '*.txt' d | prints d/a/{1,2,link}.txt d/b/{1,2}.txt
  calls '"3\.csv"' | prints 1
}

@test "--construct builds the names that bash builds, and reads no folder" {
  mkfilelist --construct 'x/{a,b{1..3},}{08..11}{c..a}{-5..6..5}\{' --missing --relative --sort none |
    prints x/{a,b{1..3},}{08..11}{c..a}{-5..6..5}\{
  make_files real/1998{01,03}.txt
  ln -s real q
  traced -e trace=getdents64 mkfilelist --construct 'q/1998{03..01}.txt' --construct q/199801.txt |
    prints "$(pwd -P)"/real/1998{01,03}.txt
  calls getdents | prints 0
  mkfilelist --construct 'q/{,no/}1998{01..02}.txt' --missing --exclude 'no*' | prints "$(pwd -P)/real/199802.txt"
  mkfilelist -j 3 --construct 'q/no/{1..900}' --missing --sort none | prints "$(pwd -P)"/real/no/{1..900}
}

@test "--construct refuses a wrong or a huge pattern" {
  fails 2 'more than 10000000 names' mkfilelist --construct '{1..1000000}{1..1000000}'
  fails 2 'more than 10000000 names' mkfilelist --construct '{1..4294967296}{1..4294967296}'
  fails 2 'list or a range' mkfilelist --construct '{1..z}'
  fails 2 'more than 32 deep' mkfilelist --construct "$(printf '{%.0s' {1..9000})"
  fails 2 $'never closed\n  日本é{a,b\n       ^\n' mkfilelist --construct '日本é{a,b'
  fails 2 $'\n  ...'"$(printf %050d 0)}$(printf %019d 0)..."$'\n'"$(printf '%55s' '')^" \
    mkfilelist --construct "$(printf '%0200d}%0200d' 0 0)"
}

@test "-T keeps a list's order and spelling, and touches no file" {
  printf '\xef\xbb\xbfz/b.txt\r\n\r\nz/skip/c.txt\r\nz/a.txt\r\nz/d.csv' >list
  gives 'z/b.txt\nz/a.txt\n' traced -e trace=%file mkfilelist -T list -g '*.txt' --exclude skip
  calls '"z' | prints 0
  gzip <list | gives 'z/a.txt\nz/b.txt\nz/d.csv\nz/skip/c.txt\n' mkfilelist -T - --sort name
  printf 'a\r\0b\n\0' >list
  gives 'a\r\0b\n\0' mkfilelist -0 -T list
  fails 1 'NUL*hint: -0' mkfilelist -T list
  gives '' mkfilelist -T /dev/null
}

@test "shares" {
  seq 16 >list
  mkfilelist -T list --part 1/3 | prints {1..6}
  mkfilelist -T list --part 2/3 | prints {7..11}
  mkfilelist -T list --part 3/3 | prints {12..16}
  mkfilelist -T list --part 2/3 --by cyclic | prints {2..16..3}
  gives '16\n' mkfilelist -T list --part 16/1000000000000
  gives '' mkfilelist -T list --part 17/1000000000000 --by cyclic
  mkdir d
  for file in a:10 b:60 c:20 d:50 e:0 f:0; do truncate -s "${file#*:}" "d/${file%:*}"; done
  gives 'd/a\nd/b\nd/e\n' mkfilelist d --relative --part 1/2 --by size
  gives 'd/c\nd/d\nd/f\n' mkfilelist d --relative --part 2/2 --by size
}

@test "--split replaces an earlier split, and keeps an equal one" {
  seq 3 >list
  mkfilelist -T list --split 5 -o shares
  cat shares/{1..5} | prints 1 2 3
  mkfilelist -T list --split 2 --by cyclic -o shares
  find . -mindepth 1 | sort | prints ./list ./shares ./shares/{.split,1,2}
  prints 1 3 <shares/1
  touch -d @1000 shares/1
  mkfilelist -T list --split 2 --by cyclic -o shares
  stat -c %Y shares/1 | prints 1000
  rm shares/2
  traced -e inject=renameat2:error=EINVAL:when=1 mkfilelist -T list --split 2 --by cyclic -o shares
  prints 2 <shares/2
  mkfilelist -T /dev/null --split 1 -o shares
  prints 'fanfold split 1' 2d06800538d394c2 <shares/.split
}

@test "--split deletes nothing that it did not write" {
  seq 4 >list
  mkdir states
  echo mine >states/1
  fails 1 'states/1: was not written by --split' mkfilelist -T list --split 2 -o states
  mkfilelist -T list --split 2 -o shares
  echo mine >shares/notes
  fails 1 'shares/notes: was not written' mkfilelist -T list --split 3 -o shares
  mv shares/notes shares/2
  fails 1 'shares/2: was not written' mkfilelist -T list --split 3 -o shares
  fails 1 'list: Not a directory' mkfilelist -T list --split 3 -o list
  cat states/1 shares/1 shares/2 | prints mine 1 2 mine
}

@test "an interrupted --split leaves the old one whole" {
  seq 4 >list
  mkfilelist -T list --split 1 -o shares
  local draft
  draft=$(pwd -P)/.shares.fanfold-new/2
  run -143 traced -P "$draft" -e inject=write:signal=TERM mkfilelist -T list --split 4 -o shares
  find . -mindepth 1 | sort | prints ./list ./shares ./shares/{.split,1}
  run -137 traced -P "$draft" -e inject=write:signal=KILL mkfilelist -T list --split 4 -o shares
  cmp list shares/1
  mkfilelist -T list --split 1 -o shares
  find . -mindepth 1 | sort | prints ./list ./shares ./shares/{.split,1}
}

@test "--pairs" {
  make_files a/{x,sub/y} b/x
  gives 'a/sub/y\tout/sub/y.out\na/x\tout/x.out\n' mkfilelist a --relative --pairs out/
  mkfilelist a | mkfilelist -T - -g y --pairs out a | cut -f2 | prints out/sub/y.out
  for share in a b; do mkfilelist $share -g x | mkfilelist -T - --pairs out; done | cut -f2 | prints out/{a,b}/x.out
  echo /far/x | gives '/far/x\tout/far/x.out\n' mkfilelist -T - --pairs out
  mkfilelist --construct '{a,b}/sub/y' --pairs out | cut -f2 | prints out/a/sub/y.out
  fails 1 'a/x and b/x would both have the output out/x.out' mkfilelist a b --relative --pairs out --part 1/3
  printf '%s\n' a ../b | fails 1 'outside out' mkfilelist -T - --pairs out
  make_files $'a/t\tab'
  fails 1 'with a tab' mkfilelist a --pairs out
}

@test "-o leaves an equal list and its time alone" {
  make_files d/a
  for list in list list.gz; do
    mkfilelist --relative d -g a -o "$list"
    touch -d @1000 "$list"
    mkfilelist --relative d -g a -o "$list"
    stat -c %Y "$list" | prints 1000
    touch d/b
    mkfilelist --relative d -o "$list"
    zcat -f "$list" | prints d/a d/b
    mkfilelist --relative d -g a -o "$list"
    zcat -f "$list" | prints d/a
  done
}

@test "-o keeps modes and links, and writes through FIFOs and descriptors" {
  echo new >list
  echo old >target
  chmod 640 target
  ln -s target link
  mkfilelist -T list -o link
  [[ -L link && $(<target) == new && $(stat -c %a target) == 640 ]]
  mkfilelist -T list -o /dev/stdout >>target
  prints new new <target
  chmod 444 target
  fails 1 'target: Permission denied' unprivileged mkfilelist -T list -o target
  mkfifo fifo
  mkfilelist -T list -o fifo &
  prints new <fifo
  wait $!
  gives '' mkfilelist -T list -o /dev/null
  local long
  long=$(printf %0255d 0)
  echo old >"$long"
  mkfilelist -T list -o "$long"
  prints new <"$long"
  fails 1 '.: Is a directory' mkfilelist -T list -o .
  fails 1 'no/list: No such file' mkfilelist -T list -o no/list
}

@test "-o leaves the old file and nothing else after a fault or a signal" {
  seq 50000 >list
  mkdir out
  echo old >out/f
  fails 1 'out/f: File too large' bash -c 'ulimit -f 8; mkfilelist -T list -o out/f'
  run -137 traced -e inject=fchmod:signal=KILL mkfilelist -T list -o out/f
  # Without /proc the draft has a name, as it has on NFS.
  local named=(-e 'inject=?access,faccessat:error=ENOENT:when=3')
  for signal in HUP TERM PIPE; do
    run traced "${named[@]}" -e "inject=fchmod:signal=$signal" mkfilelist -T list -o out/f
    ((status == 128 + $(kill -l "$signal")))
    calls 'unlink.*draft' | prints 1
  done
  find out -type f | prints out/f
  prints old <out/f
  run -137 traced "${named[@]}" -e inject=fchmod:signal=KILL mkfilelist -T list -o out/f
  find out -type f | wc -l | prints 2
  traced "${named[@]}" mkfilelist -T list -o out/f
  find out -type f | prints out/f
  cmp list out/f
}

@test "standard output: full, closed, failing at close, or a closed pipe" {
  seq 500000 >list
  fails 1 'standard output: No space left' bash -c 'mkfilelist -T list >/dev/full'
  fails 1 'standard output: Bad file descriptor' bash -c 'mkfilelist -T list >&-'
  fails 1 'standard input: Bad file descriptor' bash -c 'mkfilelist -T - <&-'
  mkfilelist -T list -o copy <&- >&- 2>&-
  cmp list copy
  to_copy() { traced -P "$PWD/copy" "$@" mkfilelist -T list >copy; }
  fails 1 'standard output: Input/output error' to_copy -e inject=close:error=EIO
  to_copy -e inject=write:error=EINTR:when=1+2
  cmp list copy
  # shellcheck disable=SC2016  # For the inner shell.
  gives '1\n141\n' bash -c 'trap "" PIPE; mkfilelist -T list | head -n 1; echo "${PIPESTATUS[0]}"'
}

@test "the command line" {
  mkfilelist --version | grep -Ex 'mkfilelist \(Fanfold\) [0-9.]+'
  mkfilelist --help | grep -F -- '--construct PATTERN'
  fails 2 'count from 1' mkfilelist --part 0/4
  fails 2 '--part takes I/N' mkfilelist --part 5/4
  fails 2 '--sort takes name, natural, size or none, not "age"' mkfilelist --sort age
  fails 2 '--split needs --output' mkfilelist --split 2
  fails 2 'current one' mkfilelist --split 2 -o .
  fails 2 '--missing needs --construct' mkfilelist --missing
  fails 2 'quote the pattern' mkfilelist --construct {a,b}
  fails 2 'no slash' mkfilelist -g 'a/*'
  fails 1 'no\\x1b\[2J: No such file' mkfilelist $'no\e[2J'
}
