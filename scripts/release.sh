#!/usr/bin/env bash
# Builds the release archive, and prints its path. A Python wheel is put beside it. Usage: release.sh [DIR]
set -euo pipefail
out=$(realpath --canonicalize-missing "${1:-$(dirname "$0")/../target}")
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages xz-utils binutils patchelf python3-wheel

version=$("$hunt" --version | cut -d' ' -f2)
name=mlir-hunt-$version-$(uname -m)-linux
root=$scratch/$name
bundled=$root/lib/mlir-hunt manual=$root/share/doc/mlir-hunt
mkdir -p "$out" "$bundled" "$manual/licenses" "$root"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}

# bundle_library SONAME FILE...: gives the files a copy of their own. Its new name keeps it from standing in for the
# system's, which a toolchain or a Vulkan driver in the same process may need.
bundle_library() {
  local own=${1/.so/-mlir-hunt.so} original
  original=$(ldd "$hunt" | awk -v name="$1" '$1 == name { print $3 }')
  cp "$original" "$bundled/$own"
  cp "/usr/share/doc/$(dpkg --search "*/$(basename "$(realpath "$original")")" | cut -d: -f1)/copyright" "$manual/licenses/$1.txt"
  patchelf --set-soname "$own" "$bundled/$own"
  patchelf --replace-needed "$1" "$own" "${@:2}"
}

# MLIR's async runtime needs a thread pool from libLLVM.so. It gets a library with that and nothing else.
bundle_async_runtime() {
  local runtime=$bundled/libmlir_async_runtime.so support=libLLVMSupport-mlir-hunt.so needed whole
  cp "$libraries/libmlir_async_runtime.so" "$runtime"
  whole=$(patchelf --print-needed "$runtime" | grep '^libLLVM')
  mapfile -t needed < <(nm --dynamic --undefined-only "$runtime" | sed -n 's/.* \(.*\)@LLVM_.*/\1/p')
  echo "LLVM_${whole#*.so.} { global: $(printf '%s; ' "${needed[@]}") local: *; };" >"$scratch/exports"
  g++ -shared -o "$bundled/$support" -Wl,--gc-sections,--no-undefined,--strip-all,-soname="$support" \
    -Wl,--version-script="$scratch/exports" "${needed[@]/#/-Wl,--undefined=}" "$libraries"/libLLVM{Support,Demangle}.a
  patchelf --replace-needed "$whole" "$support" "$runtime"
  patchelf --set-rpath "\$ORIGIN" "$runtime"
  cp /usr/share/doc/libmlir-22-dev/copyright "$manual/licenses/llvm.txt"
}

# The same files, which pip puts below an environment's prefix.
pack_wheel() {
  local folder=$scratch/wheel base=mlir_hunt-$version glibc tag
  glibc=$(objdump --dynamic-syms "$root/bin/mlir-hunt" | grep -oP 'GLIBC_\K[0-9.]+' | sort --version-sort | tail -1)
  tag=py3-none-manylinux_${glibc//./_}_$(uname -m)
  mkdir -p "$folder/$base".{data/data,dist-info}
  cp -r "$root/bin" "$folder/$base.data/scripts"
  cp -r "$root"/{lib,share} "$folder/$base.data/data"
  printf '%s\n' "Wheel-Version: 1.0" "Generator: scripts/release.sh" "Root-Is-Purelib: false" "Tag: $tag" >"$folder/$base.dist-info/WHEEL"
  printf '%s\n' "Metadata-Version: 2.1" "Name: mlir-hunt" "Version: $version" "Summary: Finds bugs in MLIR's compilation" \
    "License: Apache-2.0 WITH LLVM-exception" "Description-Content-Type: text/markdown" "" |
    cat - README.md >"$folder/$base.dist-info/METADATA"
  /usr/bin/python3 -m wheel pack --dest-dir "$out" "$folder" >/dev/null
  echo "The wheel is $out/$base-$tag.whl" >&2
}

# The symbols stay: crash signatures and coverage come from them.
objcopy --strip-debug "$hunt" "$root/bin/mlir-hunt"
cp "$(dirname "$hunt")/libmlir_hunt_runtime.so" "$root/lib"
# A manylinux wheel may count on these, and brings all others.
for library in $(patchelf --print-needed "$hunt" | grep -vE '^(lib(c|m|z|stdc\+\+|gcc_s)\.so|ld-linux)'); do
  bundle_library "$library" "$root/bin/mlir-hunt"
done
patchelf --set-rpath "\$ORIGIN/../lib/mlir-hunt" "$root/bin/mlir-hunt"
bundle_async_runtime

cp -r --parents README.md CHANGELOG.md LICENSE docs examples corpus/{findings,main,known,programs,reduce,seeds} tests/plugin "$manual"
"$hunt" completions bash >"$root/share/bash-completion/completions/mlir-hunt"
"$hunt" completions zsh >"$root/share/zsh/site-functions/_mlir-hunt"
"$hunt" completions fish >"$root/share/fish/vendor_completions.d/mlir-hunt.fish"
XZ_OPT='-3 -T0' tar --create --xz --owner=0 --group=0 --sort=name --file="$out/$name.tar.xz" --directory="$scratch" "$name"
echo "$out/$name.tar.xz"
pack_wheel
