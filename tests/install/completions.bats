#!/usr/bin/env bats
# Real shells on a terminal: a line is typed with its tabs, and then it runs.
# shellcheck disable=SC2016  # What looks like an expansion is typed, or is a column's name.
load ../helpers

setup_file() {
  make -s -C "$ROOT" BUILD="$FANFOLD_BUILD" install PREFIX="$BATS_FILE_TMPDIR"
  cat >"$BATS_FILE_TMPDIR/bashrc" <<<'source "$HOME/share/bash-completion/completions/csvfilter"'
  cat >"$BATS_FILE_TMPDIR/.zshrc" <<<'fpath+=~/share/zsh/site-functions; bindkey -e; autoload compinit; compinit -u'
}

# typing 'KEYS' LINE...: in either shell the command writes these lines. In KEYS, <TAB> is the tab key, and
# <HERE> is where the cursor goes back to, once the rest is typed.
typing() {
  local keys="$1 >out" shell
  [[ $keys != *'<HERE>'* ]] || keys=${keys#*<HERE>}$'\001'${keys%%<HERE>*}
  for shell in 'bash --rcfile ~/bashrc' 'zsh -d'; do
    rm -f out
    printf '%s\n' "${keys//<TAB>/$'\t'}" exit |
      HOME=$BATS_FILE_TMPDIR TERM=xterm LC_ALL=C.UTF-8 timeout 30 script -qec "$shell" /dev/null |
      sed 's/\x1b\[[0-9?]*[A-Za-z]//g' | cat -v
    prints "${@:2}" <out
  done
}

@test "options, files and folders" {
  mkdir folder && printf 'a,b\n1,2\n' | tee folder/people.csv >folly
  typing 'csvproject --no-header-<TAB>folder/peo<TAB>' 1,2
  typing 'csvproject --tmpdir fol<TAB> --list folly' 1,a 2,b
  echo folly >names.txt
  typing 'csvproject -T nam<TAB>' a,b 1,2
  typing 'mkfilelist --rela<TAB>fold<TAB>' folder/people.csv
}

@test "column names, from a file before or after the cursor" {
  printf 'id,AGEP,PINCP,größe\n7,30,500,2\n8,12,0,1\n' >'my people.csv'
  typing "csvproject 'my people.csv' -N -c PI<TAB>,A<TAB>,n=gr<TAB>" 500,30,2 0,12,1
  typing 'csvproject -N --columns=PI<TAB><HERE> my\ p*.csv' 500 0
  typing "csvfilter -N -c id AG<TAB>'>18'<HERE> ./my*" 7
  typing "csvproject -N -c id -a 'x=1 + PI<TAB><HERE>' ./my*" 7,501 8,1
  typing 'csvfilter -N -c id "id > 0 && 1 == \`gr<TAB><HERE>" ./my*' 8
}

@test "keys and aggregates, and csvantijoin's two files" {
  save keys.csv 'member\n1\n'
  save t.csv 'id,mass\n1,5\n2,7\n'
  typing 'csvantijoin keys.csv t.csv -K m<TAB> -k i<TAB> -c m<TAB>' mass 7
  typing 'csvfanin t.csv -N --sum total=m<TAB> --weight i<TAB>' 19
}

@test "the header is read as the command line says" {
  printf 'A title\nid:amount\n1:2\n' | gzip >t.gz
  typing 'csvproject -d: --skip 1 t.gz -c am<TAB>' amount 2
}

@test "a pipe is not read" {
  mkfifo pipe
  typing 'csvproject --version pipe -c a<TAB>' "$(csvproject --version)"
}

@test "a name stays text" {
  printf '%s\n' 'a$(touch ran),b`touch ran`,c;touch ran,d'\''s & *,"e ""1"", 2",f!!,g'$'\e''[2J' 1,2,3,4,5,6,7 >t.csv
  typing 'csvproject -N t.csv -c a<TAB>,b<TAB>,c<TAB>,d<TAB>,\"e<TAB>,f<TAB>' 1,2,3,4,5,6
  for quote in \' \"; do
    for start in a:1 b:2 c:3; do
      typing "csvproject -N -c ${quote}1,${start%:*}<TAB><HERE>$quote t.csv" "1,${start#*:}"
    done
  done
  typing 'csvproject -N t.csv -c g<TAB>,1 2>&1 | grep -c "named \"g\""' 1
  typing 'csvproject --version "$(echo ok)" '\''$(touch ran)'\'' -c a<TAB>' "$(csvproject --version)"
  [[ ! -e ran ]]
}
