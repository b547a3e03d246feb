#!/usr/bin/env bash
# Usage: install_test.sh BUILD COMPILER PREFIX
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/installed" >/dev/null
cmake -S "$root/examples/predict" -B "$work/example" -G Ninja "-DCMAKE_CXX_COMPILER=$2" "-DCMAKE_PREFIX_PATH=$work/installed;$3" >/dev/null
cmake --build "$work/example"
model=$root/tests/stored/model-2.json
printf '560,650,730\n0.055,0.03,0.015\n' >"$work/in.csv"
"$work/installed/bin/limno" predict "$model" "$work/in.csv" -o "$work/out.csv"
expected=$(tail -n 1 "$work/out.csv" | cut -d , -f 4)
"$work/example/predict" "$model" 0.055 0.03 0.015 | awk -v expected="$expected" '{ print; exit ($1 / expected - 1) ^ 2 > 1e-8 }'

# shellcheck disable=SC1091
source "$work/installed/share/bash-completion/completions/limno"
COMP_WORDS=(limno map --extra) COMP_CWORD=2
_limno || true
[ "${COMPREPLY[*]}" = --extrapolate ]
grep -q '^.SS serve' "$work/installed/share/man/man1/limno.1"
