# For the tests of examples/: inputs, and the one run that each recipe must equal.
EXAMPLES=$ROOT/examples
export CARTS='page == "cart" && price > 450'

generate() {
  "$FANFOLD_BUILD/tests/generate" "$@"
}

# make_logs COUNT: that many click logs, in a folder whose name a careless recipe would split.
make_logs() {
  mkdir 'the logs'
  for seed in $(seq -f %02g "$1"); do generate clicks 500 "$((10#$seed))" >"the logs/day $seed.csv"; done
}

# Clicks in which each item goes on in a line that looks like a row.
clicks_with_line_breaks() {
  generate clicks "$1" | sed '2,$s/,\(i[0-9]*\),/,"\1\nu1,1,cart,i1,499\n",/'
}

by_page() {
  csvfanin -k page --count --mean price --distinct user "$@"
}

# same_table FILE: standard input is FILE, and more than a header.
same_table() {
  cmp - "$1" && (($(wc -l <"$1") > 2))
}

run_example() {
  "$EXAMPLES/$1" "${@:2}"
}
