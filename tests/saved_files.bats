#!/usr/bin/env bats
# One table, as people and spreadsheets save it: each form gives the same result, or a hint that then works.
# shellcheck disable=SC2016  # $1 is a column.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  printf '%s\n' id,city,amount,day 1,Zürich,1234.50,2024-01-31 2,Oslo,87.25,2024-02-03 \
    3,Zürich,-15.00,2023-12-05 4,Lima,20500,2024-03-11 >clean.csv
}

saved_as() { sed -E "$1" clean.csv >t.csv; }

# reads_right OPTION...: t.csv gives the clean file's projection, and its rows for a text, a number and a date.
reads_right() {
  ids_where() { csvfilter "$@" t.csv | csvproject --trim -N -c id | paste -sd ' '; }
  csvproject --trim -N -D, -c city,id "$@" t.csv | prints Zürich,1 Oslo,2 Zürich,3 Lima,4
  ids_where 'city == "Zürich"' "$@" | prints '1 3'
  ids_where 'amount == 1234.5 || amount < 0 || amount > 20000' "$@" | prints '1 3 4'
  ids_where 'day >= 2024-02-01' "$@" | prints '2 4'
}

# needs 'HINT' OPTION...: without the options t.csv is refused with this hint, and with them it reads right.
needs() {
  run --separate-stderr ! csvfilter 'amount > -100 && day > 2000-01-01' t.csv
  # shellcheck disable=SC2053,SC2154  # The hint is a pattern, and Bats sets stderr.
  [[ $stderr == *hint:*$1* ]] || { echo "$stderr" && return 1; }
  reads_right "${@:2}"
}

@test "line ends, blank lines and a byte order mark" {
  for edit in 's/$/\r/' '2,3s/$/\r/' '1s/^/\xEF\xBB\xBF/' '3s/^/  \n/' '$s/$/\n\n\n/' '$s/$/\n,,,\n,,,/' '3s/^/,,,\n/'; do
    saved_as "$edit" && reads_right
  done
  tr '\n' '\r' <clean.csv >t.csv && reads_right
  head -c -1 clean.csv >t.csv && reads_right
}

@test "separators, quotes and padding" {
  for edit in 's/,/;/g' 's/,/\t/g' 's/,/ | /g' 's/,/, /g' 's/[^,]+/"&"/g' 's/[^,]+/ "&" /g' 's/$/,/' '2,$s/$/,/' \
    's/,/;/g; 1s/^/sep=;\n/'; do
    saved_as "$edit" && reads_right
  done
}

@test "names in another case, with spaces, in another order and among others" {
  for edit in '1s/.*/\U&/' '1s/[^,]+/& /g' 's/([^,]*),(.*)/\2,\1/' 's/^/x,/' 's/^/,/'; do
    saved_as "$edit" && reads_right
  done
}

@test "a name with its accent as a character of its own" {
  printf 'Zu\xCC\x88rich,n\n1,2\n' | gives '1\n' csvproject -N -c Zürich
}

@test "numbers and dates in the other forms that leave no doubt" {
  for edit in 's/1234.50/1.2345E+03/' 's/20500/+020500.0/' 's/-(..)-/\/\1\//' 's/-(..)-/\1/' '2,$s/$/ 00:00:00/'; do
    saved_as "$edit" && reads_right
  done
}

@test "titles, export details and group names above the header" {
  saved_as '1s/^/Sales,,,\n,,,\n/' && needs '--skip 2' --skip 2
  saved_as '1s/^/Exported,2024-04-01\nBy,someone\n/' && needs '--skip 2' --skip 2
  saved_as '1s/^/Details,,Values,\n/' && needs '--skip 1' --skip 1
}

@test "notes below the table" {
  saved_as '$s/$/\n\nSource: the ledger/' && needs '--rows' --rows 4
}

@test "Excel's Unicode text" {
  sed 's/,/\t/g; s/$/\r/' clean.csv | iconv -f UTF-8 -t UTF-16 >t.csv
  needs '--encoding UTF-16' --encoding UTF-16
}

@test "a Windows code page passes through, and is named where accented text is sought in it" {
  iconv -f UTF-8 -t cp1252 clean.csv >t.csv
  gives '2\n' csvfilter -N -c id 'city == "Oslo"' t.csv
  fails 0 't.csv is not UTF-8*--encoding' csvfilter 'city == "Zürich"' t.csv
  gives '1\n3\n' csvfilter -N -c id 'city == "Zürich"' clean.csv
  reads_right --encoding cp1252
  printf 'id,caf\xE9\n' | fails 2 'not UTF-8*--encoding' csvproject -c café
}

@test "decimal commas and thousands marks" {
  saved_as 's/,/;/g; s/\./,/' && needs '--decimal-comma' --decimal-comma
  saved_as 's/1234.50/"1,234.50"/; s/20500/"20,500"/' && needs '--thousands ,' --thousands ,
  saved_as 's/,/;/g; s/\./,/; s/1234/1.234/; s/20500/20.500/' &&
    needs '--decimal-comma --thousands .' --decimal-comma --thousands .
  saved_as 's/,/;/g; s/\./,/; s/1234/1\xC2\xA0234/' &&
    needs '--decimal-comma --thousands' --decimal-comma --thousands $'\xC2\xA0'
}

@test "dates in local forms" {
  day='(....)-(..)-(..)$'
  saved_as "s,$day,\3/\2/\1," && needs "--date-format '%d/%m/%Y'" --date-format %d/%m/%Y
  saved_as "s,$day,\2/\3/\1,; s,0(./),\1,g" && needs "--date-format '%m/%d/%Y'" --date-format %m/%d/%Y
  saved_as "s,$day,\3.\2.\1 08:30," && needs "--date-format '%d.%m.%Y %H:%M'" --date-format '%d.%m.%Y %H:%M'
  saved_as "s,20(..)-(..)-(..)$,\3-\2-\1,; s/-01-/-Jan-/; s/-02-/-Feb-/; s/-03-/-Mar-/; s/-12-/-Dec-/" &&
    needs "--date-format '%d-%b-%y'" --date-format %d-%b-%y
}

@test "a date that two forms fit is offered both" {
  printf 'day\n01/02/2024\n' | fails 1 "'%d/%m/%Y' or '%m/%d/%Y'" csvfilter 'day > 2000-01-01'
}

@test "a spreadsheet's error value can be counted as missing" {
  saved_as 's/87.25/#DIV\/0!/' && needs "--na '#DIV/0!'" --na '#DIV/0!'
}

@test "a number with a unit or another minus sign is refused, and the hint says how to keep it" {
  for cell in '$15.00' '15 kg' '(15.00)' '15.00-' '−15.00'; do
    printf 'n\n%s\n' "$cell" | fails 1 'is not a number*replace(' csvfilter 'n < 0'
  done
  printf 'n\n−15.00\n' | gives '−15.00\n' csvfilter -N 'replace(n, /−/, "-") < 0'
}
