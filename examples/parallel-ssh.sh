#!/usr/bin/env bash
# The parts of one big file, on several machines:  parallel-ssh.sh NODES FILE > result.csv
# NODES has a line such as 8/node1 (jobs/host) for each. They all see FILE and the current
# folder under the same paths, and have the tools on their PATH.
set -euo pipefail
parts=16

states=$(mktemp -d states.XXXXXX)
trap 'rm -r "$states"' EXIT

seq "$parts" | parallel --sshloginfile "$(realpath "$1")" --workdir . -q --retries 3 \
  csvfanin --part "{1}/$parts" -k page --count --mean price --distinct user \
  --partial -o "$states/{1}" -- '{2}' :::: - ::: "$2"
csvfanin --merge "$states"/*
