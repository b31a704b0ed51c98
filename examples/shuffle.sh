#!/usr/bin/env bash
# An anti-join of two huge files, as independent jobs:  shuffle.sh KEYFILE FILE > result.csv
# A key has the same bucket on both sides. Rows come out bucket by bucket.
set -euo pipefail
buckets=16

work=$(mktemp -d "$PWD/shuffle.XXXXXX")
trap 'rm -r "$work"' EXIT

csvfanout -q -k user --buckets "$buckets" -c user -o "$work/keys" -- "$1"
csvfanout -q -k user --buckets "$buckets" -o "$work/rows" -- "$2"
cd "$work"
parallel -k --halt soon,fail=1 csvantijoin --header-once -k user 'keys/{/}' '{}' ::: rows/*.csv
