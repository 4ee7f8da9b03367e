#!/bin/sh
# Runs the suite in a build with SEAM_COVERAGE on, prints the share of src/'s lines that ran, and
# fails if it is under LEAST per cent.
set -eu

[ $# -eq 2 ] || { echo "usage: coverage.sh BUILD LEAST" >&2; exit 2; }
build=$(realpath "$1")
least=$2
source=$(realpath "$(dirname "$0")/../../src")
here=$build/tests/instrumented
rm -rf "$here/profiles"
mkdir -m 777 "$here/profiles" # some tests run Seam as another user

export LLVM_PROFILE_FILE="$here/profiles/%m.profraw"
ctest --test-dir "$build" -j 2 --output-on-failure --no-tests=error
llvm-profdata merge -o "$here/all.profdata" "$here/profiles"

# Objects, not programs, so that a file which no program links still counts.
set --
while IFS= read -r object; do
    set -- "$@" -object "$object"
done <<END
$(find "$build/src" -name '*.c.o')
END
set -- -instr-profile "$here/all.profdata" "$build/seam" "$@" "$source"
llvm-cov show -format html -output-dir "$here/html" "$@"
llvm-cov export -summary-only "$@" | python3 -c '
import json, sys
lines = json.load(sys.stdin)["data"][0]["totals"]["lines"]
print("{covered} of the {count} lines of src/ ran: {percent:.1f}%.".format(**lines), "See", sys.argv[2])
sys.exit(lines["percent"] < float(sys.argv[1]))' "$least" "$here/html/index.html"
