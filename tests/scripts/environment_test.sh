#!/usr/bin/env bash
# Tests scripts/environment.sh against stand-ins: a release folder on disk, and installers that only record their call.
set -euo pipefail

source_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

check() {
  local what=$1
  shift
  "$@" || {
    echo "FAILED: $what"
    cat "$work/output"
    exit 1
  }
}

write_installer() {
  cat >"$1" <<'INSTALLER'
#!/usr/bin/env bash
echo "$(basename "$0") $*" >>"$CALLS"
mkdir -p "$4"
INSTALLER
}

# A PATH with the script's tools and no real installer.
mkdir "$work/bin" "$work/release"
for tool in bash basename cat chmod curl dirname mkdir mv rm sha256sum shasum tail uname; do
  if found=$(command -v "$tool"); then ln -s "$found" "$work/bin/$tool"; fi
done

publish() {
  for platform in linux-64 linux-aarch64 osx-64 osx-arm64; do
    local asset=$work/release/micromamba-$platform
    write_installer "$asset"
    (sha256sum "$asset" 2>/dev/null || shasum -a 256 "$asset") | cut -c 1-64 | tr -d '\n' >"$asset.sha256"
  done
}

checkout="$work/a checkout"
new_checkout() {
  rm -rf "$checkout"
  mkdir -p "$checkout/scripts"
  cp "$source_root/scripts/environment.sh" "$checkout/scripts/"
  cp "$source_root/environment.yml" "$checkout/"
  : >"$work/calls"
}

set_up() {
  PATH=$work/bin CALLS=$work/calls LIMNO_MICROMAMBA_URL=file://$work/release "$checkout/scripts/environment.sh" >"$work/output" 2>&1
}
set_up_fails() { ! set_up; }
calls_are() { [ "$(wc -l <"$work/calls")" -eq "$1" ]; }

publish
new_checkout
check "with no installer, micromamba is fetched" set_up
check "the fetched micromamba installs the list" grep -qxF "micromamba env create --prefix $checkout/.deps/env --file $checkout/environment.yml" "$work/calls"
check "a second run succeeds" set_up
check "a second run installs nothing" calls_are 1
echo "  - another-package" >>"$checkout/environment.yml"
check "an edited list succeeds" set_up
check "an edited list is installed again" calls_are 2

for asset in "$work"/release/*64; do echo "# altered" >>"$asset"; done
new_checkout
check "an altered download is refused" set_up_fails
check "the message names the checksum" grep -q checksum "$work/output"
check "an altered download is never run" calls_are 0
check "an altered download is not kept" test -z "$(ls -A "$checkout/.deps")"

rm "$work"/release/*
check "a missing release is an error" set_up_fails
check "the message names the download" grep -q "could not download" "$work/output"

for installer in conda mamba micromamba; do
  write_installer "$work/bin/$installer"
  chmod +x "$work/bin/$installer"
  new_checkout
  check "$installer sets up" set_up
  check "$installer is preferred to those before it" grep -q "^$installer env create" "$work/calls"
done

printf '#!/usr/bin/env bash\necho "nothing provides x"\nexit 1\n' >"$work/bin/micromamba"
new_checkout
check "a failed install is an error" set_up_fails
check "the solver's message is shown" grep -q "nothing provides x" "$work/output"
check "a failed install is tried again" set_up_fails
