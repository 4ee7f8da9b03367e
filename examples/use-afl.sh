#!/bin/sh
# A launcher for CMake, which has one compiler for a whole build: puts AFL++'s in its place.
case $1 in
*++*) compiler=afl-clang-fast++ ;;
*) compiler=afl-clang-fast ;;
esac
shift
exec "$compiler" "$@"
