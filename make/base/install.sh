#!/bin/bash
# install.sh install PREFIX SOURCES, with the built tools first on PATH
# install.sh uninstall PREFIX
set -euo pipefail
umask 022

prefix=$2
list=share/clausekit/installed-files

fail() {
  echo "$1" >&2
  exit 1
}

# Lays out in $stage all that is to be installed.
gather() {
  local sources=$1 source tool
  mkdir -p "$stage"/{bin,share/clausekit/tests}
  for source in "$sources"/src/bin/*.rs; do
    tool=$(basename "$source" .rs)
    "$tool" --write-manual "$stage/share"
    ln -s "$(type -P "$tool")" "$stage/bin/$tool"
  done
  cp -RL "$sources"/{Makefile,make,docs,LICENSE-*,*.md} "$stage/share/clausekit"
  cp -RL "$sources/tests/contracts" "$stage/share/clausekit/tests"
  (cd "$stage" && find bin share ! -type d | LC_ALL=C sort) > "$stage/files"
}

remove_listed() {
  local file
  while IFS= read -r file; do rm -f "$prefix/$file"; done < "$prefix/$list"
  rm "$prefix/$list"
  find "$prefix/share/clausekit" -depth -type d -empty -delete
}

install_all() {
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  gather "$1"

  # "report" or "label" may well be somebody else's program.
  while IFS= read -r file; do
    [[ ! -e $prefix/$file ]] || grep -qsxF "$file" "$prefix/$list" ||
      fail "$prefix/$file is there already, and not from \`make install\`: remove it, or name another PREFIX"
  done < "$stage/files"
  [[ ! -e $prefix/$list ]] || remove_listed

  # The list goes first, so that a stopped installation can be repeated or removed.
  mkdir -p "$prefix/${list%/*}"
  cp "$stage/files" "$prefix/$list"
  while IFS= read -r file; do
    mkdir -p "$prefix/${file%/*}"
    if [[ $file = bin/* ]]; then mode=755; else mode=644; fi
    install -m $mode "$stage/$file" "$prefix/$file"
  done < "$stage/files"

  printf 'The tools are in %q. To run the recipes from any folder:\n' "$prefix/bin"
  printf '  make -f %q CONTRACTS=contracts\n' "$prefix/share/clausekit/Makefile"
}

case $1 in
  install) install_all "$3" ;;
  uninstall)
    [[ -e $prefix/$list ]] || fail "clausekit is not installed in $prefix: give the PREFIX that \`make install\` had"
    remove_listed
    ;;
esac
