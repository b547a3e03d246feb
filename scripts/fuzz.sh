#!/usr/bin/env bash
# Usage: fuzz.sh BUILD PREFIX [SECONDS [TARGET...]]
# Builds the fuzzer in BUILD/fuzz, and runs each target for that long. BUILD must hold the ordinary liblimno.so.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
ordinary=$(realpath "$1") prefix=$2 seconds=${3:-60}
build=$ordinary/fuzz
seeds=$root/tests/fuzz/corpus
targets=("${@:4}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(ls "$seeds")

# One instruction set is enough here, and Highway would otherwise compile its kernels for each.
flags="-O1 -gline-tables-only -w -D_GLIBCXX_ASSERTIONS -DHWY_COMPILE_ONLY_STATIC -fpch-instantiate-templates"
flags+=" -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all"
[ -f "$build/build.ninja" ] || cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$prefix/bin/clang++-22" -DCMAKE_CXX_FLAGS="$flags" \
  -DLIMNO_TESTS=OFF -DLIMNO_PYTHON=OFF -DLIMNO_FUZZ_LIBRARY="$ordinary/liblimno.so"
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target limno_fuzz
[ "$seconds" -gt 0 ] || exit 0

status=0
for target in "${targets[@]}"; do
  work=$build/work/$target
  mkdir -p "$work/corpus"
  if (cd "$work" && LIMNO_FUZZ_TARGET=$target UBSAN_OPTIONS=print_stacktrace=1 "$build/bin/limno_fuzz" \
    -max_total_time="$seconds" -timeout=10 corpus "$seeds/$target" >log 2>&1); then
    echo "$target: $(grep "^Done" "$work/log")"
  else
    echo "$target: a fault. Its report and its input are in $work" >&2
    status=1
  fi
done
exit $status
