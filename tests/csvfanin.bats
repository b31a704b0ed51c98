#!/usr/bin/env bats
# shellcheck disable=SC2154  # Bats sets stderr.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  save sales 'shop,item,price,n\nb,pen,1.50,2\na,ink,NA,1\nb,ink,2.25,\na,,,3\nb,pen,0.25,4\n'
}

@test "aggregates come in command order, under their names, for keys in order" {
  gives 'shop,max_price,count,total,sum_n,distinct_item,mean_price,min_price\na,,2,,4,1,,\nb,2.25,3,4,6,2,1.33333333333333,0.25\n' \
    csvfanin -k shop --max price --count --sum total=price,n --distinct item --mean price --min price sales
}

@test "--first and --last take the row's value, empty or not" {
  gives 'shop,first_price,last_item\na,NA,\nb,1.50,pen\n' csvfanin -k shop --first price --last item sales
}

@test "without a key there is one row, even of nothing, and without an aggregate the keys" {
  gives 'count,distinct_item\n5,2\n' csvfanin --count --distinct item sales
  gives 'count,sum_price,distinct_item,last_n\n0,,0,\n' csvfanin -w 'n > 9' --count --sum price --distinct item --last n sales
  gives 'count,sum_price\n0,\n' csvfanin --count --sum price /dev/null
  gives 'item\n""\nink\npen\n' csvfanin -k item sales
  gives 'shop,count\n' csvfanin -w 'n > 9' -k shop --count sales
  gives '' csvfanin -k shop --count /dev/null
  fails 2 'an aggregate' csvfanin sales
}

@test "keys sort by their bytes, column by column" {
  save in 'a,b\nab,a\na,z\n"a ",a\nB,1\né,1\na\1,1\na\0,1\n,1\n'
  gives 'a,b\n,1\nB,1\na,z\na\0,1\na\1,1\n"a ",a\nab,a\né,1\n' csvfanin -k a,b in
}

@test "--numeric sorts by value, text last, and both foldings print normal forms" {
  save in 'k\n10\npear\n007\n-1e2\n7.0\nPear\n.5\nNA\n""\n1e30\n-inf\n'
  gives 'k,count\n-inf,1\n-100,1\n0.5,1\n7,2\n10,1\n1000000000000000000000000000000,1\n,1\nna,1\npear,2\n' \
    csvfanin -k k --numeric -i --count in
}

@test "--na does not part equal keys, and -i folds a long value as a short one" {
  printf 'k\n-999\n-999.0\n' | gives 'k,count\n-999,2\n' csvfanin -k k --numeric --na -999 --count
  { echo k && printf 'Α\xcc\x81ᄀ\xe1\x85\xa1%.0s' {1..9000} && echo && printf 'ά가%.0s' {1..9000} && echo; } >in
  gives 'distinct_k\n1\n' csvfanin -i --distinct k in
}

@test "-i folds the values of --distinct too, and --numeric does not" {
  save in 'v\nPear\nPEAR\n7\n07\n'
  gives 'distinct_v\n3\n' csvfanin -i --numeric --distinct v in
}

@test "sums are exact, whatever their size and scale" {
  save in 'k,v\na,0.1\na,0.2\nb,9223372036854775807\nb,9223372036854775807\nc,1e40\nc,1e-40\nc,-1e40\nd,5\nd,-5\n'
  gives "k,sum_v\na,0.3\nb,18446744073709551614\nc,0.$(printf '%039d' 0)1\nd,0\n" csvfanin -k k --sum v in
  { echo v && yes 99999999999999999999999999999999999999 | head -n 1000; } >in
  gives 'sum_v,mean_v\n99999999999999999999999999999999999999000,99999999999999999999999999999999999999\n' \
    csvfanin --sum v --mean v in
}

@test "--weight leaves out the rows where the value or the weight is missing" {
  gives 'shop,count,sum_price,mean_price,max_price\na,4,,,\nb,6,4,0.666666666666667,2.25\n' \
    csvfanin -k shop --weight n --count --sum price --mean price --max price sales
  save in 'v,w\n1,2\n3,-2\n'
  gives 'count,mean_v\n0,\n' csvfanin --weight w --count --mean v in
}

@test "--min and --max take numbers of any size, and dates as they are written" {
  save in 'n,d\n1e30,2024-01-31T23:00:00-05:00\n-007,2024/02/01\ninf,20240115\nNA,\n'
  gives 'min_n,min_d,max_n,max_d\n-7,20240115,inf,2024-01-31T23:00:00-05:00\n' csvfanin --min n,d --max n,d in
  save in 'd,n\n310124,9110\n010224,1125\n'
  gives 'max_d,max_n\n010224,9110\n' csvfanin --date-format %d%m%y --max d,n in
  echo 320124,1 >>in
  fails 1 'column d has both dates' csvfanin --date-format %d%m%y --max d in
  save in 'k,d\na,2024-01-31\na,0\n'
  fails 1 'key "a": column d has both dates, such as "2024-01-31", and numbers*--na' csvfanin -k k --max d in
  save in 'd\n31/01/2024\n'
  fails 1 'in:2: column d: *not a date*--date-format' csvfanin --max d in
}

@test "of many groups that mix dates and numbers, the error names the lowest key" {
  { echo k,d && seq -f %06g,0 60000 && seq -f %06g,2024-01-31 60000; } >in
  for threads in 1 2 4; do
    fails 1 'key "000001": column d has both dates' csvfanin -j $threads -k k --max d in
  done
}

@test "a value that is no number is an error with its line, or a rejected row that counts nowhere" {
  save in 'k,v,w\na,1,1\nb,2,T\na,x,1\na,4,inf\n'
  fails 1 'in:3: column w: "T" is not a number*--na T' csvfanin -k k --sum v,w in
  run --separate-stderr csvfanin -k k --count --sum v,w --distinct v --rejects bad in
  [[ $output == $'k,count,sum_v,sum_w,distinct_v\na,1,1,1,1' && $stderr == *'rejected 3'* ]]
}

@test "computed numbers and numeric keys take the input's decimal comma" {
  save in 'k;v\n1,50;1.000,5\n1,5;2,25\n'
  gives 'k;sum_v\n1,5;1002,75\n' csvfanin -k k --numeric --decimal-comma --thousands . --sum v in
  gives 'sum_v\n"1002,75"\n' csvfanin --decimal-comma --thousands . --sum v in
}

@test "an added column can be a key or be aggregated, and names may not clash" {
  gives 'big,sum_cost\nA,\nB,4\n' csvfanin -a 'big=upper(shop)' -a 'cost=price * n' -k big --sum cost sales
  fails 2 'two columns named "shop"' csvfanin -k shop --sum shop=n sales
  fails 2 'two columns named "count"' csvfanin --count --count sales
}

@test "without names, no header is written" {
  tail -n +2 sales | gives 'a,4\nb,6\n' csvfanin -n -k 1 --sum 4
}

@test "a last row of totals gets a notice that names --rows" {
  save in 'k,v\nTotal recall,1\nb,2\n"TOTAL:",3\n\n'
  run --separate-stderr csvfanin --sum v in
  [[ $output == $'sum_v\n6' && $stderr == *'in: '*Total*'--rows 2 '* ]]
  gives 'sum_v\n3\n' csvfanin --sum v --rows 2 in
  run --separate-stderr csvfanin --sum v in in
  [[ $stderr == *'in and 1 more: '*'--rows N '* ]]
  save in 'k,v\n1,1\nTotal,1\n'
  fails 1 'not a number*row of totals, --rows' csvfanin --sum k in
  save in 'k,v\nTotally,1\n'
  gives 'sum_v\n1\n' csvfanin --sum v in
}

@test "a click log's counts, sums and distinct items are awk's, on any threads" {
  "$FANFOLD_BUILD/tests/generate" clicks-10k 100000 >in
  mawk -F, 'NR > 1 { rows[$1]++; sub(/\./, "", $5); cents[$1] += $5; items[$1] += !seen[$1, $4]++; last[$1] = $2 }
    END { for (user in rows) print user "," rows[user] "," cents[user] "," items[user] "," last[user] }' in | sort >expected
  for threads in 1 4; do
    csvfanin -j $threads -N -a 'cents=price * 100' -k user --count --sum cents --distinct item --last ts in | cmp - expected
  done
}

@test "a key of one column sorts and prints as one of several does" {
  save in 'a\nab\na\1\n"a"\na\0b\n""\na\0\na\n'
  gives 'a,count\n,1\na,2\na\0,1\na\0b,1\na\1,1\nab,1\n' csvfanin -k a --count in
}
