#!/usr/bin/env bash
# One job for each file:  parallel-files.sh DIR > carts.csv
set -euo pipefail

# -k keeps the files' order, and -q keeps a second shell from reading the expression.
mkfilelist "$1" -g '*.csv' -0 |
  parallel -0 -k -q --halt soon,fail=1 \
    csvfilter --header-once 'page == "cart" && price > 450' -c user,ts,page,item,price
