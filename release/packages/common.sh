# shellcheck shell=sh disable=SC2034 # The scripts that read this use its variables.
# What the scripts beside this share. hosts/release runs each with the output folder, having set their variables.
set -eu
: "${VERSION:?run hosts/release, which sets it}"
root=$(realpath "$(dirname "$0")/../..")
hosts=$root/hosts
dist=$1
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

machine=$(uname -m)
system=$(uname -s | tr '[:upper:]' '[:lower:]')
case $system-$machine in
darwin-arm64) target=aarch64-apple-darwin ;;
darwin-*) target=$machine-apple-darwin ;;
*) target=$machine-unknown-$system-gnu ;;
esac
windows_target=x86_64-pc-windows-gnu

# add_licences FOLDER PACKAGE [TARGET...]: ours, and the NOTICES that release/notices gives for the rest.
add_licences() {
    licensed=$1
    shift
    cp "$root"/LICENSE-* "$licensed"
    "$root/release/notices" "$@" >"$licensed/NOTICES"
}

# add_library_licences FOLDER: for a package with libtagalong for every system that was built.
add_library_licences() { add_licences "$1" library "$target" ${TAGALONG_WINDOWS:+"$windows_target"}; }

# add_interface FOLDER: what a programmer needs beside the library.
add_interface() {
    mkdir "$1/include"
    cp "$hosts/c/include/tagalong.h" "$1/include"
    cp "$root/wit/pack.wit" "$hosts/c/example.c" "$1"
}

# zip_up FOLDER FILE: FOLDER is in the stage.
zip_up() { (cd "$stage" && python3 -m zipfile --create "$2" "$1") && echo "$2"; }
