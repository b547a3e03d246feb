#!/usr/bin/env bash
# Usage: conda.sh BUILD PREFIX DIST
# Packages what is built already, against the very versions that it was built with.
set -euo pipefail
build=$1 prefix=$2 dist=$3
here=$(dirname "${BASH_SOURCE[0]}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

sed -n '/^  host:/,/^  [a-z]/s/^    - //p' "$here/recipe.yaml" | while read -r name; do
  record=$(basename "$prefix/conda-meta/$name"-[0-9]*.json)
  record=${record#"$name"-}
  echo "$name: ['${record%%-*}']"
done >"$work/versions.yaml"
cmake --install "$build" --prefix "$work/installed" --strip >/dev/null
# shellcheck disable=SC2016 # The loader expands it.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$work/installed/bin/limno" "$work/installed/lib/liblimno.so"
LIMNO_INSTALLED=$work/installed LIMNO_VERSION=$("$build/bin/limno" --version | cut -d ' ' -f 2) \
  rattler-build build --quiet --recipe "$here/recipe.yaml" --variant-config "$work/versions.yaml" --channel conda-forge \
  --no-include-recipe --test skip --package-format conda:3 --output-dir "$work/out"
install -m 644 "$work"/out/linux-*/limno-*.conda "$dist"
ls "$dist"/limno-*.conda
