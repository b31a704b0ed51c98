#!/usr/bin/env bats
# Each way to install ends in the census job, with nothing but what was installed.
load ../helpers

CENSUS_JOB=('AGEP >= 18 && PINCP > 1000' -c 'SERIALNO,ST,AGEP,PINCP')

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  "$FANFOLD_BUILD/tests/generate" census 2000 >census.csv
  awk -F, -v OFS=, 'NR == 1 || ($10 >= 18 && $104 > 1000) { print $2, $7, $10, $104 }' census.csv >adults.csv
}

# runs_census_job CSVFILTER...
runs_census_job() {
  "$@" "${CENSUS_JOB[@]}" <"$BATS_FILE_TMPDIR/census.csv" | cmp - "$BATS_FILE_TMPDIR/adults.csv"
}

project() {
  make -s -C "$ROOT" BUILD="$FANFOLD_BUILD" DIST="$PWD/dist" "$@"
}

# Installs from the sources in a folder, and deletes it. The objects are lent, which saves minutes.
install_from() {
  mkdir "$1/build"
  (cd "$FANFOLD_BUILD" && find obj/common obj/tools -name '*.o' -exec cp --parents -t "$OLDPWD/$1/build" {} +)
  make -s -C "$1" install PREFIX="$PWD/prefix"
  rm -rf "$1"
}

# Gives the folder "root" the libraries of these Debian packages, and no others.
add_libraries_of() {
  dpkg-query -L "$@" | grep -E '/lib[^/]*\.so|/ld-' | xargs cp --parents -t root
  # The loader finds $ORIGIN there.
  mkdir -p root/proc
}

in_root() {
  unshare --map-root-user --pid --fork --mount-proc --root root "$@"
}

@test "make install puts each file in its place, readable by all, and make uninstall takes away just those" {
  mkdir -p 'the stage/opt/f/bin' && touch 'the stage/opt/f/bin/other'
  (umask 077 && project install DESTDIR="$PWD/the stage" PREFIX=/opt/f)
  cd 'the stage/opt/f'
  for source in "$ROOT"/tools/*.cpp; do
    tool=$(basename "$source" .cpp)
    "bin/$tool" --version
    cmp "share/man/man1/$tool.1" "$ROOT/man/$tool.1"
    grep -q "^complete .* $tool\b" "share/bash-completion/completions/$tool"
    grep -q "^#compdef.* $tool\b" share/zsh/site-functions/_fanfold
  done
  cmp share/man/man7/fanfold.7 "$ROOT/man/fanfold.7"
  find . ! -perm -o=r | prints
  cd "$BATS_TEST_TMPDIR"
  project uninstall DESTDIR="$PWD/the stage" PREFIX=/opt/f
  find . ! -type d | prints './the stage/opt/f/bin/other'
}

@test "CXX, CXXFLAGS and LDFLAGS reach every command, also from the environment" {
  CXX=c++ CXXFLAGS=-Os LDFLAGS=-Wl,-z,now make -n -C "$ROOT" BUILD="$PWD/new" install | grep -e ' -o ' >commands
  grep -e ' -c ' commands | grep -c '^c++ .*-std=c++20 .* -Os ' |
    prints "$(find "$ROOT/common" "$ROOT/tools" -name '*.cpp' | wc -l)"
  grep -v -e ' -c ' commands | grep -c ' c++ -Os -Wl,-z,now ' | prints "$(find "$ROOT/tools" -name '*.cpp' | wc -l)"
}

@test "a clone installs under a PREFIX, and runs with the checkout gone" {
  git clone -q "file://$ROOT" clone
  install_from clone
  runs_census_job prefix/bin/csvfilter
}

@test "so does the source tarball" {
  project dist
  tar -xf dist/fanfold-*.tar.gz
  install_from fanfold-*
  runs_census_job prefix/bin/csvfilter
}

@test "the Debian package runs with the packages that it depends on, and not without" {
  project deb
  dpkg-deb -x dist/fanfold_*.deb root
  dpkg-deb -f dist/fanfold_*.deb Depends | tr , '\n' | awk '{ print $1 }' >depends
  prints libc6 libcsv3 libisal2 <depends
  add_libraries_of libc6
  run -127 in_root /usr/bin/csvfilter --version
  add_libraries_of libcsv3 libisal2
  runs_census_job in_root /usr/bin/csvfilter
  for tool in root/usr/bin/*; do in_root "${tool#root}" --version; done
  zcmp root/usr/share/man/man7/fanfold.7.gz "$ROOT/man/fanfold.7"
  [[ -f root/usr/share/zsh/vendor-completions/_fanfold ]]
  apt-get install --simulate ./dist/fanfold_*.deb | grep -E '^Inst fanfold|fanfold is already'
}

@test "the binary tarball runs from any folder with nothing but glibc, and says which" {
  project bindist
  mkdir -p 'root/home/my tools'
  tar -xf dist/fanfold-*-linux-*.tar.gz -C 'root/home/my tools' --strip-components 1
  rm -r dist
  add_libraries_of libc6
  runs_census_job in_root '/home/my tools/bin/csvfilter'
  for tool in root/home/*/bin/*; do in_root "${tool#root}" --version; done
  cd root/home/*/
  find lib -type f | sort | prints lib/libcsv.so.3 lib/libisal.so.2
  grep -q 'GNU LESSER GENERAL PUBLIC LICENSE' share/doc/fanfold/licences/LGPL*
  grep -q Intel share/doc/fanfold/licences/libisal-dev
  oldest=$(grep -oP 'glibc \K[0-9.]+' README)
  grep -q "glibc $oldest or later" "$ROOT/README.md"
  readelf -V bin/* lib/* | grep -oP 'Name: GLIBC_\K[0-9.]+' | sort -V | tail -n 1 | prints "$oldest"
}
