# An example is a literal display (.Dl, .Bd -literal) in a man page's EXAMPLES, or a console block of the README.
# So is a display elsewhere that starts with the prompt "$ ". With prompts it must print what it shows, and
# without them it must succeed. A page's examples run in order, in a copy of examples/tables.
load helpers

TOOLS=("$ROOT"/tools/*.cpp)
TOOLS=("${TOOLS[@]##*/}")
TOOLS=("${TOOLS[@]%.cpp}")

# Writes each example of the page to a numbered file in the current folder.
extract_examples() {
  sed 's/\\&//g; s/\\-/-/g; s/\\(aq/'\''/g; s/\\(dq/"/g; s/\\(ga/`/g; s/\\(ti/~/g; s/\\(ha/^/g; s/\\e/\\/g' "$1" |
    awk 'function start(line) { file = wanted || line ~ /^\$ / ? sprintf("%03d", ++count) : "/dev/null" }
      /^\.Sh / { wanted = $2 == "EXAMPLES" }
      /^\.Dl / { start(substr($0, 5)); print substr($0, 5) >file }
      /^(\.Ed|```)$/ { inside = 0 }
      inside { if (inside++ == 1) start($0); print >file }
      /^(\.Bd -literal|```console)/ { inside = 1 }'
}

# A script that shows each command of a transcript and then runs it.
replay_script() {
  awk '!continued && !/^\$ / { next }
    { shown = shown $0 "\n"; continued = /[\\|]$/ }
    !continued { printf "cat <<\"END\"\n%sEND\n%s", shown, substr(shown, 3); shown = "" }' "$1"
}

examples_hold() {
  local folder example
  folder=$BATS_TEST_TMPDIR/${1##*/}
  mkdir "$folder" && cp -r "$ROOT/examples/tables" "$folder" && cd "$folder" || return
  extract_examples "$1"
  [[ -e 001 ]]
  cd tables || return
  for example in ../[0-9]*; do
    echo "$1:" && cat "$example"
    if [[ $(<"$example") == '$ '* ]]; then
      bash <(replay_script "$example") 2>&1 </dev/null | diff -u "$example" -
    else
      bash -e -o pipefail "$example" >/dev/null </dev/null
    fi
  done
}

@test "the README's examples print what they show" {
  examples_hold "$ROOT/README.md"
}

@test "the man pages' examples run, and print what they show" {
  for page in "$ROOT"/man/*.[17]; do examples_hold "$page"; done
}

@test "each awk command of the README prints what its counterpart does" {
  # shellcheck disable=SC2016  # The backticks are Markdown's.
  sed -n 's/^| `\(awk .*\)` | `\(.*\)` |$/\1\t\2/p' "$ROOT/README.md" | sed 's/\\|/|/g' >pairs
  [[ -s pairs ]]
  while IFS=$'\t' read -r theirs ours; do
    echo "$ours"
    (cd "$ROOT/examples/tables" && bash -c "$theirs") >expected
    [[ -s expected ]]
    (cd "$ROOT/examples/tables" && bash -c "$ours") | diff -u expected -
  done <pairs
}

# The options that the pages define, as -x or --word.
documented_options() {
  grep -h '^\.It Fl' "$@" | grep -oE 'Fl [-[:alnum:]]+' | sed 's/^Fl /-/' | sort -u
}

options_in_help() {
  "$1" --help | sed -nE 's/^ {2,6}((-[[:alnum:]]), )?(--[-a-z]+).*/\2 \3/p' | grep -oE '[^ ]+' | sort -u
}

@test "every option in a tool's --help is in its page or in fanfold(7)" {
  for tool in "${TOOLS[@]}"; do
    echo "$tool"
    options_in_help "$tool" >listed
    grep -qx -- --version listed
    documented_options "$ROOT/man/$tool.1" "$ROOT/man/fanfold.7" >documented
    comm -23 listed documented | prints
  done
}

@test "no page describes an option that is gone" {
  for tool in "${TOOLS[@]}"; do
    options_in_help "$tool" | tee -a all >listed
    documented_options "$ROOT/man/$tool.1" | comm -23 - listed | prints
  done
  documented_options "$ROOT/man/fanfold.7" | comm -23 - <(sort -u all) | prints
}

@test "mandoc finds no fault in the pages" {
  # Which of the pages referred to are installed depends on the machine.
  run mandoc -Tlint "$ROOT"/man/*.[17]
  ((status <= 1))
  grep -vE 'referenced manual not found|outdated mandoc.db|^$' <<<"$output" | prints
}
