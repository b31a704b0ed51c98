#!/usr/bin/env bats
# shellcheck disable=SC2016  # $1 and backticks are the expression language's own.
load helpers

# cells VALUE...: in.csv has a row for each, numbered in column n. A value with | fills both x and y.
cells() {
  local value n=0
  echo 'n|x|y' >in.csv
  for value; do
    [[ $value == *'|'* ]] || value+='|'
    echo "$((++n))|$value"
  done >>in.csv
}

# keeps 'NUMBERS' EXPR [OPTION...]: the expression holds for just those rows.
keeps() {
  local expected=$1
  shift
  gives "${expected:+${expected// /\\n}\\n}" csvfilter -N -c n "${@:2}" -- "$1" in.csv
}

# computes EXPR VALUE...: the expression's value in each row. Options for the tool are in $options.
computes() {
  local expression=$1
  shift
  csvproject -c n,y -a "z=$expression" ${options:+"${options[@]}"} in.csv >out.csv
  tail -n +2 out.csv | cut -d'|' -f3- | prints "$@"
}

refuses() { fails 2 "$1" csvfilter -- "$2" in.csv; }

repeat() { awk -v text="$1" -v count="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'; }

@test "numbers are read in every decimal form" {
  cells +6.5 000052000 .5 1e-300 -7. 65E-1 '" 6.5"'
  keeps '1 6' 'n < 7 && x == 6.50'
  keeps '2' 'n < 7 && x == 52e3'
  keeps '3 4' 'n < 7 && x > 0 && x < 1'
  keeps '5' 'n < 7 && -7 >= x'
  fails 1 'in.csv:8: column x: " 6.5" is not a number' csvfilter 'x > 0' in.csv
}

@test "comparisons are exact where doubles are not" {
  cells 9007199254740992 9007199254740993 0.1 0.10000000000000000000000000000000000000001 1e399
  keeps '2' 'x == 9007199254740993'
  keeps '1 2 4 5' 'x > 0.1'
  keeps '3' 'x + 0.2 == 0.3'
  keeps '3 4' 'x <= 0.10000000000000000000000000000000000000001'
  keeps '5' 'x * x > 1e399'
}

@test "each comparison with a number agrees with awk" {
  awk 'BEGIN { srand(1); print "n|x|y"
    for (n = 1; n <= 3000; n++) printf "%d|%.*f|%d\n", n, n % 4, (int(rand() * 81) - 40) / 8, rand() * 9 - 4 }' >in.csv
  for relation in '==' '!=' '<' '<=' '>' '>='; do
    for right in 0 -2 2.5 -1.125 0.0001 1e30 '$3' '$3 * 2 - 1'; do
      keeps "$(awk -F'|' "NR > 1 && \$2 $relation $right { print \$1 }" in.csv | paste -sd' ')" "\$2 $relation $right"
    done
  done
}

@test "a number has at most 400 digits on either side of the point" {
  cells "$(repeat 9 400).$(repeat 9 400)"
  computes 'x + 1e-400' "1$(repeat 0 400)"
  for cell in 1e400 1e-401 1e999999999999; do
    cells $cell
    fails 1 '400 digits' csvfilter 'x > 0' in.csv
    refuses '400 digits' "n > $cell"
  done
}

@test "inf compares, and is an error in arithmetic" {
  cells 1e399 inf -Inf
  keeps '2' 'x > 1e399'
  keeps '1 3' 'x < inf'
  keeps '3' 'x == -inf'
  fails 1 'in.csv:3: column x: inf cannot be used in arithmetic' csvfilter 'x * 0 == 0' in.csv
  refuses 'inf cannot' 'x + inf > 0'
}

@test "a missing number satisfies only != and spreads through arithmetic" {
  cells '' NA n/a nan Null 0
  for relation in '==' '<=' '>='; do keeps '6' "x $relation 0"; done
  keeps '' 'x < 0 || x > 0'
  keeps '1 2 3 4 5' 'x != 0'
  keeps '1 2 3 4 5' 'missing(x)'
  keeps '1 2 3 4 5' '!(x >= 0)'
  keeps '1 2 3 4 5' 'x not in (0)'
  keeps '1 2 3 4 5 6' 'missing(1 / x)'
  keeps '2' 'x == "NA"'
  computes 'x + 1' '' '' '' '' '' 1
}

@test "anything else is an error whose hint names the option" {
  cells 1 T
  fails 1 'in.csv:3: column x: "T" is not a number*--na T counts it as missing' csvfilter 'x > 0' in.csv
  cells '1,5'
  fails 1 '--decimal-comma reads it as 1.5' csvfilter 'x > 0' in.csv
  cells '1,234'
  fails 1 '--thousands , reads it as 1234; --decimal-comma reads it as 1.234' csvfilter 'x > 0' in.csv
  cells '1.234,5'
  fails 1 '--decimal-comma --thousands . reads it as 1234.5' csvfilter 'x > 0' in.csv
  cells '$(x)'
  fails 1 "--na '\$(x)'" csvfilter 'x > 0' in.csv
}

@test "--na adds spellings, also those that look like numbers or dates" {
  cells M T -9999 9999 NA
  keeps '4' 'x < 10000' --na M,T,-9999
  keeps '1 2 3 5' 'missing(x)' --na M,T,-9999
  keeps '3' 'x == "-9999"' --na -9999
  cells 9999-12-31 2024-01-31
  keeps '2' 'x > 2000-01-01' --na 9999-12-31
}

@test "--decimal-comma and --thousands say how cells are spelt" {
  cells 1,5 1.234,25 1234
  keeps '2' 'x > 1234.2' --decimal-comma --thousands .
  local options=(--decimal-comma --thousands .)
  computes 'x / 2' 0,75 617,125 617
  computes '1.50' 1,5 1,5 1,5
  cells 1.5
  fails 1 '"1.5" is not a number' csvfilter --decimal-comma 'x > 0' in.csv
  fails 1 '"1.5" is not a number' csvfilter "${options[@]}" 'x > 0' in.csv
  cells 1,234,567.5 12,34
  keeps '1' 'n == 1 && x == 1234567.5' --thousands ,
  fails 1 '"12,34" is not a number' csvfilter --thousands , 'x > 0' in.csv
  fails 2 'both thousands and the fraction' csvfilter --thousands , --decimal-comma 'x > 0' in.csv
  cells $'1\xc2\xa0234'
  keeps '1' 'x == 1234' --thousands $'\xc2\xa0'
}

@test "computed numbers are plain decimals, and quotients round half to even" {
  cells '1.50|2' '1e20|3' '2|3' '1.000000000000025|1' '1e-7|-4' '5|0'
  computes 'x * y' 3 300000000000000000000 6 1.000000000000025 -0.0000004 0
  computes 'x / y' 0.75 33333333333333333333 0.666666666666667 1.00000000000002 -0.000000025 ''
  cells 10
  computes '1 + 2 * x - 6 / 3 - -x * (1 - 2)' 9
  computes '1000/10 - 2024 - 2' -1926
}

@test "columns go by name, position or backticks" {
  printf 'Wban Number,a`b,OR,größe,Sepal.Length,not\n1,2,3,4,5,6\n' >in.csv
  gives '1\n' csvfilter -N -c 1 '`Wban Number` + `a``b` == OR and $4 == größe and sepal.length < not' in.csv
  refuses 'backticks' 'Wban Number == 1'
  refuses 'nothing' 'nothing == 1'
  refuses '7' '$7 == 1'
  refuses 'start at $1' '$0 == 1'
}

@test "the literal sets the kind of comparison" {
  cells 01 1 1.0 10 9
  keeps '1 2 3' 'x == 1'
  keeps '2' 'x == "1"'
  keeps '1 3 4 5' "'1' != x"
  keeps '5' 'x > "10"'
  keeps '4' 'x > 9'
  refuses 'expected a number' 'x + 1 == "2"'
}

@test "text literals take C's escapes" {
  cells $'a\tb' "it's" 'a\b' é
  keeps '1' 'x == "a\tb" && x == "\x61\11b"'
  keeps '2' "x == 'it\\'s'"
  keeps '3' 'x == "a\\b"'
  keeps '4' 'x == "\u00e9"'
  refuses 'unknown escape' 'x == "\d"'
}

@test "dates are compared to the literal's precision, in UTC" {
  cells 2024-01-31 '2024/01/31 08:30:59.999' 20240131 2024-02-01T00:30:00+01:00 2024-01-31T23:30-01:00 '' 2024-01-30T23:59:59Z
  keeps '1 2 3 4' 'x == 2024-01-31'
  keeps '1 2 3 4 7' 'x <= 2024-01-31'
  keeps '5' 'x > 2024-01-31'
  keeps '5' '"2024-01-31" < x'
  keeps '5 6 7' 'x != 2024-01-31'
  keeps '2' 'x == 2024-01-31T08:30'
  keeps '2' 'x == 2024-01-31T09:30:59.9+01:00'
  keeps '' 'x == 2024-01-31T08:30:00'
  keeps '1' 'x == "2024-01-31"'
  keeps '1 2 3 4 7' 'x in (2024-01-31T08:30, 2024-01-31, 2024-01-30)'
}

@test "against a date, a cell must be one" {
  for cell in 2023-02-29 31/01/2024; do
    cells $cell
    fails 1 "\"$cell\" is not a date*--date-format" csvfilter 'x > 2024-01-01' in.csv
    fails 1 'is not a date' csvfilter 'x > "2024-01-01"' in.csv
  done
}

@test "what looks like a date is never arithmetic" {
  cells 1
  for literal in 2024-02 2024-2-1 2024/02/01 2024-02-1 01/02/2024; do refuses 'neither a whole date' "x > $literal"; done
  refuses 'not a date' 'x > 2024-02-30'
  keeps '1' 'x < 2024 - 02'
}

@test "--date-format reads cells and quoted literals, whatever the zone" {
  cells '31/01/2024 23:00' '1/2/2024 0:00' 2024-03-01
  keeps '2 3' 'x >= 2024-02-01' --date-format '%d/%m/%Y %H:%M'
  keeps '1' 'x < "01/02/2024 00:00"' --date-format '%d/%m/%Y %H:%M'
  fails 1 'is not a date' csvfilter --date-format '%m/%d/%Y %H:%M' 'x > 2024-01-01' in.csv
  fails 1 'is not a date' csvfilter --date-format '%d/%m/%Y' 'x > 2024-01-01' in.csv
  for format in %d/%M/%Y %Y-%M '%d/%m/%Y %H:%m'; do
    fails 2 '%m is the month and %M the minute' csvfilter --date-format "$format" 'x > 2024-01-01' in.csv
  done
  fails 2 'cannot use %Z' csvfilter --date-format '%F %Z' 'x > 2024-01-01' in.csv
  cells 86399 86400
  TZ=XXX-9 keeps '2' 'x == 1970-01-02' --date-format %s
}

@test "two columns compare as numbers, dates or text" {
  cells '9|10' '1.0|01' '2024-01-31T12:00+02:00|2024-01-31 11:00' '20240131|2024-01-31' 'b|a' '|1' 'NA|US' '|'
  keeps '1 3 7' 'x < y'
  keeps '2 4 8' 'x == y'
  keeps '1 3 5 6 7' 'x != y'
  keeps '2 4 5' 'x >= y'
  cells '1|a'
  keeps '1' 'x != y'
  fails 1 'column y: "a" is not a number' csvfilter 'x < y' in.csv
  cells 'a|2024-01-31'
  fails 1 'column x: "a" is not a date' csvfilter 'x < y' in.csv
}

@test "in takes numbers or texts, a thousand of them too" {
  cells 01 2.50 -3 4 1e30 ''
  keeps '1 2 3 5' 'x in (1.0, 2.5, -3, 0, 10e29)'
  keeps '4 6' 'x in ("1", "4", "")'
  cells 0.0000001 0.000000 2.5000000 9007199254740993.0 1e2 0.5
  keeps '1 2 3 4 5' 'x in (1e-7, 0, 2.5, 9007199254740993, 100, 0.5000001)'
  refuses 'not a mix' 'x in (1, "a")'
  awk 'BEGIN { print "n|x|y"; for (n = 1; n <= 4000; n++) printf "%d|%0*d-tail-of-the-text|k%d\n", n, n % 30, n, n }' >in.csv
  keeps "$(seq -s' ' 3 3 3000)" "n in ($(seq -s, 3 3 3000))"
  for column in 2 3; do
    keeps "$(seq -s' ' 7 7 4000)" "\$$column in ($(awk -F'|' -v c=$column 'NR > 1 && $1 % 7 == 0 { print "\"" $c "\"" }' in.csv | paste -sd,))"
  done
}

@test "~ and !~ match regular expressions" {
  cells Cart 'a cart' a/b ÉTÉ $'caf\xe9'
  keeps '2' 'x ~ /cart/'
  keeps '3 4 5' 'x !~ /cart/i'
  keeps '1' 'x ~ /^.art$/'
  keeps '3' 'x ~ /a\/b/ && x ~ /[/]/ && x ~ /^a/ && x ~ /b$/'
  keeps '5' 'x ~ /^caf.$/'
  cells Cart ÉTÉ
  keeps '2' 'x ~ /été/i'
  refuses 'bad regular expression' 'x ~ /(/'
}

@test "logic binds as usual and stops early" {
  cells 1 T 3 4
  keeps '3 4' 'x != "T" && x > 1'
  keeps '2 4' 'x == "T" or x > 3'
  keeps '1 4' 'n == 1 || n > 2 && n > 3'
  keeps '4' '(n == 1 || n > 2) AND NOT n <= 3'
  keeps '1 3' '!(x == "T" || x == 4)'
  fails 1 '"T" is not a number' csvfilter 'x > 1 && x != "T"' in.csv
  computes 'n > 2' false false true true
}

@test "the fault reported is the first in the input" {
  cells '1|1' '1|B' 'A|1'
  fails 1 'in.csv:3: column y: "B"' csvfilter 'x > 0 && y > 0' in.csv
}

@test "text functions count characters" {
  cells 'Größe 12|ö' 'a-b-c|\1' ''
  computes 'len(x)' 8 5 0
  computes 'upper(substr(x, 1, 3))' GRÖ A-B ''
  computes 'lower(x)' 'größe 12' a-b-c ''
  computes 'substr(x, len(x) - 1)' 12 -c ''
  computes 'replace(x, /-/, "")' 'Größe 12' abc ''
  computes 'replace(x, /(\w)-/, "\1\1\\")' 'Größe 12' 'aa\bb\c' ''
  computes 'replace(x, /-/, y)' 'Größe 12' 'a\1b\1c' ''
  computes 'filename()' in.csv in.csv in.csv
  keeps '1' 'contains(x, "ße") && startswith(x, "Größe 12") && endswith(x, 12)'
  keeps '1 3' 'contains(x, y)'
  keeps '1' 'n == 1 && substr(x, 7, 2) > 9'
  refuses 'from 1' 'substr(x, 0, 1) == "a"'
  fails 1 'not a whole number' csvfilter 'substr(x, 1, n / 2) == "a"' in.csv
}

@test "a syntax error points at its place" {
  cells 1
  run -2 csvfilter 'x > 1 && y = 2' in.csv
  [[ ${lines[1]} == *'x > 1 && y = 2' && ${lines[2]} == *'^' && ${#lines[2]} == $((${#lines[1]} - 2)) ]]
  refuses 'write ==' 'x = 1'
  refuses 'text goes in quotes: "cart"' 'x == cart'
  refuses 'do not chain' '1 < x < 5'
  refuses 'expected a condition' 'x'
  refuses 'expected a condition' 'x == 1 || 2'
  refuses 'missing(x)' 'x is null'
  refuses 'unknown function' 'length(x) > 1'
  refuses 'number of arguments' 'len(x, y) > 1'
  for unfinished in '' 'x >' '(x > 1' 'x == "a' 'x ~ /a' '`x' 'x in (1,' 'len(x' 'x > 1)'; do refuses '^' "$unfinished"; done
}

@test "depth is limited to 200, and length is not" {
  cells 1 2
  keeps '1' "$(repeat '(' 200)x == 1$(repeat ')' 200)"
  keeps '1' "$(repeat 'x + (' 200)x$(repeat ')' 200) == 201"
  refuses '200' "$(repeat '(' 201)x == 1$(repeat ')' 201)"
  refuses '200' "$(repeat '!' 50000)x == 1"
  refuses '200' "$(repeat '-' 50000)x == 1"
  keeps '2' "$(repeat 'x==0||' 10000)x == 2"
  keeps '2' "$(repeat 'x+' 10000)0 == 20000"
}
