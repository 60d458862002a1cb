# shellcheck shell=bash
# Sourced by the other scripts: how a release's files are named.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(awk -F '"' '/^version = / { print $2; exit }' "$root/Cargo.toml")

fail() {
  printf 'goapi-names: %s\n' "$*" >&2
  exit 2
}

# The Rust target whose release runs on this machine; nothing if there is none.
host_target() {
  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') echo x86_64-unknown-linux-gnu ;;
    'Linux aarch64') echo aarch64-unknown-linux-gnu ;;
    'Darwin x86_64') echo x86_64-apple-darwin ;;
    'Darwin arm64') echo aarch64-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) echo x86_64-pc-windows-msvc ;;
  esac
}

# Sets `name`, `archive` and `program` for a target.
# shellcheck disable=SC2034
name_files() {
  name=goapi-names-$version-$1
  case $1 in
    *-windows-*) archive=$name.zip program=goapi-names.exe ;;
    *) archive=$name.tar.gz program=goapi-names ;;
  esac
}

# Builds for a target with the C library linked in, except on macOS, which does not allow it.
build_self_contained() {
  export CARGO_BUILD_TARGET=$1
  [[ $1 == *-apple-* ]] || export RUSTFLAGS='-C target-feature=+crt-static'
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}
