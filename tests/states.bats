#!/usr/bin/env bats
load helpers

ALL=(-k k --count --sum v --mean v --min 'v,d' --max 'v,d' --distinct t --first t --last t)
RESULT='k,count,sum_v,mean_v,min_v,min_d,max_v,max_d,distinct_t,first_t,last_t
a,4,1000000000000000000000000000000000000000004.5,333333333333333333333333333333333333333335,1.5,2023-12-31,1000000000000000000000000000000000000000000,2024-03-01,3,one,a value of more than 16 bytes
b,2,-2,-1,-4,2024-01-02,2,2024-01-02,1,two,\n'

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  save in 'k,v,d,t\na,1.5,2024-01-01,one\nb,2,2024-01-02,two\na,NA,2024-03-01,three\na,1e42,,one\n'
  printf '%s\n' b,-4,, 'a,3,2023-12-31,a value of more than 16 bytes' >>in
}

# parts N OPTION...: leaves the states 1 to N.
parts() {
  local part
  for ((part = 1; part <= $1; part++)); do csvfanin "${@:2}" --part "$part/$1" --partial -o "$part"; done
}

@test "parts merge to the result of one run, in any order and with more parts than rows" {
  gives "$RESULT" csvfanin "${ALL[@]}" in
  parts 9 "${ALL[@]}" in
  gives "$RESULT" csvfanin --merge 9 3 1 8 2 7 6 4 5
}

@test "parts merge in stages, also with gaps, and a whole set then meets other inputs" {
  parts 4 "${ALL[@]}" in
  csvfanin --merge --partial 4 1 >ends
  csvfanin --merge --partial 3 ends -o most.zst
  gives "$RESULT" csvfanin --merge most.zst <(cat 2)
  csvfanin --merge --partial most.zst 2 >whole
  gives "$RESULT" csvfanin --merge <whole
  printf 'K,v,d,t\nb,,,new\n' | csvfanin "${ALL[@]}" --partial >other
  csvfanin --merge whole other | csvproject -c first_t,last_t | tail -n 1 | prints two,new
  csvfanin --merge other whole | csvproject -c first_t,last_t | tail -n 1 | prints new,
}

@test "a state of version 1 opens" {
  gives "$RESULT" csvfanin --merge "$BATS_TEST_DIRNAME"/fixtures/state-v1-part-{2,1}
}

@test "a state's records are still those of version 1" {
  csvfanin "${ALL[@]}" --part 2/2 --partial in >new
  # The records end a state, but for an empty frame of 12 bytes.
  cmp <(tail -c 180 new | head -c 168) <(tail -c 180 "$BATS_TEST_DIRNAME/fixtures/state-v1-part-2" | head -c 168)
}

@test "a merge keeps the query's folding, weights, spelling and separator, and takes output options" {
  save in 'k;v;w\nA;1,5;2\n07;1;1\na;3;1\n7;2;3\n'
  parts 2 -k k -i --numeric --decimal-comma --weight w --count --mean v in
  gives 'k;count;mean_v\n7;4;1,75\na;3;2\n' csvfanin --merge 1 2
  printf '1\n2\n' | gives '7|4|"1,75"\na|3|2\n' csvfanin --merge -T - -N -D '|'
  fails 2 '--merge does not go with --count' csvfanin --merge --count 1 2
  fails 2 '--partial*--sink' csvfanin --count --partial --sink sink in
}

@test "the states of empty inputs and empty shares add nothing" {
  touch empty
  csvfanin "${ALL[@]}" --partial empty >nothing
  printf 'in\n' >list
  parts 3 "${ALL[@]}" -T list
  gives "$RESULT" csvfanin --merge nothing 1 2 3
  csvfanin --count --partial empty | gives 'count\n0\n' csvfanin --merge
  fails 1 'no state' csvfanin --merge -T empty
}

@test "refused: a missing part" {
  parts 4 --count in
  fails 1 'part 2/4 is missing, and 1 more' csvfanin --merge 1 3
  csvfanin --merge --partial 1 2 3 >most
  fails 1 'part 4/4 is missing' csvfanin --merge most
}

@test "refused: the same part twice, also inside a merged state" {
  parts 2 --count in
  fails 1 '1 and 1 both hold part 1/2' csvfanin --merge 1 2 1
  csvfanin --merge --partial 1 >staged
  fails 1 'both hold part 1/2' csvfanin --merge --partial staged 1
  csvfanin --merge --partial 1 2 >whole
  fails 1 'same input' csvfanin --merge --partial whole 2
}

@test "refused: the same input twice, by any path, and the same pipe's state" {
  ln -s in link
  csvfanin --count --partial in >direct
  csvfanin --count --partial link >linked
  csvfanin --count --partial <in >redirected
  fails 1 "direct and linked both hold the same input, $(pwd -P)/in" csvfanin --merge direct linked
  fails 1 'same input' csvfanin --merge direct redirected
  ln in hard
  csvfanin --count --partial hard >linked
  fails 1 'same input' csvfanin --merge direct linked
  csvfanin --count --partial < <(cat in) >piped
  csvfanin --count --partial < <(cat in) >again
  gives 'count\n18\n' csvfanin --merge direct piped again
  cp piped copy
  fails 1 'same input, a pipe' csvfanin --merge piped copy
}

@test "refused: parts of different inputs, of a file that has grown, or of different cuts" {
  parts 2 --count in
  cp in twin
  csvfanin --count --part 2/2 --partial twin >other
  fails 1 'parts of different inputs' csvfanin --merge 1 other
  csvfanin --count --part 2/3 --partial in >other
  fails 1 'different cuts' csvfanin --merge 1 other
  csvfanin --count --part 2/2 --rows 1 --partial in >other
  fails 1 'different cuts' csvfanin --merge 1 other
  csvfanin --count --part 2/2 --encoding latin1 --partial in >other
  fails 1 'different cuts' csvfanin --merge 1 other
  sed -i s/1.5/9.5/ in
  csvfanin --count --part 2/2 --partial in >other
  fails 1 'a file changed between them' csvfanin --merge 1 other
  echo c,1,, >>in
  csvfanin --count --part 2/2 --partial in >other
  fails 1 'parts of different inputs' csvfanin --merge 1 other
}

@test "refused: a part of a list whose file has changed since, but not one whose file is gone" {
  cp in twin
  printf 'in\ntwin\n' >list
  parts 2 --count -T list
  echo c,1,, >>twin
  fails 1 "2 is stale: $(pwd -P)/twin has changed" csvfanin --merge 1 2
  csvfanin --count -T list --part 2/2 --partial -o 2
  rm twin
  gives 'count\n13\n' csvfanin --merge 1 2
}

@test "refused: parts of different lists, and a part touches no other part's file" {
  cp in twin
  printf 'in\nabsent\ntwin\n' >list
  csvfanin --count -T list --part 3/3 --partial >third
  printf 'in\ntwin\nabsent\n' >list
  csvfanin --count -T list --part 1/3 --partial >first
  fails 1 'parts of different inputs' csvfanin --merge --partial first third
}

@test "refused: another query, though another spelling of the same one is none" {
  cp in twin
  csvfanin -k k --sum v --partial in >first
  for query in '-k t --sum v' '-k k --mean v' '-k k --sum s=v' '-k k --sum v -i' '-k k --sum v --numeric' \
    '-k k --sum v -w v>1' '-k k --sum v --na 2' '-k k --sum v --weight v' '-k k --sum v --count'; do
    # shellcheck disable=SC2086  # The query is several words.
    csvfanin $query --partial twin >second
    fails 1 'second holds another query than first' csvfanin --merge first second
  done
  csvfanin --sum 2 -k K --partial twin >second
  csvfanin --merge first second | tail -n 1 | prints b,-4
  csvproject -c t,v,d,k in >twin
  csvfanin -k 1 --sum v --partial in >first
  csvfanin -k 1 --sum v --partial twin >second
  fails 1 'another query' csvfanin --merge first second
  printf 'a,A\n1,2\n' | csvfanin --sum a --partial >first
  printf 'a,A\n1,2\n' | csvfanin --sum A --partial >second
  fails 1 'another query' csvfanin --merge first second
}

@test "refused: a state cut short anywhere, changed anywhere, or added to" {
  csvfanin -k k --sum v --partial in >state
  size=$(stat -c %s state)
  for ((at = 0; at < size; at += 7)); do
    head -c $at state >bad
    fails 1 'bad is a damaged' csvfanin --merge bad
    { tail -c +$((at + 1)) state | head -c 1 | tr '\0-\377' '\1-\377\0' && tail -c +$((at + 2)) state; } >>bad
    fails 1 'bad is ' csvfanin --merge bad
    [[ -z $output ]]
  done
  cat state state >bad
  fails 1 'damaged' csvfanin --merge bad
  fails 1 'in is not a state' csvfanin --merge in
  sed '1s/state 1/state 2/' state >bad
  fails 1 'later version' csvfanin --merge bad
}

@test "any number of states merge with few descriptors" {
  parts 40 "${ALL[@]}" in
  (ulimit -n 20 && gives "$RESULT" csvfanin --merge {1..40})
}
