#!/usr/bin/env bash
# Usage: archive.sh BUILD PREFIX DIST
# The program with every library and data file that it needs beyond the C library.
set -euo pipefail
build=$1 prefix=$2 dist=$3
name=limno-$("$build/bin/limno" --version | cut -d ' ' -f 2)-linux-$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
top=$work/$name

cmake --install "$build" --prefix "$top" --component program --strip >/dev/null
mkdir -p "$top/lib/gdalplugins" "$top/share/limno/bundled/licences"
for plugin in gdal_JP2OpenJPEG gdal_netCDF; do
  [ -f "$prefix/lib/gdalplugins/$plugin.so" ] && continue
  echo "$prefix lacks GDAL's plugin $plugin. Install environment.yml again." >&2
  exit 1
done
cp --dereference "$prefix"/lib/gdalplugins/* "$top/lib/gdalplugins"
ldd "$build/bin/limno" "$prefix"/lib/gdalplugins/*.so |
  awk -v prefix="$prefix/" 'index($3, prefix) == 1 && !seen[$1]++ { print $3 }' | xargs -d '\n' cp --dereference -t "$top/lib"
# shellcheck disable=SC2016 # The loader expands it.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$top/bin/limno"
# Some libraries name another by its whole path.
for library in "$top"/lib/*.so* "$top"/lib/gdalplugins/*.so; do
  for needed in $(patchelf --print-needed "$library" | grep /); do
    patchelf --replace-needed "$needed" "$(patchelf --print-soname "$needed")" "$library"
  done
done
if ldd "$top/bin/limno" "$top"/lib/gdalplugins/*.so | grep -F -e "$prefix/" -e 'not found' >&2; then
  echo "The archive would lack the libraries above." >&2
  exit 1
fi
cp -r --dereference "$prefix/share/gdal" "$prefix/share/proj" "$prefix/ssl/cacert.pem" "$top/share/limno/bundled"
cp -r --dereference "$prefix/share/zoneinfo" "$top/share"
python "$(dirname "${BASH_SOURCE[0]}")/licences.py" "$prefix" "$top/lib" "$top/share/limno/bundled/licences"
tar -C "$work" -czf "$work/archive" --owner=0 --group=0 "$name"
mv "$work/archive" "$dist/$name.tar.gz"
echo "$dist/$name.tar.gz"
