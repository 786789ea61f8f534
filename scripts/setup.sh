#!/usr/bin/env bash
# Installs what is missing to build mlir-hunt, on Debian. Elsewhere it says what to install.
# Further Debian packages may be named as arguments. Source it to get the tools on PATH.
set -euo pipefail

# A Vulkan driver that needs no GPU, and the validator of SPIR-V.
readonly VULKAN_PACKAGES=(libvulkan1 mesa-vulkan-drivers spirv-tools)
readonly BUILD_PACKAGES=(libmlir-22-dev mlir-22-tools llvm-22-dev libpolly-22-dev libclang-22-dev libzstd-dev zlib1g-dev g++)
readonly SECURITY_SOURCE='deb http://deb.debian.org/debian-security bookworm-security main'
readonly DEBIAN_PREFIX=/usr/lib/llvm-22

fail() {
  printf '%s\n' "$@" >&2
  exit 4
}

explain_and_fail() {
  fail "mlir-hunt needs MLIR 22, LLVM 22 and libclang with their headers and static libraries, zstd, zlib and a C++ compiler." \
    "On Debian 12, with bookworm-security, they are: ${BUILD_PACKAGES[*]}" \
    "Elsewhere install them, and set MLIR_SYS_220_PREFIX to the folder that holds bin/llvm-config."
}

# Prints those of the arguments that are not installed.
missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update >&2 || return
  if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && ! apt-cache show libmlir-22-dev >/dev/null 2>&1; then
    echo "MLIR 22 is in bookworm-security, which apt does not list. It is used for this installation alone." >&2
    local sources
    sources=$(mktemp --suffix=.list)
    { cat /etc/apt/sources.list 2>/dev/null || true; echo "$SECURITY_SOURCE"; } >"$sources"
    apt+=(--option "Dir::Etc::SourceList=$sources")
    "${apt[@]}" update >&2 || return
  fi
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

command -v cargo >/dev/null || fail "mlir-hunt needs Rust: see https://rustup.rs"
prefix=${MLIR_SYS_220_PREFIX:-$DEBIAN_PREFIX}
if command -v apt-get >/dev/null; then
  [[ $prefix != "$DEBIAN_PREFIX" ]] || set -- "${BUILD_PACKAGES[@]}" "$@"
  install_packages "$@" || explain_and_fail
  install_packages "${VULKAN_PACKAGES[@]}" || echo "Without ${VULKAN_PACKAGES[*]}, SPIR-V is only interpreted." >&2
fi
[[ -e $prefix/include/mlir-c/IR.h && $("$prefix/bin/llvm-config" --version) == 22.* ]] || explain_and_fail
export MLIR_SYS_220_PREFIX=$prefix TABLEGEN_220_PREFIX=$prefix PATH=$prefix/bin:$PATH
