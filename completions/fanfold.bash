# shellcheck shell=bash
# Completion of Fanfold's tools in bash. Neither the command line nor a column's name is ever evaluated.

# Splits the line into `words`, without their quotes. `here` is the cursor's word, `typed` what it holds before
# the cursor, and `open` the quote or backslash that is open there.
_fanfold_split_line() {
  local at character word='' started='' quote='' escaped=''
  for ((at = 0; at <= ${#COMP_LINE}; at++)); do
    ((at != COMP_POINT)) || here=${#words[@]} typed=$word open=$quote$escaped started=1
    character=${COMP_LINE:at:1}
    if [[ ! $character || ($character == [[:space:]] && ! $quote$escaped) ]]; then
      [[ ! $started ]] || words+=("$word")
      word='' started=''
      continue
    fi
    started=1
    if [[ $escaped ]]; then
      word+=$character escaped=''
    elif [[ $character == \\ && $quote != \' ]]; then
      escaped=\\
    elif [[ $character == "$quote" ]]; then
      quote=''
    elif [[ $character == [\'\"] && ! $quote ]]; then
      quote=$character
    else
      word+=$character
    fi
  done
}

# Quotes each line for the place where it is to be inserted. Readline takes a quote at either end of what it
# inserts for the open one's partner, so inside quotes nothing is offered that would need one.
_fanfold_quote() {
  case $open in
    \'*) sed "/'/d" ;;
    \"*) sed '/["!]/d; s/[\\$`]/\\&/g' ;;
    *) sed 's/[^-A-Za-z0-9_.,\x80-\xff]/\\&/g' ;;
  esac
}

_fanfold() {
  local words=() here typed open offers offer start=$2
  _fanfold_split_line
  mapfile -t offers < <("${BASH_SOURCE[0]%/*}/../../fanfold/candidates" "$here" "${words[@]}" 2>/dev/null)
  COMPREPLY=()
  case ${offers[0]-} in
    options) ;;
    list) typed=${typed##*[,=]} ;;
    expression) typed=${typed##*[^[:alnum:]_\`]} ;;
    files) compopt -o default ;;&
    folders) compopt -o dirnames ;;&
    *) return ;;
  esac
  [[ ${offers[0]} == options ]] || compopt -o nospace
  [[ $open != *\\ ]] || start=${start%\\}
  while IFS= read -r offer; do
    COMPREPLY+=("$start$offer")
  done < <(for offer in "${offers[@]:1}"; do
    [[ $offer != "$typed"* ]] || printf '%s\n' "${offer#"$typed"}"
  done | LC_ALL=C _fanfold_quote)
}

complete -F _fanfold csvproject csvfilter csvantijoin csvfanout csvfanin mkfilelist
