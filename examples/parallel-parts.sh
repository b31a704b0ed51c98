#!/usr/bin/env bash
# One job for each part of one big file:  parallel-parts.sh FILE > carts.csv
set -euo pipefail
parts=16

seq "$parts" | parallel -k -q --halt soon,fail=1 \
  csvfilter --header-once --part "{1}/$parts" 'page == "cart" && price > 450' -- '{2}' \
  :::: - ::: "$1"
