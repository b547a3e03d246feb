#!/usr/bin/env bash
# Usage: environment.sh [NAME LIST]
# Installs a list of packages (environment.yml) into .deps/NAME (env), unless it is there and current.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps
prefix=$deps/${1:-env}
list=$root/${2:-environment.yml}
release=${LIMNO_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0}

die() {
  echo "run: $*" >&2
  exit 1
}

fetch_micromamba() {
  local asset partial=$deps/micromamba.partial published actual
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) asset=micromamba-linux-64 ;;
    Linux-aarch64) asset=micromamba-linux-aarch64 ;;
    Darwin-x86_64) asset=micromamba-osx-64 ;;
    Darwin-arm64) asset=micromamba-osx-arm64 ;;
    *) die "micromamba has no release for $(uname -sm). Install mamba or conda, and run this again." ;;
  esac
  echo "No micromamba, mamba or conda found: fetching $release/$asset" >&2
  if ! published=$(curl -fsSL "$release/$asset.sha256") || ! curl -fsSL -o "$partial" "$release/$asset"; then
    rm -f "$partial"
    die "could not download $release/$asset. Check the network, or install micromamba, mamba or conda."
  fi
  actual=$(sha256sum "$partial" 2>/dev/null || shasum -a 256 "$partial")
  if [ "${actual:0:64}" != "${published:0:64}" ]; then
    rm -f "$partial"
    die "the download of $asset does not match its published SHA-256 checksum, so it was deleted. Try again."
  fi
  chmod +x "$partial"
  mv "$partial" "$deps/micromamba"
}

# Packages record their prefix, so a moved checkout needs a new environment as much as an edited list does.
wanted=$(echo "$root" && cat "$list")
[ "$wanted" = "$(cat "$prefix/.installed" 2>/dev/null)" ] && exit 0

mkdir -p "$deps"
if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  installer=$deps/micromamba
  [ -x "$installer" ] || fetch_micromamba
  export MAMBA_ROOT_PREFIX=$deps/mamba
fi

echo "Installing $list into $prefix with $(basename "$installer")" >&2
rm -rf "$prefix"
[ $# -gt 0 ] || rm -f "$root/build/CMakeCache.txt"
# Strict priority keeps any channel in the user's own settings from mixing with conda-forge.
if ! CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true CONDA_CHANNEL_PRIORITY=strict \
  "$installer" env create --prefix "$prefix" --file "$list" >"$deps/install.log" 2>&1; then
  tail -n 30 "$deps/install.log" >&2
  die "the environment could not be installed. The whole log is $deps/install.log."
fi
echo "$wanted" >"$prefix/.installed"
