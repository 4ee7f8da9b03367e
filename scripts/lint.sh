#!/bin/sh
# Runs every static check, and fails at the end if any did. BUILD is a finished build with
# SEAM_TESTS on, for its compile commands and generated headers.
set -u

build=$(realpath "${1:?usage: lint.sh BUILD}") || exit 2
cd "$(dirname "$0")/.." || exit 2
jobs=$(nproc)

# Prints the project's files that pass the given tests of find(1), each ended by a NUL.
files() {
    find . \( -path './build*' -o -name .git -o -name node_modules -o -name seam-out \) -prune \
        -o -type f \( "$@" \) -print0
}

# Builds what a plain `make` builds, src/ and runtime/, with warnings as errors. The flags go in CC
# because the runtime ignores CFLAGS.
strict_build() {
    CC="$1 -Wall -Wextra -Wconversion -Werror" cmake -S . -B "$build/lint-$1" >/dev/null &&
        cmake --build "$build/lint-$1" -j "$jobs" >/dev/null
}

failed=

echo clang-format
files -name '*.[ch]' -o -name '*.[ch]pp' | xargs -0 clang-format --dry-run --Werror ||
    failed="$failed clang-format"

echo shellcheck
files -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck || failed="$failed shellcheck"

echo layers
scripts/check-layers.sh || failed="$failed layers"

for compiler in gcc clang; do
    echo "$compiler -Werror"
    strict_build "$compiler" || failed="$failed $compiler"
done

# Without carets, clang does not count aloud the warnings that it hid in system headers.
echo clang-tidy
files -name '*.c' -o -name '*.cpp' |
    xargs -0 -n 1 -P "$jobs" clang-tidy --quiet -p "$build" --extra-arg=-fno-caret-diagnostics ||
    failed="$failed clang-tidy"

if [ -n "$failed" ]; then
    echo "Failed:$failed" >&2
    exit 1
fi
