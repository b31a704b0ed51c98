# For the tests of csvfanout.

# clicks ROWS KEYS [WIDTH]: a table of user, n and text, where n counts the rows and text is up to that wide.
clicks() {
  gawk -v rows="$1" -v keys="$2" -v width="${3:-60}" 'BEGIN {
    srand(keys); print "user,n,text"
    for (n = 1; n <= rows; n++) printf "u%d,%d,%*s\n", rand() * keys, n, 1 + rand() * width, "x"
  }'
}

# is_fan_out FOLDER TABLE: each value of the first column has a file with its rows, and the manifest says so.
is_fan_out() {
  tail -n +2 "$2" | sort -s -t, -k1,1 | gawk -F, -v header="$(head -n 1 "$2")" -v listing="$BATS_TEST_TMPDIR.list" '
    $1 != key { if (rows) print key ".csv," rows "," key "," >listing; key = $1; rows = 0; print header }
    { rows++; print }
    END { print key ".csv," rows "," key "," >listing }' >"$BATS_TEST_TMPDIR.rows"
  tail -n +2 "$1/.manifest" | cmp - "$BATS_TEST_TMPDIR.list" &&
    cut -d, -f1 "$BATS_TEST_TMPDIR.list" | (cd "$1" && xargs cat) | cmp - "$BATS_TEST_TMPDIR.rows" &&
    (($(find "$1" -mindepth 1 | wc -l) == $(wc -l <"$1/.manifest")))
}

# entries FOLDER: what it holds, hidden or not, at any depth.
entries() {
  find "$1" -mindepth 1 -printf '%P\n' | sort
}

no_hidden_leftovers() {
  find . -name '*.fanfold-*' | prints
}
