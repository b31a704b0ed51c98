# Starts the servers that `make cluster-deps` unpacked. They end with tests/cluster/isolate.
SERVERS=$FANFOLD_BUILD/cluster/servers/usr
PATH=$SERVERS/bin:$PATH

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.1
  done
  return 1
}

require_isolation() {
  [[ ${FANFOLD_ISOLATED-} ]] && return
  echo 'run this by make check-cluster, or under tests/cluster/isolate'
  return 1
}

# listens PORT: a server has this port, and no server has any address but 127.0.0.1.
listens() {
  [[ $(ss -Hltn "sport = $1") && -z $(ss -Hltn 'not src 127.0.0.1') ]]
}

# Answers as node1 and node2, and logs to /run/ssh/log.
start_sshd() {
  require_isolation
  export HOME=/run/ssh
  mkdir -p /run/sshd "$HOME/.ssh"
  # ssh finds the home folder here, and sshd the account that it drops to.
  printf '%s\n' "root:*:0:0::$HOME:/bin/sh" 'sshd:*:65534:65534::/run/sshd:/bin/false' >"$HOME/passwd"
  mount --bind "$HOME/passwd" /etc/passwd
  ssh-keygen -q -t ed25519 -N '' -f "$HOME/host_key"
  ssh-keygen -q -t ed25519 -N '' -f "$HOME/.ssh/id_ed25519"
  cp "$HOME/.ssh/id_ed25519.pub" "$HOME/.ssh/authorized_keys"
  echo "127.0.0.1 $(<"$HOME/host_key.pub")" >"$HOME/.ssh/known_hosts"
  printf '%s\n' 'Host node1 node2' 'HostName 127.0.0.1' 'BatchMode yes' 'KexAlgorithms curve25519-sha256' \
    >"$HOME/.ssh/config"
  "$SERVERS/sbin/sshd" -f /dev/null -E "$HOME/log" -h "$HOME/host_key" -o ListenAddress=127.0.0.1 \
    -o AuthenticationMethods=publickey -o "SetEnv=\"PATH=$PATH\"" 3>&-
  eventually listens 22
}

node_is_idle() {
  [[ $(sinfo -h -o %t) == idle ]]
}

start_slurm() {
  require_isolation
  mkdir -p /run/munge /run/slurm/{state,spool}
  "$SERVERS/sbin/mungekey" --keyfile /run/munge/key
  # It would keep the pipes of Bats open.
  "$SERVERS/sbin/munged" --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed 3>&- 4>&-
  export SLURM_CONF=$BATS_TEST_DIRNAME/slurm.conf
  "$SERVERS/sbin/slurmctld-wlm" 3>&-
  "$SERVERS/sbin/slurmd-wlm" -d "$SERVERS/sbin/slurmstepd-wlm" 3>&-
  eventually node_is_idle
  listens 6817
  listens 6818
}
