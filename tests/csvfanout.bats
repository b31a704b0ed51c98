#!/usr/bin/env bats
load helpers
load fanout

# within_64M COMMAND...: it succeeds with that option, 64 descriptors, and no higher a peak.
within_64M() {
  (ulimit -n 64 && command time -f %M -o "$BATS_TEST_TMPDIR.peak" "$@" -m 64M -j 4) || return
  [[ -n ${FANFOLD_SANITIZER:-} ]] || (($(<"$BATS_TEST_TMPDIR.peak") <= 64 * 1024))
}

repeat() {
  printf "$1%.0s" $(seq "$2")
}

@test "each key's file has the header and its rows in order, on any threads, from a file or a pipe" {
  clicks 60000 50 400 >in.csv
  csvfanout -k user -o one -j 1 in.csv | cmp - <(printf 'one/u%d.csv\n' {0..49} | sort)
  is_fan_out one in.csv
  gzip -1 <in.csv | csvfanout -k 1 -o many/ -j 5 | cmp - <(printf 'many/u%d.csv\n' {0..49} | sort)
  diff -r one many
}

@test "rows are chosen, shaped and copied as in the other tools" {
  printf 'k;v;w\r\n a ;"1\n2";x\r\n"a";007;y\r\nb;3;z\r\nc;4;z\r\n' >in.csv
  gives 'out/a.csv\0out/b.csv\0' csvfanout -0 -k k -w 'k != "c"' -c value=v -a 'n=1' -o out in.csv
  prints 'value;n' '"1' '2";1' '007;1' <out/a.csv
  gives '' csvfanout -q -a 'big=upper(w)' -k big -x v -D , -o out in.csv
  prints k,w,big b,z,Z c,z,Z <out/Z.csv
  printf 'k,v\na,1\nb\n' | csvfanout -q -k k -o out --rejects bad --stats 2>&1 | grep -F '1 skipped, 1 written'
  entries out | prints .manifest a.csv
}

@test "without a header, each file's first row still shows its separator" {
  printf 'a,x;y\nb,1\na,x;y\nb,x;y\n' >in.csv
  csvfanout -q -n -d , -k 1 -o out in.csv
  prints 'a,"x;y"' 'a,x;y' <out/a.csv
  prints 'b,1' 'b,x;y' <out/b.csv
  cut -d, -f3 out/.manifest | prints key_1 a b
  csvfanout -q -n -d , --keep-spaces -k 1 -o out <<<'a, x;y '
  prints 'a," x;y "' <out/a.csv
  printf 'k,v;w\na,1\n' >in.csv
  csvfanout -q -d , -k k -o out in.csv
  prints 'k,"v;w"' a,1 <out/a.csv
  csvfanout -q -d , -k k -o out -N in.csv
  prints a,1 <out/a.csv
  PARALLEL_SEQ=2 csvfanout -q -d , -k k -o out --header-once in.csv
  prints a,1 <out/a.csv
}

@test "any key is only a name inside the folder" {
  mkdir work
  cd work
  # shellcheck disable=SC2016  # It is data.
  printf '%b,1\n' k ../x /etc . .. .manifest -rf '""' %empty '" a"' '"a\nb"' 'a\0b' '\x01' 'a+b~' '$(x)*' \
    'é€' 'a\xE9' '\xC0\xAF' A_z-0.9 >../in.csv
  csvfanout -k k --name %k -o out ../in.csv >../paths
  printf 'out/%s\n' %2E.%2Fx %2Fetc %2E %2E. %2Emanifest %2Drf %empty %25empty %20a a%0Ab a%00b %01 a%2Bb%7E \
    %24%28x%29%2A é€ a%E9 %C0%AF A_z-0.9 | sort | diff - ../paths
  find . -type f ! -name .manifest -printf '%P\n' | sort | diff - ../paths
  # The manifest gives each key back, and appending finds each again.
  csvproject --trim -N -c key_k out/.manifest | sort | cmp - <(csvproject --trim -N -c k ../in.csv | sort)
  csvfanout -k k --name %k -o out --append ../in.csv | diff - ../paths
  csvproject -N -c rows out/.manifest | uniq | prints 2
}

@test "a long name is cut, and keeps its ending" {
  path_of() { csvfanout -o d --path-of "$@"; }
  gives "d/$(repeat a 251).csv\n" path_of "$(repeat a 251)"
  # The hashes are those that `xxhsum -H3` gives for the uncut names.
  gives "d/$(repeat a 234)~2b733ffb61690558.csv\n" path_of "$(repeat a 252)"
  gives "d/x$(repeat € 77)~eea1725579221747.csv\n" path_of "x$(repeat € 100)"
  gives "d/x$(repeat %%2F 77)~fa4911cfd3764491.csv\n" path_of "x$(repeat / 100)"
  gives "d/$(repeat a 238)~c1d17581d8eb7e21/b\n" path_of "$(repeat a 300)" --path-of b --name %1/%2
  printf '%s\n' k "$(repeat a 300)"{1,2,1} | csvfanout -k k -o d >paths
  xargs wc -l <paths | gawk '/csv$/ { print $1 }' | sort | prints 2 3
  path_of "$(repeat a 300)2" | grep -Fxf - paths
}

@test "templates, and keys of several columns" {
  printf 'y,m,v\n2024,1,a\n2024,,b\n..,a/b,c\n2024,1,d\n' >in.csv
  gives 'out/%2E.+a%2Fb.csv\nout/2024+%empty.csv\nout/2024+1.csv\n' csvfanout -k y,m -o out in.csv
  csvfanout -k y,m -o out --name 'y=%1/%%/%2.txt' in.csv |
    prints out/y=%2E./%/a%2Fb.txt out/y=2024/%/{%empty,1}.txt
  prints y,m,v 2024,1,a 2024,1,d <out/y=2024/%/1.txt
  gives 'out/y=2024/%/1.txt\n' csvfanout -k y,m -o out --name 'y=%1/%%/%2.txt' --path-of 2024 --path-of 1
  fails 1 'keys "2024","1" and "2024","" would share the file 2024.csv' csvfanout -k y,m -o out --name %1.csv in.csv
  csvfanout -q -k v -o out in.csv
  entries out | prints .manifest {a,b,c,d}.csv
  for name in ../%k /%k a//%k ./%k %k/ %k/.. ''; do
    fails 2 'takes a path inside the folder' csvfanout -k v -o out --name "$name" in.csv
  done
  for name in %b %x %0 %k% %99999999999999999999999; do
    fails 2 'has no meaning without --buckets' csvfanout -k v -o out --name "$name" in.csv
  done
  fails 2 '"%k" has no meaning with --buckets' csvfanout -k v -o out --buckets 2 --name %b%k in.csv
  fails 2 'has no %k' csvfanout -k v -o out --name all.csv in.csv
  fails 2 'has %2, but the key has 1 column' csvfanout -k v -o out --name %2 in.csv
  fails 2 'not compressed' csvfanout -k v -o out --name %k.csv.gz in.csv
  fails 1 'kept for the manifest' csvfanout -k k -o out --name .%k <<<$'k\nmanifest'
}

@test "folded keys name their files in normal form, and cells stay as they were" {
  printf '%s\n' k PEAR Pear $'E\xCC\x81' é 007 7.0 -1.50 NA >in.csv
  csvfanout -k k -i --numeric -o out in.csv | prints out/{%2D1.5,7,na,pear,é}.csv
  prints k 007 7.0 <out/7.csv
  cut -d, -f3 out/.manifest | prints key_k -1.5 7 na pear é
  gives 'out/pear+7.csv\n' csvfanout -i --numeric -o out --path-of PEAR --path-of 7e0
}

@test "a bucket is XXH3-64 of the normal values, joined by NUL" {
  # has_hash HASH OPTION...: the hash is what `xxhsum -H3` gives.
  has_hash() {
    local count=4294967291 hash=$1
    shift
    gives "d/$(gawk -M "BEGIN { printf \"%010d\", 0x$hash % $count }")\n" \
      csvfanout -o d --name %b --buckets "$count" "$@"
  }
  has_hash 2d06800538d394c2 --path-of ''
  has_hash 4da10dd61a0116b0 --path-of alice
  has_hash 9e65a31cb3ab5968 --path-of $'a\x01b'
  has_hash d5a06cd078125351 --path-of a --path-of b
  has_hash 05957f35653ec60d --path-of PEAR -i
  has_hash 3d006affbf7f50ee --path-of 01.50 --numeric
  has_hash d7fc29c134327440 --path-of Pear --path-of 007 -i --numeric

  printf 'k,j\n alice ,007\n"bob",1\nPEAR,7.0\nalice,2\n' >in.csv
  csvfanout -k k --buckets 16 -o out in.csv | prints out/part-{00..15}.csv
  prints k,j ' alice ,007' alice,2 <out/part-00.csv
  prints k,j '"bob",1' <out/part-05.csv
  prints k,j <out/part-01.csv
  sed -n 2,3p out/.manifest | prints part-00.csv,2,, part-01.csv,0,,
  csvfanout -q -k k,j -i --numeric --buckets 256 -o out in.csv
  prints k,j PEAR,7.0 <out/part-064.csv
  csvfanout -k k --buckets 10 -o out in.csv | prints out/part-{0..9}.csv
}

@test "the buckets together are the input, and no key is in two" {
  clicks 60000 5000 400 >in.csv
  csvfanout -k user --buckets 7 -o out in.csv >paths
  while read -r path; do tail -n +2 "$path" | sort -c -t, -k2,2n; done <paths
  xargs tail -qn +2 <paths | sort -t, -k2,2n | cmp - <(tail -n +2 in.csv)
  gawk -F, 'FNR > 1 { if ($1 in file && file[$1] != FILENAME) exit 1; file[$1] = FILENAME }' out/*
}

@test "an input without rows gives a folder without rows" {
  gives '' csvfanout -k k -o out <<<k,v
  entries out | prints .manifest
  gives '' csvfanout -k a-c --name %1/%3 -o out /dev/null
  gives 'out/part-0.csv\nout/part-1.csv\n' csvfanout -k k --buckets 2 -o out -T /dev/null
  cat out/* | prints
  csvfanout -q -k k --buckets 2 -o out --append <<<$'k,v\nbob,1'
  csvfanout -q -k k --buckets 2 -o out --append /dev/null
  cat out/* | prints k,v k,v bob,1
  cut -d, -f1-3 out/.manifest | prints path,rows,key_k part-0.csv,0, part-1.csv,1,
  fails 1 'header differs' csvfanout -k k --buckets 2 -o out --append <<<$'k,w\nbob,1'
}

@test "--max-files" {
  seq 0 5 >in.csv
  csvfanout -q -k 1 -o out --max-files 5 in.csv
  fails 1 'more than 4 files*hint: --buckets' csvfanout -k 1 -o out --max-files 4 in.csv
  fails 1 'more than 5 files' csvfanout -k 1 -o out --max-files 5 --append <<<$'0\n1\n6'
  is_fan_out out in.csv
  fails 2 'more than 1000000 files' csvfanout -k 1 -o out --buckets 1000001 in.csv
  fails 1 'more than 1000000 files' bash -c 'seq 0 inf | csvfanout -k 1 -m 64M -o endless'
  [[ ! -e endless ]]
}

@test "a folder of format 1 is what is written, appended to and replaced" {
  mkdir -p old/a\ b
  cat >old/.manifest <<'END'
path,rows,key_k,key_v,fanfold-manifest=1 buckets=0 columns=41eb748bfb4d9cd1 folding=case+numeric header=yes name=a\x20b/%k.csv separator=\x3B
a b/%empty+x%2Cy.csv,1,,"x,y",
a b/pear+7.csv,2,pear,7,
END
  printf 'k;v\n;x,y\n' >'old/a b/%empty+x%2Cy.csv'
  printf 'k;v\nPear;07\npear;7\n' >'old/a b/pear+7.csv'
  fan_out() { csvfanout -q -k k,v -i --numeric --name 'a b/%k.csv' "$@"; }
  fan_out -o new <<<$'k;v\nPear;07\n;x,y\npear;7'
  diff -r old new
  fan_out -o old --append <<<$'k;v\nPEAR;7\nfig;1'
  fan_out -o new <<<$'k;v\nPear;07\n;x,y\npear;7\nPEAR;7\nfig;1'
  diff -r old new
  csvfanout -q -k k -o old <<<$'k\na'
  entries old | prints .manifest a.csv
  sed -i 1s/manifest=1/manifest=2/ old/.manifest
  fails 1 'has format "2", which this version cannot read' csvfanout -k k -o old <<<k
}

@test "a folder that holds anything else is refused, untouched" {
  printf 'k\na\nb\n' >in.csv
  fan_out() { csvfanout -k k -o out --name %k/rows "$@" in.csv; }
  refuses() {
    cp -a out before
    fails 1 "$1" fan_out
    fails 1 "$1" fan_out --append
    diff -r --no-dereference before out
    rm -r before out
    fan_out -q
  }
  mkdir out && touch out/notes
  refuses 'out/notes: was not written by csvfanout'
  touch out/.hidden
  refuses 'out/.hidden: was not written'
  touch out/a/rows.bak
  refuses 'out/a/rows.bak: was not written'
  mkdir out/c
  refuses 'out/c: was not written'
  ln -sf ../../in.csv out/a/rows
  refuses 'out/a/rows: was not written'
  mv out/a elsewhere && ln -s ../elsewhere out/a
  refuses 'out/a: was not written'
  sed -i '$d' out/.manifest
  refuses 'out/b/rows: was not written'
  echo path,rows >out/.manifest
  refuses 'out/.manifest: is damaged or was not written'
  for row in '../in.csv,1,x,' "$PWD/in.csv,1,x," 'z/../../in.csv,1,x,' 'z,many,x,' z,1 '"z,1,x,'; do
    sed -i "1a $row" out/.manifest
    refuses 'out/.manifest: is damaged'
  done
  prints k a <elsewhere/rows
  no_hidden_leftovers
}

@test "a file that arrives during the run is kept" {
  csvfanout -q -k k -o out <<<$'k\na'
  fails 1 'out/late: was not written' csvfanout -k 1 -o out <(clicks 100000 3 && touch out/late)
  entries out | prints .manifest a.csv late
  no_hidden_leftovers
}

@test "the folder keeps its permissions, and may be empty or behind a link" {
  mkdir -m 2750 real
  ln -s real link
  gives 'link/a.csv\n' csvfanout -k k -o link <<<$'k\na'
  [[ -L link && -f real/a.csv ]]
  stat -c %a real | prints 2750
  rm real/a.csv
  gives 'real/./b.csv\n' csvfanout -k k -o real/. <<<$'k\nb'
  entries . | prints link real real/{.manifest,b.csv}
}

@test "the manifest is a target for make" {
  clicks 10 3 >in.csv
  printf 'out/.manifest: in.csv\n\tcsvfanout -q -k user -o out $<\n' >Makefile
  make -s
  make -q
  touch -d '1 hour ago' out/.manifest
  clicks 10 2 >in.csv
  make -s
  make -q
  is_fan_out out in.csv
}

@test "the command line" {
  printf 'k,v\na,1\n' >in.csv
  csvfanout -q -k k -o out in.csv
  ln -s out/a.csv link.csv
  fails 2 'out/a.csv is both an input and inside' csvfanout -k k -o out in.csv out/a.csv
  fails 2 'link.csv is both an input and inside' csvfanout -k k -o ./out/ --append link.csv
  fails 2 'standard input is both an input and inside' csvfanout -k k -o out <out/a.csv
  fails 2 '--rejects out/bad is inside' csvfanout -k k -o out --rejects out/bad in.csv
  fails 2 'the current folder' env -C out csvfanout -k k -o . ../in.csv
  fails 2 'both an input' csvfanout -k k -o in.csv in.csv
  fails 1 'out/a.csv: Not a directory' csvfanout -k k -o link.csv in.csv
  fails 1 'no/such: No such file' csvfanout -k k -o no/such in.csv
  fails 2 '-o must name' csvfanout -k k in.csv
  fails 2 '-k must name' csvfanout -o out in.csv
  fails 2 'nope' csvfanout -k nope -o out in.csv
  fails 2 '--buckets' csvfanout -k k -o out --buckets 0 in.csv
  fails 2 'unknown option --sink' csvfanout -k k -o out --sink s in.csv
  fails 2 'once for each column' csvfanout -k k,v -o out --path-of a
  fails 2 'newline' csvfanout -k k -o $'a\nb' in.csv
  is_fan_out out in.csv
  no_hidden_leftovers
}

@test "in 64M: few keys need no temporary space, and keys that come later go through it" {
  clicks 60000 1500 1200 >in.csv
  within_64M csvfanout -q -k user -o out --tmpdir /nowhere in.csv
  is_fan_out out in.csv
  clicks 60000 9000 1200 | tail -n +2 >>in.csv
  fails 1 'temporary file in /nowhere' csvfanout -k user -o out -m 64M --tmpdir /nowhere in.csv
  within_64M csvfanout -q -k user -o out in.csv
  is_fan_out out in.csv
  csvfanout -q -k user -o appended <<<user,n,text
  within_64M csvfanout -q -k user -o appended --append in.csv
  diff -r out appended
}

@test "in 64M: 300,000 keys" {
  without_sanitizers
  { echo k,n && seq 300000 | sed 's/.*/k&,1/' && seq 1 7 300000 | sed 's/.*/k&,2/'; } >in.csv
  within_64M csvfanout -k k -o out <(cat in.csv) >paths
  is_fan_out out in.csv
  seq 300000 | sed 's|.*|out/k&.csv|' | sort | cmp - paths
  echo k1,other >>in.csv
  fails 1 'would share the file k1.csv' csvfanout -k k,n --name %1.csv -o out2 -m 64M \
    <(grep -v ,2 in.csv)
}

@test "in 64M: a million buckets" {
  without_sanitizers
  # The first file cannot be made, and by then all have been counted and sorted.
  fails 1 'part-000000.csv: No space left' traced -P part-000000.csv -e inject=openat:error=ENOSPC \
    time -f %M -o peak csvfanout -k k -o out --buckets 1000000 -m 64M <<<k
  (($(tail -n 1 peak) <= 64 * 1024))
}

@test "in 64M: keys of megabytes" {
  head -c 4000000 /dev/zero | tr '\0' x >long
  { echo k && for key in {1..10} {1..10}; do cat long && echo "$key"; done; } >in.csv
  within_64M csvfanout -k k -o out in.csv >paths
  within_64M csvfanout -k k -o out --append in.csv | cmp - paths
  while read -r path; do tr -s x <"$path" | uniq -c | xargs; done <paths | sort -tx -k2n |
    cmp - <(printf '1 k 4 x%d\n' {1..10})
}

@test "in 64M: first rows of megabytes get their quotes" {
  head -c 3000000 /dev/zero | tr '\0' x >long
  for key in {1..6} {1..6}; do echo -n "$key,;" && cat long && echo; done >in.csv
  within_64M csvfanout -q -n -d , -k 1 -o out --append --stats in.csv 2>stats
  grep -E ' [0-9.]+ MB spilled' stats
  cat out/* | tr -s x | cmp - <(for key in {1..6}; do printf '%s\n' "$key,\";x\"" "$key,;x"; done)
}

@test "in 64M: a foreign file is found among a million" {
  without_sanitizers
  csvfanout -q -k k -o out <<<k
  seq -f '%07.0f.csv,1,x,' 1000000 >>out/.manifest
  touch out/{0000001..0000020}.csv
  # It takes two passes, and the hashes of these names fall into one each.
  for name in a b; do
    touch "out/$name"
    fails 1 "out/$name: was not written" csvfanout -k k -o out -m 64M <<<k
    rm "out/$name"
  done
  within_64M csvfanout -k k -o out --append <<<k
}
