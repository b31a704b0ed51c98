load ../helpers
load ../examples
load servers

setup_file() {
  start_sshd
}

@test "parallel over ssh gives the table of one run" {
  clicks_with_line_breaks 20000 >'all {} clicks.csv'
  printf '%s\n' 2/node1 2/node2 >nodes
  run_example parallel-ssh.sh nodes 'all {} clicks.csv' >result.csv
  by_page 'all {} clicks.csv' | same_table result.csv
  (($(grep -c 'Accepted publickey' /run/ssh/log) >= 16))
  printf '%s\n' * | prints 'all {} clicks.csv' nodes result.csv
}
