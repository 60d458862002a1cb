# shellcheck shell=bash
# Sourced by each step: moves to the top of the checkout, and installs tools on first use.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=${XDG_CACHE_HOME:-$HOME/.cache}/goapi-names-dev
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=local PYTHONDONTWRITEBYTECODE=1

use_go() {
  [[ $(go env GOVERSION 2>/dev/null) != go1.26* ]] || return 0
  [ -x "$tools/go1.26/bin/go" ] || micromamba create -y -q -p "$tools/go1.26" -c conda-forge 'go-nocgo=1.26'
  PATH=$tools/go1.26/bin:$PATH
}

use_python() {
  [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install -q --disable-pip-version-check -r .ci/requirements.txt
  PATH=$tools/python/bin:$PATH
}

# Builds the product, and sets $binary.
use_binary() {
  cargo build --quiet
  # shellcheck disable=SC2034
  binary=$(realpath "${CARGO_TARGET_DIR:-target}/debug/goapi-names")
}

# Usage: lint_go MODULE_DIR ARGUMENT...
lint_go() {
  local version=v0.8.2
  local staticcheck=$tools/staticcheck-$version/staticcheck
  [ -x "$staticcheck" ] || GOBIN=${staticcheck%/*} go install "honnef.co/go/tools/cmd/staticcheck@$version"
  (cd "$1" && go vet "${@:2}" && "$staticcheck" "${@:2}")
}
