#!/bin/sh
# Runs the suite in a build with SEAM_SANITIZE on. A sanitizer's report from `seam` fails it, even
# if every test passed.
set -eu

build=${1:?usage: sanitize.sh BUILD}
reports=$build/tests/instrumented/reports
rm -rf "$reports"
mkdir -m 777 "$reports" # some tests run Seam as another user

status=0
ctest --test-dir "$build" -j 2 --output-on-failure --no-tests=error || status=1
for report in "$reports"/*; do
    [ -e "$report" ] || continue
    echo "$report:" >&2
    cat "$report" >&2
    status=1
done
exit $status
