#!/usr/bin/env bash
# One job for each block of a stream:  zcat clicks.csv.gz | parallel-pipe.sh > carts.csv
# parallel cuts at any newline. If a cell may hold one, use parallel-parts.sh.
set -euo pipefail

parallel --pipe --header : --block "${BLOCK:-100M}" -k -q --halt soon,fail=1 \
  csvfilter --header-once 'page == "cart" && price > 450'
