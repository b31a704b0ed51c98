#!/usr/bin/env bats
# The default threads and memory, and how the environment shares them out.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  unset PARALLEL_SEQ SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE
  seq 300000 >t.csv
  # Prints how many threads csvproject runs on.
  cat >threads <<'SCRIPT'
#!/bin/sh
ASAN_OPTIONS=detect_leaks=0 strace -o trace.$$ -e trace=clone,clone3 csvproject t.csv "$@" >/dev/null
echo $(($(grep -c CLONE_THREAD trace.$$) + 1))
SCRIPT
  chmod +x threads
}

@test "-j gives the threads, as far as --memory has room for them" {
  gives '1\n' ./threads -j1
  gives '3\n' ./threads -j3
  gives '4\n' ./threads -j64 -m 64M
  fails 2 '--threads takes a whole number from 1' csvproject -j0 t.csv
}

@test "a small input starts no thread" {
  seq 100 >t.csv
  gives '1\n' ./threads -j4
}

@test "by default there is one for each CPU that the process may use" {
  threads=$(./threads)
  # A cgroup's quota may allow fewer.
  if grep -qsE '^[0-9]' /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us; then
    ((threads <= $(nproc)))
  else
    ((threads == $(nproc)))
  fi
  gives '1\n' taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" ./threads
}

@test "under GNU parallel there is one, unless -j says otherwise" {
  gives '1\n2\n' parallel --will-cite -k ./threads ::: -N -j2
}

@test "under make they are shared among its jobs" {
  all=$(./threads)
  printf 'all:\n\t@./threads\n' >Makefile
  gives "$all\n" make
  gives "$((all > 1 ? all / 2 : 1))\n" make -j2
  gives '1\n' make -j
}

@test "a Slurm task has its own CPUs, also where make submitted it" {
  all=$(./threads)
  SLURM_CPUS_PER_TASK=1 gives '1\n' ./threads
  SLURM_CPUS_PER_TASK=2 MAKEFLAGS=-j64 gives "$((all > 1 ? 2 : 1))\n" ./threads
}

@test "--memory takes a size from 64M up" {
  for size in 64M 64m 1G 1.5GiB 65536K 67108864; do csvproject -m $size --rows 1 t.csv | prints 1 2; done
  for size in 63M 64 1X M -1G; do fails 2 '--memory takes a size from 64M up' csvproject -m $size t.csv; done
}

@test "the default memory is shared out too, down to 64M, as the limit on a row shows" {
  head -c 5M /dev/zero | tr '\0' x >long.csv
  csvproject -m 128M long.csv >/dev/null
  MAKEFLAGS=-j100000 fails 1 'limit of 4 MiB' csvproject long.csv
}
