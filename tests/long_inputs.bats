#!/usr/bin/env bats
# The quick paths for whole columns and for cells of any length, against awk and sort.
load helpers

# awk PROGRAM, with some(ALPHABET, MOST): up to MOST of its characters, at random.
seeded() {
  gawk 'function some(alphabet, most,   text, count) {
          for (count = int(rand() * (most + 1)); count > 0; count--)
            text = text substr(alphabet, 1 + int(rand() * length(alphabet)), 1)
          return text
        }
        function quoted(text) { gsub(/"/, "\"\"", text); return "\"" text "\"" }
        BEGIN { srand(1) } '"$1"
}

@test "--trim and -D quote exactly the values that need it" {
  seeded 'BEGIN {
    print "id,a,b" > "tight.csv"; print "id,a,b" > "padded.csv"; print "id;a;b" > "expected"
    for (row = 1; row <= 3000; row++) {
      tight = padded = expected = row
      for (column = 1; column <= 2; column++) {
        value = some("ab", 20) some(" \t,;\"\n\r", 1) some("ab", 20) some(" \t", rand() < 0.2)
        cell = value ~ /[,\n\r]|^[ \t"]|[ \t]$/ || rand() < 0.5 ? quoted(value) : value
        tight = tight "," cell
        padded = padded "," some("        \t", 10) cell some("        \t", 10)
        expected = expected ";" (value ~ /[;"\n\r]|^[ \t]|[ \t]$/ ? quoted(value) : value)
      }
      print tight > "tight.csv"; print padded > "padded.csv"; print expected > "expected"
    }
  }'
  csvproject -D ';' tight.csv | cmp - expected
  csvproject --trim -D ';' padded.csv | cmp - expected
}

@test "fixed-width fields lose any spaces and tabs around them" {
  for alphabet in 'a        \t' 'a,      '; do
    seeded 'BEGIN {
      print "id,a,b" > "expected"
      for (row = 1000; row < 4000; row++) {
        print line = row some("'"$alphabet"'", 30) > "lines"
        a = gensub(/^[ \t]+|[ \t]+$/, "", "g", substr(line, 5, 3))
        b = gensub(/^[ \t]+|[ \t]+$/, "", "g", substr(line, 8, 22))
        print row "," (a ~ /,/ ? quoted(a) : a) "," (b ~ /,/ ? quoted(b) : b) > "expected"
      }
    }'
    csvproject --fixed id=1-4,a=5-7,b=8-29 lines | cmp - expected
  done
}

@test "--describe finds the range of short and long texts, and of numbers with any fractions" {
  seeded 'BEGIN {
    print "short,edge,long,cents,mixed"
    for (row = 0; row < 20000; row++)
      print "x" some("abc", 9), "fourteen-bytes" some("abc", 4), "a-long-common-start-" some("abc", 9),
            rand() < 0.1 ? "" : sprintf("%d.%d1", -1 - rand() * 999, rand() * 10),
            rand() < 0.1 ? "NA" : int(1 + rand() * 999) (rand() < 0.5 ? "." some("019", 3) 1 : "")
  }' | tr ' ' , >in.csv
  range() {
    tail -n+2 in.csv | cut -d, -f"$1" >column
    grep -cxE '|NA' column | tr '\n' ,
    grep -vxE '|NA' column | sort "${@:2}" | sed -n '1p;$p' | paste -sd,
  }
  csvproject --describe -N in.csv | prints "1,short,text,$(range 1)" "2,edge,text,$(range 2)" \
    "3,long,text,$(range 3)" "4,cents,decimal,$(range 4 -n)" "5,mixed,decimal,$(range 5 -n)"
}

@test "--table keeps its widths through many blocks" {
  seeded 'BEGIN {
    print "a,b" > "in.csv"; printf "%-40s  b\n", "a" > "expected"
    for (row = 0; row < 30000; row++) {
      a = row == 999 ? sprintf("%040d", 0) : "x" some("ab", row < 999 ? 30 : 45)
      print (row % 2 ? a : quoted(a)) "," (row % 3 ? row : "") > "in.csv"
      print (row % 3 ? sprintf("%-40s  %d", a, row) : a) > "expected"
    }
  }'
  csvproject --table in.csv | cmp - expected
}
