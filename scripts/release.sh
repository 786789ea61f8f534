#!/usr/bin/env bash
# Builds the release archive, and prints its path. Usage: release.sh [DIR]
set -euo pipefail
out=$(realpath --canonicalize-missing "${1:-$(dirname "$0")/../target}")
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages xz-utils binutils

name=$("$hunt" --version | tr ' ' -)-$(uname -m)-linux
root=$scratch/$name
mkdir -p "$out" "$root"/{bin,lib,share/{doc/mlir-hunt,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}
# The symbols stay: crash signatures and coverage come from them.
objcopy --strip-debug "$hunt" "$root/bin/mlir-hunt"
cp "$(dirname "$hunt")/libmlir_hunt_runtime.so" "$root/lib"
cp -r README.md CHANGELOG.md LICENSE docs examples "$root/share/doc/mlir-hunt"
"$hunt" completions bash >"$root/share/bash-completion/completions/mlir-hunt"
"$hunt" completions zsh >"$root/share/zsh/site-functions/_mlir-hunt"
"$hunt" completions fish >"$root/share/fish/vendor_completions.d/mlir-hunt.fish"
XZ_OPT='-3 -T0' tar --create --xz --owner=0 --group=0 --sort=name --file="$out/$name.tar.xz" --directory="$scratch" "$name"
echo "$out/$name.tar.xz"
