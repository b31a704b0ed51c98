load ../helpers
load ../examples

FRAMES=$FANFOLD_BUILD/cluster/frames/bin

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  generate census 2000 1 >"it's a.csv"
  generate census 2000 2 >b.csv
}

# The frame keeps the codes as they are written, and has the age and the income as numbers.
holds_the_adults() {
  csvfilter 'AGEP >= 18 && PINCP > 1000' -c SERIALNO,ST,AGEP,PINCP "it's a.csv" b.csv |
    awk -F, -v OFS=, 'NR > 1 { $3 += 0; $4 += 0 } 1' >expected
  "$FRAMES/python3" -c 'import pandas, sys; pandas.read_feather(sys.argv[1]).to_csv(sys.stdout, index=False)' "$1" |
    same_table expected
}

@test "pandas takes the rows and saves them as Feather" {
  "$FRAMES/python3" "$EXAMPLES/to_pandas.py" adults.feather "it's a.csv" b.csv
  holds_the_adults adults.feather
}

@test "R takes the rows and saves them as Feather" {
  "$FRAMES/Rscript" "$EXAMPLES/to_readr.R" adults.feather "it's a.csv" b.csv
  holds_the_adults adults.feather
}

@test "neither saves a table that an error cut short" {
  echo 1,2 >>b.csv
  fails 1 b.csv:2002: "$FRAMES/python3" "$EXAMPLES/to_pandas.py" adults.feather "it's a.csv" b.csv
  fails 1 b.csv:2002: "$FRAMES/Rscript" "$EXAMPLES/to_readr.R" adults.feather "it's a.csv" b.csv
  [[ ! -e adults.feather ]]
}
