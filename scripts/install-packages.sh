#!/bin/sh
# Installs the missing packages of the named groups in packages.txt. With none missing it does
# nothing, and needs neither root nor a network.
set -eu

list=$(dirname "$0")/packages.txt

wanted=
for group in "$@"; do
    entries=$(sed -n "s/^${group}[[:space:]]//p" "$list")
    if [ -z "$entries" ]; then
        echo "$0: $list has no group '$group'" >&2
        exit 2
    fi
    for entry in $entries; do
        case $entry in
        *=*) command -v "${entry#*=}" >/dev/null || wanted="$wanted ${entry%=*}" ;;
        *) wanted="$wanted $entry" ;;
        esac
    done
done

# Names differ from one system to the next, so go on and let the build say what it cannot find.
if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Install your system's equivalents of:$wanted" >&2
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install$missing" >&2
    exit 1
fi
echo "Installing:$missing"
as_root apt-get update -qq
# shellcheck disable=SC2086 # one word a package
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
