#!/usr/bin/env bats
# Many jobs and one result: --sink, csvfanout --append, and the way from a fan-out to a fan-in.
load helpers
load fanout

jobs_in_parallel() {
  PARALLEL_HOME=$BATS_TEST_TMPDIR.parallel parallel --will-cite "$@"
}

# Inputs 1 to 64, of job, n and k. Each fourth is long enough to be added in several writes.
make_inputs() {
  mkdir in
  gawk 'BEGIN { for (job = 1; job <= 64; job++) {
    file = "in/" job; print "job,n,k" >file
    for (n = 1; n <= (job % 4 ? 100 : 80000); n++) print job "," n ",k" (n + job) % 3 >file
    close(file) } }'
}

# The script "job NUMBER FILE COMMAND...": each eighth is killed between two of its writes to FILE.
make_job() {
  cat >job <<'END'
#!/usr/bin/env bash
(($1 % 8)) || exec strace -f -qq -o /dev/null -P "$2" -e inject=write:signal=KILL:when=2 "${@:3}" "in/$1"
exec "${@:3}" "in/$1"
END
  chmod +x job
}

# survivors_only AWK_CONDITION FILE: one header, then those rows of each job that lived, together and in order.
survivors_only() {
  head -n 1 "$2" | prints job,n,k || return
  tail -n +2 "$2" | cut -d, -f1 | uniq >order
  sort -n order | cmp - <(seq 64 | gawk '$1 % 8') || return
  sed 's|^|in/|' order | xargs gawk -F, "FNR > 1 && $1" | cmp - <(tail -n +2 "$2")
}

@test "each tool that writes one table adds it to a sink, under one header" {
  printf 'k,v\na,1\nb,2\na,3\n' >in.csv
  printf 'k\na\n' >keys.csv
  gives '' csvproject in.csv --sink sink.csv
  gives '' csvfilter 'v > 2' in.csv --sink sink.csv
  gives '' csvfilter 'v > 9' in.csv --sink sink.csv
  gives '' csvfilter --unique k in.csv --sink sink.csv
  gives '' csvantijoin -k k keys.csv in.csv --sink sink.csv
  gives '' csvfanin -k k --sum v=v in.csv --sink sink.csv
  prints k,v a,1 b,2 a,3 a,3 a,1 b,2 b,2 a,4 b,2 <sink.csv
  cp sink.csv before
  fails 1 'sink.csv: its header differs' csvproject -c v,k in.csv --sink sink.csv
  fails 1 'sink.csv: its header differs' csvfilter 'v > 2' -D ';' in.csv --sink sink.csv
  fails 1 'sink.csv: its header differs' csvantijoin -k k -c k keys.csv in.csv --sink sink.csv
  fails 1 'sink.csv: its header differs' csvfanin -k k --count in.csv --sink sink.csv
  fails 1 'is not a number' csvfilter 'v > 0' --sink sink.csv <<<$'k,v\na,1\nb,x'
  fails 2 'both an input and --sink' csvproject sink.csv --sink sink.csv
  fails 1 'cannot be locked' traced -e inject=flock:error=ENOSYS csvproject in.csv --sink sink.csv
  cmp before sink.csv
  no_hidden_leftovers
}

@test "a sink may be empty, or have been saved by a spreadsheet" {
  touch empty.csv
  csvproject --sink empty.csv <<<$'k,v\na,1'
  prints k,v a,1 <empty.csv
  printf '\xEF\xBB\xBF"k","v"\r\nz,9' >saved.csv
  csvproject --sink saved.csv <<<$'k,v\na,1'
  csvproject --trim saved.csv | prints k,v z,9 a,1
}

@test "64 jobs on one sink, some killed as they write, leave each job's rows whole or not at all" {
  make_inputs
  make_job
  run jobs_in_parallel -j 64 -q ./job {} "$(pwd -P)/sink.csv" csvproject --sink sink.csv ::: {1..64}
  ((status == 8))
  csvproject --sink sink.csv <<<job,n,k
  survivors_only 1 sink.csv
  no_hidden_leftovers
}

@test "64 jobs that append to one folder, some killed as they write, do the same" {
  make_inputs
  make_job
  csvfanout -k k -o out <<<job,n,k
  # By then a job that is killed has added all its rows to k0.csv.
  run jobs_in_parallel -j 64 -q ./job {} "$(pwd -P)/out/k1.csv" csvfanout -q -k k -o out --append ::: {1..64}
  ((status == 8))
  csvfanout -k k -o out --append <<<job,n,k
  for key in k0 k1 k2; do
    survivors_only "\$3 == \"$key\"" "out/$key.csv"
    grep -Fx "$key.csv,$(($(wc -l <"out/$key.csv") - 1)),$key," out/.manifest
  done
  no_hidden_leftovers
}

@test "jobs that race to create a folder all get their rows in" {
  clicks 3000 200 >in.csv
  jobs_in_parallel -j 16 csvfanout -q -k user -o out --append --part {}/16 in.csv ::: {1..16}
  csvfanout -q -k user -o whole in.csv
  cmp {out,whole}/.manifest
  tail -qn +2 out/* | sort -t, -k2,2n | cmp - <(tail -n +2 in.csv)
  head -qn 1 out/* | uniq | prints user,n,text
  no_hidden_leftovers
}

@test "of jobs that replace one folder at once, one stands whole" {
  for job in {10..25}; do clicks 2000 "$job" >"in$job"; done
  jobs_in_parallel -j 16 csvfanout -q -k user -o out ::: in*
  is_fan_out out "in$(find out -name '*.csv' | wc -l)"
  no_hidden_leftovers
}

@test "--append refuses a job on other terms" {
  printf 'k,v\na,1\n' >in.csv
  csvfanout -q -k k -o out in.csv
  cp -a out before
  append() { csvfanout -o out --append "$@" in.csv; }
  fails 1 'out: its key is "k", not "v", so nothing was added' append -k v
  fails 1 'its key is "k", not "k,v"' append -k k,v
  fails 1 'its folding is none, not case' append -k k -i
  fails 1 'its folding is none, not numeric' append -k k --numeric
  fails 1 'its count of buckets is 0, not 2' append -k k --buckets 2
  fails 1 'its name template is %k.csv, not x%k.csv' append -k k --name x%k.csv
  fails 1 'its header differs' append -k k -c v,k
  fails 1 'its header differs' append -k k -N
  fails 1 'its separator differs' append -k k -D ';'
  fails 2 'header-once' append -k k --header-once
  diff -r before out
  csvfanout -q -k k,v --name %1 -o out in.csv
  fails 1 'keys "a","1" and "a","2" would share' csvfanout -k k,v --name %1 -o out --append <<<$'k,v\nA,1\na,2'
  entries out | prints .manifest a
}

@test "--append prints its own paths, and copes with files that were changed since" {
  csvfanout -q -k k -o out --name %k/x <<<$'k,v\na,1\nb,2\nc,3\nd,4'
  rm -r out/a
  truncate -s -1 out/b/x
  gives 'out/a/x\nout/b/x\nout/e/x\n' csvfanout -k 1 -o out --name %k/x --append <<<$'"k", v\na,5\nb,6\ne,7'
  cat out/{a,b}/x | prints '"k", v' a,5 k,v b,2 b,6
  tail -n +2 out/.manifest | prints a/x,1,a, b/x,2,b, c/x,1,c, d/x,1,d, e/x,1,e,
}

@test "without locks a folder can be replaced, but not appended to" {
  unlocked() { traced -e inject=flock:error=ENOSYS csvfanout -k k -o out "$@"; }
  gives 'out/a.csv\n' unlocked <<<$'k\na'
  gives 'out/b.csv\n' unlocked <<<$'k\nb'
  fails 1 'out: cannot be locked' unlocked --append <<<$'k\nc'
  entries out | prints .manifest b.csv
  no_hidden_leftovers
}

@test "a fan-out, and a fan-in for each file, give what one fan-in does" {
  gawk 'BEGIN { srand(1); print "user,page,item"; split("../x|-rf|a b|\"c,d\"||it\047s|{}|é", odd, "|")
    for (n = 0; n < 5000; n++) { user = int(rand() * 40); print (user in odd ? odd[user] : "u" user) ",home,i" int(rand() * 200) } }' >clicks.csv
  csvfanout -k user -c user,item -a 'n=1' -o parts --name 'user-%k.csv' clicks.csv >parts.list
  find parts -name 'user-*.csv' -print0 | jobs_in_parallel -q0 csvfanin -k user --distinct item --sink one-each.csv
  jobs_in_parallel -X -j 3 csvfanin -k user --distinct item --sink several.csv :::: parts.list
  csvfanin -k user --distinct item clicks.csv | sort >expected
  { echo user,distinct_item && tail -n +2 clicks.csv | sort -u | sed 's/,home,.*//' | uniq -c |
    sed -E 's/^ *([0-9]+) (.*)/\2,\1/'; } | sort | cmp - expected
  sort one-each.csv | cmp - expected
  sort several.csv | cmp - expected
}

@test "--append refuses a key that is computed or read in another way" {
  save in.csv 'k,v\na,1\n'
  csvfanout -q -a 'g=lower(k)' -k g --buckets 2 -o out in.csv
  add_to_out() { csvfanout -q -k g --buckets 2 -o out --append "$@"; }
  fails 1 'other --add expressions' add_to_out -a g=v in.csv
  fails 1 'computed by --add' add_to_out <<<$'k,v,g\na,1,a'
  fails 1 'its folding is none, not spaces' add_to_out -a 'g=lower(k)' --keep-spaces in.csv
  gives '' add_to_out -a 'g=lower(k)' in.csv
}

@test "a job without a header must be as wide as the sink, and a wrong header is refused before the work" {
  save sink 'k,v\na,1\n'
  fails 1 'header differs' csvproject -n --sink sink <<<1,2,3
  fails 1 'header differs' csvproject -n --sink sink <<<'1;2'
  fails 1 'header differs' csvproject -N --sink sink <<<$'v,k\n1,a'
  fails 1 'header differs' timeout 60 csvproject --sink sink < <(yes x,y)
  gives '' csvproject -N --sink sink <<<$'k,v\nb,2'
  prints k,v a,1 b,2 <sink
}
