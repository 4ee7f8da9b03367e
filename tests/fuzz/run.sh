#!/bin/sh
# Runs harnesses that `make fuzz` has built, one after another, and fails at the end if any did.
set -u

[ $# -ge 3 ] || { echo "usage: run.sh BUILD SECONDS TARGET..." >&2; exit 2; }
here=$(dirname "$0")
out=$1/tests/fuzz
seconds=$2
shift 2

export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"
failed=
for name; do
    mkdir -p "$out/corpus/$name"
    "$out/fuzz-$name" -max_total_time="$seconds" -max_len=4096 -timeout=25 -print_final_stats=1 \
        -dict="$here/dictionaries/$name.dict" -artifact_prefix="$out/$name-" \
        "$out/corpus/$name" "$here/seeds/$name" || failed="$failed $name"
done

if [ -n "$failed" ]; then
    echo "Failed:$failed. The inputs are in $out." >&2
    exit 1
fi
