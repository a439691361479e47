#!/bin/sh
# Prints each sample contract here to ../contracts/<country>/<name>.pdf. Needs Chromium 131 or later.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
profile=$(mktemp -d)
trap 'rm -rf "$profile"' EXIT

set -- --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync --no-pdf-header-footer --user-data-dir="$profile"
# Chromium's sandbox refuses to start as root.
if [ "$(id -u)" -eq 0 ]; then set -- "$@" --no-sandbox; fi

for source in "$here"/*/*.html; do
  out="$here/../contracts/$(basename "$(dirname "$source")")"
  mkdir -p "$out"
  chromium "$@" --print-to-pdf="$out/$(basename "$source" .html).pdf" "file://$source"
done
